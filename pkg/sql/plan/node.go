package plan

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Node is a step of a plan. Nodes are plain data, and a Column expression in
// one refers to the row that its input gives.
type Node interface {
	// Types returns the columns that the node gives.
	Types() []types.Type
	// input returns the node that feeds this one in the same process, if any.
	input() Node
}

// Unary is part of every node that has one input.
type Unary struct{ Input Node }

func (u *Unary) input() Node { return u.Input }

// Types returns the input's columns, which most nodes pass on.
func (u *Unary) Types() []types.Type { return u.Input.Types() }

type leaf struct{}

func (leaf) input() Node { return nil }

// Scan reads the rows of a table that are on the node where it runs.
type Scan struct {
	leaf
	Table *table.Descriptor
	Alias string
	// Columns are positions in the table; one past the last is gp_segment_id, and
	// two past is the row id. The first Width are given, and only Filter needs the others.
	Columns []int
	Width   int
	// Filter, which may be nil, and Bounds refer to places in Columns.
	Filter *expr.Expr
	Bounds []Bound
	Lookup *Lookup // may be nil
}

// Bound is a range that a scan's filter implies for one column. Its ends refer
// to no column and are inclusive; nil leaves one open.
type Bound struct {
	Column   int
	Min, Max *expr.Expr
}

// IsSegmentID reports whether Columns[i] is gp_segment_id.
func (n *Scan) IsSegmentID(i int) bool { return n.Columns[i] == len(n.Table.Columns) }

// Column describes Columns[i].
func (n *Scan) Column(i int) bind.Column { return columnAt(n.Table, n.Columns[i]) }

// Types implements Node.
func (n *Scan) Types() []types.Type {
	return tabulate(n.Width, func(i int) types.Type { return n.Column(i).Type })
}

// ViewScan reads a system view of the node where it runs.
type ViewScan struct {
	leaf
	Name    string
	Columns []bind.Column
}

// Types implements Node.
func (n *ViewScan) Types() []types.Type {
	return mapped(n.Columns, func(c bind.Column) types.Type { return c.Type })
}

// Values gives rows of expressions that refer to no column.
type Values struct {
	leaf
	Columns []types.Type
	Rows    [][]*expr.Expr
}

// Types implements Node.
func (n *Values) Types() []types.Type { return n.Columns }

// Receive gives rows from outside: those of a Scatter, or the data of a COPY.
type Receive struct {
	leaf
	Columns []types.Type
}

// Types implements Node.
func (n *Receive) Types() []types.Type { return n.Columns }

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

// ProjectSet repeats each row for as long as the longest of its series lasts,
// and adds a column for each series.
type ProjectSet struct {
	Unary
	Sets []bind.Series
}

// Types implements Node.
func (n *ProjectSet) Types() []types.Type {
	return slices.Concat(n.Input.Types(), mapped(n.Sets, func(s bind.Series) types.Type { return s.Type }))
}

// Stage says which part of an aggregation is done.
type Stage uint8

// The stages.
const (
	Whole   Stage = iota // from rows to results
	Partial              // from rows to states
	Final                // from states to results
)

// Aggregate gives a row for each group: its key, then the result or the state
// of each call. Without GroupBy there is always one group, and without Calls
// it is DISTINCT.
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

// Sort orders rows. Directly under a Limit it keeps only those that can pass.
type Sort struct {
	Unary
	Keys []bind.SortKey
}

// Limit skips Offset rows and gives Count. Either may be nil.
type Limit struct {
	Unary
	Count, Offset *expr.Expr
	// Partial gives the skipped rows too, for a later Limit to skip.
	Partial bool
}

// Dispatch is part of every node that runs a fragment where some rows are.
type Dispatch struct {
	leaf
	Fragment *Fragment
	Segments int // in the cluster
	// Pin, if not nil, narrows the segments to those that can have a row.
	Pin *Pin
	// Single is set if one segment gives the whole result.
	Single bool
}

// Types implements Node.
func (n *Dispatch) Types() []types.Type { return n.Fragment.Types() }

// Gather runs a fragment on segments, and brings its rows to the QD.
type Gather struct {
	Dispatch
	// Merge is an order that each segment's rows have, and that is kept.
	Merge []bind.SortKey
}
