package planner

import (
	"fmt"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
)

// relation is a plan for some rows, and what is known of them.
type relation struct {
	node    plan.Node
	columns layout
	order   []logical.SortKey // of the rows on each node
	locus
}

// layout says which Var is at each position of a row.
type layout []logical.Column

func (l layout) position(v logical.Var) int {
	if int(v) < len(l) && l[v].Var == v { // as in a statement's first table
		return int(v)
	}
	i := slices.IndexFunc(l, func(c logical.Column) bool { return c.Var == v })
	if i < 0 {
		panic(fmt.Sprintf("column %d is not among %v", v, l))
	}
	return i
}

func (l layout) positions(columns []logical.Column) []int {
	return lists.Map(columns, func(c logical.Column) int { return l.position(c.Var) })
}

// restate returns e, which may be nil, with positions in the place of Vars.
func (l layout) restate(e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Column {
			return nil
		}
		if at := l.position(logical.Var(node.Index)); at != node.Index {
			return expr.NewColumn(at, node.Type)
		}
		return node
	})
}

func (l layout) restateAll(exprs []*expr.Expr) []*expr.Expr { return lists.Map(exprs, l.restate) }

func (l layout) restateInPlace(exprs []**expr.Expr) {
	for _, e := range exprs {
		*e = l.restate(*e)
	}
}

func (l layout) sortKeys(keys []logical.SortKey) []plan.SortKey {
	return lists.Map(keys, func(key logical.SortKey) plan.SortKey {
		return plan.SortKey{Column: l.position(key.Column.Var), Direction: key.Direction}
	})
}

func typesOf(columns []logical.Column) []types.Type {
	return lists.Map(columns, func(c logical.Column) types.Type { return c.Type })
}

func leafOf(columns []logical.Column) plan.Leaf { return plan.Leaf{Columns: typesOf(columns)} }

// input is what a step above r holds.
func (r relation) input() plan.Unary { return plan.Unary{Input: r.node} }

// narrow drops the columns that are not needed.
func (r relation) narrow(need logical.Set) relation {
	if lists.All(r.columns, need.Holds) {
		return r
	}
	return r.pick(lists.Filter(r.columns, need.Holds))
}

// pick gives some columns, in their order.
func (r relation) pick(columns []logical.Column) relation {
	if slices.Equal(columns, r.columns) {
		return r
	}
	return r.project(columns, logical.Exprs(columns))
}

// project makes each column from an expression that can be evaluated where r is.
func (r relation) project(columns []logical.Column, exprs []*expr.Expr) relation {
	for i, e := range exprs {
		if v, ok := expr.AsColumn(e); ok && logical.Var(v) != columns[i].Var {
			r.locus = r.alsoKnownAs(logical.Var(v), columns[i].Var)
		}
	}
	exprs = r.columns.restateAll(exprs)
	r.columns = columns
	// A projection that only picks columns costs nothing to merge with the next.
	if below, ok := r.node.(*plan.Project); ok && lists.All(below.Exprs, isReference) {
		r.node = below.Input
		exprs = lists.Map(exprs, func(e *expr.Expr) *expr.Expr {
			return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
				if !isReference(node) {
					return nil
				}
				return below.Exprs[node.Index]
			})
		})
	}
	if !isIdentity(exprs, r.node) {
		r.node = &plan.Project{Unary: r.input(), Exprs: exprs}
	}
	return r
}

func isReference(e *expr.Expr) bool { return e.Op == expr.Column }

func isIdentity(exprs []*expr.Expr, input plan.Node) bool {
	for i, e := range exprs {
		if !isReference(e) || e.Index != i {
			return false
		}
	}
	return len(exprs) == len(input.Types())
}

func addresses(exprs []*expr.Expr) []**expr.Expr {
	return lists.Tabulate(len(exprs), func(i int) **expr.Expr { return &exprs[i] })
}

func varsAt(exprs []**expr.Expr) logical.Set {
	return logical.VarsIn(lists.Map(exprs, func(e **expr.Expr) *expr.Expr { return *e })...)
}
