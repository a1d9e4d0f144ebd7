// Package workload keeps a cluster busy while a test breaks it, records what
// each client was told, and checks afterwards that all of it was true.
//
// A test calls Start, then AwaitProgress whenever it has healed its faults, and
// at last Finish. The seed fixes the clients' choices, but not their timing.
//
// To add a workload, implement the interface below and list it in Start.
package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"drupe/pkg/store"
)

// A workload owns some tables, and the history of their use.
type workload interface {
	// setUp runs before any fault.
	setUp(*session) error
	// clients returns the step that each of its clients repeats.
	clients() []step
	// audit reads everything and then commits something, on a cluster that has settled.
	audit(*session) error
	// check judges the history so far. No client is running.
	check() error
}

// A step is about one transaction. An error that no fault explains ends the run.
type step func(*session) error

const (
	// patience is far longer than any fault lasts.
	patience = 20 * time.Second
	// maxPause keeps the clients from starving the nodes of processor time.
	maxPause   = 6 * time.Millisecond
	retryDelay = 5 * time.Millisecond
)

// Cluster says how to reach the nodes.
type Cluster struct {
	Nodes    []store.ContentID // the QD first
	Address  func(store.ContentID) string
	Password string
	TLS      bool
	// List returns the names in a subdirectory of a node's directory.
	List func(node store.ContentID, dir string) ([]string, error)
}

// Run is the workloads at work on a cluster.
type Run struct {
	ctx       context.Context
	fail      context.CancelCauseFunc
	cluster   Cluster
	seed      uint64
	workloads []workload

	clients  sync.WaitGroup
	stopping atomic.Bool
	turn     sync.RWMutex // held for reading during each client's step

	transactions [outcomes]atomic.Int64
	reads        atomic.Int64
	// These count the transactions that lost to another.
	conflicts, deadlocks atomic.Int64
	// These count those that went through PREPARE TRANSACTION, and of them those that outlived a QD.
	managed, recovered atomic.Int64
}

// Start waits for the cluster, and sets the clients going until Finish or the
// end of ctx. A client that meets a violation calls fail, which must end ctx.
func Start(ctx context.Context, fail context.CancelCauseFunc, c Cluster, seed uint64) (*Run, error) {
	r := &Run{ctx: ctx, fail: fail, cluster: c, seed: seed, workloads: []workload{new(inserts), new(ddl), new(utility), new(bank), keys{}, families{}}}
	if err := r.AwaitSettled(); err != nil {
		return nil, err
	}
	s := r.newSession(0)
	defer s.close()
	steps := []step{checkpoint}
	for _, w := range r.workloads {
		if err := s.insist(w.setUp); err != nil {
			return nil, fmt.Errorf("setting up: %w", err)
		}
		steps = append(steps, w.clients()...)
	}
	// Utility mode does not wait for phase two, so it must find the tables committed, crash or not.
	if err := r.AwaitSettled(); err != nil {
		return nil, err
	}
	for _, node := range c.Nodes {
		if err := s.do(func(s *session) error { return s.checkpoint(node) }); err != nil {
			return nil, err
		}
	}
	for i, do := range steps {
		r.clients.Go(func() { r.repeat(r.newSession(1+i), do) })
	}
	return r, nil
}

func (r *Run) newSession(number int) *session {
	return &session{Rand: rand.New(rand.NewPCG(r.seed, uint64(number))), run: r, conns: map[store.ContentID]*pgx.Conn{}}
}

func (r *Run) repeat(s *session, do step) {
	defer s.close()
	for r.ctx.Err() == nil && !r.stopping.Load() {
		s.takeTurn()
		err := s.do(do)
		s.endTurn()
		switch {
		case err == nil:
			s.pause(maxPause)
		case excused(err):
			time.Sleep(retryDelay)
		default:
			r.fail(err)
		}
	}
}

func (s *session) takeTurn() {
	s.run.turn.RLock()
	s.hasTurn = true
}

func (s *session) endTurn() {
	s.hasTurn = false
	s.run.turn.RUnlock()
}

func (s *session) pause(limit time.Duration) { time.Sleep(time.Duration(s.Int64N(int64(limit)))) }

// insist repeats a step while faults excuse it: even on a healthy cluster, a
// busy machine can make a heartbeat late.
func (s *session) insist(do step) error {
	var err error
	gaveUp := s.run.await(func() error {
		if err = s.do(do); excused(err) {
			return err
		}
		return nil
	})
	return cmp.Or(gaveUp, err)
}

// await returns the condition's last error if it does not come to hold.
func (r *Run) await(condition func() error) error {
	for start := time.Now(); r.ctx.Err() == nil; time.Sleep(retryDelay) {
		if err := condition(); err == nil || time.Since(start) > patience {
			return err
		}
	}
	return context.Cause(r.ctx)
}

func checkpoint(s *session) error {
	s.pause(100 * time.Millisecond)
	nodes := s.run.cluster.Nodes
	return s.checkpoint(nodes[s.IntN(len(nodes))])
}

// Checkpoint starts a CHECKPOINT on a node, for a fault that is to land in one.
func (r *Run) Checkpoint(node store.ContentID) {
	r.clients.Go(func() {
		s := r.newSession(0)
		defer s.close()
		if err := s.do(func(s *session) error { return s.checkpoint(node) }); err != nil && !excused(err) {
			r.fail(err)
		}
	})
}

func (s *session) checkpoint(node store.ContentID) error {
	conn, err := s.connect(node)
	if err == nil {
		_, err = conn.Exec(s.ctx, "CHECKPOINT")
	}
	return err
}

// AwaitProgress returns once transactions commit, and reads of all segments work.
func (r *Run) AwaitProgress() error {
	const enough = 5
	commits, reads := r.transactions[committed].Load()+enough, r.reads.Load()+enough
	return r.await(func() error {
		if r.transactions[committed].Load() < commits || r.reads.Load() < reads {
			return fmt.Errorf("no progress for %s after the faults were healed", patience)
		}
		return nil
	})
}

// Paused calls f while no client is in a transaction.
func (r *Run) Paused(f func() error) error {
	r.turn.Lock()
	defer r.turn.Unlock()
	return f()
}

// Finish stops the clients and audits twice. It calls crashAll in between, to
// see that what has settled stays so.
func (r *Run) Finish(crashAll func()) error {
	r.stopping.Store(true)
	r.clients.Wait()
	if err := r.Audit(); err != nil {
		return err
	}
	crashAll()
	return r.Audit()
}

// Audit checks a healed cluster and the history so far, while the clients are paused.
func (r *Run) Audit() error {
	s := r.newSession(0)
	defer s.close()
	err := r.AwaitSettled()
	for _, w := range r.workloads {
		if err == nil {
			err = s.insist(w.audit)
		}
	}
	if err == nil {
		err = s.insist(compareCatalogs)
	}
	for _, w := range r.workloads {
		err = errors.Join(err, w.check())
	}
	return err
}

// String sums up the transactions by outcome, and the reads.
func (r *Run) String() string {
	var counts []string
	for o := range outcomes {
		counts = append(counts, fmt.Sprintf("%d %s", r.transactions[o].Load(), o))
	}
	return fmt.Sprintf("transactions: %s\nof the aborted: %d with 40001, %d with 40P01\n"+
		"prepared for a manager: %d, of which %d met a crash of the coordinator\nreads checked: %d",
		strings.Join(counts, ", "), r.conflicts.Load(), r.deadlocks.Load(), r.managed.Load(), r.recovered.Load(), r.reads.Load())
}
