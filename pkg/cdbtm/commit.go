package cdbtm

import (
	"cmp"
	"context"
	"fmt"

	"drupe/pkg/dispatch"
	"drupe/pkg/fault"
	"drupe/pkg/pgerror"
	"drupe/pkg/xact"
)

// Commit ends the transaction, and local, its branch on the QD. Statements that
// are still queued go first. After an error it is aborted everywhere, unless
// the error is 08007.
func (t *Transaction) Commit(ctx context.Context, local *xact.Tx, debug Debug) error {
	t.ReleaseSnapshots()
	wroteHere := local.Xid() != 0
	if wroteHere {
		t.activate()
	}
	var err error
	if t.gxid != 0 {
		c := t.c
		c.mu.Lock()
		t.debug = debug
		twoPhase := c.machine.twoPhase(t.gxid, wroteHere)
		c.mu.Unlock()
		if twoPhase {
			err = t.commitTwoPhase(ctx, local)
		} else {
			err = t.commitOnePhase(ctx)
		}
		t.reset()
	}
	if err != nil {
		local.Abort()
		return err
	}
	local.Commit()
	return nil
}

// Abort ends the transaction and local. It waits for no segment.
func (t *Transaction) Abort(local *xact.Tx, debug Debug) {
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
	t.gxid, t.refusal, t.muted = 0, nil, false
	if len(t.verdict) > 0 {
		<-t.verdict
	}
}

// start sends PREPARE or COMMIT_ONEPHASE, and returns the writers.
func (t *Transaction) start(wroteHere bool) segmentSet {
	t.timer.Reset(t.c.CommitTimeout)
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	writers := t.c.machine.dtxs[t.gxid].writers
	t.c.machine.commit(t.gxid, wroteHere)
	return writers
}

// commitOnePhase leaves the decision to the only writer, so it heeds no cancel.
func (t *Transaction) commitOnePhase(ctx context.Context) error {
	writers := t.start(false)
	for stopping := t.c.running.Done(); ; {
		select {
		case v := <-t.verdict:
			if v == committed {
				return nil
			}
			err := t.whyNot(ctx, writers)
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
				WithDetail("%s was told to commit it, and has not answered.", writers.first()).
				WithHint("When the segment is back, look for the transaction's rows before you repeat it.")
		}
	}
}

func (t *Transaction) commitTwoPhase(ctx context.Context, local *xact.Tx) error {
	c := t.c
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		t.abort()
		return context.Cause(ctx)
	}
	writers := t.start(local.Xid() != 0)
	if err := t.collectVotes(ctx, writers); err != nil {
		t.abort()
		return err
	}

	b := c.Store.NewBatch()
	recordDecision(b, t.gxid, writers)
	local.Gxid = t.gxid
	local.ForceCommit(b) // the commit point
	c.mu.Lock()
	c.machine.logged(t.gxid)
	c.mu.Unlock()

	for _, point := range [...]fault.Point{fault.AfterDistributedCommit, fault.BroadcastCommitPrepared} {
		if _, err := c.Faults.Hit(c.running, point); err != nil {
			c.Log.Warn("an error after the commit point changes nothing", "gxid", t.gxid, "error", err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machine.announce(t.gxid)
	return nil
}

// collectVotes returns nil only once the machine has decided to commit.
func (t *Transaction) collectVotes(ctx context.Context, writers segmentSet) error {
	c := t.c
	select {
	case v := <-t.verdict:
		if v != voted {
			return t.whyNot(ctx, writers)
		}
	case <-ctx.Done():
		return t.whyNot(ctx, writers)
	case <-t.timer.C:
		c.mu.Lock()
		silent := cmp.Or(c.machine.dtxs[t.gxid].awaited, writers)
		c.mu.Unlock()
		return dispatch.Unavailable(silent.first(), fmt.Errorf("it did not vote within %s", c.CommitTimeout))
	}
	if _, err := c.Faults.Hit(ctx, fault.BroadcastPrepare); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.machine.decide(t.gxid) {
		return t.failure()
	}
	return nil
}

// whyNot explains a verdict against the transaction. The error of a statement
// that went with the command, which has ended ctx, says the most, unless the
// segment stopped the statement for want of a slot.
func (t *Transaction) whyNot(ctx context.Context, writers segmentSet) error {
	t.c.mu.Lock()
	defer t.c.mu.Unlock()
	if pgerror.Is(t.refusal, pgerror.OutOfMemory) {
		return t.refusal
	}
	return cmp.Or[error](context.Cause(ctx), t.failure(), dispatch.Unavailable(writers.first(), errBranchLost))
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
