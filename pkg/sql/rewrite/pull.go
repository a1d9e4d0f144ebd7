package rewrite

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// pull takes the conditions that refer to the left rows out of rel, and returns
// what remains, which has the rows for all of them. It is nil if something else
// refers to them.
func (l lateral) pull(rel logical.Relation) (logical.Relation, []*expr.Expr) {
	if !logical.Free(rel).Meets(l.outer) {
		return rel, nil
	}
	switch n := rel.(type) {
	case *logical.Filter:
		input, pulled := l.pull(n.Input)
		own, kept := lists.Partition(expr.Conjuncts(n.Condition), l.outer.UsedBy)
		return unless(input == nil, logical.Where(input, kept...)), slices.Concat(pulled, own)
	case *logical.Sort:
		return l.pull(n.Input)
	case *logical.Join:
		return l.pullJoin(*n)
	case *logical.Compute:
		input, pulled := l.pullInput(n)
		return unless(input == nil, &logical.Compute{Input: input, Columns: n.Columns, Exprs: n.Exprs}), pulled
	case *logical.Aggregate:
		input, keys, pulled := l.partition(n, slices.Concat(n.GroupBy, n.Carried))
		grouped := &logical.Aggregate{Input: input, GroupBy: slices.Concat(n.GroupBy, keys), Carried: n.Carried, Calls: n.Calls, Columns: n.Columns}
		return unless(input == nil || len(n.GroupBy) == 0, grouped), pulled
	case *logical.Window:
		input, keys, pulled := l.partition(n, n.PartitionBy)
		window := &logical.Window{Input: input, PartitionBy: slices.Concat(n.PartitionBy, keys), OrderBy: n.OrderBy, Calls: n.Calls, Columns: n.Columns}
		// Without an order of its own, it takes that of its input, which is gone.
		return unless(input == nil || len(n.OrderBy) == 0 && logical.OrderOf(n.Input) != nil, window), pulled
	case *logical.Limit:
		input, keys, pulled := l.partition(n, nil)
		if _, _, known := rowRange(n); known && input != nil {
			return l.ranked(input, keys, n), pulled
		}
	}
	return nil, nil
}

func unless(failed bool, rel logical.Relation) logical.Relation {
	if failed {
		return nil
	}
	return rel
}

// pullInput pulls from the input of a step that will then see more rows than it
// did, and so must not be able to fail on one.
func (l lateral) pullInput(step logical.Relation) (logical.Relation, []*expr.Expr) {
	parts := logical.PartsOf(step)
	if parts.Uses().Meets(l.outer) || parts.HasExpr(expr.MayFail) {
		return nil, nil
	}
	return l.pull(*parts.Inputs[0])
}

func (l lateral) pullJoin(j logical.Join) (logical.Relation, []*expr.Expr) {
	left, pulled := l.pull(j.Left)
	if j.Left = left; left == nil || j.Kind == logical.Full {
		return nil, nil
	}
	if j.Kind != logical.Inner {
		return unless(l.outer.UsedBy(j.On) || logical.Free(j.Right).Meets(l.outer), &j), pulled
	}
	right, fromRight := l.pull(j.Right)
	own, kept := lists.Partition(expr.Conjuncts(j.On), l.outer.UsedBy)
	j.Right, j.On = right, expr.Conjunction(kept...)
	return unless(right == nil, &j), slices.Concat(pulled, fromRight, own)
}

// partition pulls from the input of a step that works on whole sets of rows, which
// agree in some columns. It returns keys by which to divide those sets further, so
// that each left row matches a set wholly or not at all.
func (l lateral) partition(step logical.Relation, agreed []logical.Column) (input logical.Relation, keys []logical.Column, conditions []*expr.Expr) {
	input, pulled := l.pullInput(step)
	if input == nil {
		return nil, nil, nil
	}
	varying := logical.Outputs(input).Without(logical.SetOf(agreed...))
	dividing, conditions := lists.Partition(pulled, varying.UsedBy)
	equal, others := logical.Equalities(dividing, l.outer, logical.Outputs(input))
	if len(others) > 0 {
		return nil, nil, nil
	}
	for _, eq := range equal {
		var key logical.Column
		if input, key = l.column(input, expr.StripCasts(eq.Right)); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		conditions = append(conditions, expr.Equals.Of(eq.Left, key.Expr()))
	}
	return input, keys, conditions
}
