package logical

import (
	"drupe/pkg/lock"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// CopyData gives the rows that the client sends to COPY FROM.
type CopyData struct{ Columns []Column }

// Check is a CHECK constraint. Its condition refers to positions in the table, not
// to Vars, never needs the session, and refuses a row only if it is false.
type Check struct {
	Name      string
	Condition *expr.Expr
}

// Insert adds a row to a table for each row of Input, and gives those that it
// wrote. RETURNING is a Compute above it.
type Insert struct {
	Input      Relation
	Table      *table.Descriptor
	Row        []*expr.Expr // with defaults and assignment casts
	Checks     []Check
	Links      []Link
	OnConflict *OnConflict // may be nil
	Columns    []Column    // the table's, then gp_segment_id
}

// OnConflict says what becomes of a row whose key is taken.
type OnConflict struct {
	Arbiters []int // positions of unique indexes
	// Columns are what Set and Where refer to: those of the row that has the key,
	// its gp_segment_id, and then those of the new row.
	Columns []Column
	Set     []*expr.Expr // a row of the table; nil for DO NOTHING
	Where   *expr.Expr   // may be nil
}

// Modify updates or deletes those rows of Target that are in Input. It gives each
// as it has left it, beside the columns of the other relations in Input.
type Modify struct {
	Input   Relation
	Target  *Scan        // is in Input, and not on the nullable side of a join
	Set     []*expr.Expr // a row of the table; nil for DELETE
	Checks  []Check
	Links   []Link
	Columns []Column // the table's, then gp_segment_id
}

// Lock locks the rows of Target that are in Input, and gives Input's columns with
// their newest values. So it stands above the Sort and below the Limit, and the
// select list is computed above both.
type Lock struct {
	Input  Relation
	Target *Scan // is in Input, and not on the nullable side of a join
	RowLock
}

// RowLock is what FOR UPDATE or a similar clause asks for.
type RowLock struct {
	Mode   lock.Mode
	Policy lock.Policy
}

func (*CopyData) relation() {}
func (*Insert) relation()   {}
func (*Modify) relation()   {}
func (*Lock) relation()     {}
