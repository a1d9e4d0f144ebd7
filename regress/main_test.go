package regress

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"drupe/regress/cluster"
)

var (
	update     = flag.Bool("update", false, "rewrite the expected files")
	clusterDir = flag.String("dir", "", "run the files on the running cluster in this `directory`")

	// interrupted ends at Ctrl-C. Nodes outlive their parent, so tests must get to clean up.
	interrupted context.Context
)

func TestMain(m *testing.M) {
	var stop func()
	interrupted, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(interrupted, stop) // A second Ctrl-C ends the process at once.
	m.Run()
}

// newCluster starts a cluster that lasts as long as the test, and must be healthy at its end.
func newCluster(t *testing.T, settings ...string) *cluster.Cluster {
	t.Helper()
	c, err := cluster.New(interrupted, settings...)
	must(t, err)
	t.Cleanup(func() { must(t, c.Destroy()) })
	watch(t, c)
	return c
}

// watch fails the test if at its end a node is down, or has logged a Go panic since now.
func watch(t *testing.T, c *cluster.Cluster) {
	seen := map[cluster.Node]int{}
	for _, n := range c.Nodes() {
		seen[n] = len(c.Log(n))
	}
	t.Cleanup(func() {
		healthy := true
		for _, n := range c.Nodes() {
			if trace := cluster.Panic(c.Log(n)[seen[n]:]); trace != nil {
				t.Errorf("%s panicked:\n%s", n, trace)
			} else if _, up := c.PID(n); !up {
				t.Errorf("%s is down", n)
				healthy = false
			}
		}
		if !healthy || t.Failed() && testing.Verbose() {
			t.Log("\n" + c.Logs())
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
