package rewrite

// A join without an equality tries every pair of rows. Some can do better:
//
//   - EXISTS (... WHERE x > y) needs only the least y.
//   - a = x OR b = y has a key once each row is repeated for each arm, and a = ANY (array)
//     once the array's row is repeated for each element.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/estimate"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// keyless is a join that has no equality.
type keyless struct {
	*rewriter
	*logical.Join
	left, right logical.Set
	on          []*expr.Expr
}

// improveJoins rewrites the keyless joins in rel. The Vars in equated are the keys of
// the inner joins around it.
func (r *rewriter) improveJoins(rel logical.Relation, equated logical.Set) logical.Relation {
	switch j := rel.(type) {
	case *logical.Modify, *logical.Lock: // these test their joins again for a row that has changed
		return rel
	case *logical.Join:
		k := keyless{r, j, logical.Outputs(j.Left), logical.Outputs(j.Right), expr.Conjuncts(j.On)}
		equal, _ := logical.Equalities(k.on, k.left, k.right)
		// In another order, its sides may meet by way of a third.
		hasDetour := j.Kind == logical.Inner && equated.Meets(k.left) && equated.Meets(k.right)
		if j.Kind == logical.Inner {
			for _, eq := range equal {
				equated = equated.With(logical.VarsIn(eq.Left, eq.Right))
			}
		}
		j.Left, j.Right = r.improveJoins(j.Left, equated), r.improveJoins(j.Right, equated)
		if len(equal) > 0 || j.On == nil || hasDetour || j.Kind == logical.Full || expr.IsVolatile(j.On) || j.IsLateral() {
			return rel
		}
		return k.improve()
	}
	for _, input := range logical.Inputs(rel) {
		*input = r.improveJoins(*input, logical.Set{})
	}
	return rel
}

func (k keyless) improve() logical.Relation {
	if k.Kind >= logical.Semi && k.byExtreme() {
		return k.Join
	}
	for i, condition := range k.on {
		arms := k.armsOf(condition)
		subject, array := expr.AsAnyOf(condition)
		byArray := subject != nil && (k.opposite(subject, array) || k.opposite(array, subject))
		if arms == nil && !byArray || !k.paysToRepeat(max(2, len(arms))) {
			continue
		}
		if k.on = slices.Delete(slices.Clone(k.on), i, i+1); byArray {
			return k.byElements(subject, array)
		}
		return k.byArms(arms)
	}
	return k.Join
}

// opposite reports whether a is of the left rows alone, and b of the right.
func (k keyless) opposite(a, b *expr.Expr) bool {
	return k.left.UsedBy(a) && !k.right.UsedBy(a) && k.right.UsedBy(b) && !k.left.UsedBy(b)
}

// byExtreme puts a minimum or maximum in the place of the right side, if only one
// inequality refers to that.
func (k keyless) byExtreme() bool {
	tests, others := lists.Partition(k.on, k.right.UsedBy)
	if len(tests) != 1 {
		return false
	}
	test, negated := tests[0], tests[0].Op == expr.Not
	if negated {
		test = test.Args[0]
	}
	op, a, b, ok := expr.AsComparison(test)
	if !ok || op == expr.Equals {
		return false
	}
	if negated {
		op ^= expr.Less | expr.Equals | expr.Greater
	}
	if k.opposite(b, a) {
		op, a, b = op.Flip(), b, a
	}
	name := "min"
	if op&expr.Less != 0 {
		name = "max"
	}
	call, err := new(expr.Typer).Aggregate(name, []*expr.Expr{b})
	if err != nil || call.Type.Kind != b.Type.Kind || !k.opposite(a, b) || expr.MayFail(b) {
		return false
	}
	extreme := k.Vars.New(call.Type)
	k.Right = &logical.Aggregate{Input: k.Right, Calls: []expr.Aggregate{call}, Columns: []logical.Column{extreme}}
	k.On = expr.Conjunction(append(others, op.Of(a, extreme.Expr()))...)
	return true
}

// paysToRepeat reports whether so many copies of each row are far fewer than the pairs.
func (k keyless) paysToRepeat(times int) bool {
	const pairsPerCopy = 32
	isProduct := func(rel logical.Relation) bool { // which another order of joins may avoid
		j, ok := rel.(*logical.Join)
		return ok && j.Kind == logical.Inner && j.On == nil
	}
	if k.Kind == logical.Inner && (logical.Contains(k.Left, isProduct) || logical.Contains(k.Right, isProduct)) {
		return false
	}
	e := estimate.New(k.statistics)
	left, right := e.Rows(k.Left), e.Rows(k.Right)
	k.fail(e.Err())
	return left*right > pairsPerCopy*float64(times)*(left+right)
}
