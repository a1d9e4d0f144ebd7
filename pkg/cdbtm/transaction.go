package cdbtm

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
)

// Transaction runs one session's distributed transactions, one after another.
// A transaction gets a gxid only when it first writes.
type Transaction struct {
	c       *Coordinator
	session SessionID

	gxid    Gxid
	reading bool // the machine holds a snapshot for it
	// committing is set once PREPARE or COMMIT_ONEPHASE has been sent, and
	// twoPhase says which, and that the transaction holds a slot.
	committing, twoPhase bool
	writers              segmentSet // that it was sent to
	verdict              chan verdict
	timer                *time.Timer
	context              []byte
	// unflushed are the links on which Dispatch has queued something.
	unflushed []*dispatch.Client

	// These are for metrics and logs.
	recent  Gxid
	started time.Time   // when committing was set
	left    atomic.Bool // since then, a writer has found nothing to write

	// These are under the coordinator's mutex.
	debug   Debug
	refusal error
	depth   int    // of the savepoint whose command is being sent
	muted   bool   // a fault swallows its commands
	gid     string // that PREPARE TRANSACTION gave
	trace   trace
}

// NewTransaction returns the transaction state of a new session.
func (c *Coordinator) NewTransaction(session SessionID) *Transaction {
	return &Transaction{c: c, session: session, verdict: make(chan verdict, 1), timer: time.NewTimer(c.CommitTimeout)}
}

// TakeSnapshot returns a snapshot of this moment. Vacuum respects
// it, and any before it, until ReleaseSnapshots or the transaction's end.
func (t *Transaction) TakeSnapshot() snapshot.Distributed {
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	t.reading = true
	return t.c.machine.takeSnapshot(t.session)
}

// ReleaseSnapshots says that no statement uses a snapshot taken so far.
func (t *Transaction) ReleaseSnapshots() {
	if t.reading {
		t.c.mu.Lock()
		defer t.c.mu.Unlock()
		t.c.machine.releaseSnapshots(t.session)
		t.reading = false
	}
}

// Activate returns the gxid, which it assigns if there is none yet.
func (t *Transaction) Activate() Gxid {
	if t.gxid != 0 {
		return t.gxid
	}
	c := t.c
	c.assignMu.Lock()
	defer c.assignMu.Unlock()
	t.gxid = c.gxids.Next()
	t.recent = t.gxid
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machine.begin(t.gxid, t.session)
	c.sessions[t.gxid] = t
	raise(c.begun)
	t.follow()
	return t.gxid
}

// Role says how a statement takes part in its transaction.
type Role struct {
	Snapshot   snapshot.Distributed
	Command    snapshot.CommandID
	Savepoints int
	Writes     bool
	Explicit   bool // inside BEGIN
	Debug      Debug
	// Fail is told at once if the statement fails, and ends its context.
	Fail func(error)
}

// Dispatch queues a statement for a segment. It leaves with Flush or Commit.
func (t *Transaction) Dispatch(ctx context.Context, segment store.ContentID, s *dispatch.Statement, r *Role) (*dispatch.Call, error) {
	if r.Writes {
		t.Activate()
	}
	client, err := t.reach(segment, r.Writes)
	if err != nil {
		return nil, err
	}
	info := contextInfo{t.contextFor(r), r.Debug.on(segment, NoCommand), t.gxid, r.Command, r.Snapshot, t.session, r.Savepoints}
	t.context = info.appendTo(t.context[:0])
	s.Context = t.context
	t.unflushed = append(t.unflushed, client)
	return client.Start(ctx, s, r.Fail)
}

func (t *Transaction) contextFor(r *Role) DtxContext {
	switch {
	case r.Writes && r.Explicit:
		return QETwoPhaseExplicitWriter
	case r.Writes:
		return QETwoPhaseImplicitWriter
	case t.gxid != 0:
		return QEReader
	}
	return QEAutoCommitImplicit
}

// CheckReach returns the error that Dispatch would for want of a segment.
func (t *Transaction) CheckReach(segment store.ContentID) error {
	_, err := t.reach(segment, false)
	return err
}

// reach returns a segment's link, in the same step as it enlists a writer: if
// that link breaks, the transaction is sure to be doomed.
func (t *Transaction) reach(segment store.ContentID, writes bool) (*dispatch.Client, error) {
	c := t.c
	c.mu.Lock()
	defer c.mu.Unlock()
	// A doomed transaction may not even read: it would miss its own writes.
	if err := t.failure(); err != nil {
		return nil, err
	}
	l := c.segments[segment]
	if l.down != nil {
		return nil, l.unavailable()
	}
	if writes {
		c.machine.enlist(t.gxid, segment)
	}
	return l.client, nil
}

var errBranchLost = errors.New("the link to it broke, and this transaction's writes there were lost")

// failure says why the transaction cannot commit, if so. It needs the mutex.
func (t *Transaction) failure() error {
	if t.refusal != nil {
		return t.refusal
	}
	if d := t.c.machine.dtxs[t.gxid]; d != nil && d.failed != 0 {
		return dispatch.Unavailable(d.failed.first(), errBranchLost)
	}
	return nil
}

// Flush sends off what Dispatch has queued.
func (t *Transaction) Flush() {
	for _, client := range t.unflushed {
		client.Flush()
	}
	clear(t.unflushed)
	t.unflushed = t.unflushed[:0]
}
