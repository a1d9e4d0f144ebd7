package node

import (
	"context"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/session/settings"
	"drupe/pkg/snapshot"
	"drupe/pkg/xact"
)

// utility runs a session's transactions on this node alone.
type utility struct {
	node     *Node
	snapshot snapshot.Local
}

func (u *utility) Segments() int     { return 0 }
func (u *utility) TakeSnapshot()     { u.snapshot = u.node.Xacts.Snapshot() }
func (u *utility) ReleaseSnapshots() { u.snapshot = snapshot.Local{} }

func (u *utility) storage(r *session.Run) *Storage {
	return u.node.Storage(r.Context, r.Tx, u.node.Xacts.View(r.Tx, r.Command, u.snapshot, snapshot.Latest))
}

func (u *utility) Connect(r *session.Run) { r.Storage = u.storage(r) }

func (u *utility) ChangeCatalog(r *session.Run, change catalog.Change) error {
	return u.storage(r).ChangeCatalog(change)
}

func (u *utility) Commit(_ context.Context, tx *xact.Tx, s *settings.Values) error {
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

func (u *utility) Abort(tx *xact.Tx, _ *settings.Values) { tx.Abort() }
