package plan

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// Filter passes on the rows for which Predicate is true.
type Filter struct {
	Unary
	Predicate *expr.Expr
}

// Project makes a new row from each row.
type Project struct {
	Unary
	Exprs []*expr.Expr
}

// Types implements Node.
func (n *Project) Types() []types.Type { return typesOf(n.Exprs) }

// ProjectSet repeats each row for as long as the longest of its calls lasts, and
// adds their columns; with Ordinality, also a bigint that counts the repeats.
type ProjectSet struct {
	Unary
	Calls      []expr.SetCall
	Ordinality bool
}

// Types implements Node.
func (n *ProjectSet) Types() []types.Type {
	columns := slices.Clone(n.Input.Types())
	for _, c := range n.Calls {
		columns = append(columns, c.Columns...)
	}
	if n.Ordinality {
		columns = append(columns, types.Int8.Type())
	}
	return columns
}

// Stage says which part of an aggregation is done.
type Stage uint8

// The stages.
const (
	Whole   Stage = iota // from rows to results
	Partial              // from rows to states; a group may be given more than once
	Final                // from states to results
)

// Aggregate gives a row for each group: its key, then the result or the state
// of each call. Without GroupBy there is always one group, and without Calls
// it is DISTINCT. Each group takes its rows in the order in which they come.
type Aggregate struct {
	Unary
	Stage   Stage
	GroupBy []*expr.Expr
	Calls   []Call
}

// Call is one aggregate function. It has its node's stage, except that the
// Final node does the Whole of a call with DISTINCT.
type Call struct {
	Aggregate expr.Aggregate
	Stage     Stage
	// State is the first input column of a Final call's state. Such a call keeps
	// its expressions only for their types.
	State int
}

// Types returns the columns that the call gives.
func (c *Call) Types() []types.Type {
	if c.Stage == Partial {
		return c.Aggregate.StateTypes()
	}
	return []types.Type{c.Aggregate.Type}
}

// Types implements Node.
func (n *Aggregate) Types() []types.Type {
	columns := typesOf(n.GroupBy)
	for i := range n.Calls {
		columns = append(columns, n.Calls[i].Types()...)
	}
	return columns
}

// Window adds a column for each call. Its input comes partition by partition, and
// in order within each.
type Window struct {
	Unary
	PartitionBy []int
	OrderBy     []SortKey
	Calls       []expr.WindowCall
}

// Types implements Node.
func (n *Window) Types() []types.Type {
	return slices.Concat(n.Input.Types(), lists.Map(n.Calls, func(c expr.WindowCall) types.Type { return c.Type }))
}

// Sort orders rows. Directly under a Limit it keeps only those that can pass.
type Sort struct {
	Unary
	Keys []SortKey
}

// Limit skips Offset rows and gives Count. Either may be nil.
type Limit struct {
	Unary
	Count, Offset *expr.Expr
	// Partial gives the skipped rows too, for a later Limit to skip.
	Partial bool
}

// Append gives the rows of one input after another, and starts each only then.
type Append struct{ Parts []Node }

// Inputs implements Node.
func (n *Append) Inputs() []Node { return n.Parts }

// Types implements Node.
func (n *Append) Types() []types.Type { return n.Parts[0].Types() }

// Recursion gives the rows of Seed, and then runs Step again and again until it
// gives none. With Distinct, a row that has been given is left out. It is never
// part of a fragment.
type Recursion struct {
	Seed, Step Node
	Distinct   bool
	Work       WorkID
	Name       string
}

// Inputs implements Node.
func (n *Recursion) Inputs() []Node { return []Node{n.Seed, n.Step} }

// Types implements Node.
func (n *Recursion) Types() []types.Type { return n.Seed.Types() }

// Preset is the root of a plan that has parameters of its own. They follow the
// statement's, and are NULL until a Setting or a Loop gives them values.
type Preset struct {
	Unary
	First, Count int
	// Settings are made in order, before the input starts.
	Settings []Setting
}

// Setting runs a node to its end, and gives the values of its row, if it has
// one, to some parameters. It has no more than one unless Params is empty.
type Setting struct {
	Query  Node
	Params []int // one for each column
}

// Inputs implements Node.
func (n *Preset) Inputs() []Node {
	return append(lists.Map(n.Settings, func(s Setting) Node { return s.Query }), n.Input)
}
