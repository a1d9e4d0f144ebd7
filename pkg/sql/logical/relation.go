package logical

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Relation is a pointer to one of the structs in this file or in write.go.
type Relation interface{ relation() }

// Scan gives the rows of a table.
type Scan struct {
	Table *table.Descriptor
	Alias string // empty if there is none
	// Columns are the table's, then gp_segment_id, then the row's id.
	Columns []Column
}

// SystemView gives rows that a node makes up from its own state.
type SystemView struct {
	Name    string
	Names   []string // of the columns
	Columns []Column
	// OnSegments is set if the rows come from every segment, and not from the
	// node that the client is connected to.
	OnSegments bool
}

// Values gives a list of rows. With one row of no columns, it is a missing FROM.
type Values struct {
	Columns []Column
	Rows    [][]*expr.Expr
}

// OneRow returns what a SELECT without FROM reads.
func OneRow() *Values { return &Values{Rows: [][]*expr.Expr{nil}} }

// CTEScan gives the rows of a WITH query, under Vars of its own.
type CTEScan struct {
	CTE     *CTE
	Columns []Column
}

// Filter gives the rows for which Condition is true.
type Filter struct {
	Input     Relation
	Condition *expr.Expr
}

// Compute adds a column for each of Exprs, none of which refers to another.
type Compute struct {
	Input   Relation
	Columns []Column
	Exprs   []*expr.Expr
}

// ProjectSet repeats each row for as long as the longest of its calls lasts, and
// adds their columns. The shorter ones end in NULLs. A function in FROM is a
// ProjectSet of OneRow.
type ProjectSet struct {
	Input Relation
	Calls []expr.SetCall
	// Columns are those of each call in turn, and then with Ordinality a bigint
	// that counts from one for each row of Input.
	Columns    []Column
	Ordinality bool
}

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds. A RIGHT JOIN is a Left one with its sides swapped. Only the planner
// makes the last three, which give none of the right side's columns.
const (
	Inner JoinKind = iota
	Left
	Full
	Semi // the left rows that have a match
	Anti // those that have none
	Mark // all of them, with a column that says whether they have one
)

// Join pairs the rows for which On is true.
type Join struct {
	Kind        JoinKind
	Left, Right Relation
	On          *expr.Expr // nil is true
	Mark        Column
}

// Aggregate gives a row for each group. With no GroupBy there is always one
// group, and with no Calls it is DISTINCT.
type Aggregate struct {
	Input Relation
	// GroupBy and Carried are columns of Input, and keep their Vars. Those in
	// Carried are known to have one value in each group.
	GroupBy, Carried []Column
	Calls            []expr.Aggregate
	Columns          []Column // one for each call
}

// Window adds a column for each call.
type Window struct {
	Input       Relation
	PartitionBy []Column
	OrderBy     []SortKey
	Calls       []expr.WindowCall
	Columns     []Column
}

// SortKey orders rows by one column.
type SortKey struct {
	Column Column
	expr.Direction
}

// Sort orders rows. Filter, Compute, ProjectSet, Lock and Limit keep that order,
// and an Aggregate takes the rows in it.
type Sort struct {
	Input Relation
	Keys  []SortKey
}

// Limit skips Offset rows and gives Count. They are bigints that refer to no
// column of Input, or nil.
type Limit struct {
	Input         Relation
	Count, Offset *expr.Expr
	// Barrier marks one that has neither, and only keeps the conditions that are not
	// leakproof away from the rows that Input leaves out.
	Barrier bool
}

// Union is UNION ALL. The columns of each input have the kinds of Columns.
type Union struct {
	Inputs  []Result
	Columns []Column
}

// Recursion gives the rows of Seed, and then those of Step again and again until
// it gives none. With Distinct, a row that has been given is left out.
type Recursion struct {
	Seed, Step Result
	Distinct   bool
	Columns    []Column
	// Work is a Var that no column has, by which a WorkScan in Step names it.
	Work Var
	Name string
}

// WorkScan gives the rows that a Recursion found in its last round.
type WorkScan struct {
	Work    Var
	Columns []Column
}

func (*Scan) relation()       {}
func (*SystemView) relation() {}
func (*Values) relation()     {}
func (*CTEScan) relation()    {}
func (*Filter) relation()     {}
func (*Compute) relation()    {}
func (*ProjectSet) relation() {}
func (*Join) relation()       {}
func (*Aggregate) relation()  {}
func (*Window) relation()     {}
func (*Sort) relation()       {}
func (*Limit) relation()      {}
func (*Union) relation()      {}
func (*Recursion) relation()  {}
func (*WorkScan) relation()   {}
