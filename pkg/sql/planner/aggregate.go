package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// The QD merges up to this many groups sooner than a Motion could begin to.
const maxMergedGroups = 4096

// grouping is the part of a logical.Aggregate that is needed.
type grouping struct {
	keys    []logical.Column
	calls   []expr.Aggregate
	results []logical.Column
}

func groupingOf(n *logical.Aggregate, need logical.Set) *grouping {
	g := &grouping{keys: n.GroupBy}
	for i, c := range n.Calls {
		volatile := slices.ContainsFunc(c.Exprs(), func(e **expr.Expr) bool { return expr.IsVolatile(*e) })
		if need.Holds(n.Columns[i]) || volatile || i == 0 && len(n.GroupBy) == 0 {
			g.calls, g.results = append(g.calls, c.Clone()), append(g.results, n.Columns[i])
		}
	}
	for _, c := range lists.Filter(n.Carried, need.Without(logical.SetOf(n.GroupBy...)).Holds) {
		g.calls, g.results = append(g.calls, expr.AnyValue(c.Expr())), append(g.results, c)
	}
	return g
}

func (g *grouping) exprs() (exprs []**expr.Expr) {
	for i := range g.calls {
		exprs = append(exprs, g.calls[i].Exprs()...)
	}
	return exprs
}

func (g *grouping) columns() layout { return slices.Concat(g.keys, g.results) }

// aggregate groups rows: where they are if no group spans segments, and otherwise
// in two stages if that makes them fewer.
func (b *builder) aggregate(n *logical.Aggregate, need logical.Set) relation {
	g := groupingOf(n, need)
	if len(g.keys)+len(g.calls) == 0 {
		return b.values(logical.OneRow(), nil)
	}
	keys := logical.SetOf(g.keys...)
	r, ok := b.firstValue(n.Input, g)
	if !ok {
		r = b.admit(b.build(n.Input, keys.With(varsAt(g.exprs()))), g.exprs()...)
	}
	if r.colocates(keys) {
		return g.whole(r)
	}
	distinct, splits := g.split(r.locus)
	if !splits {
		return g.whole(b.colocate(r, g.keys))
	}
	if len(g.keys)+len(distinct) == 0 {
		return b.twoStages(r, g, false, b.gather)
	}
	rows := b.estimator.Rows(n.Input)
	groups := b.estimator.Groups(rows, append(logical.Exprs(g.keys), distinct...))
	switch shared := g.sharedArgument(); {
	case groups <= maxMergedGroups || len(g.keys) == 0 && shared == nil:
		r = b.twoStages(r, g, len(distinct) > 0, b.gather)
	case len(g.keys) == 0:
		return b.twoStages(b.send(r, plan.ByHash, shared), g, false, b.gather)
	case 2*groups*float64(b.segments) > rows && !slices.ContainsFunc(g.keys, b.estimator.IsComputed):
		r = g.whole(b.colocate(r, g.keys))
	default:
		r = b.twoStages(r, g, len(distinct) > 0, func(states relation) relation { return b.colocate(states, g.keys) })
	}
	b.expect(r.node, b.estimator.Rows(n))
	return r
}

// firstValue cuts the input of a lone min or max down to the one row that an
// index shows to matter, if there is such an index.
func (b *builder) firstValue(input logical.Relation, g *grouping) (r relation, ok bool) {
	if len(g.keys) > 0 || len(g.calls) != 1 || logical.Is[*logical.Compute](input) {
		return r, false
	}
	c := g.calls[0]
	if c.Name() != "min" && c.Name() != "max" || c.Filter != nil || len(c.OrderBy) > 0 {
		return r, false
	}
	column := expr.StripCasts(c.Args[0])
	order := []logical.SortKey{{Column: logical.ColumnOf(column), Direction: expr.Direction{Descending: c.Name() == "max"}}}
	if !isReference(column) || !b.orderScan(input, order, true) {
		return r, false
	}
	r = b.build(logical.Where(input, expr.IsNotNull.Of(column)), orderVars(order))
	r.node = &plan.Limit{Unary: r.input(), Count: expr.NewBigint(1)}
	return r, true
}

