package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// lock plans a query that locks the rows that it gives. As in PostgreSQL, they are
// sorted, then locked, and then counted against the limit. They stay on their segments
// if those can do without each other.
func (b *builder) lock(l *logical.Lock, limit plan.Limit, need logical.Set) relation {
	c, stored := b.claim(l.Input, l.Target, need), l.Target.Columns[:len(l.Target.Table.Columns)]
	given := slices.Concat(lists.Filter(stored, need.Holds), c.extras, []logical.Column{segmentIDOf(l.Target)})
	candidate := append(slices.Clip(given), rowIDOf(l.Target))
	if need.Holds(rowIDOf(l.Target)) {
		given = candidate
	}
	n := &plan.Lock{
		Writes:  plan.Writes{Table: l.Target.Table, Returns: c.row().positions(given), Extras: typesOf(c.extras)},
		RowLock: l.RowLock, Where: c.recheck(),
	}
	if limit.Count != nil {
		n.Candidates = b.parameter(limit.Count.Type)
	}
	var r relation
	if inner, ok := c.input.(*logical.Lock); ok {
		r = b.lock(inner, plan.Limit{Count: n.Candidates}, logical.SetOf(candidate...))
	} else {
		r = b.limited(c.input, plan.Limit{Count: n.Candidates}, logical.SetOf(candidate...))
	}
	r = b.admit(r.pick(candidate), &limit.Count, &limit.Offset)
	// A Feed cannot be read again for more candidates.
	if !c.isHome(r) || r.fed && limit.Count != nil || !r.isWhole() && limit.Offset != nil {
		r = b.gather(r)
	}
	if n.Input = r.node; !r.onSegments() && b.segments > 0 {
		each := *n
		each.Input, each.Candidates = &plan.Receive{Leaf: leafOf(candidate)}, nil
		n.Fragment = plan.NewFragment(&each)
	}
	locked := relation{node: n, columns: given}
	if limit.Count != nil || limit.Offset != nil {
		limit.Input, locked.node = n, &limit
	}
	if r.onSegments() {
		locked.node = &plan.Write{Dispatch: b.dispatch(locked.node, r.locus)}
	}
	return locked
}
