package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// joinKinds gives the step for each kind of join, by the side that probes.
var joinKinds = [...]struct{ probingLeft, probingRight plan.JoinKind }{
	logical.Inner: {plan.Inner, plan.Inner},
	logical.Left:  {plan.Left, plan.Right},
	logical.Full:  {plan.Full, plan.Full},
	logical.Semi:  {plan.Semi, plan.RightSemi},
	logical.Anti:  {plan.Anti, plan.RightAnti},
	logical.Mark:  {plan.Mark, plan.RightMark},
}

// assemble makes the steps of a path.
func (g *graph) assemble(p *path, need logical.Set) relation {
	if p.left == nil {
		return g.leaves[p.leaves.first()].built.narrow(need)
	}
	read := need.With(logical.VarsIn(p.exprs()...))
	probe := g.shift(g.assemble(p.left, read), p.way.left, lists.Map(p.way.by, leftOf))
	build := g.shift(g.assemble(p.right, read), p.way.right, lists.Map(p.way.by, rightOf))
	r := relation{locus: joinedLocus(probe.locus, build.locus, &p.link)}
	n := &plan.Join{Kind: joinKinds[p.kind].probingLeft, Index: p.index}
	for _, eq := range p.equal {
		if eq.Left.Type.Kind != eq.Right.Type.Kind { // two members of a class
			eq.Left, eq.Right, _ = expr.AsEquality(expr.Equals.Of(eq.Left, eq.Right))
		}
		n.ProbeKeys, n.BuildKeys = append(n.ProbeKeys, probe.columns.restate(eq.Left)), append(n.BuildKeys, build.columns.restate(eq.Right))
	}
	if p.buildsLeft {
		probe, build, n.ProbeKeys, n.BuildKeys, n.Kind = build, probe, n.BuildKeys, n.ProbeKeys, joinKinds[p.kind].probingRight
	}
	pair, built := slices.Concat(probe.columns, build.columns), logical.SetOf(build.columns...)
	guard, residual := lists.Partition(p.others, func(e *expr.Expr) bool { return !built.UsedBy(e) && !expr.IsVolatile(e) })
	n.Probe, n.Build = probe.node, build.node
	n.Guard, n.Residual = pair.restate(expr.Conjunction(guard...)), pair.restate(expr.Conjunction(residual...))
	r.columns, n.Output = output(pair, p.kind, p.mark, need.With(logical.VarsIn(p.after...)))
	n.Columns, r.node = typesOf(r.columns), n
	r = g.filter(r, p.after)
	r.locus = p.locus // which knows all that is equal
	g.expect(r.node, p.rows)
	return r.narrow(need)
}

func (b *builder) shift(r relation, m move, keys []*expr.Expr) relation {
	switch m {
	case redistribute:
		return b.send(r, plan.ByHash, keys...)
	case broadcast:
		return b.send(r, plan.ToAll)
	case collect:
		return b.gather(r)
	default:
		return r
	}
}
