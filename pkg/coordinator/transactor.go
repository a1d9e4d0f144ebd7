package coordinator

import (
	"context"
	"encoding/json"

	"drupe/pkg/catalog"
	"drupe/pkg/cdbtm"
	"drupe/pkg/dispatch"
	"drupe/pkg/node"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/xact"
)

// transactor runs a session's transactions on the whole cluster.
type transactor struct {
	*coordinator
	dtx *cdbtm.Transaction
	// These buffers pass from statement to statement.
	arguments []byte
	outbox    outbox
}

func (t *transactor) Segments() int     { return len(t.segments) }
func (t *transactor) TakeSnapshot()     { t.dtx.TakeSnapshot() }
func (t *transactor) ReleaseSnapshots() { t.dtx.ReleaseSnapshots() }

// storage needs no snapshot: the QD holds no rows but the catalog's.
func (t *transactor) storage(r *session.Run) *node.Storage {
	return t.Storage(r.Context, r.Tx, t.Xacts.View(r.Tx, r.Command, snapshot.Local{}, snapshot.Latest))
}

func (t *transactor) Connect(r *session.Run) {
	r.Storage, r.Cluster = t.storage(r), &cluster{transactor: t, run: r, snapshot: t.dtx.Snapshot()}
}

func (t *transactor) ChangeCatalog(r *session.Run, change catalog.Change) error {
	if err := t.storage(r).ChangeCatalog(change); err != nil {
		return err
	}
	encoded, err := json.Marshal(change)
	if err != nil {
		return err
	}
	c := &cluster{transactor: t, run: r}
	calls := make([]*dispatch.Call, len(t.segments))
	defer closeCalls(calls)
	for i := range calls {
		s := dispatch.Statement{Plan: encoded, Arguments: []byte{byte(node.ChangeCatalog)}}
		if calls[i], err = c.start(store.ContentID(i), &s, true); err != nil {
			return err
		}
	}
	return c.await(calls)
}

func (t *transactor) Commit(ctx context.Context, tx *xact.Tx, s *settings.Values) error {
	return t.dtx.Commit(ctx, tx, debugOf(s))
}

func (t *transactor) Abort(tx *xact.Tx, s *settings.Values) { t.dtx.Abort(tx, debugOf(s)) }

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
