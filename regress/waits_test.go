package regress

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/regress/cluster"
)

// start sends a statement that may wait.
func (c *client) start(sql string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- c.fails(sql) }()
	return done
}

// awaitBlocked returns once pg_blocking_pids shows that one waits for the other alone.
func (c *client) awaitBlocked(waiter, holder *client) {
	c.t.Helper()
	c.await(fmt.Sprintf("SELECT pg_blocking_pids(%d)", waiter.PgConn().PID()), fmt.Sprintf("{%d}", holder.PgConn().PID()))
}

func touch(row int) string { return fmt.Sprintf("UPDATE t SET v = v + 1 WHERE id = %d;", row) }

func TestDeadlockHasOneVictimSoon(t *testing.T) {
	c := newCluster(t)
	admin, a, b := connect(t, c, cluster.QD), connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	admin.run("CREATE TABLE t (id int PRIMARY KEY, v int); CREATE TABLE u (id int); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0)")
	for name, locks := range map[string][2]string{
		"one segment": {touch(2), touch(3)}, "two segments": {touch(1), touch(2)},
		"a row, then a table": {touch(1), "LOCK u;"}, "a table, then a row": {"LOCK u;", touch(1)},
	} {
		var delays []time.Duration
		for range 5 {
			a.run("BEGIN;" + locks[0])
			b.run("BEGIN;" + locks[1])
			first := a.start(locks[1] + "COMMIT")
			admin.awaitBlocked(a, b)
			began := time.Now()
			errB, errA := b.fails(locks[0]+"COMMIT"), <-first
			delays = append(delays, time.Since(began))
			report, ok := errors.AsType[*pgconn.PgError](errors.Join(errA, errB))
			if !ok || report.Code != "40P01" || errA != nil && errB != nil {
				t.Fatalf("%s: got %v and %v, not one victim", name, errA, errB)
			}
			for _, member := range []*client{a, b} {
				if !strings.Contains(report.Detail, fmt.Sprintf("Process %d waits", member.PgConn().PID())) {
					t.Errorf("%s: a member is missing from %q", name, report.Detail)
				}
			}
			a.run("ROLLBACK")
			b.run("ROLLBACK")
		}
		// The median, because a busy machine can stall any one.
		if slices.Sort(delays); delays[len(delays)/2] > 200*time.Millisecond {
			t.Errorf("%s: both had ended after %v", name, delays)
		}
	}
}

func TestLongChainIsNoDeadlock(t *testing.T) {
	const length = 30
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run(fmt.Sprintf("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t SELECT generate_series(0, %d), 0", length))
	chain, results := []*client{connect(t, c, cluster.QD)}, []<-chan error{}
	chain[0].run("BEGIN;" + touch(0))
	for i := 1; i <= length; i++ {
		chain = append(chain, connect(t, c, cluster.QD))
		results = append(results, chain[i].start("BEGIN;"+touch(i)+touch(i-1)+"COMMIT"))
		admin.awaitBlocked(chain[i], chain[i-1])
	}
	time.Sleep(500 * time.Millisecond) // for several searches
	chain[0].run("COMMIT")
	for _, result := range results {
		must(t, <-result)
	}
}

func TestClientThatLeavesIsNoticedSoon(t *testing.T) {
	c := newCluster(t)
	admin := connect(t, c, cluster.QD)
	admin.run("CREATE TABLE t (id int PRIMARY KEY)")
	for _, node := range []cluster.Node{cluster.QD, 0} {
		conn := connect(t, c, node)
		conn.run("BEGIN; LOCK t")
		// A Terminate message, which nobody reads, lies ahead of the end of the stream.
		conn.PgConn().Frontend().SendQuery(&pgproto3.Query{String: "SELECT pg_sleep(100)"})
		must(t, conn.PgConn().Frontend().Flush())
		time.Sleep(50 * time.Millisecond)
		must(t, conn.Close(interrupted))
		admin.run("SET statement_timeout = '2s'; TRUNCATE t")
	}
}
