package expr

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/types"
)

// Alike is Equal for expressions that may have been bound at different times, between
// which an enum can have gained a value or another name.
func Alike(a, b *Expr) bool {
	return a.Op == b.Op && a.Type.Kind == b.Type.Kind && a.Type.Mod == b.Type.Mod && a.Index == b.Index && a.Func == b.Func &&
		identical(a.Value, b.Value) && slices.EqualFunc(a.Args, b.Args, Alike)
}

// Implies reports whether a claim surely is true whenever a condition is. Both are
// folded. The claim is immutable, and the condition may be nil.
func Implies(condition, claim *Expr) bool {
	given := func(condition *Expr) bool { return Implies(condition, claim) }
	gives := func(claim *Expr) bool { return Implies(condition, claim) }
	switch {
	case claim.Op == Const:
		return Conjuncts(claim) == nil
	case condition == nil:
		return false
	case Alike(condition, claim):
		return true
	case claim.Op == And:
		return lists.All(claim.Args, gives)
	case condition.Op == Or:
		return lists.All(condition.Args, given)
	case condition.Op == And && slices.ContainsFunc(condition.Args, given):
		return true
	case claim.Op == Or:
		return slices.ContainsFunc(claim.Args, gives)
	case IsNotNull.Is(claim):
		return failsOnNull(condition, claim.Args[0])
	}
	return isNarrower(condition, claim) || holdsForAllowed(condition, claim)
}

// failsOnNull reports whether e is NULL whenever some part of it is.
func failsOnNull(e, part *Expr) bool {
	switch {
	case Alike(e, part):
		return true
	case e.Op == In:
		return failsOnNull(e.Args[0], part)
	}
	return IsStrict(e) && slices.ContainsFunc(e.Args, func(arg *Expr) bool { return failsOnNull(arg, part) })
}

func isKnown(e *Expr) bool { return e.Op == Const && !e.Value.Null }

// isNarrower reports whether both bound one column by constants, and the first more tightly.
func isNarrower(condition, claim *Expr) bool {
	column, op, value, ok := AsRestriction(condition)
	claimed, claimOp, limit, claimOK := AsRestriction(claim)
	if !ok || !claimOK || column != claimed || !isKnown(value) || !isKnown(limit) {
		return false
	}
	switch order := types.Compare(value.Type.Kind, value.Value, limit.Value); {
	case order < 0:
		return op&Greater == 0 && claimOp&Less != 0
	case order > 0:
		return op&Less == 0 && claimOp&Greater != 0
	default:
		return op&^claimOp == 0
	}
}

// holdsForAllowed tries a claim that compares a column on each constant that the
// condition allows it. Such a claim cannot tell equal values apart.
func holdsForAllowed(condition, claim *Expr) bool {
	if claim.Op == Not {
		inner := claim.Args[0]
		return lists.All(outcomes(condition, inner), func(e *Expr) bool { return isKnown(e) && e.Value.Int == 0 })
	}
	return lists.All(outcomes(condition, claim), func(e *Expr) bool { return isKnown(e) && e.Value.Int != 0 })
}

// outcomes returns what a test comes to for each of those constants, or else the test.
func outcomes(condition, test *Expr) []*Expr {
	if IsComparison(test) || test.Op == In {
		if column, ok := AsColumn(test.Args[0]); ok {
			if values := AllowedValues(condition, column, isKnown); len(values) > 0 {
				return lists.Map(values, func(value *Expr) *Expr {
					tried := *test
					tried.Args = append([]*Expr{NewConst(test.Args[0].Type, value.Value)}, test.Args[1:]...)
					return Fold(&tried)
				})
			}
		}
	}
	return []*Expr{test}
}
