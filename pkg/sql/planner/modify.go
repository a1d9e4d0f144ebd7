package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
)

// modify plans an UPDATE or a DELETE.
func (b *builder) modify(m *logical.Modify, need logical.Set) relation {
	t, set := m.Target.Table, lists.Map(m.Set, b.hoist)
	c := b.claim(m.Input, m.Target, need.With(logical.VarsIn(set...)))
	w := newWriting(t, m.Columns, nil, nil)
	if m.Set != nil {
		w = newWriting(t, b.vars.Row(t), m.Columns, c.row().restateAll(set))
	}
	b.addSequels(w, m.Links)
	return b.followed(b.modifyRows(m, c, set, w, w.needs(m.Columns, need)), w, m == b.root && need.IsEmpty())
}

// modifyRows gives the needed columns of the rows that it writes, and their olds.
func (b *builder) modifyRows(m *logical.Modify, c *claim, set []*expr.Expr, writing *writing, need logical.Set) relation {
	t, row, own := m.Target.Table, c.row(), b.returns(m, m.Columns, need)
	rows := b.claimedRows(c, m.Set == nil && len(c.extras) == 0 && own == nil)
	extras := lists.Filter(c.extras, need.Holds)
	olds, oldColumns := writing.olds()
	written := relation{columns: slices.Concat(lists.Pick(m.Columns, own), extras, oldColumns)}
	w := plan.Writes{Unary: rows.input(), Table: t, Extras: typesOf(c.extras), Olds: olds}
	w.Returns = withFollowing(slices.Concat(own, row.positions(extras)), w.FirstOld(), len(olds))
	n := &plan.Modify{Writes: w, Where: c.recheck()}
	if n.Tally = b.segments > 0; m.Set != nil {
		n.Change = b.change(t, row.restateAll(set), m.Checks)
	}
	switch {
	case n.Change != nil && b.unportable(t, n.Change.Set...) != "":
		// Only the QD can make the new rows.
		if n.Change.Segments == 0 && t.Policy.Distribution != table.Replicated {
			written.node = b.updateLocked(n, c, set, rows)
			break
		}
		n.Change, n.Moves, n.Returns, n.Olds = nil, true, lists.UpTo(len(row)), nil
		insert := &logical.Insert{Table: t, Row: set, Checks: m.Checks, Columns: m.Columns}
		deleted := relation{node: b.write(n, rows, t, false), columns: row}
		written.node = b.insertRows(insert, deleted, newWriting(t, nil, m.Columns, nil), own, slices.Concat(extras, lists.Pick(row, olds))).node
	case n.Change != nil && n.Change.Segments > 0:
		n.Returns = lists.UpTo(len(row) + len(olds))
		w.Input = b.write(n, rows, t, false)
		scatter := b.scatter(w)
		scatter.Placed, written.node = true, scatter
	default:
		written.node = b.write(n, rows, t, own == nil)
	}
	return written
}

// claimedRows gives each claimed row once, on the segments that store it.
func (b *builder) claimedRows(c *claim, onlyIDs bool) relation {
	columns, address := c.row(), []logical.Column{segmentIDOf(c.target), rowIDOf(c.target)}
	if onlyIDs {
		columns = address[1:]
	}
	need := logical.SetOf(columns...)
	if c.direct {
		return b.scan(c.target, c.where, need)
	}
	if b.segments > 0 && c.target.Table.Policy.Distribution == table.Replicated {
		return b.onEveryCopy(c, need).pick(columns)
	}
	input := c.input
	if c.repeats {
		input = &logical.Aggregate{Input: input, GroupBy: address, Carried: columns}
	}
	r := b.step(input, need.With(logical.SetOf(address...)))
	if b.segments > 0 && !c.isHome(r) {
		r = b.send(b.gather(r.narrow(need.With(logical.SetOf(address...)))), plan.BySegmentID, address[0].Expr())
	}
	return r.pick(columns)
}

// onEveryCopy finds the claimed rows of a replicated table once, and then on each
// segment by their values, since a row's id differs between the copies.
func (b *builder) onEveryCopy(c *claim, need logical.Set) relation {
	stored := c.target.Columns[:len(c.target.Table.Columns)]
	image := expr.Image(logical.Exprs(stored)...)
	found := b.vars.New(image.Type)
	images := &logical.Compute{Input: c.input, Columns: []logical.Column{found}, Exprs: []*expr.Expr{image}}
	build := b.build(&logical.Aggregate{Input: images, GroupBy: images.Columns, Carried: c.extras}, logical.SetOf(c.extras...).With(logical.SetOf(found)))
	build = b.send(b.gather(build), plan.ToAll)
	delete(b.lookups, c.target)
	r := b.scan(c.target, nil, logical.SetOf(c.target.Columns...))
	n := &plan.Join{
		Probe: r.node, ProbeKeys: []*expr.Expr{r.columns.restate(image)},
		Build: build.node, BuildKeys: []*expr.Expr{build.columns.restate(found.Expr())},
	}
	r.columns, n.Output = output(slices.Concat(r.columns, build.columns), logical.Inner, logical.Column{}, need)
	r.node, n.Columns = n, typesOf(r.columns)
	return r
}

// updateLocked locks rows, has the QD make their new versions, and sends each back
// to its place. So a writer that waits for one can follow it.
func (b *builder) updateLocked(n *plan.Modify, c *claim, set []*expr.Expr, rows relation) plan.Node {
	t, width, row := n.Table, len(n.Table.Columns), c.row()
	locked := relation{columns: slices.Concat(row[:width], c.extras, row[width:width+2])}
	rows = rows.pick(locked.columns)
	locker := &plan.Lock{Writes: plan.Writes{Unary: rows.input(), Table: t, Returns: row.positions(locked.columns), Extras: n.Extras}, Where: n.Where}
	locker.Mode = lock.ForNoKeyUpdate
	locked.node = b.write(locker, rows, t, false)
	olds := lists.Pick(row, n.Olds)
	sent := slices.Concat(row, lists.Map(typesOf(olds), b.vars.New))
	made := locked.project(sent, slices.Concat(set, logical.Exprs(row[width:]), logical.Exprs(olds)))
	each := &plan.Modify{
		Writes: plan.Writes{Unary: plan.Unary{Input: &plan.Receive{Leaf: leafOf(sent)}}, Table: t, Extras: typesOf(sent[width+2:])},
		Change: &plan.Change{Set: row.restateAll(logical.Exprs(row[:width])), Checks: n.Change.Checks}, Claim: table.Locked,
	}
	w := plan.Writes{Unary: made.input(), Table: t, Returns: n.Returns, Extras: n.Extras, Olds: n.Olds}
	return &plan.Scatter{Writes: w, Fragment: plan.NewFragment(each), Segments: b.segments, Addressed: true}
}

// write runs a node that changes a table wherever some rows of it are.
func (b *builder) write(n plan.Node, rows relation, t *table.Descriptor, ends bool) plan.Node {
	switch {
	case !rows.onSegments():
		return n
	case t.Policy.Distribution == table.Replicated:
		// The row locks of the first segment put the writers in order.
		return &plan.Write{Dispatch: b.dispatch(n, locus{site: partitioned}), Copies: true, Ends: ends}
	default:
		return &plan.Write{Dispatch: b.dispatch(n, rows.locus), Ends: ends}
	}
}
