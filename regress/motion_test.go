package regress

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/regress/cluster"
)

// Both sides of the join move, and every row of one meets 300 of the other. So it gives rows for
// minutes, while the slices beneath it wait for their receivers, and its hash table is on disk.
const (
	createPairs = `CREATE TABLE pairs (a int, b int, filler text) DISTRIBUTED BY (a);
		INSERT INTO pairs SELECT g, g % 300, repeat(md5(g::text), 3) FROM generate_series(1, 90000) g; ANALYZE pairs`
	crossing = "pairs x JOIN pairs y ON x.b = y.b"
	// The QD pulls rows of the first, and only waits for those of the second.
	streaming = "SELECT x.filler, y.filler FROM " + crossing
	grinding  = "SELECT max(md5(repeat(x.filler || y.filler, 20))) FROM " + crossing
)

// queryFrames are on the stack of a goroutine that works for a query.
var queryFrames = regexp.MustCompile(`drupe/pkg/(sql/exec\.|dispatch\.\(\*(Exchange|Funnel|Call|Request)\)|cdbtm\.\(\*Participant\)\.runStatement).*`)

// newAuditedCluster is newCluster for a test that must leave no goroutine of a query on any node.
// It finds that out from the stacks that SIGQUIT prints.
func newAuditedCluster(t *testing.T, settings ...string) *cluster.Cluster {
	c, err := cluster.New(interrupted, settings...)
	must(t, err)
	t.Cleanup(func() {
		defer func() { must(t, c.Destroy()) }()
		for _, n := range c.Nodes() {
			log := c.Log(n)
			if trace := cluster.Panic(log); trace != nil {
				t.Fatalf("%s panicked:\n%s", n, trace)
			}
			// The QD's end would cancel whatever is left on the segments.
			must(t, syscall.Kill(pidOf(t, c, n), syscall.SIGSTOP))
		}
		for _, n := range c.Nodes() {
			pid, before := pidOf(t, c, n), len(c.Log(n))
			must(t, syscall.Kill(pid, syscall.SIGQUIT))
			defer func() {
				must(t, syscall.Kill(pid, syscall.SIGCONT))
				awaitDeath(t, c, n)
				if stacks := c.Log(n)[before:]; !strings.Contains(string(stacks), "drupe/pkg/node.") {
					t.Errorf("%s printed no stacks", n)
				} else if left := queryFrames.FindAll(stacks, 10); left != nil {
					t.Errorf("%s still runs %s", n, left)
				}
			}()
		}
	})
	return c
}

func temporaryFiles(t *testing.T, c *cluster.Cluster, n cluster.Node) int {
	files, err := os.ReadDir(filepath.Join(c.Dir, n.String(), spill.Dir))
	must(t, err)
	return len(files)
}

// awaitSpills returns once every segment has a temporary file.
func awaitSpills(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	for _, n := range c.Nodes()[1:] {
		must(t, poll(interrupted, func() bool { return temporaryFiles(t, c, n) > 0 }))
	}
}

// wantFreed waits until no node has a query's memory or files.
func wantFreed(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	for _, n := range c.Nodes() {
		config, err := c.Config(n)
		must(t, err)
		config.RuntimeParams["gp_role"] = "utility"
		conn := connectTo(t, config)
		conn.await("SELECT memory_bytes, temporary_bytes FROM gp_resource_usage", "0|0")
		must(t, conn.Close(conn.ctx))
		must(t, poll(interrupted, func() bool { return temporaryFiles(t, c, n) == 0 }))
	}
}

func openSockets(t *testing.T, c *cluster.Cluster) (sockets int) {
	for _, n := range c.Nodes() {
		paths, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pidOf(t, c, n)))
		must(t, err)
		for _, path := range paths {
			if target, _ := os.Readlink(path); strings.HasPrefix(target, "socket:") {
				sockets++
			}
		}
	}
	return sockets
}

// stall sends a query, and reads nothing of its answer.
func (c *client) stall(sql string) {
	c.PgConn().Frontend().Send(&pgproto3.Query{String: sql})
	must(c.t, c.PgConn().Frontend().Flush())
}

