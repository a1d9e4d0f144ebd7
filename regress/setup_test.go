package regress

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"drupe/regress/cluster"
)

func wantQDRefuses(t *testing.T, want string, args ...string) {
	t.Helper()
	if out, err := exec.Command("../bin/qd", args...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
		t.Errorf("%q: got %v and %q, want %q", args, err, out, want)
	}
}

func TestInitRefusesBadAddresses(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new")
	for args, want := range map[string]string{
		"--segment 127.0.0.1:2": "give either",
		"--coordinator 127.0.0.1:1 --segment 127.0.0.1:2 --segments 1": "give either",
		"--coordinator 127.0.0.1:1 --segment 127.0.0.1:1":              "two nodes have the address",
		"--coordinator 127.0.0.1:1 --segment 127.0.0.1":                "is not a host:port",
		"--coordinator 127.0.0.1:1 --segment 127.0.0.1:70000":          "is not a host:port",
		"--coordinator 0.0.0.0:1 --segment 127.0.0.1:2":                "is not a host:port",
	} {
		wantQDRefuses(t, want, append([]string{"init", "--dir", dir}, strings.Fields(args)...)...)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the directory was made")
	}
}

func TestRenewalReplacesLostCertificates(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	connect(t, c, cluster.QD).run("CREATE TABLE t AS SELECT generate_series(1, 12) a")
	wantQDRefuses(t, "is in use", "renew", "--dir", c.Dir)
	wantQDRefuses(t, "exists already", "init", "--dir", c.Dir)
	must(t, c.Stop(interrupted))
	for _, n := range c.Nodes() {
		must(t, os.Remove(filepath.Join(dirOf(c, n), "node.pem")))
	}
	must(t, exec.Command("../bin/qd", "renew", "--dir", c.Dir, "--host", "db.example").Run())
	must(t, c.Start(interrupted))
	owner := filepath.Join(c.Dir, "owner.pem")
	verify := "host=db.example hostaddr=" + cluster.Host + " sslmode=verify-full sslrootcert=" + filepath.Join(dirOf(c, cluster.QD), "server.crt")
	if got := mustRunTool(t, c, []string{"PGSSLCERT=" + owner, "PGSSLKEY=" + owner}, "", "psql", "-XAtc", "SELECT count(*) FROM t", verify); strings.TrimSpace(got) != "12" {
		t.Errorf("got %q", got)
	}
}
