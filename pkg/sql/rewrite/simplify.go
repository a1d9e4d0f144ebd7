package rewrite

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// Simplify folds constants, drops orders that nobody sees, and moves each
// condition down as far as it can go. Those of an inner query are tested first,
// since they may guard the others, as b <> 0 guards a / b.
func Simplify(rel logical.Relation) logical.Relation {
	parts := logical.PartsOf(rel)
	for _, input := range parts.Inputs {
		*input = Simplify(*input)
	}
	for _, e := range parts.Exprs {
		*e = expr.Uncast(expr.Fold(*e))
	}
	switch n := rel.(type) {
	case *logical.Filter:
		return restrict(n.Input, conjuncts(n.Condition))
	case *logical.Join:
		n.Left, n.Right = unsorted(n.Left), unsorted(n.Right)
		if n.Kind == logical.Inner && isOneRow(n.Right) {
			return restrict(n.Left, conjuncts(n.On))
		}
		return restrictJoin(n, nil)
	case *logical.Aggregate:
		n.Input = unsorted(n.Input)
	case *logical.Sort:
		n.Input = unsorted(n.Input)
	}
	return rel
}

// unsorted returns the same rows, for a reader that does not mind their order.
func unsorted(rel logical.Relation) logical.Relation {
	switch n := rel.(type) {
	case *logical.Sort:
		return n.Input
	case *logical.Filter:
		n.Input = unsorted(n.Input)
	case *logical.Compute:
		if !slices.ContainsFunc(n.Exprs, expr.IsVolatile) {
			n.Input = unsorted(n.Input)
		}
	}
	return rel
}

// conjuncts is expr.Conjuncts, with what all arms of an OR have in common taken out.
func conjuncts(e *expr.Expr) (list []*expr.Expr) {
	const maxCommon = 64 // each is looked for in every arm
	for _, c := range expr.Conjuncts(expr.AsCondition(e)) {
		if c.Op != expr.Or || expr.IsVolatile(c) {
			list = append(list, c)
			continue
		}
		arms := lists.Map(expr.Disjuncts(c), expr.Conjuncts)
		shortest := slices.MinFunc(arms, func(a, b []*expr.Expr) int { return len(a) - len(b) })
		common := lists.Filter(shortest[:min(len(shortest), maxCommon)], func(e *expr.Expr) bool {
			return lists.All(arms, func(arm []*expr.Expr) bool { return includes(arm, e) })
		})
		rest := lists.Map(arms, func(arm []*expr.Expr) *expr.Expr {
			return expr.Conjunction(lists.Filter(arm, func(e *expr.Expr) bool { return !includes(common, e) })...)
		})
		if list = append(list, common...); !slices.Contains(rest, nil) {
			list = append(list, expr.Disjunction(rest...))
		}
	}
	return list
}

func includes(list []*expr.Expr, e *expr.Expr) bool {
	return slices.ContainsFunc(list, func(other *expr.Expr) bool { return expr.Equal(other, e) })
}

// merged returns the conditions of both lists, and none twice that need not be.
func merged(first, second []*expr.Expr) []*expr.Expr {
	const maxComparisons = 1 << 16
	if len(first)*len(second) > maxComparisons {
		return slices.Concat(first, second)
	}
	return slices.Concat(first, lists.Filter(second, func(e *expr.Expr) bool { return expr.IsVolatile(e) || !includes(first, e) }))
}

