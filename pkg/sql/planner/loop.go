package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/rewrite"
)

// loop plans a join that is still lateral, whose right side runs again for each left
// row. It does so beside that row if it can, and otherwise is dispatched by the QD.
func (b *builder) loop(j *logical.Join, need logical.Set) relation {
	right := logical.Where(j.Right, expr.Conjuncts(j.On)...)
	free := logical.Free(right)
	outer := b.build(j.Left, need.With(free))
	n, given := &plan.Loop{Kind: joinKinds[j.Kind].probingLeft}, logical.Substitution{}
	for position, c := range outer.columns {
		if free.Holds(c) {
			given[c.Var] = b.parameter(c.Type)
			put(&b.looping, given[c.Var].Index, true)
			n.Bindings = append(n.Bindings, plan.Binding{Param: given[c.Var].Index, Column: position})
		}
	}
	given.Apply(right)
	j.Right, j.On = rewrite.Simplify(right), nil
	inner := b.build(j.Right, need)
	if inner.site != anyNode && (inner.site != anySegment || inner.pin != nil || inner.fed || outer.site == entry) {
		outer, inner = b.gather(outer), b.gather(inner)
	}
	r := outer
	r.site, r.varies = max(outer.site, inner.site), outer.varies || inner.varies
	r.columns, n.Output = output(slices.Concat(outer.columns, inner.columns), j.Kind, j.Mark, need)
	n.Outer, n.Inner, n.Columns = outer.node, inner.node, typesOf(r.columns)
	r.node = n
	return r
}

// output returns the needed columns of a join, and their positions in a pair of rows.
func output(pair layout, kind logical.JoinKind, mark logical.Column, need logical.Set) (layout, []int) {
	if kind == logical.Mark {
		pair = append(slices.Clip(pair), mark)
	}
	positions := lists.Filter(lists.UpTo(len(pair)), func(i int) bool { return need.Holds(pair[i]) })
	return lists.Pick(pair, positions), positions
}
