package session

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"drupe/pkg/catalog"
	"drupe/pkg/cdbtm"
	"drupe/pkg/fault"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/session/settings"
	"drupe/pkg/snapshot"
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/stats"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/xact"
)

// Host is the node that a session runs on.
type Host struct {
	Content  store.ContentID
	Segments int
	Xacts    *xact.Manager
	Catalog  *catalog.Catalog
	Budget   *spill.Budget
	// Statistics describes the tables as the host's Transactors see them.
	Statistics *stats.Cache
	Inject     func(ctx context.Context, dbid int, r fault.Request) (string, error)

	Participant *cdbtm.Participant // nil on the QD

	Log      hclog.Logger
	Sessions *Registry
	Locks    func(ctx context.Context) ([]lock.NodeStatus, error)
}

// Transactor is the part of a session's transactions that differs between the
// whole cluster and utility mode.
type Transactor interface {
	// Segments is the number to plan for: zero if everything runs on the host.
	Segments() int
	// TakeSnapshot gives the statements that follow a new snapshot.
	TakeSnapshot()
	// ReleaseSnapshots says that no statement uses any snapshot taken so far.
	ReleaseSnapshots()
	// Sees reports whether that snapshot shows a transaction that has committed.
	Sees(snapshot.Gxid) bool
	// Connect sets the Storage and the Cluster of a run.
	Connect(r *Run)
	// ConnectLatest does so with a snapshot of this moment, for that run alone.
	ConnectLatest(r *Run)
	// Gxid returns the transaction's, assigning one if need be. It is zero in utility mode.
	Gxid() snapshot.Gxid
	// RecentGxid assigns none. It returns the last that the session has had since the previous call.
	RecentGxid() snapshot.Gxid

	// ChangeCatalog makes a change on every node that the session stands for.
	ChangeCatalog(r *Run, change catalog.Change) error
	// BuildIndex, Vacuum and Checkpoint work on all of those nodes too.
	BuildIndex(r *Run, d *table.Descriptor, index int) error
	Vacuum(r *Run, tables []*table.Descriptor) error
	Checkpoint(r *Run) error
	// Survey samples a table, as of this moment, on each node that has rows of its
	// own. The run need not be connected.
	Survey(r *Run, d *table.Descriptor) ([]*stats.Survey, error)
	// Measure adds up the bytes of some storages in the same way.
	Measure(r *Run, storages []heap.StorageID) (int64, error)

	// These three do to the whole transaction what tx's methods do to its part.
	Savepoint(tx *xact.Tx)
	Release(tx *xact.Tx, depth int)
	RollbackTo(tx *xact.Tx, depth int)
	// Commit and Abort end the transaction whose part on the host is tx.
	Commit(ctx context.Context, tx *xact.Tx, s *settings.Values) error
	Abort(tx *xact.Tx, s *settings.Values)
}

// Run is one execution of a statement.
type Run struct {
	exec.Env
	Tx       *xact.Tx
	Command  snapshot.CommandID
	Explicit bool // inside BEGIN
	Settings *settings.Values
	// Fail ends the run's Context with an error, from any goroutine.
	Fail context.CancelCauseFunc
	// Commit is set if nothing follows the statement in its transaction. A write
	// may call it in place of waiting for the segments, and save a round trip.
	Commit func() error
}
