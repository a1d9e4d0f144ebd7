package regress

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"drupe/pkg/pgerror"
	"drupe/regress/cluster"
)

// ledger runs writers, each until its first error, and remembers what they were told.
type ledger struct {
	t       *testing.T
	cluster *cluster.Cluster
	writers sync.WaitGroup
	last    atomic.Int64 // the number of the newest batch
	commits atomic.Int64
	enough  atomic.Bool

	mu      sync.Mutex
	batches map[int64]batchOutcome
}

type batchOutcome struct {
	rows int
	err  error
}

func newLedger(t *testing.T, c *cluster.Cluster) *ledger {
	connect(t, c, cluster.QD).run("CREATE TABLE ledger (batch int8, a int) DISTRIBUTED BY (a)")
	return &ledger{t: t, cluster: c, batches: map[int64]batchOutcome{}}
}

// load returns once writers are busy with commits of one phase, on segment 1, and of two.
func (l *ledger) load() {
	busy := l.commits.Load() + 200
	for _, rows := range []int{1, 1, 12, 12, 12, 12} {
		p := connect(l.t, l.cluster, cluster.QD)
		l.writers.Go(func() {
			for err := error(nil); err == nil && !l.enough.Load(); l.commits.Add(1) {
				batch := l.last.Add(1)
				err = p.fails(fmt.Sprintf("INSERT INTO ledger SELECT %d, generate_series(1, %d)", batch, rows))
				l.mu.Lock()
				l.batches[batch] = batchOutcome{rows, err}
				l.mu.Unlock()
			}
		})
	}
	must(l.t, poll(interrupted, func() bool { return l.commits.Load() >= busy }))
}

// recover starts the nodes that are down, ends the load, and holds the table against the answers.
// Only a client that got none may find either outcome.
func (l *ledger) recover() {
	l.enough.Store(true)
	must(l.t, l.cluster.Start(interrupted))
	l.writers.Wait()
	l.enough.Store(false)
	must(l.t, settle(interrupted, l.cluster))
	result, _ := connect(l.t, l.cluster, cluster.QD).Query(interrupted, "SELECT batch, count(*) FROM ledger GROUP BY 1")
	var batch int64
	var rows int
	found := map[int64]int{}
	_, err := pgx.ForEachRow(result, []any{&batch, &rows}, func() error { found[batch] = rows; return nil })
	must(l.t, err)
	for batch, told := range l.batches {
		e, answered := errors.AsType[*pgconn.PgError](told.err)
		rolledBack := answered && e.Severity == "ERROR" && pgerror.Code(e.Code) != pgerror.TransactionResolutionUnknown
		if whole := found[batch] == told.rows && !rolledBack; !whole && (found[batch] != 0 || told.err == nil) {
			l.t.Errorf("batch %d has %d of %d rows, and its client was told %v", batch, found[batch], told.rows, told.err)
		}
	}
}

func TestStopIsClean(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	l := newLedger(t, c)
	open := connect(t, c, cluster.QD)
	open.run("BEGIN; INSERT INTO ledger SELECT 0, generate_series(1, 12)")
	l.batches[0] = batchOutcome{12, &pgconn.PgError{Severity: "ERROR"}}
	l.load()
	must(t, c.Stop(interrupted))
	_, err := open.PgConn().ReceiveMessage(open.ctx)
	wantServerError(t, err, pgerror.AdminShutdown, "administrator command")

	l.recover()
	for _, told := range l.batches {
		if e, ok := errors.AsType[*pgconn.PgError](told.err); ok && pgerror.Code(e.Code) == pgerror.TransactionResolutionUnknown {
			t.Errorf("a client was left in doubt: %v", e)
		}
	}
	for _, n := range c.Nodes() {
		wantLogged(t, c, n, "stopped cleanly")
		if line := regexp.MustCompile(`.*(ERROR|recover).*`).Find(c.Log(n)); line != nil {
			t.Errorf("%s logged %s", n, line)
		}
	}
}

func TestNodesEndUnderLoad(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	l := newLedger(t, c)
	for _, round := range []struct {
		signal syscall.Signal
		nodes  []cluster.Node
	}{
		{syscall.SIGTERM, []cluster.Node{1}},
		{syscall.SIGKILL, []cluster.Node{1}},
		{syscall.SIGKILL, []cluster.Node{cluster.QD}},
		{syscall.SIGKILL, c.Nodes()},
	} {
		l.load()
		for _, n := range round.nodes {
			must(t, syscall.Kill(pidOf(t, c, n), round.signal))
		}
		for _, n := range round.nodes {
			awaitDeath(t, c, n)
		}
		l.recover()
	}
	wantLogged(t, c, 1, "stopped cleanly")
}
