package plan

import (
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Scan reads the rows of a table that are on the node where it runs.
type Scan struct {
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

// Lookup makes a scan go by an index. Its expressions refer to no column. The scan
// still applies its whole filter, so it may find too many rows, but never too few.
type Lookup struct {
	Index int // a position in the table's Indexes
	// Equal lists the values that each of the key's first columns may have. An
	// empty list stands for IS NULL.
	Equal [][]*expr.Expr
	// Min and Max bound the next column, inclusively. Nil leaves one open.
	Min, Max *expr.Expr
	Order    table.Order
	// Conditions are the conjuncts of the filter that it goes by, for EXPLAIN.
	Conditions []*expr.Expr `cbor:"-"`
}

// IsSegmentID reports whether Columns[i] is gp_segment_id.
func (n *Scan) IsSegmentID(i int) bool { return n.Columns[i] == len(n.Table.Columns) }

// Column describes Columns[i].
func (n *Scan) Column(i int) table.Column { return columnAt(n.Table, n.Columns[i]) }

// Inputs implements Node.
func (*Scan) Inputs() []Node { return nil }

// Types implements Node.
func (n *Scan) Types() []types.Type {
	return lists.Map(n.Columns[:n.Width], func(position int) types.Type { return columnAt(n.Table, position).Type })
}

// columnAt describes a column of a table, or one of the two that follow them.
func columnAt(t *table.Descriptor, position int) table.Column {
	switch position - len(t.Columns) {
	case 0:
		return table.Column{Name: "gp_segment_id", Type: types.Int4.Type()}
	case 1:
		return table.Column{Name: "row", Type: types.Int8.Type()}
	default:
		return t.Columns[position]
	}
}

// ViewScan reads a system view of the node where it runs.
type ViewScan struct {
	Leaf
	Name      string
	Names     []string // of the columns
	Positions []int    // of those in the view
}

// Values gives rows of expressions that refer to no column.
type Values struct {
	Leaf
	Rows [][]*expr.Expr
}

// Receive gives rows from outside: those of a Scatter, or the data of a COPY.
type Receive struct{ Leaf }

// Spool is a WITH query that runs once in a run of the plan, on the entry node,
// however many SpoolScans read it and however often they are started.
type Spool struct {
	Name  string
	Query Node
}

// SpoolScan gives the rows of a spool. It is never part of a fragment.
type SpoolScan struct {
	Leaf
	Spool *Spool
}

// WorkID names the work table of a Recursion within a plan.
type WorkID int

// WorkScan gives the rows that the Recursion above it found in its last round.
type WorkScan struct {
	Leaf
	Work WorkID
}
