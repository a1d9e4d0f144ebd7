package plan

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// JoinKind says which rows a join gives. Left is the probe side, or the outer
// one of a Loop; right is the build side.
type JoinKind uint8

// The kinds.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
	Semi // the left rows that have a match
	Anti // those that have none
	Mark // all of them, each with a boolean that says whether it has one
	RightSemi
	RightAnti
	RightMark
)

// Join reads all of Build before it starts Probe, and then pairs their rows: by a
// hash table if there are keys, and otherwise each with each.
type Join struct {
	Probe, Build Node
	Kind         JoinKind
	// A pair matches if its keys, which have the same kinds, are equal and not
	// NULL, and Guard and Residual are true. Either of those may be nil.
	ProbeKeys, BuildKeys []*expr.Expr
	Guard                *expr.Expr // of the probe row
	Residual             *expr.Expr // of the probe row followed by the build row
	// Output has positions in those two rows; one past their end is the mark.
	Output  []int
	Columns []types.Type
	// Index, if not nil, makes it an index join.
	Index *JoinIndex
}

// JoinIndex has a join look up the keys that it has built, in place of reading the
// whole table. Probe is a Scan, whose rows are not given unless they match.
type JoinIndex struct {
	Index int   // a position in the table's Indexes
	Keys  []int // for each of the index's first columns, a position in BuildKeys
}

// Inputs implements Node.
func (n *Join) Inputs() []Node { return []Node{n.Probe, n.Build} }

// Types implements Node.
func (n *Join) Types() []types.Type { return n.Columns }

// Loop starts Inner anew for each row of Outer, whose order it keeps. Each row of
// Inner is a match. In a fragment, Inner has no Motion and no Feed.
type Loop struct {
	Outer, Inner Node
	Kind         JoinKind // Inner, Left, Semi, Anti or Mark
	Bindings     []Binding
	// Output has positions in the two rows; one past their end is the mark.
	Output  []int
	Columns []types.Type
}

// Binding gives a parameter the value of a column of the outer row.
type Binding struct{ Param, Column int }

// Inputs implements Node.
func (n *Loop) Inputs() []Node { return []Node{n.Outer, n.Inner} }

// Types implements Node.
func (n *Loop) Types() []types.Type { return n.Columns }
