package bind

import (
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Statement is a statement whose names and types are resolved: a *Query, or a
// pointer to a struct in this file, definition.go or command.go.
type Statement interface{ statement() }

// Insert adds rows to a table.
type Insert struct {
	Table *table.Descriptor
	Rows  Source // a *Values or a *Query
	// Targets make a row of the table from one of Rows, with defaults and
	// assignment casts. It is nil if Rows gives rows of the table already.
	Targets    []*expr.Expr
	Checks     []Check
	OnConflict *OnConflict // may be nil
	Returning  Returning
}

// OnConflict says what becomes of a row whose key is taken. Its expressions
// refer to the row that has the key, its gp_segment_id, and then the new row.
type OnConflict struct {
	Arbiters []int        // positions of unique indexes
	Set      []*expr.Expr // a row of the table; nil for DO NOTHING
	Where    *expr.Expr   // may be nil
}

// Modify is an UPDATE or a DELETE. Its expressions refer to a row of From.
type Modify struct {
	From      *TableSource
	Where     *expr.Expr   // may be nil
	Set       []*expr.Expr // a row of the table; nil for DELETE
	Checks    []Check
	Returning Returning
}

// Returning makes a result from each row that was written, which is followed by
// its gp_segment_id. It is zero if the statement has no such clause.
type Returning struct {
	Targets []*expr.Expr
	Columns []Column
}

// CopyFrom is COPY FROM STDIN.
type CopyFrom struct {
	Table   *table.Descriptor
	Columns []int // the table's columns that the data holds, in its order
	// Targets make a row of the table from a row of the data.
	Targets []*expr.Expr
	Checks  []Check
	Options copyfmt.Options
}

// CopyTo is COPY TO STDOUT.
type CopyTo struct {
	Query   *Query
	Options copyfmt.Options
}

// Explain shows the plan of a *Query, an *Insert or a *Modify.
type Explain struct {
	Statement Statement
	Verbose   bool
}

func (*Query) statement()    {}
func (*Insert) statement()   {}
func (*Modify) statement()   {}
func (*CopyFrom) statement() {}
func (*CopyTo) statement()   {}
func (*Explain) statement()  {}