// restrict returns the rows of a simplified relation that meet some conditions.
func restrict(rel logical.Relation, conditions []*expr.Expr) logical.Relation {
	if len(conditions) == 0 {
		return rel
	}
	if f, ok := rel.(*logical.Filter); ok {
		return restrict(f.Input, merged(expr.Conjuncts(f.Condition), conditions))
	}
	// through moves those that pass a test to rel's input.
	through := func(input *logical.Relation, may func(*expr.Expr) bool, restate func(*expr.Expr) *expr.Expr) {
		var moved []*expr.Expr
		moved, conditions = lists.Partition(conditions, func(e *expr.Expr) bool { return !expr.IsVolatile(e) && may(e) })
		if restate != nil {
			moved = conjuncts(expr.Fold(restate(expr.Conjunction(moved...))))
		}
		*input = restrict(*input, moved)
	}
	always := func(*expr.Expr) bool { return true }
	switch n := rel.(type) {
	case *logical.Join:
		return restrictJoin(n, conditions)
	case *logical.Sort:
		through(&n.Input, always, nil)
	case *logical.Lock:
		through(&n.Input, always, nil)
	case *logical.Limit:
		if n.Barrier {
			through(&n.Input, expr.IsLeakproof, nil)
		}
	case *logical.Compute:
		through(&n.Input, passes(n), logical.Substituting(n.Columns, n.Exprs).Expr)
	case *logical.ProjectSet:
		through(&n.Input, avoids(logical.SetOf(n.Columns...)), nil)
	case *logical.Window:
		through(&n.Input, avoids(logical.Outputs(n).Without(logical.SetOf(n.PartitionBy...))), nil)
	case *logical.Aggregate:
		if len(n.GroupBy) > 0 {
			n.Input = restrict(n.Input, contributing(n, conditions))
			through(&n.Input, avoids(logical.SetOf(n.Columns...)), nil)
		}
	case *logical.Union:
		all := conditions
		for i := range n.Inputs {
			conditions = all
			through(&n.Inputs[i].Relation, always, logical.Substituting(n.Columns, logical.Exprs(n.Inputs[i].Columns)).Expr)
		}
	}
	return logical.Where(rel, conditions...)
}

// contributing returns a condition that all rows meet which matter to an aggregate's
// groups that pass some conditions, if there is one: a FILTER that all calls have, when
// a group without such a row would not pass. It can make an outer join an inner one.
func contributing(a *logical.Aggregate, conditions []*expr.Expr) []*expr.Expr {
	var nulls logical.Set
	for i, c := range a.Calls {
		if c.Filter == nil || expr.IsVolatile(c.Filter) || !expr.Equal(c.Filter, a.Calls[0].Filter) {
			return nil
		}
		if c.OfNothing().Null {
			nulls.Add(a.Columns[i].Var)
		}
	}
	if !rejectsNulls(expr.Conjunction(conditions...), nulls) {
		return nil
	}
	return conjuncts(a.Calls[0].Filter)
}

func avoids(vars logical.Set) func(*expr.Expr) bool {
	return func(e *expr.Expr) bool { return !vars.UsedBy(e) }
}

// passes returns the test of whether a condition may move below a Compute. It grows with
// each one that it passes, and through a stack of a+a it would double every time.
func passes(c *logical.Compute) func(*expr.Expr) bool {
	const maxGrowingNodes = 64
	costly, computed := costlyColumns(c), logical.Set{}
	for i, e := range c.Exprs {
		if e.Op != expr.Column {
			computed.Add(c.Columns[i].Var)
		}
	}
	return func(e *expr.Expr) bool {
		nodes := 0
		expr.Walk(e, func(node *expr.Expr) {
			if node.Op != expr.Const {
				nodes++
			}
		})
		return !costly.UsedBy(e) && (nodes <= maxGrowingNodes || !computed.UsedBy(e))
	}
}

// costlyColumns returns those whose expressions must not be repeated in a condition.
func costlyColumns(c *logical.Compute) (costly logical.Set) {
	const maxRepeatedNodes = 16
	for i, e := range c.Exprs {
		nodes := 0
		expr.Walk(e, func(*expr.Expr) { nodes++ })
		if nodes > maxRepeatedNodes || expr.IsVolatile(e) || expr.NeedsSession(e) || logical.VarsIn(e).IsEmpty() && e.Op != expr.Const {
			costly.Add(c.Columns[i].Var)
		}
	}
	return costly
}
