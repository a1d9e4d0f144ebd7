package sqlgen

import "fmt"

// inside returns the scope of a subquery in an expression, which is most often correlated.
func (g *generator) inside(s scope) scope {
	inner := s.nested()
	if g.chance(25) {
		inner.outer = s.outer
	}
	return inner
}

// scalar makes a subquery with one column and at most one row.
func (g *generator) scalar(s scope, k kind) string {
	if k == array && g.chance(50) {
		if rows := g.inside(s); rows.budget <= maxCollected {
			return "ARRAY(" + g.query(rows, request{kinds: []kind{integer}, sorted: true}).sql + ")"
		}
	}
	return "(" + g.query(g.inside(s), request{kinds: []kind{k}, oneRow: true}).sql + ")"
}

// subqueryTest makes EXISTS, IN, ANY, ALL, or a comparison with a scalar subquery.
func (g *generator) subqueryTest(s scope) string {
	choice := g.weighted(30, 30, 15, 17, 8)
	if choice == 0 {
		return fmt.Sprintf("(%sEXISTS (%s))", pick(g, "", "NOT "), g.query(s.nested(), request{}).sql)
	}
	tested := []kind{g.kindIn(s)}
	if choice == 4 {
		tested = append(tested, g.kindIn(s))
	}
	left := list(tested, func(k kind) string { return g.expr(s, k, 1) })
	want := request{kinds: each(tested, g.comparableWith), oneRow: choice == 3}
	operator := pick(g, "IN", "NOT IN")
	switch choice {
	case 2:
		operator = pick(g, "<>", "=", "<", "<=", ">", ">=") + pick(g, " ANY", " ALL")
	case 3:
		operator = pick(g, "<=", ">=", "=", "<>", "<", ">")
	case 4:
		left = "(" + left + ")"
	}
	return fmt.Sprintf("(%s %s (%s))", left, operator, g.query(g.inside(s), want).sql)
}

// semiJoin makes a condition of WHERE that a planner must turn into a join, so both sides may be large.
func (g *generator) semiJoin(s scope) string {
	defer g.piece("semi")()
	inner := s.beside(s.budget)
	if g.chance(50) {
		c := pick(g, s.columns...)
		return fmt.Sprintf("%s %s (%s)", c.sql, pick(g, "IN", "IN", "NOT IN"), g.query(inner, request{kinds: []kind{c.kind}}).sql)
	}
	t := g.table(inner)
	inner.columns, inner.depth = t.columns, 0
	conditions := append(g.filter(inner, 40), g.link(s.nested().outer, t.columns[:1], "="))
	return fmt.Sprintf("%sEXISTS (SELECT 1 FROM %s%s)", pick(g, "", "NOT "), t.sql, clause("WHERE", conditions))
}
