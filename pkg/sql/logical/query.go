// Package logical is relational algebra: what a statement means, with nothing
// yet of where or how it runs. The binder writes it and the planner rewrites it.
//
// Every column of a statement has a number of its own, its Var, and a Column
// expression has that as its Index. So a relation can be moved, or have another
// put beneath it, and no expression changes. An expression refers to the columns
// of its relation's inputs; on the right of a Join it may also refer to those of
// the left, which is LATERAL.
//
// Relations form a tree. None, and no slice of one, is in it twice.
package logical

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Var numbers a column within a statement, from zero.
type Var int

// Column is a Var with its type.
type Column struct {
	Var  Var
	Type types.Type
}

// Expr returns a reference to c.
func (c Column) Expr() *expr.Expr { return expr.NewColumn(int(c.Var), c.Type) }

// ColumnOf is the inverse of Expr.
func ColumnOf(e *expr.Expr) Column { return Column{Var(e.Index), e.Type} }

// Vars hands out the Vars of one statement. It is the number given so far.
type Vars int

// New returns a new column.
func (v *Vars) New(t types.Type) Column {
	*v++
	return Column{Var(*v - 1), t}
}

// Row returns new columns for those of a table, and for its gp_segment_id.
func (v *Vars) Row(t *table.Descriptor) []Column {
	row := make([]Column, 0, len(t.Columns)+2)
	for _, c := range t.Columns {
		row = append(row, v.New(c.Type))
	}
	return append(row, v.New(types.Int4.Type()))
}

// Scan returns a new scan. The Vars of a statement's first are positions in its table.
func (v *Vars) Scan(t *table.Descriptor) *Scan {
	row := v.Row(t)
	return &Scan{Table: t, Columns: append(row, v.New(types.Int8.Type()))}
}

// Result is a relation, and those of its columns that are wanted, in order. A
// column may be wanted twice.
type Result struct {
	Relation Relation
	Columns  []Column
}

// Query is a whole statement that reads or writes rows.
type Query struct {
	Result
	// Writes are the WITH queries that change rows. They run first, in this
	// order, whether or not anything reads them.
	Writes []*CTE
	// Subqueries is what the Index of an expr.Subquery refers to.
	Subqueries []*Subquery
	Vars       Vars
}

// CTE is a WITH query. Inside a subquery it may refer to that one's Params, and
// on the right of a join to the left.
type CTE struct {
	Result
	Name         string
	Scans        int  // how many CTEScans read it
	Materialized bool // the statement asks for it to run only once
}

// SubqueryKind says what value a subquery has.
type SubqueryKind uint8

// The kinds. ALL is written as NOT ANY (NOT test), and ARRAY() as an aggregate.
const (
	Scalar SubqueryKind = iota // one of Columns in its only row, or NULL if it has none
	Exists
	Any // the OR of Test over its rows
)

// Subquery is a query inside an expression.
type Subquery struct {
	Result
	Kind SubqueryKind
	// Params stand, in Relation and Test, for the Args of the expr.Subquery. They
	// are all that those know of the queries around them.
	Params []Column
	Test   *expr.Expr
}
