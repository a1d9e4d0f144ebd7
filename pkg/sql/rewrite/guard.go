package rewrite

// CASE, COALESCE, AND and OR evaluate an argument only for some rows, but a subquery
// is joined to all of them. So it is given a guard: the condition under which it is
// reached. For other rows it finds nothing, raises no error and has no effect.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// guard is conditions that are never NULL, and are tested in order. It may let
// through more rows than the expression does, but never fewer.
type guard struct {
	terms []*expr.Expr
	// closed is set once a term has been left out, which later ones may have relied on.
	closed bool
}

// and adds a test of e, which is nil if it cannot be written.
func (g guard) and(test expr.Test, e *expr.Expr) guard {
	const maxTerms = 32 // each subquery repeats them
	switch {
	case len(g.terms) == maxTerms:
	case e == nil || expr.IsVolatile(e):
		g.closed = true
	case !g.closed || !expr.MayFail(e):
		g.terms = append(slices.Clip(g.terms), test.Of(e))
	}
	return g
}

// keeping returns the part of g whose terms are usable.
func (g guard) keeping(usable func(*expr.Expr) bool) (part guard) {
	for _, term := range g.terms {
		if !usable(term) {
			term = nil
		}
		part = part.and(expr.IsTrue, term)
	}
	return part
}

// replaceSubqueries returns e with its subqueries replaced, in the order of evaluation.
func replaceSubqueries(e *expr.Expr, g guard, replace func(*expr.Expr, guard) *expr.Expr) *expr.Expr {
	if !hasSubquery(e) {
		return e
	}
	e = new(*e)
	e.Args = slices.Clone(e.Args)
	visit := func(i int, g guard) *expr.Expr {
		e.Args[i] = replaceSubqueries(e.Args[i], g, replace)
		return e.Args[i]
	}
	if e.Op == expr.Case || e.Op == expr.Switch {
		visitArms(e, g, visit)
		return e
	}
	goesOn, isConditional := map[expr.Op]expr.Test{expr.And: expr.IsNotFalse, expr.Or: expr.IsNotTrue, expr.Coalesce: expr.IsNull}[e.Op]
	for i := range e.Args {
		if arg := visit(i, g); isConditional {
			g = g.and(goesOn, arg)
		}
	}
	if e.Op == expr.Subquery {
		return replace(e, g)
	}
	return e
}

// visitArms visits the arguments of a CASE, each with its guard.
func visitArms(e *expr.Expr, g guard, visit func(arg int, g guard) *expr.Expr) {
	var subject *expr.Expr
	i := 0
	if e.Op == expr.Switch {
		subject, i = visit(0, g), 1
	}
	for ; i+1 < len(e.Args); i += 2 {
		when := visit(i, g)
		if subject != nil {
			when = expr.Equals.Of(subject, when)
		}
		visit(i+1, g.and(expr.IsTrue, when))
		g = g.and(expr.IsNotTrue, when)
	}
	visit(i, g)
}

// isTouchy reports whether it can matter that s runs when nobody wants its value.
func (s *subquery) isTouchy() bool {
	return expr.MayFail(s.Test) || logical.ContainsExpr(s.Relation, expr.MayFail) || hasEffects(s.Relation)
}

// onceIf is once, for a subquery that has a guard.
func (r *rewriter) onceIf(s *subquery, g guard) []*expr.Expr {
	g = g.keeping(func(term *expr.Expr) bool { return logical.VarsIn(term).IsEmpty() })
	if len(g.terms) == 0 || s.values != nil || !s.isTouchy() {
		return r.once(s)
	}
	return r.once(r.gated(s, expr.Conjunction(g.terms...), func(logical.Relation) bool { return true }))
}

// guarded returns what takes the place of a subquery that will be joined to input,
// and of its arguments.
func (r *rewriter) guarded(input logical.Relation, s *subquery, args []*expr.Expr, g guard) (logical.Relation, *subquery, []*expr.Expr) {
	if len(g.terms) == 0 || !s.correlated && !s.isTouchy() && !slices.ContainsFunc(args, expr.MayFail) {
		return input, s, args
	}
	input, reached := r.column(input, expr.Conjunction(g.terms...))
	// A join computes its keys for every row, so those that may fail are made NULL.
	risky := failingVars(s)
	args = lists.Tabulate(len(args), func(i int) *expr.Expr {
		if expr.MayFail(args[i]) || risky.Holds(s.Params[i]) {
			return expr.Choice(reached.Expr(), args[i], expr.NewConst(args[i].Type, types.Null))
		}
		return args[i]
	})
	if s.correlated {
		params := logical.SetOf(s.Params...)
		s = r.gated(s, reached.Expr(), func(rel logical.Relation) bool { return logical.Free(rel).Meets(params) })
	}
	return input, s, args
}

// failingVars returns those that s uses in a condition or value that may fail.
func failingVars(s *subquery) (vars logical.Set) {
	add := func(e *expr.Expr) {
		vars = vars.With(logical.VarsIn(lists.Filter(expr.Conjuncts(e), expr.MayFail)...))
	}
	add(s.Test)
	logical.Walk(s.Relation, func(rel logical.Relation) {
		parts := logical.PartsOf(rel)
		for _, e := range parts.Exprs {
			add(*e)
		}
		if logical.Is[*logical.Limit](rel) { // which must not be negative
			vars = vars.With(parts.Uses())
		}
	})
	return vars
}

// gated returns a copy of s in which some relations give no rows unless a condition holds.
func (r *rewriter) gated(s *subquery, open *expr.Expr, concerns func(logical.Relation) bool) *subquery {
	q := *s.Subquery
	q.Relation, q.Columns, q.Test = r.renamed(s)
	q.Relation = gate(q.Relation, open, concerns)
	return &subquery{Subquery: &q, correlated: s.correlated}
}

// gate puts the condition beneath all the relations that it concerns.
func gate(rel logical.Relation, open *expr.Expr, concerns func(logical.Relation) bool) logical.Relation {
	inputs := logical.Inputs(rel)
	if len(inputs) == 0 || !concerns(rel) {
		return logical.Where(rel, open)
	}
	for i, input := range inputs {
		if i == 0 || concerns(*input) {
			*input = gate(*input, open, concerns)
		}
	}
	if a, ok := rel.(*logical.Aggregate); ok && len(a.GroupBy) == 0 { // which makes a row of none
		return logical.Where(rel, open)
	}
	return rel
}
