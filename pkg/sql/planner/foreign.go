package planner

import (
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// oweKeys adds the sequels that note what a write may have done to foreign keys. They
// come last, since the statement must not commit with a debt. As in PostgreSQL, the
// table is seen to as a parent first.
func (b *builder) oweKeys(w *writing, links []logical.Link) {
	for _, l := range links {
		if key := l.Parent.Positions(l.Key.ParentColumns); l.Parent.OID == w.table.OID && w.before != nil && w.replaces(key...) {
			debt, old := logical.Debt{Link: l, Event: logical.Deleted}, logical.Exprs(lists.Pick(w.before, key))
			values := old
			if w.after != nil {
				if debt.Event = logical.Rekeyed; debt.Action() == table.Cascade {
					values = slices.Concat(old, logical.Exprs(lists.Pick(w.after, key)))
				}
			}
			b.owe(w, debt, key, w.before, values, logical.IsGiven(old)...)
		}
	}
	for _, l := range links {
		if key := l.Child.Positions(l.Key.Columns); l.Child.OID == w.table.OID && w.after != nil && w.alters(key...) {
			values := l.ValuesIn(w.after)
			if l.Key.Full && len(key) > 1 {
				b.owe(w, logical.Debt{Link: l, Event: logical.HalfNull}, key, w.after, values, logical.IsHalfNull(values))
			}
			placed := append(slices.Clip(values), w.after[len(w.table.Columns)].Expr())
			b.owe(w, logical.Debt{Link: l, Event: logical.Referred}, key, w.after, placed, logical.IsGiven(values)...)
		}
	}
}

// owe takes some values from the rows that meet conditions and whose key has changed.
func (b *builder) owe(w *writing, debt logical.Debt, key []int, version []logical.Column, values []*expr.Expr, conditions ...*expr.Expr) {
	if b.segments == 0 {
		b.refuse(pgerror.Unsupported("a change in utility mode to a foreign key or to what it refers to"))
	}
	uses := append(slices.Clip(key), len(w.table.Columns))
	w.sequels = append(w.sequels, sequel{"Foreign key " + debt.Key.Name, uses, func(written relation) plan.Node {
		columns := lists.Map(values, func(e *expr.Expr) logical.Column { return b.vars.New(e.Type) })
		n := &plan.Owe{Unary: b.filter(b.changedIn(written, w, key, version), conditions).project(columns, values).input(), Debt: debt}
		if !isLocal(debt) {
			n.Segments = b.segments
		}
		return n
	}})
}

// isLocal reports whether a debt concerns only the segments that were written.
func isLocal(d logical.Debt) bool {
	child, parent := d.Child.Policy, d.Parent.Policy
	if d.Event == logical.HalfNull || parent.Distribution == table.Replicated {
		return true
	}
	return child.Distribution == table.Hashed && parent.Distribution == table.Hashed && slices.EqualFunc(child.Key, parent.Key, func(c, p int) bool {
		i := slices.Index(d.Key.ParentColumns, d.Parent.Columns[p].ID)
		return i >= 0 && isColumn(d.Values[i], c)
	})
}

// Orphans plans the check of some keys that are Referred, which it takes as its input.
// It locks each distinct one in the parent, and gives those that are not there, in order.
// An entry of a global index stands for its row, since it is deleted with the key.
func Orphans(l logical.Link, columns []types.Type, segments int) *plan.Plan {
	t, width := l.Parent, len(l.Values)
	x := slices.IndexFunc(t.Indexes, func(x table.Index) bool { return x.OID == l.Key.Index })
	ids := lists.Map(t.Indexes[x].Key, func(k table.IndexColumn) heap.ColumnID { return t.Columns[k.Column].ID })
	column := func(i int) *expr.Expr { return expr.NewColumn(i, columns[i]) }
	distinct := &plan.Aggregate{
		Unary:   plan.Unary{Input: &plan.Receive{Leaf: plan.Leaf{Columns: columns}}},
		GroupBy: lists.Map(ids, func(id heap.ColumnID) *expr.Expr { return column(slices.Index(l.Key.ParentColumns, id)) }),
	}
	if t.Indexes[x].Global != nil {
		t, x = t.Entries(x), 0
	}
	routing := plan.Routing{Spread: plan.ByHash, Segments: segments}
	for _, position := range t.Policy.Key {
		i := slices.IndexFunc(t.Indexes[x].Key, func(k table.IndexColumn) bool { return k.Column == position })
		routing.Keys = append(routing.Keys, expr.NewColumn(i, distinct.GroupBy[i].Type))
	}
	if t.Policy.Distribution == table.Replicated { // whoever changes one copy changes all
		distinct.GroupBy, routing.Spread, routing.Keys = append(distinct.GroupBy, column(width)), plan.BySegmentID, []*expr.Expr{column(width)}
	}
	sent := append(distinct.Types(), types.Int8.Type())
	share := &plan.Share{Unary: plan.Unary{Input: &plan.Receive{Leaf: plan.Leaf{Columns: sent}}}, Table: t, Index: x}
	ask := &plan.Ask{Unary: plan.Unary{Input: distinct}, Routing: routing, Fragment: plan.NewFragment(share)}
	return &plan.Plan{Root: &plan.Project{
		Unary: plan.Unary{Input: &plan.Sort{Unary: plan.Unary{Input: ask}, Keys: []plan.SortKey{{Column: len(sent) - 1}}}},
		Exprs: lists.Tabulate(width, func(i int) *expr.Expr { return expr.NewColumn(slices.Index(ids, l.Key.ParentColumns[i]), columns[i]) }),
	}}
}
