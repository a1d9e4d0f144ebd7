package regress

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(text)
}

// metric reads one series, spelled as on /metrics, and adds it up over some nodes.
func metric(t *testing.T, c *cluster.Cluster, series string, nodes ...cluster.Node) (sum float64) {
	t.Helper()
	for _, n := range nodes {
		_, page := get(t, c.URL(n)+"/metrics")
		_, rest, found := strings.Cut(page, "\n"+series+" ")
		if !found {
			t.Fatalf("%s has no %s", n, series)
		}
		text, _, _ := strings.Cut(rest, "\n")
		value, err := strconv.ParseFloat(text, 64)
		must(t, err)
		sum += value
	}
	return sum
}

func awaitMetric(t *testing.T, c *cluster.Cluster, series string, want float64, nodes ...cluster.Node) {
	t.Helper()
	if poll(interrupted, func() bool { return metric(t, c, series, nodes...) == want }) != nil {
		t.Fatalf("%s on %v: got %v, want %v", series, nodes, metric(t, c, series, nodes...), want)
	}
}

func awaitPositive(t *testing.T, c *cluster.Cluster, series string, nodes ...cluster.Node) {
	t.Helper()
	if poll(interrupted, func() bool { return metric(t, c, series, nodes...) > 0 }) != nil {
		t.Fatalf("%s on %v stays zero", series, nodes)
	}
}

// keysOf fills a table t, and returns a key from each segment.
func keysOf(p *client) (keys []string) {
	p.run("CREATE TABLE t (a int PRIMARY KEY, b int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 30) g")
	return strings.Fields(p.run("SELECT min(a) FROM t GROUP BY gp_segment_id ORDER BY gp_segment_id"))
}

// TestForcedWrites counts every forced write of the cluster, of whatever kind, from
// before a transaction until its client has the answer. Phase two is held up
// meanwhile, which shows that the client does not wait for it.
func TestForcedWrites(t *testing.T) {
	t.Parallel()
	c := newCluster(t, "gp_segment_heartbeat_timeout=2min")
	p := connect(t, c, cluster.QD)
	keys := keysOf(p)
	forced := func() (sum float64) {
		for _, record := range []string{"prepare", "commit", "outcomes", "other"} {
			sum += metric(t, c, `drupe_forced_write_seconds_count{record="`+record+`"}`, c.Nodes()...)
		}
		return sum
	}
	update := func(writers int) string {
		return "UPDATE t SET b = b + 1 WHERE a IN (" + strings.Join(keys[:writers], ", ") + ")"
	}
	const aborts, finished = "drupe_aborts_total", `drupe_commit_phase_seconds_count{phase="finish"}`
	const readOnly, onePhase, twoPhase = `drupe_commits_total{kind="read_only"}`, `drupe_commits_total{kind="one_phase"}`, `drupe_commits_total{kind="two_phase"}`
	p.run(update(3)) // The first update takes a batch of ids.

	for _, test := range []struct {
		sql, outcome string
		forced       float64
	}{
		{"SELECT sum(b) FROM t", readOnly, 0},
		{"BEGIN; SELECT sum(b) FROM t; COMMIT", readOnly, 0},
		{"UPDATE t SET b = 1 WHERE a = -1", readOnly, 0},
		{"UPDATE t SET b = 1 WHERE b = -1", readOnly, 0},
		{update(1), onePhase, 1},
		{"BEGIN; SELECT sum(b) FROM t; " + update(1) + "; " + update(1) + "; COMMIT", onePhase, 1},
		{update(2), twoPhase, 2 + 1},
		{update(3), twoPhase, 3 + 1},
		{"BEGIN; " + update(2) + "; SELECT sum(b) FROM t; COMMIT", twoPhase, 2 + 1},
		{"BEGIN; " + update(3) + "; COMMIT", twoPhase, 3 + 1},
		{"BEGIN; " + update(1) + "; ROLLBACK", aborts, 0},
		{"BEGIN; " + update(3) + "; ROLLBACK", aborts, 0},
		{update(3) + "; SELECT 1 / 0", aborts, 0},
	} {
		awaitMetric(t, c, finished, metric(t, c, twoPhase, cluster.QD), cluster.QD)
		inject := func(action string) {
			if test.outcome == twoPhase {
				p.run(fmt.Sprintf("SELECT gp_inject_fault('finish_prepared_start_of_function', '%s', g) FROM generate_series(2, 4) g", action))
			}
		}
		inject("suspend")
		writes, outcomes := forced(), metric(t, c, test.outcome, cluster.QD)
		if err := p.fails(test.sql); err != nil {
			wantCode(t, err, pgerror.DivisionByZero)
		}
		if got := forced() - writes; got != test.forced {
			t.Errorf("%s: %v forced writes, want %v", test.sql, got, test.forced)
		}
		if got := metric(t, c, test.outcome, cluster.QD) - outcomes; got != 1 {
			t.Errorf("%s: %s rose by %v", test.sql, test.outcome, got)
		}
		inject("reset")
	}
}

