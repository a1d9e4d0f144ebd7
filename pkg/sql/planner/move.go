package planner

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// gather brings rows to the entry node.
func (b *builder) gather(r relation) relation { return b.merge(r, nil) }

// merge is a gather that keeps an order that the rows have on each segment.
func (b *builder) merge(r relation, order []logical.SortKey) relation {
	if r.onSegments() {
		n := &plan.Gather{Dispatch: b.dispatch(r.node, r.locus)}
		if !r.isWhole() {
			n.Merge, r.order = r.columns.sortKeys(order), order
		}
		r.node = n
	}
	r.locus = locus{}
	return r
}

func (b *builder) dispatch(root plan.Node, l locus) plan.Dispatch {
	return plan.Dispatch{Fragment: plan.NewFragment(root), Segments: b.segments, Pin: l.pin, Single: l.isWhole()}
}

// send moves rows to segments: straight from the others if they are partitioned,
// and otherwise by way of the QD, so that they are made only once.
func (b *builder) send(r relation, spread plan.Spread, keys ...*expr.Expr) relation {
	routing := plan.Routing{Spread: spread, Keys: r.columns.restateAll(keys), Segments: b.segments}
	sent := relation{columns: r.columns, locus: r.moved(partitioned)}
	switch spread {
	case plan.ToAll:
		sent.site = anySegment
	case plan.ByHash:
		sent.hashes = []hashKey{keyOf(keys)}
	}
	if r.site == partitioned {
		sent.node = &plan.Motion{Unary: r.input(), Routing: routing}
	} else {
		sent.node = &plan.Feed{Leaf: leafOf(r.columns), Routing: routing, Source: b.gather(r).node}
	}
	return sent
}

// colocate brings together the rows that agree in some columns.
func (b *builder) colocate(r relation, columns []logical.Column) relation {
	switch {
	case r.colocates(logical.SetOf(columns...)):
		return r
	case len(columns) == 0:
		return b.gather(r)
	default:
		return b.send(r, plan.ByHash, logical.Exprs(columns)...)
	}
}

// admit moves rows, if need be, to where some expressions can be evaluated. It
// may change those, so that it need not.
func (b *builder) admit(r relation, exprs ...**expr.Expr) relation {
	for _, e := range exprs {
		if r.onSegments() {
			*e = b.hoist(*e)
		}
		if expr.NeedsSession(*e) {
			r = b.gather(r)
		}
		r.varies = r.varies || expr.IsVolatile(*e)
	}
	return r
}
