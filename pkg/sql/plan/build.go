// Package plan turns a bound statement into the steps that the QD and the
// segments run.
//
// A plan is built from the bottom up. Each step runs where its input's rows
// already are, their locus, and a Motion is added only when the step needs
// rows together that are apart. A second pass drops the columns that nobody
// reads.
package plan

import (
	"cmp"
	"fmt"
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// Plan is what the node that the client is connected to runs. It never
// changes, and holds for any values of the parameters.
type Plan struct {
	// Root gives a query's visible columns, or those of RETURNING, or nothing.
	Root Node
}

// Build plans a *bind.Query, *bind.Insert, *bind.Modify, *bind.CopyFrom or
// *bind.CopyTo that has so many parameters, for a cluster of so many segments.
// With none, as in utility mode, everything runs on this node. The statement is
// left as it was.
func Build(s bind.Statement, params, segments int) (*Plan, error) {
	b := builder{segments, &findings{preset: Preset{First: params}}}
	root := b.statement(s)
	if b.err != nil {
		return nil, b.err
	}
	if len(b.preset.Values) > 0 {
		b.preset.Input, root = root, &b.preset
	}
	return &Plan{root}, nil
}

// builder plans one statement.
type builder struct {
	segments int
	*findings
}

// findings are what planning yields besides nodes.
type findings struct {
	preset Preset
	err    error
}

// refuse makes the whole plan fail, though its building goes on.
func (b builder) refuse(err error) { b.err = cmp.Or(b.err, err) }

func (b builder) statement(s bind.Statement) Node {
	switch s := s.(type) {
	case *bind.Query:
		return b.finish(b.query(s, nil))
	case *bind.CopyTo:
		return b.statement(s.Query)
	case *bind.Insert:
		return b.insert(s, b.source(s.Rows, nil))
	case *bind.Modify:
		return b.modify(s)
	case *bind.CopyFrom:
		data := &Receive{Columns: mapped(s.Columns, func(c int) types.Type { return s.Table.Columns[c].Type })}
		return b.insert(&bind.Insert{Table: s.Table, Targets: s.Targets, Checks: s.Checks}, relation{node: data})
	default:
		b.refuse(fmt.Errorf("a %T has no plan", s))
		return nil
	}
}

// finish returns a node that gives the rows on the entry node.
func (b builder) finish(r relation) Node {
	root := b.gather(r, nil).node
	root, _ = pruneExactly(root, slices.Repeat([]bool{true}, len(root.Types())))
	return root
}

// query plans a query whose FROM rows must also meet some pushed conditions.
func (b builder) query(q *bind.Query, pushed []*expr.Expr) relation {
	conditions := append(conjunctsOf(q.Where), pushed...)
	if from, ok := q.From.(*bind.TableSource); ok && from.Lock.Mode != 0 {
		return b.lockingQuery(q, from, conditions)
	}
	r := b.source(q.From, conditions)
	_, direct := q.From.(*bind.TableSource)
	if q.Grouped {
		if direct {
			r.node = firstValue(r.node, q)
		}
		r = b.filter(b.aggregate(r, q.GroupBy, q.Aggregates), conjunctsOf(q.Having))
	}
	if len(q.Sets) > 0 {
		r = b.projectSet(r, q.Sets)
	}
	limit := Limit{Count: expr.Fold(q.Limit), Offset: expr.Fold(q.Offset)}
	switch {
	case q.Distinct || len(q.OrderBy) > 0:
		// Gathering rows for a target that needs the session would mix them up.
		sorted := direct && !q.Distinct && !slices.ContainsFunc(q.Targets, expr.NeedsSession) && orderScan(r.node, q)
		r = b.project(r, q.Targets)
		if q.Distinct {
			r = b.aggregate(r, columnsOf(r.node.Types()), nil)
		}
		r = b.limit(b.sort(r, q.OrderBy, sorted, limit), limit)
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

// sort orders rows, if there are keys and they are not sorted already, and sends
// no more from a segment than can pass the limit.
func (b builder) sort(r relation, keys []bind.SortKey, sorted bool, limit Limit) relation {
	if len(keys) == 0 {
		return limitEach(r, limit)
	}
	if !sorted {
		r.node = &Sort{Unary{r.node}, slices.Clone(keys)}
	}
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