func TestEveryEndFreesAllSlices(t *testing.T) {
	c := newAuditedCluster(t, "work_mem=256kB")
	other := connect(t, c, cluster.QD)
	other.run(createPairs)
	for _, sql := range []string{streaming, grinding} {
		if plan := other.run("EXPLAIN " + sql); !strings.Contains(plan, "Motion 3:3") {
			t.Fatalf("no rows move between segments:\n%s", plan)
		}
	}
	const declare = "BEGIN; DECLARE c CURSOR FOR " + streaming + "; FETCH 10 FROM c"
	cancel := func(sql string) func(*client) {
		return func(conn *client) {
			done := conn.start(sql)
			awaitSpills(conn.t, c)
			must(conn.t, conn.PgConn().CancelRequest(conn.ctx))
			wantCode(conn.t, <-done, pgerror.QueryCanceled)
		}
	}
	fail := func(sql string, code pgerror.Code) func(*client) {
		return func(conn *client) { wantCode(conn.t, conn.fails(sql), code) }
	}
	leave := func(sql string) func(*client) {
		return func(conn *client) {
			conn.stall(sql)
			awaitSpills(conn.t, c)
			conn.drop()
		}
	}
	afterFetch := func(sql string) func(*client) {
		return func(conn *client) {
			conn.run(declare)
			awaitSpills(conn.t, c)
			conn.run(sql)
		}
	}
	sockets := openSockets(t, c)
	for name, end := range map[string]func(*client){
		"cancel":                  cancel(grinding),
		"cancel a write":          cancel("INSERT INTO pairs SELECT x.b, y.a, md5(x.filler) FROM " + crossing),
		"cancel MOVE":             cancel("BEGIN; DECLARE c CURSOR FOR " + grinding + "; MOVE ALL IN c"),
		"cancel a holding commit": cancel("DECLARE c CURSOR WITH HOLD FOR " + grinding),
		"timeout":                 fail("SET statement_timeout = 300; "+grinding, pgerror.QueryCanceled),
		"error in a sender":       fail(streaming+" WHERE 1 / (x.a - 80000) < 2 AND 1 / (y.a - 80001) < 2", pgerror.DivisionByZero),
		"error in a receiver":     fail(grinding+" WHERE 1 / ((x.a + y.a) % 1000) < 2", pgerror.DivisionByZero),
		"error on the QD":         fail("SELECT 1 / (row_number() OVER () - 9000) FROM ("+streaming+" LIMIT 10000) s", pgerror.DivisionByZero),
		"LIMIT":                   func(conn *client) { conn.want("SELECT count(*) FROM ("+streaming+" LIMIT 9000) s", "9000") },
		"EXISTS":                  func(conn *client) { conn.want("SELECT EXISTS ("+streaming+" WHERE x.filler < y.filler)", "t") },
		"client leaves its rows":  leave(streaming),
		"client leaves its wait":  leave(grinding),
		"client leaves a cursor":  leave(declare),
		"CLOSE":                   afterFetch("CLOSE c"),
		"COMMIT":                  afterFetch("COMMIT"),
		"ROLLBACK":                afterFetch("ROLLBACK"),
		"client stops reading": func(conn *client) {
			conn.stall(streaming)
			awaitSpills(conn.t, c)
			// Others use the same connections between the segments.
			other.want("SELECT count(*) FROM pairs x JOIN pairs y ON x.a = y.b", "89700")
			other.want(fmt.Sprintf("SELECT pg_terminate_backend(%d)", conn.PgConn().PID()), "t")
		},
		"client stops reading, and is cancelled": func(conn *client) {
			conn.stall(streaming)
			awaitSpills(conn.t, c)
			time.Sleep(300 * time.Millisecond) // for every buffer to fill
			other.want(fmt.Sprintf("SELECT pg_cancel_backend(%d)", conn.PgConn().PID()), "t")
		},
	} {
		t.Run(name, func(t *testing.T) {
			end(connect(t, c, cluster.QD))
			wantFreed(t, c)
		})
	}
	// A stream that was read to its end is kept for the next, and the segments have met.
	const keptSockets = 2 * (3*2 + 3)
	if err := poll(interrupted, func() bool { return openSockets(t, c) <= sockets+keptSockets }); err != nil {
		t.Errorf("the nodes had %d sockets, and now have %d", sockets, openSockets(t, c))
	}
	other.want("SELECT count(*) FROM pairs", "90000")
}

func TestLostNodeEndsAllSlices(t *testing.T) {
	c := newAuditedCluster(t, "work_mem=256kB", "gp_segment_heartbeat_timeout=2s")
	connect(t, c, cluster.QD).run(createPairs)
	for _, loss := range []struct {
		node   cluster.Node
		signal syscall.Signal
	}{{1, syscall.SIGKILL}, {0, syscall.SIGSTOP}, {cluster.QD, syscall.SIGKILL}} {
		busy, idle := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
		idle.run("BEGIN; DECLARE c CURSOR FOR " + streaming + "; FETCH 10 FROM c")
		done, pid := busy.start(grinding), pidOf(t, c, loss.node)
		idle.await("SELECT count(*) FROM pg_stat_activity WHERE state = 'active'", "2")
		must(t, syscall.Kill(pid, loss.signal))
		if err := <-done; loss.node != cluster.QD {
			wantServerError(t, err, pgerror.SegmentUnavailable, loss.node.String())
		}
		if loss.signal == syscall.SIGSTOP {
			must(t, syscall.Kill(pid, syscall.SIGCONT))
		} else {
			awaitDeath(t, c, loss.node)
			if loss.node != cluster.QD && temporaryFiles(t, c, loss.node) == 0 {
				t.Error("the crash left no file for the restart to remove")
			}
		}
		must(t, c.Start(interrupted))
		if loss.node != cluster.QD {
			wantCode(t, idle.fails("MOVE ALL IN c"), pgerror.SegmentUnavailable)
		}
		wantFreed(t, c)
		connect(t, c, cluster.QD).want("SELECT count(*) FROM pairs x JOIN pairs y ON x.a = y.b", "89700")
	}
}

