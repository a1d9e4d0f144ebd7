package plan

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// insert stores rows, made by the statement's targets if there are any. They all
// pass through the entry node, so every copy of a replicated row is the same.
func (b builder) insert(s *bind.Insert, rows relation) Node {
	if s.Targets != nil {
		rows = b.project(rows, s.Targets)
	}
	t, node := s.Table, b.finish(rows)
	if len(s.Checks) > 0 || slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.NotNull }) {
		node = &Check{Unary{node}, t, s.Checks}
	}
	w := Writes{Unary: Unary{node}, Table: t, Returns: returnsFor(t, s.Returning.Targets)}
	replicated := t.Policy.Distribution == table.Replicated
	switch {
	case b.segments == 0:
		node = b.store(s, w)
	case s.OnConflict != nil || replicated && slices.ContainsFunc(t.Indexes, func(x table.Index) bool { return x.Unique }):
		// These wait for other writers of a key, whom they must meet in one order.
		input := &Receive{Columns: append(t.Types(), types.Int8.Type())}
		each := Writes{Unary: Unary{input}, Table: t, Tally: true}
		if len(w.Returns) > 0 || replicated && s.OnConflict != nil {
			each.Returns = append(slices.Clone(w.Returns), len(t.Columns)+1)
		}
		node = &Relay{w, newFragment(b.store(s, each)), b.segments}
	default:
		node = b.scatter(w)
	}
	return returning(node, w.Returns, s.Returning.Targets)
}

func (b builder) scatter(w Writes) *Scatter {
	each := &Insert{Writes{Unary: Unary{&Receive{Columns: w.Table.Types()}}, Table: w.Table}}
	return &Scatter{Writes: w, Fragment: newFragment(each), Segments: b.segments}
}

// store returns the node that does an INSERT where its rows are to stay.
func (b builder) store(s *bind.Insert, w Writes) Node {
	c := s.OnConflict
	if c == nil {
		return &Insert{w}
	}
	n := &Upsert{Writes: w, Arbiters: c.Arbiters}
	if c.Set != nil {
		n.Where, n.Change = b.hoist(expr.Fold(c.Where)), b.change(s.Table, c.Set, s.Checks)
		b.requirePortable("ON CONFLICT DO UPDATE", s.Table, append([]*expr.Expr{n.Where}, n.Change.Set...)...)
	}
	return n
}

func (b builder) change(t *table.Descriptor, set []*expr.Expr, checks []bind.Check) *Change {
	c := &Change{Set: mapped(mapped(set, expr.Fold), b.hoist), Checks: checks}
	assigned := func(column int) bool { return !isColumn(set[column], column) }
	if t.Policy.Distribution == table.Hashed && b.segments > 1 && slices.ContainsFunc(t.Policy.Key, assigned) {
		c.Segments = b.segments
	}
	return c
}

// unportable says why the segments cannot each evaluate expressions for their
// rows of a table, or gives nothing if they can.
func (b builder) unportable(t *table.Descriptor, exprs ...*expr.Expr) string {
	differs := func(e *expr.Expr) bool {
		found := isVolatile(e)
		eachColumn(e, func(column int) { found = found || column == len(t.Columns) })
		return found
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

func (b builder) requirePortable(clause string, t *table.Descriptor, exprs ...*expr.Expr) {
	if what := b.unportable(t, exprs...); what != "" {
		b.refuse(pgerror.Unsupported("%s in %s", what, clause))
	}
}

// returnsFor lists the columns of a written row that some targets need, if
// there are any. The last is always gp_segment_id.
func returnsFor(t *table.Descriptor, targets []*expr.Expr) []int {
	if targets == nil {
		return nil
	}
	return readBy(t, targets)
}

func readBy(t *table.Descriptor, exprs []*expr.Expr) []int {
	need := append(make(needs, len(t.Columns)), true)
	for _, e := range exprs {
		eachColumn(e, func(column int) { need[column] = true })
	}
	return need.columns()
}

// over restates expressions of a table's row for one that has only some columns.
func over(columns []int, exprs []*expr.Expr) []*expr.Expr {
	return mapped(exprs, placesOf(columns, slices.Max(columns)+1).move)
}

// returning computes the targets, if there are any, on the entry node.
func returning(written Node, returns []int, targets []*expr.Expr) Node {
	if targets == nil {
		return written
	}
	return &Project{Unary{written}, over(returns, mapped(targets, expr.Fold))}
}
