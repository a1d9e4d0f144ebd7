package bind

import (
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Statement is a statement whose names and types are resolved: a pointer to a
// struct in this file, definition.go or command.go.
type Statement interface{ statement() }

// Query is a statement that is all in Bound.Query.
type Query struct {
	Command Command
	Columns []Column // nil for a write without RETURNING
}

// Command is the keyword of a Query. VALUES and TABLE count as SELECT.
type Command string

// The commands.
const (
	Select Command = "SELECT"
	Insert Command = "INSERT"
	Update Command = "UPDATE"
	Delete Command = "DELETE"
)

// Column is a column of a result or of a system view.
type Column struct {
	Name   string
	Type   types.Type
	Origin Origin
}

// CopyFrom is COPY FROM STDIN.
type CopyFrom struct {
	Table   *table.Descriptor
	Columns []int      // the table's columns that the data holds, in its order
	Where   *expr.Expr // over those columns; nil if there is none
	Options copyfmt.Options
}

// CopyTo is COPY TO STDOUT.
type CopyTo struct {
	Table   types.OID // zero for a query
	Query   *Query
	Options copyfmt.Options
}

func (*Query) statement()    {}
func (*CopyFrom) statement() {}
func (*CopyTo) statement()   {}
