package plan

import (
	"slices"

	"drupe/pkg/sql/expr"
)

// aggregate groups rows: where they are if no group spans segments, and
// otherwise in two stages if it can.
func (b builder) aggregate(r relation, groupBy []*expr.Expr, aggregates []expr.Aggregate) relation {
	whole := &Aggregate{GroupBy: slices.Clone(groupBy)}
	for _, a := range aggregates {
		a.Args = slices.Clone(a.Args)
		whole.Calls = append(whole.Calls, Call{Aggregate: a})
	}
	r = b.evaluable(r, foldAll(whole.evaluated())...)
	if !r.colocates(whole.GroupBy) {
		// A filtered argument cannot be a partial key: it would be evaluated for
		// rows that the filter turns away.
		if !slices.ContainsFunc(aggregates, func(a expr.Aggregate) bool { return a.Distinct && a.Filter != nil }) {
			return b.twoStages(r, whole)
		}
		r = b.gather(r, nil)
	}
	whole.Input = r.node
	return relation{whole, r.through(whole.GroupBy)}
}

// twoStages aggregates on each segment, and combines the states on the QD.
//
// A segment cannot know whether another has seen the argument of a DISTINCT
// call, unless that is the distribution key. So it groups by such arguments
// too, and leaves those calls to the QD.
func (b builder) twoStages(r relation, whole *Aggregate) relation {
	partial := &Aggregate{Unary: Unary{r.node}, Stage: Partial, GroupBy: slices.Clone(whole.GroupBy)}
	final := &Aggregate{Stage: Final, GroupBy: columnsOf(typesOf(whole.GroupBy)), Calls: whole.Calls}
	spread := slices.ContainsFunc(whole.Calls, func(c Call) bool {
		return c.Aggregate.Distinct && !r.colocates(c.Aggregate.Args)
	})
	for i := range final.Calls {
		c := &final.Calls[i]
		if !c.Aggregate.Distinct || !spread {
			c.Stage = Final
			continue
		}
		for j, arg := range c.Aggregate.Args {
			c.Aggregate.Args[j] = expr.NewColumn(len(partial.GroupBy), arg.Type)
			partial.GroupBy = append(partial.GroupBy, arg)
		}
	}
	state := len(partial.GroupBy)
	for i := range final.Calls {
		if c := &final.Calls[i]; c.Stage == Final {
			partial.Calls = append(partial.Calls, Call{Aggregate: c.Aggregate, Stage: Partial})
			c.State = state
			state += len(c.Aggregate.StateTypes())
		}
	}
	r.node = partial
	final.Input = b.gather(r, nil).node
	return relation{node: final}
}
