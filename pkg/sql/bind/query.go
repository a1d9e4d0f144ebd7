package bind

import (
	"drupe/pkg/lock"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Query is a SELECT or VALUES. Its fields are in the order of evaluation, and
// a Column expression refers to the row that the stages before it give.
type Query struct {
	From  Source     // nil gives one row of no columns
	Where *expr.Expr // may be nil

	// If Grouped, the row becomes GroupBy followed by Aggregates.
	Grouped    bool
	GroupBy    []*expr.Expr
	Aggregates []expr.Aggregate
	Having     *expr.Expr // may be nil

	// Sets are the set-returning calls of the select list. Each adds a column
	// to the row; they run in step, and the shorter ones end in NULLs.
	Sets []Series

	// Targets make the new row: first Columns, then what only OrderBy needs.
	Targets  []*expr.Expr
	Columns  []Column
	Distinct bool
	OrderBy  []SortKey
	// Limit and Offset are bigints that refer to no column, or nil.
	Limit, Offset *expr.Expr
}

// Column is a column of a result or of a system view.
type Column struct {
	Name string
	Type types.Type
}

// SortKey orders rows by one column.
type SortKey struct {
	Column     int
	Descending bool
	NullsFirst bool
}

// Source is what a FROM clause names: a *TableSource, *ViewSource, *Series,
// *Values or *Query.
type Source interface{ source() }

// TableSource gives a table's columns followed by gp_segment_id.
type TableSource struct {
	Table *table.Descriptor
	Alias string // empty if there is none
	// Lock, unless it is zero, is taken on the rows that the query over the
	// table gives, and on those that its OFFSET skips.
	Lock RowLock
}

// RowLock is what FOR UPDATE or a similar clause asks for.
type RowLock struct {
	Mode   lock.Mode
	Policy lock.Policy
}

// ViewSource gives the rows of a system view.
type ViewSource struct {
	Name    string
	Columns []Column
	// OnSegments is set if the rows come from every segment and not from the
	// node that the client is connected to.
	OnSegments bool
}

// Series is a call of generate_series, which gives one column.
type Series struct {
	Type              types.Type
	Start, Stop, Step *expr.Expr
}

// Values is a list of rows, whose expressions refer to no column.
type Values struct {
	Types []types.Type
	Rows  [][]*expr.Expr
}

func (*TableSource) source() {}
func (*ViewSource) source()  {}
func (*Series) source()      {}
func (*Values) source()      {}
func (*Query) source()       {}