func TestGreedyQueryFailsAlone(t *testing.T) {
	c := newAuditedCluster(t, "work_mem=256kB", "gp_vmem_protect_limit=32MB", "gp_workfile_limit_per_segment=24MB")
	greedy, modest := connect(t, c, cluster.QD), connect(t, c, cluster.QD)
	greedy.run(createPairs)
	modest.run("BEGIN; DECLARE c CURSOR FOR SELECT x.a FROM pairs x JOIN pairs y ON x.a = y.b ORDER BY y.a; MOVE 100 IN c")
	for sql, code := range map[string]pgerror.Code{
		streaming + " ORDER BY 1, 2":                                                  pgerror.DiskFull,
		"DECLARE c CURSOR WITH HOLD FOR " + streaming:                                 pgerror.DiskFull,
		"SELECT length(string_agg(x.filler, y.filler)) FROM " + crossing:              pgerror.OutOfMemory,
		"SELECT sum(length(repeat(filler, 500000 + a))) FROM pairs WHERE a IN (1, 2)": pgerror.OutOfMemory,
	} {
		wantCode(t, greedy.fails(sql), code)
		modest.run("MOVE 100 IN c")
	}
	if tag, err := modest.Exec(modest.ctx, "MOVE ALL IN c"); err != nil || tag.RowsAffected() != 89700-500 {
		t.Errorf("the other query gave %s and %v", tag, err)
	}
	modest.run("COMMIT")
	wantFreed(t, c)
	greedy.want("SELECT count(*) FROM (SELECT DISTINCT filler FROM pairs) s", "90000")
}

// A transfer changes two accounts and their copies, which are on other segments.
func TestSlicesShareOneSnapshot(t *testing.T) {
	const accounts, readsEach = 60, 150
	c := newCluster(t)
	reader := connect(t, c, cluster.QD)
	reader.run(fmt.Sprintf(`CREATE TABLE account (id int PRIMARY KEY, balance int);
		CREATE TABLE copy (k int PRIMARY KEY, id int, balance int);
		INSERT INTO account SELECT g, 100 FROM generate_series(1, %d) g;
		INSERT INTO copy SELECT -id, id, balance FROM account`, accounts))
	stop, writers := make(chan struct{}), sync.WaitGroup{}
	defer writers.Wait()
	defer close(stop)
	for seed := range uint64(3) {
		conn, random := connect(t, c, cluster.QD), rand.New(rand.NewPCG(seed, 0))
		writers.Go(func() {
			for err := error(nil); err == nil; {
				select {
				case <-stop:
					return
				default:
				}
				const move = "UPDATE account SET balance = balance + %[2]d WHERE id = %[1]d; UPDATE copy SET balance = balance + %[2]d WHERE k = -%[1]d;"
				from := 1 + random.IntN(accounts-1)
				if _, err = conn.try(fmt.Sprintf(move, from, -7) + fmt.Sprintf(move, from+1+random.IntN(accounts-from), 7)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	total, states := fmt.Sprint(100*accounts), map[string]bool{}
	for range readsEach {
		reader.want("SELECT sum(a.balance) FROM account a JOIN copy c ON c.id = a.id AND c.balance = a.balance", total)
		// These dispatch several times, or in the middle of the statement.
		reader.want("SELECT (SELECT sum(balance) FROM account WHERE id < 30) + (SELECT sum(balance) FROM copy WHERE id >= 30)", total)
		reader.want(`WITH RECURSIVE walk (id, sum) AS (SELECT 0, 0::int8 UNION ALL
			SELECT id + 20, sum + (SELECT sum(balance) FROM copy c WHERE (c.id - 1) / 20 = walk.id / 20) FROM walk WHERE id < 60)
			SELECT max(sum) FROM walk WHERE id = 60`, total)
		states[reader.run("SELECT sum(id * balance) FROM account")] = true
	}
	if len(states) < readsEach/10 {
		t.Errorf("the reads met only %d states of the bank", len(states))
	}
}
