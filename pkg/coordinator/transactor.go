package coordinator

import (
	"context"
	"encoding/json"

	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/exec"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
	"drupe/pkg/xact"
)

// transactor runs a session's transactions on the whole cluster.
type transactor struct {
	*coordinator
	node.Chores
	dtx      *cdbtm.Transaction
	snapshot snapshot.Distributed
	// These buffers pass from statement to statement.
	arguments []byte
	input     []byte
	outbox    outbox
}

func (c *coordinator) newTransactor(id int32) (session.Transactor, error) {
	t := &transactor{coordinator: c, dtx: c.manager.NewTransaction(cdbtm.SessionID(id))}
	t.Chores = t.everywhere
	return t, nil
}

func (t *transactor) Segments() int       { return len(t.segments) }
func (t *transactor) Gxid() snapshot.Gxid { return t.dtx.Activate() }
func (t *transactor) TakeSnapshot()       { t.snapshot = t.dtx.TakeSnapshot() }
func (t *transactor) ReleaseSnapshots()   { t.dtx.ReleaseSnapshots() }

func (t *transactor) RecentGxid() snapshot.Gxid { return t.dtx.RecentGxid() }

func (t *transactor) Savepoint(tx *xact.Tx)             { t.dtx.Savepoint(tx) }
func (t *transactor) Release(tx *xact.Tx, depth int)    { t.dtx.Release(tx, depth) }
func (t *transactor) RollbackTo(tx *xact.Tx, depth int) { t.dtx.RollbackTo(tx, depth) }

// storage needs no snapshot: the QD holds no rows but the catalog's.
func (t *transactor) storage(r *session.Run) *node.Storage {
	return t.Storage(&r.Env.Env, r.Tx, snapshot.View{Command: r.Command, CLOG: t.Xacts.CLOG}, false)
}

func (t *transactor) Connect(r *session.Run)       { t.connect(r, t.snapshot) }
func (t *transactor) ConnectLatest(r *session.Run) { t.connect(r, t.dtx.TakeSnapshot()) }

func (t *transactor) Sees(gxid snapshot.Gxid) bool { return t.snapshot.Finished(gxid) }

func (t *transactor) connect(r *session.Run, s snapshot.Distributed) {
	r.Storage, r.Cluster = t.storage(r), &cluster{t, r, s}
}

// everywhere does a chore on the QD, and then on the segments side by side.
func (t *transactor) everywhere(r *session.Run, chore node.Chore) error {
	encoded, err := json.Marshal(chore)
	if err != nil {
		return err
	}
	if !chore.Writes() {
		t.manager.SpreadHorizon()
	}
	if chore.Table == nil { // the QD has no rows to index
		if err := t.storage(r).Do(chore); err != nil {
			return err
		}
	}
	c := &cluster{t, r, snapshot.Latest}
	calls := make([]*dispatch.Call, len(t.segments))
	defer closeCalls(calls)
	for i := range calls {
		if up, _ := t.manager.Segment(store.ContentID(i)); !up && !chore.Writes() {
			continue
		}
		calls[i], err = c.start(store.ContentID(i), dispatch.Statement{Plan: encoded}, node.Arguments{Chore: true, Writes: chore.Writes(), Env: r.Env.Env})
		if err != nil {
			return err
		}
	}
	return c.await(calls, exec.Ending(chore.Writes()), output{})
}

func (t *transactor) Commit(ctx context.Context, tx *xact.Tx, s *settings.Values) error {
	return t.dtx.Commit(ctx, tx, debugOf(s))
}

func (t *transactor) Abort(tx *xact.Tx, s *settings.Values) { t.dtx.Abort(tx, debugOf(s)) }

var _ session.TwoPhase = (*transactor)(nil)

func (t *transactor) Prepare(ctx context.Context, tx *xact.Tx, x twophase.External, s *settings.Values) error {
	return t.dtx.Prepare(ctx, tx, x, debugOf(s))
}

func (t *transactor) Finish(v cdbtm.Verdict, s *settings.Values) error {
	return t.dtx.Finish(v, debugOf(s))
}

func (t *transactor) SetTrace(on bool)    { t.dtx.SetTrace(on) }
func (t *transactor) TakeTrace() []string { return t.dtx.TakeTrace() }

var debugActions = map[settings.DtmAction]cdbtm.DebugAction{
	settings.Delay:             cdbtm.DebugDelay,
	settings.FailBeginCommand:  cdbtm.DebugFailBegin,
	settings.FailEndCommand:    cdbtm.DebugFailEnd,
	settings.PanicBeginCommand: cdbtm.DebugPanicBegin,
}

func debugOf(s *settings.Values) cdbtm.Debug {
	if s.DebugDtm.Target == settings.NoTarget {
		return cdbtm.Debug{}
	}
	d := cdbtm.Debug{Action: debugActions[s.DebugDtm.Action], Segment: store.ContentID(s.DebugDtm.Segment)}
	if s.DebugDtm.Target == settings.TargetProtocol {
		d.Command = s.DebugDtm.Protocol
	}
	return d
}
