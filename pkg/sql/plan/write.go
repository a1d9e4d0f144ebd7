package plan

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Writes is part of every node that changes or locks the rows of a table. Such
// a node does all of its work before it gives a row.
type Writes struct {
	Unary
	Table *table.Descriptor
	// Returns are the columns given of each row written: positions in the table,
	// where one past the last is gp_segment_id, and two past is the row's number
	// in a Relay, or else its id. The extras follow, and then the olds.
	Returns []int
	// Extras are columns of other relations, which travel with a row.
	Extras []types.Type
	// Olds are columns of the version that an update replaces, as positions. They
	// are NULL for a row that an Upsert inserts, except for its id.
	Olds []int
	// Tally asks for rows even if they have no columns, so that the QD can count.
	Tally bool
}

// Types implements Node.
func (n *Writes) Types() []types.Type {
	return lists.Map(n.Returns, func(position int) types.Type {
		if old := position - n.FirstOld(); old >= 0 {
			position = n.Olds[old]
		} else if extra := position - n.FirstExtra(); extra >= 0 {
			return n.Extras[extra]
		}
		return columnAt(n.Table, position).Type
	})
}

// FirstExtra returns the position that the first of the extras has.
func (n *Writes) FirstExtra() int { return len(n.Table.Columns) + 2 }

// FirstOld is like FirstExtra.
func (n *Writes) FirstOld() int { return n.FirstExtra() + len(n.Extras) }

// Check passes on rows of a table, and fails on one that breaks a NOT NULL or
// CHECK constraint.
type Check struct {
	Unary
	Table  *table.Descriptor
	Checks []logical.Check
}

// Insert stores rows on the node where it runs.
type Insert struct{ Writes }

// Change makes a new version of a row.
type Change struct {
	Set    []*expr.Expr // a row of the table
	Checks []logical.Check
	// Segments is the number in the cluster if the new row may belong on another
	// one, and otherwise zero.
	Segments int
}

// Upsert is an Insert that looks for conflicts first. Its expressions refer to the
// row that has the key, its gp_segment_id, and then the new row. A new version that
// belongs on another segment is given with that one's id, for a sequel to insert.
type Upsert struct {
	Writes
	Arbiters []int
	Where    *expr.Expr // may be nil
	Change   *Change    // nil to do nothing
	// Existing is set if the arbiters are global, and their entries say that this segment
	// has a conflict for each row. One that finds none is given, with NULL for its id.
	Existing bool
}

// Modify updates or deletes rows on the node where it runs. Its input gives
// whole rows, gp_segment_id, the row id and the extras, or if nothing else is read,
// the id.
//
// A row whose new version belongs on another segment is deleted as moved, and
// that version is given for a Scatter to insert.
type Modify struct {
	Writes
	// Where is tested again on a row that has changed since the snapshot.
	Where  *expr.Expr
	Change *Change // nil to delete
	Moves  bool    // the deleted rows are going to be inserted anew
	Claim  table.Claim
}

// Lock locks rows. Its input gives the columns in Returns, and ends in the extras,
// gp_segment_id and the row id. Directly under a Limit it locks only the
// rows that the Limit reads.
type Lock struct {
	Writes
	logical.RowLock
	// Where is tested again on a row that has changed since the snapshot.
	Where *expr.Expr
	// Fragment, if not nil, has each row locked on its segment.
	Fragment *Fragment
	// Candidates, if not nil, is a parameter that limits the input. The node
	// starts it low, and runs the input again with more while it is short of rows.
	Candidates *expr.Expr
}

// Write runs a writing fragment on segments, one after another and in order, so
// that two statements that want the same rows cannot deadlock.
type Write struct {
	Dispatch
	// Copies is set if each segment does the same, and only the first one counts.
	Copies bool
	// Together is set if the segments work at once, which a Motion needs. Then the
	// fragment only inserts.
	Together bool
	// Ends is set if nothing in the statement follows, so that it may commit.
	Ends bool
}

// Scatter sends each row of a table from the QD to the segments that are to
// hold it, where a fragment inserts it.
type Scatter struct {
	Writes
	Fragment *Fragment
	Segments int // in the cluster
	// Placed rows are followed by a gp_segment_id, and are not sent there.
	Placed bool
	// Addressed rows are new versions of locked ones, and are followed by the
	// gp_segment_id and the id of those. The fragment updates them there.
	Addressed bool
}

// Relay is a Scatter that has the segments work one after another and in order,
// on a batch at a time. Each row is followed by its number. The fragment gives
// the rows that it wrote: with no columns, or with Returns and that number. It is
// not sent the extras, and does not give them.
type Relay struct {
	Writes
	Fragment *Fragment
	Segments int // in the cluster
}
