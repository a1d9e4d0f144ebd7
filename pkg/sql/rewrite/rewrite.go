// Package rewrite makes a bound statement simpler to plan, and leaves its
// meaning alone. It works in four steps:
//
//  1. expand puts WITH queries in place, and turns subqueries into parameters
//     or into joins, whose right sides may be lateral;
//  2. simplify moves each condition down as far as it can go;
//  3. decorrelate turns the lateral joins that it can into ordinary ones;
//  4. improveJoins finds keys for joins that have no equality.
package rewrite

import (
	"cmp"

	"drupe/pkg/sql/estimate"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// Statement is a logical.Query with no expr.Subquery left.
type Statement struct {
	logical.Result
	// Settings run first, in order.
	Settings []Setting
	Params   int // counts the settings' too
	Vars     logical.Vars
}

// Setting runs a query to its end. If it has Params, they take the values of its
// one row, or stay NULL.
type Setting struct {
	logical.Result
	Params []int
}

type rewriter struct {
	Statement
	query      *logical.Query
	statistics estimate.Statistics
	ctes       map[*logical.CTE]*withQuery
	subqueries map[*logical.Subquery]*subquery
	work       int // relations copied
	err        error
}

// Rewrite takes a query that has so many parameters. It uses the query up.
func Rewrite(q *logical.Query, params int, s estimate.Statistics) (*Statement, error) {
	r := &rewriter{Statement: Statement{Params: params, Vars: q.Vars}, query: q, statistics: s}
	for _, write := range q.Writes {
		r.with(write).shared = true
		r.Settings = append(r.Settings, Setting{Result: logical.Result{Relation: r.readCTE(write, r.fresh(write.Columns))}})
	}
	r.Result = logical.Result{Relation: r.finish(r.expand(q.Relation)), Columns: q.Columns}
	return &r.Statement, r.err
}

// finish takes the last three steps, for a relation that will not become part of another.
func (r *rewriter) finish(rel logical.Relation) logical.Relation {
	if r.err != nil {
		return rel
	}
	if rel = Simplify(rel); logical.Contains(rel, logical.Is[*logical.Join]) {
		rel = r.improveJoins(Simplify(r.decorrelate(rel)), logical.Set{})
	}
	return rel
}

// fail makes the whole rewrite fail, though it goes on.
func (r *rewriter) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *rewriter) fresh(like []logical.Column) []logical.Column {
	columns := make([]logical.Column, len(like))
	for i, c := range like {
		columns[i] = r.Vars.New(c.Type)
	}
	return columns
}

// column returns a column that has the value of e, and rel with that column.
func (r *rewriter) column(rel logical.Relation, e *expr.Expr) (logical.Relation, logical.Column) {
	if e.Op == expr.Column {
		return rel, logical.ColumnOf(e)
	}
	c := r.Vars.New(e.Type)
	return computing(rel, c, e), c
}

func computing(rel logical.Relation, c logical.Column, e *expr.Expr) logical.Relation {
	return &logical.Compute{Input: rel, Columns: []logical.Column{c}, Exprs: []*expr.Expr{e}}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
