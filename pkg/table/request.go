package table

import (
	"drupe/pkg/heap"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// RowIDColumn stands, among the columns of a scan, for each row's id as a
// bigint. An id means something only on the node that gave it.
const RowIDColumn = -1

// Lookup says which rows an index scan is after. The scan may give others too,
// but none twice, so its caller still applies the whole filter.
type Lookup struct {
	Index int // a position in the table's Indexes
	// Ranges may overlap and come in any order. With none, there are no rows.
	Ranges []Range
	Order  Order
}

// Order is the order in which an index scan must give its rows.
type Order uint8

// An Unordered scan turns into a scan of the table if that would be faster.
const (
	Unordered Order = iota
	Forward         // the index's own
	Backward
)

// Range is the keys that start with some values, and whose next column, if Min
// or Max is not NULL, lies between them, inclusive. Values are of the column's
// kind; the three integer kinds count as one. A NULL in Equal stands for IS NULL.
type Range struct {
	Equal    []types.Value
	Min, Max types.Value
}

// Claim says how firmly the caller holds the rows that it wants to change.
type Claim bool

// The claims.
const (
	// Seen rows are as the statement's snapshot shows them.
	Seen Claim = false
	// Locked rows came back in Result.Changed, or from Lock or Upsert.
	Locked Claim = true
)

// Result says what became of the rows of an Update, Delete or Lock. A row in
// neither list was skipped: it is gone, or locked under SKIP LOCKED, or this
// statement has changed it already. All of it is good until the writer's next call.
type Result struct {
	Done vector.Selection
	// Changed rows have been updated since the snapshot, under READ COMMITTED.
	// They are now locked. The caller checks them again, and repeats its call
	// for those that still qualify; after Lock there is nothing to repeat.
	Changed vector.Selection
	// Newest has all columns of each Changed row, in that order.
	Newest *vector.Batch
}

// Conflict is the row that kept Upsert from inserting.
type Conflict struct {
	Row heap.RowID
	// Values has its one row, with all columns, if that was to be locked or is an entry
	// of a global index. It is good until the writer's next call.
	Values *vector.Batch
}
