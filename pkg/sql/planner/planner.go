// Package planner turns what a statement means into steps that run.
//
// It asks each relation, from the top, for only the columns that are needed, and
// builds the steps from the bottom. Each runs where its input's rows already are,
// their locus. Rows move only when a step needs together some that are apart.
package planner

import (
	"cmp"
	"fmt"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/estimate"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/rewrite"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
)

// Context is what a plan depends on besides its statement.
type Context struct {
	Params int // how many the statement has
	// Segments is the number in the cluster. With none, as in utility mode,
	// everything runs on this node.
	Segments int
	// Statistics is asked only if there is a choice that depends on them.
	Statistics func(*table.Descriptor) (*stats.Table, error)
}

// Build plans a statement. It uses the query up.
func Build(q *logical.Query, c Context) (_ *plan.Plan, err error) {
	// Planning changes nothing that is shared, so a fault in it need not stop the node.
	defer func() {
		if fault := recover(); fault != nil {
			err = pgerror.New(pgerror.InternalError, "could not plan the statement: %v", fault)
		}
	}()
	s, err := rewrite.Rewrite(q, c.Params, c.Statistics)
	if err != nil {
		return nil, err
	}
	b := &builder{segments: c.Segments, vars: s.Vars, estimator: estimate.New(c.Statistics)}
	b.preset.First, b.preset.Count = c.Params, s.Params-c.Params
	for _, setting := range s.Settings {
		query := b.result(setting.Result)
		b.preset.Settings = append(b.preset.Settings, plan.Setting{Query: query, Params: setting.Params})
	}
	b.root = s.Relation
	root := b.result(s.Result)
	if b.preset.Count > 0 || len(b.preset.Settings) > 0 {
		b.preset.Input = root
		root = new(b.preset)
	}
	if err := cmp.Or(b.err, b.estimator.Err()); err != nil {
		return nil, err
	}
	return &plan.Plan{Root: root, Rows: b.rows, WantsLiterals: b.wantsLiterals}, nil
}

// builder plans one statement.
type builder struct {
	segments  int
	vars      logical.Vars
	estimator *estimate.Estimator
	root      logical.Relation
	parameters

	lookups map[*logical.Scan]*plan.Lookup // chosen for their order
	claimed map[*logical.Scan]bool         // their rows are changed or locked
	spools  map[*logical.CTE]*plan.Spool
	rows    map[plan.Node]float64
	err     error

	wantsLiterals bool
}

// refuse makes the whole plan fail, though its building goes on.
func (b *builder) refuse(err error) { b.err = cmp.Or(b.err, err) }

// result returns a node that gives some columns, in order, on the entry node.
func (b *builder) result(q logical.Result) plan.Node {
	need := logical.SetOf(q.Columns...)
	if u, ok := q.Relation.(*logical.Union); ok {
		return b.union(u, need, true).pick(q.Columns).node
	}
	return b.gather(b.step(q.Relation, need).pick(q.Columns)).node
}

// build plans a relation, with just those of its columns that are needed.
func (b *builder) build(rel logical.Relation, need logical.Set) relation {
	return b.step(rel, need).narrow(need)
}

// step is build, but may leave more columns.
func (b *builder) step(rel logical.Relation, need logical.Set) relation {
	switch n := rel.(type) {
	case *logical.Scan:
		return b.scan(n, nil, need)
	case *logical.SystemView:
		return b.systemView(n, need)
	case *logical.Values:
		return b.values(n, need)
	case *logical.CopyData:
		return relation{node: &plan.Receive{Leaf: leafOf(n.Columns)}, columns: n.Columns}
	case *logical.CTEScan:
		return b.spoolScan(n)
	case *logical.WorkScan:
		return relation{node: &plan.WorkScan{Leaf: leafOf(n.Columns), Work: plan.WorkID(n.Work)}, columns: n.Columns}
	case *logical.Filter:
		return b.where(n, need)
	case *logical.Compute:
		return b.compute(n, need)
	case *logical.ProjectSet:
		return b.projectSet(n, need)
	case *logical.Join:
		return b.joins(n, need)
	case *logical.Aggregate:
		return b.aggregate(n, need)
	case *logical.Window:
		return b.window(n, need)
	case *logical.Sort:
		return b.sort(n, plan.Limit{}, need)
	case *logical.Limit:
		return b.limit(n, need)
	case *logical.Union:
		return b.union(n, need, false)
	case *logical.Recursion:
		return b.recursion(n)
	case *logical.Insert:
		return b.insert(n, need)
	case *logical.Modify:
		return b.modify(n, need)
	case *logical.Lock:
		return b.lock(n, plan.Limit{}, need)
	default:
		panic(fmt.Sprintf("no plan for %T", rel))
	}
}

// expect notes how many rows a node should give, for EXPLAIN.
func (b *builder) expect(n plan.Node, rows float64) { put(&b.rows, n, rows) }

// put makes a map only when it is first needed, which most are not.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
