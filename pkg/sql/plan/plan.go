// Package plan holds the steps that the QD and the segments run, as plain data
// that can be sent to a segment and shown by EXPLAIN.
package plan

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// Plan is what the node that the client is connected to runs. It never
// changes, and holds for any values of the parameters.
type Plan struct {
	// Root gives a query's columns, or those of RETURNING, or nothing.
	Root Node
	// Rows has the number of rows that the planner expects of some nodes, on all
	// segments together. It is empty if there was no choice to make.
	Rows map[Node]float64
	// WantsLiterals is set if the values of the parameters might have let it use an index.
	WantsLiterals bool
}

// Node is a step of a plan. A Column expression in one is a position in the row
// that its input gives.
type Node interface {
	// Types returns the columns that the node gives.
	Types() []types.Type
	// Inputs returns the nodes that feed this one and travel with it.
	Inputs() []Node
}

// Walk visits n and all its inputs, parents first.
func Walk(n Node, visit func(Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		Walk(input, visit)
	}
}

// Unary is part of every node that has one input.
type Unary struct{ Input Node }

// Inputs implements Node.
func (u *Unary) Inputs() []Node { return []Node{u.Input} }

// Types returns the input's columns, which most nodes pass on.
func (u *Unary) Types() []types.Type { return u.Input.Types() }

// Leaf is part of every node that has no input, and knows its columns.
type Leaf struct{ Columns []types.Type }

// Inputs implements Node.
func (*Leaf) Inputs() []Node { return nil }

// Types implements Node.
func (n *Leaf) Types() []types.Type { return n.Columns }

// SortKey orders rows by one column.
type SortKey struct {
	Column int
	expr.Direction
}

func typesOf(exprs []*expr.Expr) []types.Type {
	return lists.Map(exprs, func(e *expr.Expr) types.Type { return e.Type })
}
