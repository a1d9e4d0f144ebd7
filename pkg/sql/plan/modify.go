package plan

import (
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// modify plans an UPDATE or a DELETE.
func (b builder) modify(s *bind.Modify) Node {
	t := s.From.Table
	conditions := mapped(conjunctsOf(s.Where), b.hoist)
	b.requirePortable("WHERE", t, conditions...)
	r := b.scanWithIDs(s.From, conditions)
	returns, whole := returnsFor(t, s.Returning.Targets), upTo(len(t.Columns)+1)
	n := &Modify{Writes: Writes{Unary{r.node}, t, returns, b.segments > 0}, Where: conjunction(conditions)}
	if s.Set != nil {
		n.Change = b.change(t, s.Set, s.Checks)
	}
	var node Node
	switch {
	case n.Change == nil && returns == nil:
		n.Input, _ = pruneExactly(r.node, append(make(needs, len(whole)), true))
		node = b.write(n, r, t, true)
	case n.Change != nil && b.unportable(t, n.Change.Set...) != "":
		// Only the QD can make the new rows.
		if n.Change.Segments == 0 && t.Policy.Distribution != table.Replicated {
			node = b.updateLocked(s, n, r)
			break
		}
		n.Change, n.Moves, n.Returns = nil, true, whole
		insert := &bind.Insert{Table: t, Targets: s.Set, Checks: s.Checks, Returning: s.Returning}
		return b.insert(insert, relation{node: b.write(n, r, t, false)})
	case n.Change != nil && n.Change.Segments > 0:
		n.Returns = whole
		scatter := b.scatter(Writes{Unary: Unary{b.write(n, r, t, false)}, Table: t, Returns: returns})
		scatter.Placed, node = true, scatter
	default:
		node = b.write(n, r, t, returns == nil)
	}
	return returning(node, returns, s.Returning.Targets)
}

// updateLocked locks rows, has the QD make their new versions, and sends each back
// to its place. So a writer that waits for one can follow it.
func (b builder) updateLocked(s *bind.Modify, n *Modify, rows relation) Node {
	t, width := n.Table, len(n.Table.Columns)
	locker := &Lock{Writes: Writes{Unary: n.Unary, Table: t, Returns: upTo(width + 2)}, Where: n.Where}
	locker.Mode = lock.ForNoKeyUpdate
	row := columnsOf(locker.Types())
	made := b.project(relation{node: b.write(locker, rows, t, false)}, slices.Concat(s.Set, row[width:]))
	each := &Modify{
		Writes: Writes{Unary: Unary{&Receive{Columns: locker.Types()}}, Table: t},
		Change: &Change{Set: row[:width], Checks: s.Checks}, Claim: table.Locked,
	}
	w := Writes{Unary: Unary{b.finish(made)}, Table: t, Returns: n.Returns}
	return &Scatter{Writes: w, Fragment: newFragment(each), Segments: b.segments, Addressed: true}
}

// scanWithIDs is a scan whose rows end in their ids.
func (b builder) scanWithIDs(from *bind.TableSource, conditions []*expr.Expr) relation {
	r := b.scan(from, conditions)
	scan := r.node.(*Scan)
	scan.Columns, scan.Width = upTo(scan.Width+1), scan.Width+1
	return r
}

// write runs a node that changes a table wherever some rows of it are.
func (b builder) write(n Node, rows relation, t *table.Descriptor, ends bool) Node {
	switch {
	case rows.site == entry:
		return n
	case t.Policy.Distribution == table.Replicated:
		// The row locks of the first segment put the writers in order.
		return &Write{Dispatch: b.dispatch(n, locus{site: partitioned}), Copies: true, Ends: ends}
	default:
		return &Write{Dispatch: b.dispatch(n, rows.locus), Ends: ends}
	}
}

// lockingQuery plans a query that locks the rows that it gives. As in
// PostgreSQL, they are sorted, then locked, and then counted against the limit.
func (b builder) lockingQuery(q *bind.Query, from *bind.TableSource, conditions []*expr.Expr) relation {
	t, targets := from.Table, q.Targets[:len(q.Columns)]
	conditions = mapped(conditions, b.hoist)
	if b.segments > 0 && slices.ContainsFunc(conditions, expr.NeedsSession) {
		b.requirePortable("the WHERE of a query that locks rows", t, conditions...)
	}
	r := b.scanWithIDs(from, conditions)
	if r.site != entry && t.Policy.Distribution == table.Replicated {
		r.pin = firstSegment
	}
	limit := Limit{Count: b.hoist(expr.Fold(q.Limit)), Offset: b.hoist(expr.Fold(q.Offset))}
	n := &Lock{Writes: Writes{Table: t, Returns: readBy(t, targets)}, RowLock: from.Lock, Where: conjunction(conditions)}
	r = b.candidates(n, r, q, limit)
	n.Input, _ = pruneExactly(r.node, slices.Repeat(needs{true}, len(r.node.Types())))
	if r.site == entry && b.segments > 0 {
		each := *n
		each.Input, each.Candidates = &Receive{Columns: n.Input.Types()}, nil
		n.Fragment = newFragment(&each)
	}
	node := Node(n)
	if limit.Count != nil || limit.Offset != nil {
		limit.Input, node = n, &limit
	}
	if r.site != entry {
		node = &Write{Dispatch: b.dispatch(node, r.locus)}
	}
	return b.project(relation{node: node}, over(n.Returns, targets))
}

// candidates makes the input of a Lock from a scan. The rows stay on their
// segments if those can do without each other.
func (b builder) candidates(n *Lock, r relation, q *bind.Query, limit Limit) relation {
	row, sorted := columnsOf(r.node.Types()), orderScan(r.node, q)
	exprs := append(mapped(n.Returns, func(position int) *expr.Expr { return row[position] }), row[len(row)-1])
	width, keys := len(exprs), slices.Clone(q.OrderBy)
	for i := range keys {
		key := b.hoist(q.Targets[keys[i].Column])
		if keys[i].Column = slices.IndexFunc(exprs, func(e *expr.Expr) bool { return expr.Equal(e, key) }); keys[i].Column < 0 {
			keys[i].Column, exprs = len(exprs), append(exprs, key)
		}
	}
	var few Limit
	if limit.Count != nil {
		n.Candidates = b.parameter(expr.NewConst(limit.Count.Type, types.Null))
		few.Count = n.Candidates
	}
	r = b.limit(b.sort(b.project(r, exprs), keys, sorted, few), few)
	if r = b.evaluable(r, limit.Count, limit.Offset); r.site == partitioned && limit.Offset != nil {
		r = b.gather(r, nil)
	}
	return b.project(r, columnsOf(r.node.Types()[:width]))
}