func TestLockMetrics(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	a, b := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	keys := keysOf(a)
	const update = "UPDATE t SET b = 1 WHERE a = "
	a.run("BEGIN; " + update + keys[0])
	b.run("BEGIN; " + update + keys[1])
	awaitMetric(t, c, "drupe_distributed_transactions", 2, cluster.QD)
	awaitPositive(t, c, "drupe_horizon_age_seconds", cluster.QD)

	done := make(chan error)
	go func() { done <- a.fails(update + keys[1]) }()
	awaitMetric(t, c, "drupe_lock_waiters", 1, 1)
	awaitPositive(t, c, "drupe_lock_oldest_wait_seconds", 1)
	wantCode(t, b.fails(update+keys[0]), pgerror.DeadlockDetected)
	must(t, <-done)
	a.run("COMMIT")

	awaitMetric(t, c, "drupe_deadlocks_total", 1, c.Nodes()...)
	awaitMetric(t, c, "drupe_lock_wait_seconds_count", 2, c.Nodes()...)
	awaitMetric(t, c, "drupe_lock_waiters", 0, c.Nodes()...)
	awaitMetric(t, c, "drupe_horizon_age_seconds", 0, cluster.QD)
}

func TestHeuristicDamageMetric(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	p := connect(t, c, cluster.QD)
	keysOf(p)
	p.run("BEGIN; UPDATE t SET b = 1; PREPARE TRANSACTION 'order'")
	awaitMetric(t, c, "drupe_in_doubt_transactions", 4, c.Nodes()...)
	must(t, c.Kill(interrupted, cluster.QD))
	connect(t, c, 1).run("SELECT gp_heuristic_rollback(gid) FROM pg_prepared_xacts")
	must(t, c.Start(interrupted))
	wantCode(t, connect(t, c, cluster.QD).fails("COMMIT PREPARED 'order'"), pgerror.DataCorrupted)
	awaitMetric(t, c, `drupe_commits_total{kind="xa"}`, 1, cluster.QD)
	awaitMetric(t, c, "drupe_heuristic_damage", 2, cluster.QD, 1)
	awaitMetric(t, c, "drupe_heuristic_damage", 0, 0, 2)
}

func TestHealthThroughFailures(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	want := func(n cluster.Node, path string, status int, text string) {
		t.Helper()
		var got int
		var body string
		if poll(interrupted, func() bool { got, body = get(t, c.URL(n)+path); return got == status }) != nil || !strings.Contains(body, text) {
			t.Fatalf("%s of %s: got %d %q, want %d %q", path, n, got, body, status, text)
		}
	}
	for _, n := range c.Nodes() {
		want(n, "/healthz", http.StatusOK, "alive")
		want(n, "/readyz", http.StatusOK, "ready")
		want(n, "/metrics", http.StatusOK, fmt.Sprintf("node=%q", n))
		awaitPositive(t, c, "drupe_store_bytes", n)
		awaitPositive(t, c, "drupe_disk_free_bytes", n)
		awaitPositive(t, c, `drupe_messages_sent_total{kind="protocol"}`, n)
	}
	p := connect(t, c, cluster.QD)
	keysOf(p)

	must(t, settle(interrupted, c))

	// A segment dies between its vote and the verdict.
	p.run("SELECT gp_inject_fault('finish_prepared_start_of_function', 'suspend', 3)")
	p.run("UPDATE t SET b = 1")
	must(t, c.Kill(interrupted, 1))
	want(cluster.QD, "/readyz", http.StatusServiceUnavailable, "seg1 is down")
	want(cluster.QD, "/healthz", http.StatusOK, "alive")
	awaitMetric(t, c, `drupe_segment_up{segment="seg0"}`, 1, cluster.QD)
	awaitMetric(t, c, `drupe_segment_up{segment="seg1"}`, 0, cluster.QD)
	awaitMetric(t, c, "drupe_link_breaks_total", 1, cluster.QD)
	awaitMetric(t, c, "drupe_undelivered_verdicts", 1, cluster.QD)

	// It comes back in doubt, to find the coordinator gone.
	must(t, c.Kill(interrupted, cluster.QD))
	must(t, c.Launch(interrupted, 1))
	want(0, "/readyz", http.StatusServiceUnavailable, "not linked")
	awaitMetric(t, c, "drupe_coordinator_linked", 0, 0, 1, 2)
	awaitMetric(t, c, "drupe_in_doubt_transactions", 1, 1)
	awaitPositive(t, c, "drupe_in_doubt_oldest_age_seconds", 1)

	must(t, c.Start(interrupted))
	want(cluster.QD, "/readyz", http.StatusOK, "ready")
	awaitMetric(t, c, "drupe_in_doubt_transactions", 0, c.Nodes()...)
	awaitMetric(t, c, `drupe_dtx_commands_total{command="RECOVERY_COMMIT_PREPARED"}`, 1, cluster.QD)
}
