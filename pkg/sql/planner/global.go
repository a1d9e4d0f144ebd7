package planner

// The upkeep of global indexes, and their use in direct dispatch.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
)

// keepEntries adds the sequels that keep the i-th index, which is global. All old
// entries go before any new one comes, so one statement can swap two keys.
func (b *builder) keepEntries(w *writing, i int) {
	t := w.table
	uses := append(t.ColumnsUnder(&t.Indexes[i]), len(t.Columns))
	if !w.alters(uses...) {
		return
	}
	if b.segments == 0 {
		b.refuse(pgerror.Unsupported("a change in utility mode to a key that has a global index"))
	}
	entries := t.Entries(i)
	add := func(title string, version []logical.Column, each func(plan.Writes) plan.Node) {
		if version == nil {
			return
		}
		w.sequels = append(w.sequels, sequel{title, uses, func(written relation) plan.Node {
			conditions, entry := logical.Entry(t, i, version)
			rows := b.filter(b.changedIn(written, w, uses, version), conditions).project(lists.Map(entries.Types(), b.vars.New), entry)
			return b.scatterTo(plan.Writes{Unary: rows.input(), Table: entries}, each)
		}})
	}
	if w.replaces(uses...) {
		add("Old keys of a global index", w.before, func(w plan.Writes) plan.Node { return &plan.Withdraw{Writes: w} })
	}
	add("New keys of a global index", w.after, inserting)
}

// globalPin returns a pin by the entries of a global index, if conditions on a
// table's positions leave few values to its key.
func (b *builder) globalPin(t *table.Descriptor, conditions []*expr.Expr) (best *plan.Pin) {
	for i, x := range t.Indexes {
		if x.Global == nil || !logical.Serves(&x, expr.Conjunction(conditions...)) {
			continue
		}
		v := viewOf(t, i, conditions)
		pin := pinBy(v.conditions, v.key)
		// More keys than segments are likely to be on all of them.
		if pin == nil || choices(pin) >= b.segments || best != nil && choices(best.Entries.Pin) <= choices(pin) {
			continue
		}
		entries := t.Entries(i)
		scan := &plan.Scan{Table: entries, Columns: []int{len(x.Key)}, Width: 1, Lookup: &plan.Lookup{Equal: slices.Clone(pin.Values)}}
		best = &plan.Pin{Entries: &plan.Gather{Dispatch: b.dispatch(scan, locus{site: partitioned, pin: pin})}, BuiltBy: x.Global.BuiltBy}
	}
	return best
}
