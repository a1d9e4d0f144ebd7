// Package plan turns a bound statement into the steps that the QD and the
// segments run.
//
// A plan is built from the bottom up. Each step runs where its input's rows
// already are, their locus, and a Motion is added only when the step needs
// rows together that are apart. A second pass drops the columns that nobody
// reads.
package plan

import (
	"fmt"
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Plan is what the node that the client is connected to runs. It never
// changes, and holds for any values of the parameters.
type Plan struct {
	// Root gives a query's visible columns, or nothing if the plan writes.
	Root Node
}

// Build plans a *bind.Query, *bind.Insert, *bind.CopyFrom or *bind.CopyTo for a
// cluster of that many segments. With none, as in utility mode, everything
// runs on this node. The statement is left as it was.
func Build(s bind.Statement, segments int) (*Plan, error) {
	b := builder{segments}
	switch s := s.(type) {
	case *bind.Query:
		return &Plan{b.finish(b.query(s, nil))}, nil
	case *bind.CopyTo:
		return Build(s.Query, segments)
	case *bind.Insert:
		return &Plan{b.insert(s.Table, b.source(s.Rows, nil), s.Targets)}, nil
	case *bind.CopyFrom:
		data := &Receive{Columns: mapped(s.Columns, func(c int) types.Type { return s.Table.Columns[c].Type })}
		return &Plan{b.insert(s.Table, relation{node: data}, s.Targets)}, nil
	default:
		return nil, fmt.Errorf("a %T has no plan", s)
	}
}

// builder plans one statement.
type builder struct {
	segments int
}

// finish returns a node that gives the rows on the entry node.
func (b builder) finish(r relation) Node {
	root := b.gather(r, nil).node
	root, _ = pruneExactly(root, slices.Repeat([]bool{true}, len(root.Types())))
	return root
}

// insert stores rows, made by the targets if there are any. They all pass
// through the entry node, so every copy of a replicated row is the same.
func (b builder) insert(t *table.Descriptor, rows relation, targets []*expr.Expr) Node {
	if targets != nil {
		rows = b.project(rows, targets)
	}
	node := b.finish(rows)
	if slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.NotNull }) {
		node = &CheckNotNull{Unary{node}, t}
	}
	if b.segments == 0 {
		return &Insert{Unary{node}, t}
	}
	store := newFragment(&Insert{Unary{&Receive{Columns: t.Types()}}, t})
	return &Scatter{Unary: Unary{node}, Table: t, Fragment: store, Segments: b.segments}
}

// query plans a query whose FROM rows must also meet some pushed conditions.
func (b builder) query(q *bind.Query, pushed []*expr.Expr) relation {
	r := b.source(q.From, append(conjunctsOf(q.Where), pushed...))
	if q.Grouped {
		r = b.filter(b.aggregate(r, q.GroupBy, q.Aggregates), conjunctsOf(q.Having))
	}
	if len(q.Sets) > 0 {
		r = b.projectSet(r, q.Sets)
	}
	limit := Limit{Count: expr.Fold(q.Limit), Offset: expr.Fold(q.Offset)}
	switch {
	case q.Distinct || len(q.OrderBy) > 0:
		r = b.project(r, q.Targets)
		if q.Distinct {
			r = b.aggregate(r, columnsOf(r.node.Types()), nil)
		}
		r = b.limit(b.sort(r, q.OrderBy, limit), limit)
	case r.site == partitioned:
		r = b.limit(b.project(limitEach(r, limit), q.Targets), limit)
	default:
		// Limiting first keeps a row that nobody wants from raising an error.
		r = b.project(b.limit(r, limit), q.Targets)
	}
	return b.project(r, columnsOf(r.node.Types()[:len(q.Columns)]))
}

// filter keeps the rows that meet the conditions, and tests on the segments
// all that can be tested there.
func (b builder) filter(r relation, conditions []*expr.Expr) relation {
	if late, early := partition(conditions, expr.NeedsSession); r.site != entry && len(late) > 0 {
		r, conditions = b.gather(b.filter(r, early), nil), late
	}
	if len(conditions) > 0 {
		r.node = &Filter{Unary{r.node}, conjunction(conditions)}
	}
	return r
}

func (b builder) project(r relation, exprs []*expr.Expr) relation {
	if isIdentity(exprs, r.node) {
		return r
	}
	exprs = mapped(exprs, expr.Fold)
	r = b.evaluable(r, exprs...)
	return relation{&Project{Unary{r.node}, exprs}, r.through(exprs)}
}

func (b builder) projectSet(r relation, sets []bind.Series) relation {
	sets = slices.Clone(sets)
	r = b.evaluable(r, foldAll(seriesArgs(sets))...)
	r.node = &ProjectSet{Unary{r.node}, sets}
	return r
}

// sort orders rows, if there are keys, and sends no more from a segment than
// can pass the limit.
func (b builder) sort(r relation, keys []bind.SortKey, limit Limit) relation {
	if len(keys) == 0 {
		return limitEach(r, limit)
	}
	r.node = &Sort{Unary{r.node}, slices.Clone(keys)}
	if r.site != partitioned {
		return r
	}
	return b.gather(limitEach(r, limit), slices.Clone(keys))
}

// limitEach stops each segment once it alone has given all the rows wanted.
func limitEach(r relation, limit Limit) relation {
	if r.site == partitioned && limit.Count != nil && isFixed(limit.Count) && isFixed(limit.Offset) {
		limit.Input, limit.Partial = r.node, true
		r.node = &limit
	}
	return r
}

func (b builder) limit(r relation, limit Limit) relation {
	if limit.Count == nil && limit.Offset == nil {
		return r
	}
	if r = b.evaluable(r, limit.Count, limit.Offset); r.site == partitioned {
		r = b.gather(r, nil)
	}
	limit.Input = r.node
	r.node = &limit
	return r
}
