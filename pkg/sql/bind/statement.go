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
	Targets []*expr.Expr
}

// CopyFrom is COPY FROM STDIN.
type CopyFrom struct {
	Table   *table.Descriptor
	Columns []int // the table's columns that the data holds, in its order
	// Targets make a row of the table from a row of the data.
	Targets []*expr.Expr
	Options copyfmt.Options
}

// CopyTo is COPY TO STDOUT.
type CopyTo struct {
	Query   *Query
	Options copyfmt.Options
}

// Explain shows the plan of a *Query or an *Insert.
type Explain struct {
	Statement Statement
	Verbose   bool
}

func (*Query) statement()    {}
func (*Insert) statement()   {}
func (*CopyFrom) statement() {}
func (*CopyTo) statement()   {}
func (*Explain) statement()  {}
