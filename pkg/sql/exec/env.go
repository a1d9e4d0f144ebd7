package exec

import (
	"drupe/pkg/heap"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// Env is everything outside a plan that one run of it uses.
type Env struct {
	expr.Env
	Storage Storage
	// Cluster is nil on a segment.
	Cluster Cluster
	// Input feeds the plan's Receive node: the rows that the QD scattered, or
	// the data of a COPY.
	Input vector.Source
}

// Storage is the node's own data, as the running statement sees it.
type Storage interface {
	// Scan reads the given columns (positions in the descriptor) of a table.
	Scan(t *table.Descriptor, columns []int, bounds []heap.Bound) (Scanner, error)
	Insert(t *table.Descriptor) (Inserter, error)
	// View returns all rows of a system view. There may be none, or more than
	// a batch usually holds.
	View(name string) (*vector.Batch, error)
}

// Scanner walks a table's visible rows a chunk at a time. It decodes a column
// only when asked, so a filter can pick rows before the rest are read.
type Scanner interface {
	// Next moves to the next chunk and returns its rows, or zero at the end.
	Next() (int, error)
	// Read sets into to the selected rows of the scan's i-th column. The bytes
	// are borrowed until the next call of Next.
	Read(i int, sel vector.Selection, into *vector.Vector)
	Close()
}

// Inserter adds rows, which are all stored once Flush has returned.
type Inserter interface {
	Insert(rows *vector.Batch) error
	Flush() error
}

// Cluster runs fragments on the segments, in the statement's transaction and
// with its snapshot, parameters and style. When a fragment fails, every call
// of the statement that is waiting returns that error.
type Cluster interface {
	// Gather starts a fragment and returns its rows, a stream for each segment.
	Gather(f *plan.Fragment, segments []store.ContentID) ([]Stream, error)
	// Scatter returns a sink that starts a writing fragment on each segment
	// that is sent rows.
	Scatter(f *plan.Fragment) Sink
	// AnySegment picks a live segment, for reading a replicated table.
	AnySegment() store.ContentID
}

// Stream is the output of a fragment on one segment.
type Stream interface {
	vector.Source
	// Close stops the fragment if it still runs, and waits for it to end.
	Close()
}

// Sink takes rows to the segments.
type Sink interface {
	// Send copies the selected rows.
	Send(segment store.ContentID, rows *vector.Batch, sel vector.Selection) error
	// Finish sends what is buffered and waits for the fragments. It is the last
	// thing in a statement that may fail, because it may commit the transaction.
	Finish() error
	// Close stops any fragment that still runs, and waits for it to end.
	Close()
}
