package planner

// The steps that take one row at a time.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

func (b *builder) where(f *logical.Filter, need logical.Set) relation {
	input, conditions := logical.Unfiltered(f)
	// A constant among folded conditions is false or NULL.
	if b.claimed == nil && slices.ContainsFunc(conditions, func(e *expr.Expr) bool { return e.Op == expr.Const }) {
		return b.values(&logical.Values{Columns: logical.ColumnsOf(input)}, need)
	}
	if scan, ok := input.(*logical.Scan); ok {
		late, early := lists.Partition(lists.Map(conditions, b.hoist), expr.NeedsSession)
		return b.filter(b.scan(scan, early, need.With(logical.VarsIn(late...))), late)
	}
	if j, ok := input.(*logical.Join); ok && isFlat(j) {
		return b.joins(f, need)
	}
	return b.filter(b.build(input, need.With(logical.VarsIn(conditions...))), conditions)
}

// filter keeps the rows that meet some conditions, and tests on the segments all
// that can be tested there.
func (b *builder) filter(r relation, conditions []*expr.Expr) relation {
	if r.onSegments() {
		conditions = lists.Map(conditions, b.hoist)
		if late, early := lists.Partition(conditions, expr.NeedsSession); len(late) > 0 {
			r, conditions = b.gather(b.filter(r, early)), late
		}
	}
	if predicate := expr.Conjunction(conditions...); predicate != nil {
		r = b.admit(r, &predicate)
		r.node = &plan.Filter{Unary: r.input(), Predicate: r.columns.restate(predicate)}
	}
	return r
}

func (b *builder) compute(n *logical.Compute, need logical.Set) relation {
	wanted := lists.Filter(lists.UpTo(len(n.Columns)), func(i int) bool {
		return need.Holds(n.Columns[i]) || expr.IsVolatile(n.Exprs[i]) && !expr.IsSerial(n.Exprs[i])
	})
	columns, exprs := lists.Pick(n.Columns, wanted), lists.Pick(n.Exprs, wanted)
	r := b.build(n.Input, need.With(logical.VarsIn(exprs...)))
	passed := lists.Filter(r.columns, need.Holds)
	return b.project(r, append(passed, columns...), append(logical.Exprs(passed), exprs...))
}

// project makes each column from an expression, which it may change.
func (b *builder) project(r relation, columns []logical.Column, exprs []*expr.Expr) relation {
	r = b.admit(r, addresses(exprs)...).project(columns, exprs)
	if i := slices.IndexFunc(exprs, expr.IsSerial); i >= 0 {
		r.together = r.together.With(logical.SetOf(columns[i]))
	}
	return r
}

func (b *builder) projectSet(n *logical.ProjectSet, need logical.Set) relation {
	args := logical.PartsOf(n).Exprs
	r := b.admit(b.build(n.Input, need.With(varsAt(args))), args...)
	if slices.ContainsFunc(n.Calls, expr.SetCall.NeedsSession) {
		r = b.gather(r)
	}
	calls := lists.Map(n.Calls, func(c expr.SetCall) expr.SetCall {
		c.Args = r.columns.restateAll(c.Args)
		return c
	})
	r.node = &plan.ProjectSet{Unary: r.input(), Calls: calls, Ordinality: n.Ordinality}
	r.columns = slices.Concat(r.columns, n.Columns)
	return r
}
