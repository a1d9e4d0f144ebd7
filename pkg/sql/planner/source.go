package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
)

// scan reads the rows of a table that meet some conditions, none of which needs the session.
func (b *builder) scan(s *logical.Scan, conditions []*expr.Expr, need logical.Set) relation {
	t, filter := s.Table, expr.Conjunction(conditions...)
	tested := logical.VarsIn(filter).Without(need)
	given := lists.Filter(s.Columns, need.Holds)
	read := append(slices.Clip(layout(given)), lists.Filter(s.Columns, tested.Holds)...)
	own := layout(s.Columns).restateAll(conditions)
	n := &plan.Scan{
		Table: t, Alias: s.Alias, Columns: layout(s.Columns).positions(read), Width: len(given),
		Filter: read.restate(filter), Bounds: boundsOf(own, len(t.Columns)), Lookup: b.lookup(s, own),
	}
	for i := range n.Bounds {
		n.Bounds[i].Column = slices.Index(n.Columns, n.Bounds[i].Column)
	}
	if n.Lookup != nil {
		n.Lookup.Conditions = read.restateAll(lists.Pick(conditions, lookedUp(t, n.Lookup, own)))
	}
	r := relation{node: n, columns: given}
	if b.segments > 0 {
		r.locus = b.locusOf(s, own, n)
	}
	return r
}

func (b *builder) locusOf(s *logical.Scan, conditions []*expr.Expr, n *plan.Scan) locus {
	t := s.Table
	l := locus{site: partitioned, pin: b.pinOf(conditions, t), together: logical.SetOf(segmentIDOf(s))}
	switch t.Policy.Distribution {
	case table.Hashed:
		l.hashes = []hashKey{keyOf(logical.Exprs(lists.Pick(s.Columns, t.Policy.Key)))}
	case table.Replicated:
		if l.site = anySegment; b.claimed[s] {
			l.pin = firstSegment
		}
		l.varies = l.pin != nil || expr.IsVolatile(n.Filter) || slices.ContainsFunc(n.Columns, func(position int) bool { return position >= len(t.Columns) })
	}
	return l
}

func segmentIDOf(s *logical.Scan) logical.Column { return s.Columns[len(s.Table.Columns)] }
func rowIDOf(s *logical.Scan) logical.Column     { return s.Columns[len(s.Table.Columns)+1] }

// boundsOf returns the ranges that conditions imply for the first columns.
func boundsOf(conditions []*expr.Expr, columns int) []plan.Bound {
	var bounds []plan.Bound
	for _, e := range conditions {
		column, op, value, ok := expr.AsRestriction(e)
		if !ok || column >= columns {
			continue
		}
		bound := plan.Bound{Column: column}
		if op&expr.Less == 0 {
			bound.Min = value
		}
		if op&expr.Greater == 0 {
			bound.Max = value
		}
		bounds = append(bounds, bound)
	}
	return bounds
}

func (b *builder) systemView(v *logical.SystemView, need logical.Set) relation {
	positions := lists.Filter(lists.UpTo(len(v.Columns)), func(i int) bool { return need.Holds(v.Columns[i]) })
	columns := lists.Pick(v.Columns, positions)
	r := relation{columns: columns}
	r.node = &plan.ViewScan{Leaf: leafOf(columns), Name: v.Name, Names: lists.Pick(v.Names, positions), Positions: positions}
	if v.OnSegments && b.segments > 0 {
		r.site = partitioned
	}
	return r
}

// A longer VALUES list reaches a segment faster as rows than as part of a plan.
const maxPortableRows = 256

func (b *builder) values(v *logical.Values, need logical.Set) relation {
	r := relation{columns: v.Columns, locus: locus{site: anyNode}}
	if len(v.Rows) == 0 {
		r.columns = lists.Filter(v.Columns, need.Holds)
	}
	r.node = &plan.Values{Leaf: leafOf(r.columns), Rows: v.Rows}
	if len(v.Rows) > maxPortableRows {
		return b.gather(r)
	}
	return b.admit(r, logical.PartsOf(v).Exprs...)
}

func (b *builder) spoolScan(s *logical.CTEScan) relation {
	spool := b.spools[s.CTE]
	if spool == nil {
		spool = &plan.Spool{Name: s.CTE.Name, Query: b.result(s.CTE.Result)}
		put(&b.spools, s.CTE, spool)
	}
	return relation{node: &plan.SpoolScan{Leaf: leafOf(s.Columns), Spool: spool}, columns: s.Columns}
}
