package regress

import (
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

func pidOf(t *testing.T, c *cluster.Cluster, n cluster.Node) int {
	t.Helper()
	pid, up := c.PID(n)
	if !up {
		t.Fatalf("%s is down", n)
	}
	return pid
}

func awaitDeath(t *testing.T, c *cluster.Cluster, n cluster.Node) {
	t.Helper()
	must(t, poll(interrupted, func() bool { _, up := c.PID(n); return !up }))
}

func wantLogged(t *testing.T, c *cluster.Cluster, n cluster.Node, text string) {
	t.Helper()
	if log := string(c.Log(n)); !strings.Contains(log, text) {
		t.Errorf("%s has not logged %q:\n%s", n, text, log)
	}
}

func wantServerError(t *testing.T, err error, code pgerror.Code, text string) {
	t.Helper()
	if wantCode(t, err, code); !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q in it", err, text)
	}
}

// fails returns only the error of a simple query.
func (c *client) fails(sql string) error {
	_, err := c.try(sql)
	return err
}
