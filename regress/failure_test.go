package regress

import (
	"io"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// killDuring kills segment 1 when a statement says that it is under way. The statement must then
// fail within a second, and name the segment.
func killDuring(t *testing.T, c *cluster.Cluster, statement func(kill func()) error) {
	t.Helper()
	pid, killed := pidOf(t, c, 1), make(chan time.Time, 1)
	err := statement(sync.OnceFunc(func() {
		killed <- time.Now()
		_ = syscall.Kill(pid, syscall.SIGKILL) // Otherwise the statement does not fail.
	}))
	if len(killed) == 0 {
		t.Fatalf("the statement ended before the kill: %v", err)
	}
	if took := time.Since(<-killed); took > time.Second {
		t.Errorf("the statement ended %s after the kill", took)
	}
	wantServerError(t, err, pgerror.SegmentUnavailable, "seg1")
	awaitDeath(t, c, 1)
	must(t, c.Start(interrupted))
}

// trickle is COPY data without an end, which calls itself before each row.
type trickle func()

func (f trickle) Read(b []byte) (int, error) {
	f()
	time.Sleep(time.Millisecond)
	return copy(b, "2\tlate\n"), nil
}

func TestKilledSegmentFailsStatements(t *testing.T) {
	c := newCluster(t)
	p := connect(t, c, cluster.QD)
	const rows = 60_000 // of 1 kB, so that a segment's share cannot hide in socket buffers
	p.run("CREATE TABLE t (a int, pad text) DISTRIBUTED BY (a)")
	p.run("INSERT INTO t SELECT g, g || repeat('x', 1000) FROM generate_series(1, 60000) g")

	t.Run("while every segment is busy", func(t *testing.T) {
		killDuring(t, c, func(kill func()) error {
			time.AfterFunc(blockTime, kill)
			return p.fails("SELECT count(*) FROM t WHERE pg_sleep(a * 60) IS NOT NULL")
		})
	})
	t.Run("while rows stream out", func(t *testing.T) {
		killDuring(t, c, func(kill func()) error {
			result, _ := p.Query(p.ctx, "SELECT * FROM t") // Err repeats the error.
			for result.Next() {
				kill()
			}
			return result.Err()
		})
	})
	t.Run("while rows stream in", func(t *testing.T) {
		killDuring(t, c, func(kill func()) error {
			bulk := strings.NewReader(strings.Repeat("1\tearly\n2\tearly\n5\tearly\n", 1_000_000)) // more than the buffers hold
			_, err := p.PgConn().CopyFrom(p.ctx, io.MultiReader(bulk, trickle(kill)), "COPY t FROM STDIN")
			return err
		})
	})
	p.want("SELECT count(*) FROM t", strconv.Itoa(rows))
	must(t, settle(interrupted, c))
}

func TestCopyCommitsInTwoPhases(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	p := connect(t, c, cluster.QD)
	p.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	for _, rounds := range []int{1, 50_000} { // with the statement, and by streams
		p.run("SELECT gp_inject_fault('before_xlog_xact_prepare', 'error', 4)")
		_, err := p.PgConn().CopyFrom(p.ctx, strings.NewReader(strings.Repeat("1\n2\n5\n", rounds)), "COPY t FROM STDIN")
		wantServerError(t, err, pgerror.FaultInjected, "before_xlog_xact_prepare")
		p.run("SELECT gp_inject_fault('all', 'reset', 4)")
		p.want("SELECT count(*) FROM t", "0")
	}
}

func TestReplicatedCopiesAreEqual(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	connect(t, c, cluster.QD).run(`
		CREATE TABLE source (a int) DISTRIBUTED BY (a);
		CREATE TABLE r (a float8, b float8 DEFAULT random(), c timestamptz DEFAULT clock_timestamp(),
			d timestamptz DEFAULT now()) DISTRIBUTED REPLICATED;
		INSERT INTO source SELECT generate_series(1, 12);
		INSERT INTO r VALUES (random());
		INSERT INTO r SELECT random() FROM source;
		INSERT INTO r SELECT random() FROM r`)
	must(t, settle(interrupted, c))
	copies := map[string]bool{}
	for _, n := range c.Nodes()[1:] {
		var rows strings.Builder
		tag, err := connect(t, c, n).PgConn().CopyTo(interrupted, &rows, "COPY (SELECT * FROM r ORDER BY a) TO STDOUT")
		if copies[rows.String()] = true; err != nil || tag.RowsAffected() != 26 || len(copies) > 1 {
			t.Fatalf("%s: %v, %v; the copies so far are %v", n, tag, err, copies)
		}
	}
}

// A segment trims its distributed log, but not what a snapshot that has never visited it needs.
func TestTrimSparesOldSnapshots(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	const clients, each = 10, 220 // a round is a little more than the log always keeps
	round := func() {
		var wg sync.WaitGroup
		for range clients {
			writer := connect(t, c, cluster.QD)
			wg.Go(func() {
				for range each {
					if err := writer.fails("INSERT INTO t VALUES (1)"); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		wg.Wait()
	}
	reader, segment := connect(t, c, cluster.QD), connect(t, c, 1)
	awaitTrim := func(most int) {
		segment.await("SELECT count(*) <= "+strconv.Itoa(most)+" FROM gp_distributed_log", "t")
	}
	reader.run("CREATE TABLE t (a int) DISTRIBUTED BY (a)")
	round()
	reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t WHERE a = 2")
	round()
	round()
	awaitTrim(2*clients*each + each)
	reader.want("SELECT count(*) FROM t", strconv.Itoa(clients*each))
	reader.run("COMMIT")
	awaitTrim(clients * each)
	reader.want("SELECT count(*) FROM t", strconv.Itoa(3*clients*each))
}
