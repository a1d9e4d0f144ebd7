package node

import (
	"context"

	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
	"drupe/pkg/xact"
)

// utility runs a session's transactions on this node alone.
type utility struct {
	Chores
	node     *Node
	snapshot snapshot.Local
	oldest   *snapshot.Local // pinned, which covers the later ones
}

func (n *Node) newUtility() *utility {
	u := &utility{node: n}
	u.Chores = func(r *session.Run, c Chore) error { return u.storage(r, u.snapshot).Do(c) }
	return u
}

func (u *utility) Segments() int       { return 0 }
func (u *utility) Gxid() snapshot.Gxid { return 0 }
func (u *utility) TakeSnapshot()       { u.snapshot = u.latest() }

func (u *utility) RecentGxid() snapshot.Gxid { return 0 }

func (u *utility) latest() snapshot.Local {
	if u.oldest == nil {
		u.oldest = new(u.node.Xacts.Pin())
	}
	return u.node.Xacts.Snapshot()
}

func (u *utility) ReleaseSnapshots() {
	if u.oldest != nil {
		u.node.Xacts.Unpin(*u.oldest)
		u.oldest = nil
	}
}

func (u *utility) storage(r *session.Run, s snapshot.Local) *Storage {
	return u.node.Storage(&r.Env.Env, r.Tx, u.node.Xacts.View(r.Tx, r.Command, s, snapshot.Latest), r.Settings.Repeatable())
}

func (u *utility) Connect(r *session.Run)       { r.Storage = u.storage(r, u.snapshot) }
func (u *utility) ConnectLatest(r *session.Run) { r.Storage = u.storage(r, u.latest()) }

func (u *utility) Survey(r *session.Run, d *table.Descriptor) ([]*stats.Survey, error) {
	survey, err := u.storage(r, u.latest()).Survey(d)
	return []*stats.Survey{survey}, err
}

func (u *utility) Measure(r *session.Run, storages []heap.StorageID) (int64, error) {
	return u.storage(r, u.latest()).Measure(storages)
}

// Sees goes by no snapshot, since a node does not know the order of the cluster's commits.
func (u *utility) Sees(snapshot.Gxid) bool { return true }

func (u *utility) Savepoint(tx *xact.Tx)             { tx.Savepoint() }
func (u *utility) Release(tx *xact.Tx, depth int)    { tx.Release(depth) }
func (u *utility) RollbackTo(tx *xact.Tx, depth int) { tx.RollbackTo(depth) }

func (u *utility) Commit(_ context.Context, tx *xact.Tx, s *settings.Values) error {
	u.ReleaseSnapshots()
	if tx.Xid() != 0 {
		if !s.AllowSegmentDML {
			tx.Abort()
			return pgerror.New(pgerror.InsufficientPrivilege, "cannot commit a write in utility mode").
				WithDetail("A row on the wrong segment, or a table on only one, gives wrong results. The transaction was rolled back.").
				WithHint("Write through the coordinator, or SET allow_segment_dml = on.")
		}
		tx.ForceCommit(u.node.Store.NewBatch())
	}
	tx.Commit()
	return nil
}

func (u *utility) Abort(tx *xact.Tx, _ *settings.Values) {
	u.ReleaseSnapshots()
	tx.Abort()
}
