package rewrite

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// restrictJoin is restrict for a join, and also moves down what it can of ON.
func restrictJoin(j *logical.Join, above []*expr.Expr) logical.Relation {
	tighten(j, above)
	if j.Kind == logical.Full {
		return logical.Where(j, above...)
	}
	left, right := logical.Outputs(j.Left), logical.Outputs(j.Right)
	if j.Kind == logical.Mark {
		right.Add(j.Mark.Var)
	}
	without := func(side logical.Set) func(*expr.Expr) bool {
		return func(e *expr.Expr) bool { return !side.UsedBy(e) && !expr.IsVolatile(e) }
	}
	on := conjuncts(j.On)
	toLeft, above := lists.Partition(above, without(right))
	if j.Kind == logical.Inner {
		on, above = merged(on, above), nil
	}
	// A left row without a match is still given by the other kinds.
	needsMatch := j.Kind == logical.Inner || j.Kind == logical.Semi
	if needsMatch {
		var own []*expr.Expr
		own, on = lists.Partition(on, without(right))
		toLeft = slices.Concat(own, toLeft, implied(on, without(right)))
	}
	toRight, on := lists.Partition(on, without(left))
	j.On = expr.Conjunction(on...)
	j.Left, j.Right = restrict(j.Left, toLeft), restrict(j.Right, append(toRight, implied(on, without(left))...))

	equal, _ := logical.Equalities(on, left, right)
	for _, eq := range equal {
		if j.Right = passValues(j.Left, eq.Left, j.Right, eq.Right); needsMatch {
			j.Left = passValues(j.Right, eq.Right, j.Left, eq.Left)
		}
	}
	return logical.Where(j, above...)
}

// tighten has an outer join leave out the padded rows that conditions above it would.
func tighten(j *logical.Join, above []*expr.Expr) {
	rejects := func(side logical.Relation) bool {
		return len(above) > 0 && rejectsNulls(expr.Conjunction(above...), logical.Outputs(side))
	}
	if j.Kind == logical.Full && rejects(j.Left) {
		j.Kind = logical.Left
	} else if j.Kind == logical.Full && rejects(j.Right) {
		j.Kind, j.Left, j.Right = logical.Left, j.Right, j.Left
	}
	if j.Kind == logical.Left && rejects(j.Right) {
		j.Kind = logical.Inner
	}
}

// implied returns what the ORs among some conditions say of one side alone:
// (a = 1 AND b = 2) OR (a = 3 AND b = 4) needs a = 1 OR a = 3.
func implied(conditions []*expr.Expr, usable func(*expr.Expr) bool) (found []*expr.Expr) {
	for _, c := range conditions {
		if c.Op != expr.Or {
			continue
		}
		arms := lists.Map(expr.Disjuncts(c), func(arm *expr.Expr) *expr.Expr {
			return expr.Conjunction(lists.Filter(expr.Conjuncts(arm), func(e *expr.Expr) bool { return usable(e) && !expr.MayFail(e) })...)
		})
		if !slices.Contains(arms, nil) {
			found = append(found, expr.Disjunction(arms...))
		}
	}
	return found
}

// passValues restricts one side's key to the values that the other's is known to
// have, which may find it an index or a single segment.
func passValues(from logical.Relation, fromKey *expr.Expr, to logical.Relation, toKey *expr.Expr) logical.Relation {
	const maxValues = 1024
	a, aIsColumn := expr.AsColumn(fromKey)
	b, bIsColumn := expr.AsColumn(toKey)
	if !aIsColumn || !bIsColumn {
		return to
	}
	values := knownValues(from, logical.Var(a))
	if values == nil || len(values) > maxValues || slices.ContainsFunc(values, expr.MayFail) {
		return to
	}
	if known := knownValues(to, logical.Var(b)); known != nil && len(known) <= len(values) {
		return to
	}
	condition, err := new(expr.Typer).In(expr.StripCasts(toKey), values...)
	if err != nil {
		return to
	}
	return restrict(to, []*expr.Expr{expr.Fold(condition)})
}
