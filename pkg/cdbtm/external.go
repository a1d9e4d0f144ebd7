package cdbtm

// PREPARE TRANSACTION, COMMIT PREPARED and ROLLBACK PREPARED.

import (
	"cmp"
	"context"
	"slices"

	"drupe/pkg/fault"
	"drupe/pkg/metrics"
	"drupe/pkg/pgerror"
	"drupe/pkg/twophase"
	"drupe/pkg/xact"
)

// maxGidBytes is PostgreSQL's limit.
const maxGidBytes = 199

// external holds a gid from the start of PREPARE TRANSACTION until the verdict
// is visible. A manager takes a gid that is not listed for finished.
type external struct {
	local  *xact.Tx // the QD's branch, with the table locks; nil until it is prepared
	record twophase.Record
}

func (c *Coordinator) loadExternals() {
	records := c.Xacts.Prepared.List()
	for i, local := range c.Xacts.Recovered() {
		x := local.External
		c.Log.Info("a prepared transaction awaits its manager", "gxid", local.Gxid, "gid", x.Gid)
		c.machine.restoreParked(local.Gxid, segmentSet(x.Writers))
		c.externals[x.Gid] = &external{local, records[i]}
	}
}

// PreparedXacts lists the transactions that await a manager's verdict, oldest first.
func (c *Coordinator) PreparedXacts() []twophase.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	var list []twophase.Record
	for _, e := range c.externals {
		if e.local != nil {
			list = append(list, e.record)
		}
	}
	slices.SortFunc(list, func(a, b twophase.Record) int { return cmp.Compare(a.Xid, b.Xid) })
	return list
}

// Prepare parts the transaction from its session, and leaves the verdict to
// Finish. After an error it is aborted everywhere.
func (t *Transaction) Prepare(ctx context.Context, local *xact.Tx, x twophase.External, debug Debug) error {
	c := t.c
	t.ReleaseSnapshots()
	t.Activate()
	if err := t.startPrepare(x.Gid, debug); err != nil {
		t.Abort(local, debug)
		return err
	}
	t.timer.Reset(c.CommitTimeout)
	if err := t.collectVotes(ctx, c.machine.promise); err != nil {
		t.Abort(local, debug)
		c.freeGid(x.Gid)
		return err
	}

	x.Writers = uint64(t.writers)
	local.Gxid, local.External = t.gxid, &x
	e := &external{local, local.Prepare()}
	t.noteForce("the prepared record")
	t.pass(fault.AfterPrepare)

	gxid := t.gxid
	t.reset() // first, since another session may take the gxid over
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machine.park(gxid)
	c.externals[x.Gid] = e
	return nil
}

// startPrepare takes none of the slots: a manager may take days, and must not
// keep other transactions from committing.
func (t *Transaction) startPrepare(gid string, debug Debug) error {
	c := t.c
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case len(gid) > maxGidBytes:
		return pgerror.New(pgerror.InvalidParameterValue, `transaction identifier "%s" is too long`, gid)
	case c.externals[gid] != nil:
		return pgerror.New(pgerror.DuplicateObject, `transaction identifier "%s" is already in use`, gid)
	case len(c.externals) >= c.MaxPrepared:
		return pgerror.New(pgerror.OutOfMemory, "maximum number of prepared transactions reached").
			WithHint("Increase max_prepared_transactions (currently %d).", c.MaxPrepared)
	}
	c.externals[gid] = &external{}
	t.gid, t.debug, t.writers = gid, debug, c.machine.dtxs[t.gxid].writers
	c.machine.prepare(t.gxid)
	return nil
}

func (c *Coordinator) freeGid(gid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.externals, gid)
}

// Verdict is an outside manager's.
type Verdict struct {
	Gid    string
	Commit bool
	// Permit says why the session may not finish a transaction, if so.
	Permit func(twophase.External) error
}

// Finish carries out a verdict, in a session that has written nothing. It waits
// for no segment. After an error nothing has changed, unless the error is XX001.
func (t *Transaction) Finish(v Verdict, debug Debug) error {
	c := t.c
	e, err := t.claim(v, debug)
	if err != nil {
		return err
	}
	t.pass(fault.FinishPrepared)
	b := c.Store.NewBatch()
	if v.Commit {
		recordDecision(b, t.gxid, segmentSet(e.record.External.Writers))
		e.local.ForceVerdict(b, true)
		t.noteForce("the commit record")
		t.announce()
		e.local.Commit()
		metrics.XACommits.Inc()
	} else {
		// Were it not forced, a restart would offer the manager a transaction
		// that some segments have rolled back.
		e.local.ForceVerdict(b, false)
		t.noteForce("the rollback")
		c.mu.Lock()
		c.machine.logged(t.gxid)
		c.mu.Unlock()
		t.abort()
		e.local.Abort()
		metrics.Aborts.Inc()
	}
	t.reset()
	c.freeGid(v.Gid)
	return c.contradiction(e.record.Gxid, v)
}

func (t *Transaction) claim(v Verdict, debug Debug) (*external, error) {
	c := t.c
	c.mu.Lock()
	e := c.externals[v.Gid]
	c.mu.Unlock()
	if e == nil || e.local == nil {
		return nil, pgerror.New(pgerror.UndefinedObject, `prepared transaction with identifier "%s" does not exist`, v.Gid)
	}
	if err := v.Permit(*e.record.External); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.machine.claim(e.record.Gxid, t.session, v.Commit) {
		return nil, pgerror.New(pgerror.ObjectNotInPrerequisiteState, `prepared transaction with identifier "%s" is busy`, v.Gid)
	}
	t.gxid, t.debug = e.record.Gxid, debug
	c.sessions[t.gxid], t.recent = t, t.gxid
	t.follow()
	return e, nil
}

// contradiction tells the manager of a guess that went against its verdict.
func (c *Coordinator) contradiction(gxid Gxid, v Verdict) error {
	for _, h := range c.Heuristics() {
		if h.Gxid == gxid && h.Guess != decided(v.Commit) {
			return pgerror.New(pgerror.DataCorrupted, `prepared transaction with identifier "%s" has a mixed outcome`, v.Gid).
				WithDetail("The %s has taken effect, except on %s, where an operator had forced a %s.", decided(v.Commit), h.Node, h.Guess).
				WithHint("See gp_heuristic_xacts.")
		}
	}
	return nil
}
