package regress

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/regress/cluster"
)

// TestLostCoordinator follows docs/operations.md, with one branch for each kind of decision.
func TestLostCoordinator(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	qd := connect(t, c, cluster.QD)
	qd.run("CREATE TABLE t (k int) DISTRIBUTED BY (k)")
	const insert = "INSERT INTO t SELECT generate_series(1, 12)"
	qd.run("BEGIN; " + insert + "; PREPARE TRANSACTION 'order 17'")
	for _, point := range []string{"dtm_broadcast_commit_prepared", "dtm_broadcast_prepare"} {
		qd.run("SELECT gp_inject_fault('" + point + "', 'suspend', 1)")
		// The coordinator dies before it answers.
		writer := connect(t, c, cluster.QD)
		writer.PgConn().Exec(writer.ctx, insert)
		qd.run("SELECT gp_wait_until_triggered_fault('" + point + "', 1, 1)")
	}
	segment := connect(t, c, 0)
	gids := strings.Fields(segment.run("SELECT gid FROM gp_in_doubt_xacts"))

	lookUp := func(n cluster.Node, gid, want string) {
		t.Helper()
		out, _ := exec.Command("../bin/qd", "decision", "--dir", filepath.Join(c.Dir, n.String()), "--gid", gid).CombinedOutput()
		if !regexp.MustCompile(want).Match(out) {
			t.Errorf("qd decision on %s for %q printed %q, want %s", n, gid, out, want)
		}
	}
	lookUp(cluster.QD, gids[0], "^qd: .* is in use by another process")
	must(t, c.Kill(interrupted, cluster.QD))
	must(t, c.Kill(interrupted, 1))
	lookUp(cluster.QD, gids[0], `^awaiting manager: .*"order 17"`)
	lookUp(cluster.QD, gids[1], "^commit: ")
	lookUp(cluster.QD, gids[2], "^rollback: ")
	lookUp(cluster.QD, "123456789", "^qd: .* never given out")
	lookUp(cluster.QD, "order 17", "^qd: .* not the gid of a branch")
	lookUp(1, gids[1], "^qd: .* only the coordinator's has decisions")

	segment.run("SELECT gp_heuristic_commit('" + gids[1] + "'), gp_heuristic_commit('" + gids[2] + "')")
	must(t, c.Start(interrupted))
	qd = connect(t, c, cluster.QD)
	qd.run("ROLLBACK PREPARED 'order 17'")
	for qd.run("SELECT count(decision) FROM gp_heuristic_xacts") != "2" {
		qd.run("SELECT pg_sleep(0.01)")
	}
	if damaged := qd.run("SELECT gid FROM gp_heuristic_xacts WHERE damage"); damaged != gids[2] {
		t.Errorf("the damaged transactions are %q, want %s", damaged, gids[2])
	}
	for _, n := range []cluster.Node{cluster.QD, 0} {
		if count := bytes.Count(c.Log(n), []byte("heuristic damage")); count != 1 {
			t.Errorf("%s has logged heuristic damage %d times, want once", n, count)
		}
	}
}

func TestPrepareWhileItsDatabaseIsDropped(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	dropper := connect(t, c, cluster.QD)
	dropper.run("CREATE DATABASE shop")
	config, err := c.Config(cluster.QD)
	must(t, err)
	config.Database = "shop"
	user := connectTo(t, config)

	dropping := dropper.PgConn().Exec(dropper.ctx, "DROP DATABASE shop") // waits for the user to leave
	user.run("BEGIN; SELECT pg_sleep(0.2); PREPARE TRANSACTION 'late'")
	must(t, user.Close(user.ctx))
	if err := dropping.Close(); err == nil || !strings.Contains(err.Error(), "55006") {
		t.Errorf("DROP DATABASE gave %v, want 55006", err)
	}
}

func TestPrintFullDtm(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	config, err := c.Config(cluster.QD)
	must(t, err)
	var lines []string
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) {
		_, line, _ := strings.Cut(n.Message, ": ")
		lines = append(lines, line)
	}
	traced, other := connectTo(t, config), connect(t, c, cluster.QD)
	other.run("CREATE TABLE t (k int) DISTRIBUTED BY (k)")
	traced.run("SET Debug_print_full_dtm = on")

	const voted, synced = " forced its prepared record, and voted yes", " synced its commit, and acknowledged"
	for _, step := range []struct {
		sql  string
		want []string
	}{
		{"SELECT * FROM t", nil},
		{"INSERT INTO t VALUES (2)", []string{
			"state Active Distributed", "state One Phase Commit", "state Notifying One Phase",
			"sent COMMIT_ONEPHASE to seg0", "seg0 forced its commit, and replied",
		}},
		{"INSERT INTO t VALUES (2), (1)", []string{
			"state Active Distributed", "state Preparing", "sent PREPARE to seg0", "sent PREPARE to seg1",
			"seg0" + voted, "seg1" + voted, "state Prepared",
			"state Inserting Committed", "the coordinator forced the commit record", "state Inserted Committed",
			"state Notifying Commit Prepared", "sent COMMIT_PREPARED to seg0", "sent COMMIT_PREPARED to seg1",
			"seg0" + synced, "seg1" + synced, "state Inserting Forget Committed", "state Inserted Forget Committed",
		}},
		{"BEGIN; INSERT INTO t VALUES (2)", []string{"state Active Distributed"}},
		{"ROLLBACK", []string{"state Notifying Abort (No Prepared)", "sent ABORT_NO_PREPARED to seg0"}},
		{"BEGIN; INSERT INTO t VALUES (2); PREPARE TRANSACTION 'x'", []string{
			"state Active Distributed", "state Preparing", "sent PREPARE_EXTERNAL to seg0", "seg0" + voted, "state Prepared",
			"state Inserting Prepared", "the coordinator forced the prepared record", "state Awaiting Manager",
		}},
		{"ROLLBACK PREPARED 'x'", []string{
			"state Inserting Aborted", "the coordinator forced the rollback", "state Inserted Aborted",
			"state Notifying Abort Prepared", "sent ABORT_PREPARED to seg0",
		}},
		{"RESET debug_print_full_dtm; INSERT INTO t VALUES (2), (1)", nil},
	} {
		lines = nil
		other.run("INSERT INTO t VALUES (2), (1)")
		traced.run(step.sql)
		for i := range len(lines) - 1 { // two segments reply in either order
			if strings.HasPrefix(lines[i], "seg") && strings.HasPrefix(lines[i+1], "seg") {
				slices.Sort(lines[i : i+2])
			}
		}
		if diff := cmp.Diff(step.want, lines); diff != "" {
			t.Errorf("%s:\n%s", step.sql, diff)
		}
	}
}
