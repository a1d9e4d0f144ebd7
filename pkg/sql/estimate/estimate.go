// Package estimate guesses how many rows a relation has, from statistics.
package estimate

import (
	"cmp"
	"math"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Statistics describes a table. It may have to read some of it.
type Statistics func(*table.Descriptor) (*stats.Table, error)

// Guesses for what has no statistics.
const (
	unknownRows     = 100
	unknownDistinct = 200
	unknownBytes    = 32
	recursionRounds = 10
	// maxRows keeps a product of many tables finite.
	maxRows = 1e100
)

// Estimator remembers its answers, so a relation that it has seen must not change.
// It knows a column once it has been asked for the Rows of a relation that has it.
type Estimator struct {
	statistics Statistics
	rows       map[logical.Relation]float64
	columns    map[logical.Var]column
	err        error
}

// column is what is known of a Var.
type column struct {
	// Distinct is before any filter but one that lists the values. Two sides of a
	// join then draw on the same values, whatever else each is filtered by.
	stats.Column
	source *source
}

// source is the relation that some columns come from.
type source struct{ rows, filtered float64 }

// New returns an estimator for one statement.
func New(s Statistics) *Estimator { return &Estimator{statistics: s} }

// Err returns the first error from the statistics, after which the answers are guesses.
func (e *Estimator) Err() error { return e.err }

// Rows returns how many rows r gives in the whole cluster: at least one.
func (e *Estimator) Rows(r logical.Relation) float64 {
	if e.rows == nil {
		e.rows, e.columns = map[logical.Relation]float64{}, map[logical.Var]column{}
	}
	rows, known := e.rows[r]
	if !known {
		rows = clamp(e.count(r))
		e.rows[r] = rows
	}
	return rows
}

func clamp(rows float64) float64 { return min(max(1, rows), maxRows) }

func (e *Estimator) count(r logical.Relation) float64 {
	switch r := r.(type) {
	case *logical.Scan:
		return e.scan(r)
	case *logical.Values:
		return e.distinctRows(r.Columns, float64(len(r.Rows)))
	case *logical.CTEScan:
		return e.distinctRows(r.Columns, e.Rows(r.CTE.Relation))
	case *logical.Filter:
		return e.filter(r)
	case *logical.Compute:
		rows := e.Rows(r.Input)
		for i, c := range r.Columns {
			e.columns[c.Var] = e.describe(r.Exprs[i])
		}
		return rows
	case *logical.ProjectSet:
		return e.distinctRows(r.Columns, e.Rows(r.Input)*setRows(r.Calls[0]))
	case *logical.Join:
		left, right := e.Rows(r.Left), e.Rows(r.Right)
		equal, others := logical.Equalities(expr.Conjuncts(r.On), logical.Outputs(r.Left), logical.Outputs(r.Right))
		return JoinRows(r.Kind, left, right, e.MatchShare(equal, others))
	case *logical.Aggregate:
		return e.distinctRows(r.Columns, e.Groups(e.Rows(r.Input), logical.Exprs(r.GroupBy)))
	case *logical.Window:
		return e.distinctRows(r.Columns, e.Rows(r.Input))
	case *logical.Limit:
		if count := expr.Fold(r.Count); count != nil && count.Op == expr.Const && !count.Value.Null {
			return min(e.Rows(r.Input), float64(count.Value.Int))
		} else if count != nil {
			return min(e.Rows(r.Input), unknownRows)
		}
		return e.Rows(r.Input)
	case *logical.Union:
		return e.union(r)
	case *logical.Recursion:
		return e.distinctRows(r.Columns, e.Rows(r.Seed.Relation)+recursionRounds*e.Rows(r.Step.Relation))
	}
	if inputs := logical.Inputs(r); len(inputs) > 0 {
		return e.Rows(*inputs[0])
	}
	return e.distinctRows(logical.ColumnsOf(r), unknownRows)
}

// distinctRows notes that some columns may differ in each of so many rows.
func (e *Estimator) distinctRows(columns []logical.Column, rows float64) float64 {
	from := &source{clamp(rows), clamp(rows)}
	for _, c := range columns {
		e.columns[c.Var] = column{stats.Column{Distinct: from.rows, Bytes: bytesOf(c.Type)}, from}
	}
	return rows
}

func bytesOf(t types.Type) float64 {
	if t.Kind.Form() == types.Bytes {
		return unknownBytes
	}
	return 8
}

func (e *Estimator) table(t *table.Descriptor) *stats.Table {
	if e.statistics != nil && e.err == nil {
		var s *stats.Table
		if s, e.err = e.statistics(t); e.err == nil {
			return s
		}
	}
	return &stats.Table{Rows: unknownRows}
}

func (e *Estimator) scan(s *logical.Scan) float64 {
	t := e.table(s.Table)
	e.distinctRows(s.Columns, t.Rows)
	for i, c := range t.Columns {
		v := s.Columns[i].Var
		e.columns[v] = column{c, e.columns[v].source}
	}
	return t.Rows
}

func (e *Estimator) union(u *logical.Union) (rows float64) {
	for _, input := range u.Inputs {
		rows += e.Rows(input.Relation)
	}
	e.distinctRows(u.Columns, rows)
	for i, c := range u.Columns {
		known := e.columns[c.Var]
		known.Distinct = 0
		for _, input := range u.Inputs {
			known.Distinct = max(known.Distinct, e.Distinct(input.Columns[i].Expr()))
		}
		e.columns[c.Var] = known
	}
	return rows
}

func setRows(c expr.SetCall) float64 {
	if c.Name() == "generate_series" && len(c.Args) >= 2 && c.Args[0].Type.Kind.Form() == types.Ints {
		if from, to := expr.Fold(c.Args[0]), expr.Fold(c.Args[1]); from.Op == expr.Const && to.Op == expr.Const && len(c.Args) == 2 {
			return math.Abs(float64(to.Value.Int)-float64(from.Value.Int)) + 1
		}
	}
	return unknownRows
}

// describe takes an expression to have as many values as its columns together.
func (e *Estimator) describe(x *expr.Expr) column {
	if v, ok := expr.AsColumn(x); ok {
		if c, known := e.columns[logical.Var(v)]; known {
			return c
		}
	}
	c := column{Column: stats.Column{Distinct: 1, Bytes: bytesOf(x.Type)}}
	var seen logical.Set
	expr.Walk(x, func(node *expr.Expr) {
		if v := logical.Var(node.Index); node.Op == expr.Column && !seen.Has(v) {
			seen.Add(v)
			c.Distinct *= cmp.Or(e.columns[v].Distinct, unknownDistinct)
		}
	})
	switch {
	case x.Type.Kind == types.Bool:
		c.Distinct = 2
	case expr.IsVolatile(x):
		c.Distinct = maxRows
	}
	return c
}

// Distinct returns how many values an expression has.
func (e *Estimator) Distinct(x *expr.Expr) float64 { return clamp(e.describe(x).Distinct) }

// IsComputed reports whether a column's Distinct is only a bound, since an expression makes it.
func (e *Estimator) IsComputed(c logical.Column) bool { return e.columns[c.Var].source == nil }

// Bytes returns the size of a row of some columns.
func (e *Estimator) Bytes(columns []logical.Column) (bytes float64) {
	for _, c := range columns {
		bytes += e.describe(c.Expr()).Bytes
	}
	return bytes
}

// Groups returns into how many groups some keys divide so many rows.
func (e *Estimator) Groups(rows float64, keys []*expr.Expr) float64 {
	return min(rows, e.combinations(keys, func(s *source) float64 { return s.filtered }))
}

// combinations counts the values of several expressions together. The columns of
// one source have no more than its limit.
func (e *Estimator) combinations(exprs []*expr.Expr, limit func(*source) float64) float64 {
	total, bySource := 1.0, map[*source]float64{}
	for _, x := range exprs {
		c := e.describe(x)
		if c.source == nil {
			total *= c.Distinct
			continue
		}
		before := max(1, bySource[c.source])
		bySource[c.source] = min(before*c.Distinct, limit(c.source))
		total *= bySource[c.source] / before
	}
	return clamp(total)
}
