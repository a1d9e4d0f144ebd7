package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (b *builder) insert(n *logical.Insert, need logical.Set) relation {
	rows := b.step(n.Input, logical.VarsIn(n.Row...))
	w := newWriting(n.Table, nil, n.Columns, nil)
	if n.OnConflict != nil {
		b.onConflict(n, w)
	}
	b.addSequels(w, n.Links)
	written := b.insertRows(n, rows, w, b.returns(n, n.Columns, w.needs(n.Columns, need)), nil)
	return b.followed(written, w, n == b.root && need.IsEmpty())
}

// returns lists the positions of the needed columns of a written row, which end in
// gp_segment_id. It is nil only if nothing in the statement follows the write, so
// that it may commit.
func (b *builder) returns(write logical.Relation, row []logical.Column, need logical.Set) []int {
	if write == b.root && need.IsEmpty() {
		return nil
	}
	last := len(row) - 1
	return append(lists.Filter(lists.UpTo(last), func(i int) bool { return need.Holds(row[i]) }), last)
}

// insertRows stores what an INSERT makes of some rows. It gives some of its own columns,
// some extras, which the rows have, and its olds.
func (b *builder) insertRows(n *logical.Insert, rows relation, writing *writing, own []int, extras []logical.Column) relation {
	t, width := n.Table, len(n.Table.Columns)
	columns, exprs := n.Columns[:width], slices.Clone(n.Row)
	if extras != nil {
		address := []logical.Column{n.Columns[width], b.vars.New(types.Int8.Type())}
		columns = slices.Concat(columns, address, extras)
		exprs = slices.Concat(exprs, lists.Map(address, nullOf), logical.Exprs(extras))
	}
	rows = b.project(rows, columns, exprs)
	// These wait for other writers of a key, whom they must meet in one order.
	replicated := t.Policy.Distribution == table.Replicated
	relays := n.OnConflict != nil || replicated && slices.ContainsFunc(t.Indexes, func(x table.Index) bool { return x.Unique })
	if relays || rows.isWhole() {
		rows = b.gather(rows)
	}
	if len(n.Checks) > 0 || slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.NotNull }) {
		rows.node = &plan.Check{Unary: rows.input(), Table: t, Checks: n.Checks}
	}
	olds, oldColumns := writing.olds()
	r := relation{columns: slices.Concat(lists.Pick(n.Columns, own), extras, oldColumns)}
	w := plan.Writes{Unary: rows.input(), Table: t, Extras: typesOf(extras), Olds: olds}
	switch w.Returns = withFollowing(own, w.FirstExtra(), len(r.columns)-len(own)); {
	case b.segments == 0:
		r.node = b.store(n, w)
	case writing.arbitrated != nil:
		r.node = b.arbitrate(n, w, writing, r.columns)
	case relays:
		each := receiving(t, types.Int8.Type())
		if each.Olds, each.Tally = olds, true; len(own) > 0 || replicated && n.OnConflict != nil {
			each.Returns = append(withFollowing(own, each.FirstOld(), len(w.Olds)), width+1)
		}
		r.node = &plan.Relay{Writes: w, Fragment: plan.NewFragment(b.store(n, each)), Segments: b.segments}
	case rows.site == entry:
		r.node = b.scatter(w)
	default:
		rows = b.sendHome(rows, t)
		w.Input, w.Tally = rows.node, true
		dispatch := b.dispatch(&plan.Insert{Writes: w}, locus{site: partitioned, pin: rows.pin})
		r.node = &plan.Write{Dispatch: dispatch, Copies: replicated, Together: true, Ends: own == nil}
	}
	return r
}

func nullOf(c logical.Column) *expr.Expr { return expr.NewConst(c.Type, types.Null) }

// withFollowing adds to some positions a run of others.
func withFollowing(positions []int, first, count int) []int {
	return slices.Concat(positions, lists.Tabulate(count, func(i int) int { return first + i }))
}

// sendHome moves partitioned rows of a table to the segments that are to hold them.
func (b *builder) sendHome(rows relation, t *table.Descriptor) relation {
	switch key := lists.Pick(rows.columns, t.Policy.Key); {
	case t.Policy.Distribution == table.Replicated:
		return b.send(rows, plan.ToAll)
	case t.Policy.Distribution == table.Random:
		return b.send(rows, plan.ToAny)
	case rows.isHashedBy(key):
		return rows
	default:
		return b.send(rows, plan.ByHash, logical.Exprs(key)...)
	}
}

func (b *builder) scatter(w plan.Writes) *plan.Scatter {
	return b.scatterTo(w, inserting)
}

func inserting(w plan.Writes) plan.Node { return &plan.Insert{Writes: w} }

// scatterTo sends rows of a table to where they belong, for some node to take.
func (b *builder) scatterTo(w plan.Writes, each func(plan.Writes) plan.Node) *plan.Scatter {
	return &plan.Scatter{Writes: w, Fragment: plan.NewFragment(each(receiving(w.Table))), Segments: b.segments}
}

// receiving is for a node that is sent rows of a table, which may have more columns.
func receiving(t *table.Descriptor, more ...types.Type) plan.Writes {
	return plan.Writes{Unary: plan.Unary{Input: &plan.Receive{Leaf: plan.Leaf{Columns: append(t.Types(), more...)}}}, Table: t}
}

// change takes expressions of a row that begins with the table's columns.
func (b *builder) change(t *table.Descriptor, set []*expr.Expr, checks []logical.Check) *plan.Change {
	c := &plan.Change{Set: set, Checks: checks}
	assigned := func(column int) bool { return !isColumn(set[column], column) }
	if t.Policy.Distribution == table.Hashed && b.segments > 1 && slices.ContainsFunc(t.Policy.Key, assigned) {
		c.Segments = b.segments
	}
	return c
}

// unportable says why the segments cannot each evaluate such expressions for their
// own rows, or gives nothing if they can.
func (b *builder) unportable(t *table.Descriptor, exprs ...*expr.Expr) string {
	differs := func(e *expr.Expr) bool {
		return expr.IsVolatile(e) || logical.VarsIn(e).Has(logical.Var(len(t.Columns)))
	}
	switch {
	case b.segments == 0:
		return ""
	case slices.ContainsFunc(exprs, expr.NeedsSession):
		return "a function that needs the session for each row"
	case t.Policy.Distribution == table.Replicated && slices.ContainsFunc(exprs, differs):
		return "a value that may differ between the copies of a replicated table"
	default:
		return ""
	}
}