// whole aggregates rows of which each group is on one node.
func (g *grouping) whole(r relation) relation {
	r.columns.restateInPlace(g.exprs())
	r.node = &plan.Aggregate{
		Unary: r.input(), GroupBy: r.columns.restateAll(logical.Exprs(g.keys)),
		Calls: lists.Map(g.calls, func(c expr.Aggregate) plan.Call { return plan.Call{Aggregate: c} }),
	}
	if len(g.keys) == 0 && r.site == partitioned { // any other segment would give a row too
		r.locus = locus{site: anySegment, pin: r.pin, fed: r.fed}
	}
	r.columns, r.order, r.varies = g.columns(), nil, true
	return r
}

// split reports whether there can be two stages. A segment cannot know whether
// another has seen the argument of a DISTINCT call, unless rows are placed by it.
// So it groups by such arguments too, which split returns, and leaves those calls
// to the second stage.
func (g *grouping) split(l locus) (distinct []*expr.Expr, ok bool) {
	apart := slices.ContainsFunc(g.calls, func(c expr.Aggregate) bool { return c.Distinct && (!merges(c) || !l.colocates(bareColumns(c.Args))) })
	for _, c := range g.calls {
		switch {
		case !apart || !c.Distinct:
			if !c.Splittable() {
				return nil, false
			}
		case c.Filter != nil || len(c.OrderBy) > 0: // a key is evaluated even for rows that a filter turns away
			return nil, false
		default:
			distinct = append(distinct, c.Args...)
		}
	}
	return distinct, true
}

// merges reports whether a DISTINCT call can be put together from sets of values that do not overlap.
func merges(c expr.Aggregate) bool {
	c.Distinct = false
	return c.Splittable() && !c.MindsOrder()
}

func bareColumns(exprs []*expr.Expr) (s logical.Set) {
	for _, part := range keyOf(exprs) {
		s = s.With(part)
	}
	return s
}

// sharedArgument returns one that all DISTINCT calls have, if they can be merged.
func (g *grouping) sharedArgument() (shared *expr.Expr) {
	for _, c := range lists.Filter(g.calls, func(c expr.Aggregate) bool { return c.Distinct }) {
		if !merges(c) || expr.IsVolatile(c.Args[0]) || shared != nil && !expr.Equal(shared, c.Args[0]) {
			return nil
		}
		shared = c.Args[0]
	}
	return shared
}

// twoStages aggregates on each segment, brings the states of each group together,
// and combines them. With lateDistinct, DISTINCT calls wait for the second stage.
func (b *builder) twoStages(r relation, g *grouping, lateDistinct bool, bring func(relation) relation) relation {
	r.columns.restateInPlace(g.exprs())
	partial := &plan.Aggregate{Unary: r.input(), Stage: plan.Partial, GroupBy: r.columns.restateAll(logical.Exprs(g.keys))}
	states := layout(slices.Clone(g.keys))
	final := &plan.Aggregate{Stage: plan.Final, GroupBy: states.restateAll(logical.Exprs(g.keys))}
	for _, c := range g.calls {
		if !c.Distinct || !lateDistinct {
			final.Calls = append(final.Calls, plan.Call{Aggregate: c, Stage: plan.Final})
			continue
		}
		for i, arg := range c.Args {
			c.Args[i] = expr.NewColumn(len(states), arg.Type)
			partial.GroupBy, states = append(partial.GroupBy, arg), append(states, b.vars.New(arg.Type))
		}
		final.Calls = append(final.Calls, plan.Call{Aggregate: c})
	}
	for i := range final.Calls {
		if c := &final.Calls[i]; c.Stage == plan.Final {
			partial.Calls, c.State = append(partial.Calls, plan.Call{Aggregate: c.Aggregate, Stage: plan.Partial}), len(states)
			states = append(states, lists.Map(c.Aggregate.StateTypes(), b.vars.New)...)
		}
	}
	r.node, r.columns, r.order = partial, states, nil
	r = bring(r)
	final.Input = r.node
	r.node, r.columns = final, g.columns()
	return r
}
