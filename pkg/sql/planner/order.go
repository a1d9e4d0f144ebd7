package planner

// The steps that go by the order of rows.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// For more rows than this, sorting beats fetching them one at a time.
const maxOrderedRows = 50_000

func orderVars(keys []logical.SortKey) (s logical.Set) {
	for _, key := range keys {
		s.Add(key.Column.Var)
	}
	return s
}

// sort orders rows, and sends no more from a segment than can pass a limit.
func (b *builder) sort(n *logical.Sort, limit plan.Limit, need logical.Set) relation {
	isLarge := func(count *expr.Expr) bool {
		return count != nil && count.Op == expr.Const && count.Value.Int > maxOrderedRows
	}
	byIndex := limit.Count != nil && !isLarge(limit.Count) && !isLarge(limit.Offset) && b.orderScan(n.Input, n.Keys, false)
	r := b.build(n.Input, need.With(orderVars(n.Keys)))
	if byIndex {
		r.order = n.Keys
	}
	if r = sortEach(r, n.Keys); r.isWhole() {
		return r
	}
	return b.merge(limitEach(r, limit), n.Keys)
}

// sortEach orders the rows on each node, unless they are in that order.
func sortEach(r relation, keys []logical.SortKey) relation {
	if len(r.order) < len(keys) || !slices.Equal(r.order[:len(keys)], keys) {
		r.node, r.order = &plan.Sort{Unary: r.input(), Keys: r.columns.sortKeys(keys)}, keys
	}
	return r
}

func (b *builder) limit(n *logical.Limit, need logical.Set) relation {
	limit := plan.Limit{Count: b.hoist(n.Count), Offset: b.hoist(n.Offset)}
	if lock, ok := n.Input.(*logical.Lock); ok {
		return b.lock(lock, limit, need)
	}
	return b.limited(n.Input, limit, need)
}

// limited plans the rows of a relation that pass a limit, which may be empty.
func (b *builder) limited(rel logical.Relation, limit plan.Limit, need logical.Set) (r relation) {
	if sort, ok := rel.(*logical.Sort); ok {
		r = b.sort(sort, limit, need)
	} else {
		r = limitEach(b.build(rel, need), limit)
	}
	if limit.Count == nil && limit.Offset == nil {
		return r
	}
	r = b.colocate(b.admit(r, &limit.Count, &limit.Offset), nil)
	limit.Input = r.node
	r.node, r.varies = &limit, true
	return r
}

// limitEach stops each segment once it alone has given all the rows wanted.
func limitEach(r relation, limit plan.Limit) relation {
	if !r.isWhole() && limit.Count != nil && expr.IsFixed(limit.Count) && expr.IsFixed(limit.Offset) {
		limit.Input, limit.Partial = r.node, true
		r.node = &limit
	}
	return r
}

func (b *builder) window(n *logical.Window, need logical.Set) relation {
	if !slices.ContainsFunc(n.Columns, need.Holds) {
		return b.step(n.Input, need)
	}
	parts := logical.PartsOf(n)
	r := b.admit(b.build(n.Input, need.With(parts.Uses())), parts.Exprs...)
	keys := append(lists.Map(n.PartitionBy, func(c logical.Column) logical.SortKey { return logical.SortKey{Column: c} }), n.OrderBy...)
	if len(n.PartitionBy) > 0 {
		r = sortEach(b.colocate(r, n.PartitionBy), keys)
	} else if r = sortEach(r, keys); !r.isWhole() {
		r = b.merge(r, keys)
	}
	calls := lists.Map(n.Calls, expr.WindowCall.Clone)
	for i := range calls {
		r.columns.restateInPlace(calls[i].Exprs())
	}
	r.node = &plan.Window{Unary: r.input(), PartitionBy: r.columns.positions(n.PartitionBy), OrderBy: r.columns.sortKeys(n.OrderBy), Calls: calls}
	r.columns, r.varies = slices.Concat(r.columns, n.Columns), true
	return r
}
