package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// store returns the node that does an INSERT where its rows are to stay.
func (b *builder) store(n *logical.Insert, w plan.Writes) plan.Node {
	if n.OnConflict == nil {
		return &plan.Insert{Writes: w}
	}
	return b.upsert(n, w)
}

func (b *builder) upsert(n *logical.Insert, w plan.Writes) *plan.Upsert {
	c := n.OnConflict
	u := &plan.Upsert{Writes: w, Arbiters: c.Arbiters}
	if c.Set != nil {
		row := layout(c.Columns)
		u.Where, u.Change = row.restate(b.hoist(c.Where)), b.change(n.Table, row.restateAll(lists.Map(c.Set, b.hoist)), n.Checks)
		if what := b.unportable(n.Table, append([]*expr.Expr{u.Where}, u.Change.Set...)...); what != "" {
			b.refuse(pgerror.Unsupported("%s in ON CONFLICT DO UPDATE", what))
		}
	}
	return u
}

// globalArbiters returns those of an INSERT's arbiters that an Arbitrate has to ask.
func (b *builder) globalArbiters(n *logical.Insert) []int {
	if n.OnConflict == nil || b.segments == 0 {
		return nil
	}
	return lists.Filter(n.OnConflict.Arbiters, func(i int) bool { return n.Table.Indexes[i].Global != nil })
}

// onConflict adds to a writing what DO UPDATE needs. With a global arbiter, the rows that
// it moves and the keys that it changes must be in place before more rows are judged.
func (b *builder) onConflict(n *logical.Insert, w *writing) {
	t := n.Table
	if w.arbitrated = b.globalArbiters(n); n.OnConflict.Set == nil {
		return
	}
	w.before = b.vars.Row(t)
	width, set := len(t.Columns), layout(n.OnConflict.Columns).restateAll(n.OnConflict.Set)
	update := newWriting(t, w.before, w.after, set)
	// SET k = excluded.k moves no row if k is what the two agree in.
	if lists.All(t.Policy.Key, func(k int) bool {
		return isColumn(set[k], k) || w.arbitrated == nil && isColumn(set[k], width+1+k)
	}) {
		update.altered = slices.DeleteFunc(update.altered, func(position int) bool { return position == width })
	}
	w.altered, w.inserts = update.altered, true
	if b.segments > 1 && update.alters(width) {
		update.sequels = append(update.sequels, sequel{"Rows that move", lists.UpTo(width + 1), func(written relation) plan.Node {
			moved := b.changedIn(written, w, []int{width}, w.before).pick(w.after[:width])
			return b.scatter(plan.Writes{Unary: moved.input(), Table: t})
		}})
	}
	for _, i := range w.arbitrated {
		b.keepEntries(update, i)
	}
	if w.arbitrated != nil {
		w.prompt = update.sequels
	} else {
		w.sequels = update.sequels
	}
}

// arbitrate plans ON CONFLICT with global arbiters. It gives some columns.
func (b *builder) arbitrate(n *logical.Insert, w plan.Writes, writing *writing, columns layout) *plan.Arbitrate {
	t, width := n.Table, len(n.Table.Columns)
	each := receiving(t, types.Int8.Type())
	each.Olds, each.Returns = append(slices.Clone(w.Olds), width+1), append(slices.Clone(w.Returns), w.FirstOld()+len(w.Olds), width+1)
	skipping := func(arbiters []int) *plan.Fragment {
		return plan.NewFragment(&plan.Upsert{Writes: each, Arbiters: arbiters})
	}
	ids := plan.Unary{Input: &plan.Receive{Leaf: plan.Leaf{Columns: []types.Type{types.Int8.Type()}}}}
	a := &plan.Arbitrate{
		Writes: w, Segments: b.segments, Upsert: b.upsert(n, each), Sequels: b.sequels(columns, writing.prompt), Insert: skipping(n.OnConflict.Arbiters),
		Retract: plan.NewFragment(&plan.Modify{Writes: plan.Writes{Unary: ids, Table: t}, Claim: table.Locked}),
	}
	local := lists.Filter(lists.UpTo(len(t.Indexes)), func(i int) bool { return t.Indexes[i].Unique && t.Indexes[i].Global == nil })
	if !lists.All(local, func(i int) bool { return slices.Contains(n.OnConflict.Arbiters, i) }) {
		a.Attempt = skipping(local)
	}
	if a.Upsert.Change != nil {
		a.Upsert.Existing, a.Update = true, plan.NewFragment(a.Upsert)
	}
	for _, i := range n.OnConflict.Arbiters {
		conditions, entry := logical.Entry(t, i, new(logical.Vars).Row(t))
		if key := (plan.IndexKey{Key: entry[:len(entry)-1], Where: expr.Conjunction(conditions...)}); t.Indexes[i].Global == nil {
			a.Locals = append(a.Locals, key)
		} else {
			a.Keys = append(a.Keys, globalArbiter(key, t.Entries(i)))
		}
	}
	return a
}

func globalArbiter(key plan.IndexKey, entries *table.Descriptor) plan.GlobalArbiter {
	numbered := receiving(entries, types.Int8.Type())
	asking := numbered
	asking.Returns = []int{len(entries.Columns) - 1, len(entries.Columns) + 1}
	return plan.GlobalArbiter{
		IndexKey: key, Entries: entries,
		Probe: plan.NewFragment(&plan.Probe{Writes: asking}), Claim: plan.NewFragment(&plan.Probe{Writes: asking, Claims: true}),
		Withdraw: plan.NewFragment(&plan.Withdraw{Writes: numbered}),
	}
}
