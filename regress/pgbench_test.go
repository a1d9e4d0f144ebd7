package regress

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"

	"drupe/regress/cluster"
	"drupe/regress/postgres"
)

// TestPgbench runs each of pgbench's own scripts in each protocol.
func TestPgbench(t *testing.T) {
	bin, err := postgres.Find()
	must(t, err)
	c := newCluster(t)
	pgbench := func(args ...string) {
		t.Helper()
		ctx, cancel := context.WithTimeout(interrupted, stepLimit)
		defer cancel()
		cmd := exec.CommandContext(ctx, filepath.Join(bin, "pgbench"), args...)
		cmd.Env = c.Env()
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("pgbench %v: %v\n%s", args, err, out)
		}
	}
	qd := connect(t, c, cluster.QD)
	pgbench("--initialize", "--scale=2")
	for _, script := range []string{"tpcb-like", "simple-update", "select-only"} {
		for _, protocol := range []string{"simple", "extended", "prepared"} {
			pgbench("--no-vacuum", "--client=4", "--transactions=50", "--builtin="+script, "--protocol="+protocol)
		}
		total := qd.run("SELECT sum(delta) FROM pgbench_history")
		qd.want("SELECT sum(abalance) FROM pgbench_accounts", total)
		if script == "tpcb-like" { // the next one leaves these two alone
			qd.want("SELECT sum(tbalance) FROM pgbench_tellers", total)
			qd.want("SELECT sum(bbalance) FROM pgbench_branches", total)
		}
	}
	qd.want("SELECT count(*) FROM pgbench_history", "1200")
}
