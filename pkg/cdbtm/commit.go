package cdbtm

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/metrics"
	"drupe/pkg/pgerror"
	"drupe/pkg/xact"
)

// StartCommit sends PREPARE or COMMIT_ONEPHASE behind the statements that are
// queued, if it can, and then Commit must follow.
//
// Such a statement may wait long for a row, whose holder needs a slot in order
// to commit. So half of the slots are kept for transactions that wait for nothing.
func (t *Transaction) StartCommit(local *xact.Tx, debug Debug) bool {
	c := t.c
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.gxid == 0 {
		return false
	}
	if c.machine.twoPhase(t.gxid, local.Xid() != 0) {
		if len(c.slots) >= cap(c.slots)/2 {
			return false
		}
		select {
		case c.slots <- struct{}{}:
			t.twoPhase = true
		default:
			return false
		}
	}
	t.start(local, debug)
	return true
}

// start needs the mutex.
func (t *Transaction) start(local *xact.Tx, debug Debug) {
	t.debug, t.committing, t.writers = debug, true, t.c.machine.dtxs[t.gxid].writers
	t.started = time.Now()
	t.left.Store(false)
	t.c.machine.commit(t.gxid, local.Xid() != 0)
}

// Commit ends the transaction, and local, its branch on the QD. After an error
// it is aborted everywhere, unless the error is 08007.
func (t *Transaction) Commit(ctx context.Context, local *xact.Tx, debug Debug) error {
	t.ReleaseSnapshots()
	if local.Xid() != 0 {
		t.Activate()
	}
	if t.gxid == 0 {
		metrics.ReadOnlyCommits.Inc()
	} else {
		err := t.commit(ctx, local, debug)
		t.count(err, local.Xid() != 0)
		if t.reset(); err != nil {
			local.Abort()
			return err
		}
	}
	local.Commit()
	return nil
}

func (t *Transaction) commit(ctx context.Context, local *xact.Tx, debug Debug) error {
	c := t.c
	if !t.committing && !t.StartCommit(local, debug) {
		select {
		case c.slots <- struct{}{}:
			t.twoPhase = true
		case <-ctx.Done():
			t.abort()
			return context.Cause(ctx)
		}
		c.mu.Lock()
		t.start(local, debug)
		c.mu.Unlock()
	}
	t.timer.Reset(c.CommitTimeout)
	if t.twoPhase {
		return t.commitTwoPhase(ctx, local)
	}
	return t.commitOnePhase(ctx)
}

// Abort ends the transaction and local. It waits for no segment.
func (t *Transaction) Abort(local *xact.Tx, debug Debug) {
	metrics.Aborts.Inc()
	t.ReleaseSnapshots()
	if t.gxid != 0 {
		t.c.mu.Lock()
		t.debug = debug
		t.c.mu.Unlock()
		t.abort()
		t.reset()
	}
	local.Abort()
}

func (t *Transaction) reset() {
	t.Flush()
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	delete(t.c.sessions, t.gxid)
	if t.twoPhase {
		<-t.c.slots
	}
	t.gxid, t.gid, t.refusal, t.muted, t.committing, t.twoPhase = 0, "", nil, false, false, false
	if len(t.verdict) > 0 {
		<-t.verdict
	}
}

// commitOnePhase leaves the decision to the only writer, so it heeds no cancel.
func (t *Transaction) commitOnePhase(ctx context.Context) error {
	for stopping := t.c.running.Done(); ; {
		select {
		case v := <-t.verdict:
			if v == committed {
				return nil
			}
			err := t.whyNot(ctx)
			if v == mustAbort {
				t.abort()
			}
			return err
		case <-stopping: // a clean stop should leave no client in doubt
			stopping = nil
			t.timer.Reset(drainTimeout)
		case <-t.timer.C:
			// The gxid stays in progress until the segment has told its outcome.
			return pgerror.New(pgerror.TransactionResolutionUnknown, "the outcome of the transaction is unknown").
				WithDetail("%s was told to commit it, and has not answered.", t.writers.first()).
				WithHint("When the segment is back, look for the transaction's rows before you repeat it.")
		}
	}
}

func (t *Transaction) commitTwoPhase(ctx context.Context, local *xact.Tx) error {
	c := t.c
	if err := t.collectVotes(ctx, c.machine.decide); err != nil {
		t.abort()
		return err
	}

	if t.writers != 0 || local.Xid() != 0 {
		voted := time.Now()
		metrics.VotePhase.Observe(voted.Sub(t.started).Seconds())
		b := c.Store.NewBatch()
		recordDecision(b, t.gxid, t.writers)
		local.Gxid = t.gxid
		local.ForceCommit(b) // the commit point
		metrics.DecidePhase.Since(voted)
		t.noteForce("the commit record")
	}
	t.announce()
	return nil
}

// announce follows the commit point.
func (t *Transaction) announce() {
	c := t.c
	c.mu.Lock()
	c.machine.logged(t.gxid)
	c.mu.Unlock()
	t.pass(fault.AfterDistributedCommit)
	t.pass(fault.BroadcastCommitPrepared)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.machine.dtxs[t.gxid].writers != 0 {
		c.finishing[t.gxid] = time.Now()
	}
	c.machine.announce(t.gxid)
}

// pass hits a fault point at which it is too late to fail.
func (t *Transaction) pass(point fault.Point) {
	if _, err := t.c.Faults.Hit(t.c.running, point); err != nil {
		t.c.Log.Warn("an error after the decision changes nothing", "gxid", t.gxid, "error", err)
	}
}

// collectVotes returns nil only once the machine's decide has said yes.
func (t *Transaction) collectVotes(ctx context.Context, decide func(Gxid) bool) error {
	c := t.c
	select {
	case v := <-t.verdict:
		if v != voted {
			return t.whyNot(ctx)
		}
	case <-ctx.Done():
		return t.whyNot(ctx)
	case <-t.timer.C:
		c.mu.Lock()
		silent := cmp.Or(c.machine.dtxs[t.gxid].awaited, t.writers)
		c.mu.Unlock()
		return dispatch.Unavailable(silent.first(), fmt.Errorf("it did not vote within %s", c.CommitTimeout))
	}
	if _, err := c.Faults.Hit(ctx, fault.BroadcastPrepare); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !decide(t.gxid) {
		return t.failure()
	}
	t.writers = c.machine.dtxs[t.gxid].writers // some may have left
	return nil
}

// whyNot explains a verdict against the transaction. The error of a statement
// that went with the command, which has ended ctx, says the most, unless the
// segment stopped the statement for want of a slot.
func (t *Transaction) whyNot(ctx context.Context) error {
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	if pgerror.Is(t.refusal, pgerror.OutOfMemory) {
		return t.refusal
	}
	return cmp.Or[error](context.Cause(ctx), t.failure(), dispatch.Unavailable(t.writers.first(), errBranchLost))
}

func (t *Transaction) abort() {
	c := t.c
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.machine.dtxs[t.gxid].state != ActiveDistributed {
		c.mu.Unlock()
		skip, err := c.Faults.Hit(c.running, fault.BroadcastAbortPrepared)
		c.mu.Lock()
		t.muted = skip || err != nil // leaves orphans for the sweep
	}
	c.machine.abort(t.gxid)
}
