package exec

import (
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Env is everything outside a plan that one run of it uses.
type Env struct {
	expr.Env
	Storage Storage
	// Memory is what each operator that holds rows opens its account with.
	Memory spill.Quota
	// Cluster is nil on a segment.
	Cluster Cluster
	Debts   Debts // likewise
	// Input feeds the plan's Receive node: the rows that the QD scattered, or
	// the data of a COPY.
	Input vector.Source
	// Repeats are further parameters, with each of which a plan that Repeats makes
	// its rows again.
	Repeats [][]types.Value
	// Profile is nil unless the run is being measured.
	Profile *Profile

	// These are set in a dispatched fragment.
	fragment     *Fragment
	interconnect Interconnect
}

// Storage is the node's own data, as the running statement sees it.
type Storage interface {
	// Scan reads the given columns of a table: positions in its descriptor, or
	// table.RowIDColumn. With a lookup, it goes by an index.
	Scan(t *table.Descriptor, columns []int, bounds []heap.Bound, lookup *table.Lookup) (Scanner, error)
	Writer(t *table.Descriptor) Writer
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

// Writer changes one table. It keeps the indexes, enforces the unique ones, and
// waits for other transactions; NOT NULL and CHECK are its caller's. Rows have
// all of the table's columns, and ids are values of table.RowIDColumn.
type Writer interface {
	// Insert adds rows, which are all stored and checked once Flush has returned.
	Insert(rows *vector.Batch) error
	Flush() error
	// Upsert inserts one of rows, unless it conflicts in one of the arbiters,
	// which are positions of unique indexes. With forUpdate it locks the row that
	// it conflicts with, and fails if this statement has written that row.
	Upsert(rows *vector.Batch, row int, arbiters []int, forUpdate bool) (*table.Conflict, error)
	Update(ids []int64, rows *vector.Batch, c table.Claim) (*table.Result, error)
	// Delete with moved says that the rows are going to be inserted anew.
	Delete(ids []int64, moved bool, c table.Claim) (*table.Result, error)
	Lock(ids []int64, mode lock.Mode, p lock.Policy) (*table.Result, error)
	// Inserted returns the id of the row that Upsert last inserted.
	Inserted() heap.RowID
	// ShareKeys locks the rows that have some keys of an index, and returns the keys that none has.
	ShareKeys(index int, keys *vector.Batch) (vector.Selection, error)
	GlobalWriter
}

// GlobalWriter is the part of a Writer that global indexes need. It goes by the
// newest versions, whatever the snapshot.
type GlobalWriter interface {
	// Withdraw deletes the entries that have the keys of some others.
	Withdraw(entries *vector.Batch) error
	// Probe returns the entry, if any, that has the key of one of some others.
	Probe(entries *vector.Batch, row int) (*table.Conflict, error)
	// Seize locks the row of the table, if any, that one of rows conflicts with.
	Seize(rows *vector.Batch, row int, arbiters []int) (*table.Conflict, error)
}

// Cluster runs fragments on the segments, in the statement's transaction and
// with its snapshot, parameters and style. When a fragment fails, every call
// of the statement that is waiting returns that error.
//
// A segment runs one writing fragment of a transaction at a time. Locking rows
// is writing. So a plan runs each to its end before it starts another, or gives
// the client a row.
type Cluster interface {
	// Gather starts a fragment that only reads, and returns its rows, a stream
	// for each segment.
	Gather(job Job, segments []store.ContentID) ([]Stream, error)
	// Write runs a writing fragment that has no Receive on one segment, or on all
	// at once, and passes its rows to each.
	Write(job Job, segments []store.ContentID, e Ending, each func(store.ContentID, *vector.Batch) error) error
	// Scatter returns a sink that starts a writing fragment on each segment
	// that is sent rows.
	Scatter(f *plan.Fragment) Sink
	// AnySegment picks a live segment, for reading a replicated table.
	AnySegment() store.ContentID
	// Finished reports whether the snapshot shows a transaction as finished.
	Finished(gxid snapshot.Gxid) bool
}

// Job is a fragment to run, with the rows of its feeds.
type Job struct {
	Fragment *plan.Fragment
	Shares   Shares // nil if it has no feed
	// Mixed has Gather return one stream, which takes from whichever segment has rows.
	Mixed bool
}

// Shares is the input of a fragment on each segment.
type Shares interface {
	// Bytes returns roughly the size of one.
	Bytes(segment store.ContentID) int
	// Encode passes one to write in chunks, which may be joined.
	Encode(segment store.ContentID, write func(chunk []byte) error) error
}

// Ending says whether a write is the end of its statement.
type Ending bool

// The Last write may commit the transaction. So no other fragment may be
// running, its rows may have no columns, and nothing after it may fail.
const (
	NotLast Ending = false
	Last    Ending = true
)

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
	// Finish sends what is buffered, waits for the fragments, and passes their
	// rows to each, which may be nil if they give none. A fragment gives no row
	// before it has read all of its input.
	Finish(e Ending, each func(store.ContentID, *vector.Batch) error) error
	// Close stops any fragment that still runs, and waits for it to end.
	Close()
}
