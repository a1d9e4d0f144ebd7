package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// with makes a WITH clause, or none, and adds its queries to the scope.
func (g *generator) with(s *scope, top bool) string {
	defer g.piece("with")()
	percent := 3
	if top {
		percent = 16
	}
	var definitions []string
	recursive := false
	for ; s.depth > 0 && len(definitions) < 3 && g.chance(percent); percent = 30 {
		name, inner := g.alias("w"), s.beside(s.budget/pick(g, 40, 40, 1))
		var r relation
		if g.chance(30) {
			r, recursive = g.recursion(inner, name), true
			definitions = append(definitions, fmt.Sprintf("%s (%s) AS (%s)", name, list(r.columns, column.bare), r.sql))
		} else {
			r = g.query(inner, request{})
			definitions = append(definitions, fmt.Sprintf("%s AS %s(%s)", name, pick(g, "", "", "MATERIALIZED ", "NOT MATERIALIZED "), r.sql))
		}
		r.sql = name
		s.ctes = append(slices.Clone(s.ctes), r)
	}
	return when(definitions != nil, "WITH "+when(recursive, "RECURSIVE ")+strings.Join(definitions, ", ")+" ")
}

// recursion makes a recursive query. It ends because its first column counts the steps, or else because
// UNION meets no new value.
func (g *generator) recursion(s scope, name string) relation {
	defer g.piece("recursion")()
	const steps = 3
	s = s.within(s.budget / (2 * steps))
	cycles := g.chance(30)
	of := []kind{integer, integer, g.kind()}
	columns := columnsOf(of)
	// Both terms must have the same types, to their lengths. A numeric(14,2) could overflow.
	cast := func(sql string, k kind) string { return sql + "::" + strings.TrimSuffix(kinds[k].sql, "(14,2)") }

	first := g.subselect(s, request{kinds: of[1:]})
	start := "SELECT 0, " + list(first.columns, func(c column) string { return cast(c.sql, c.kind) }) + " FROM " + first.sql

	working := g.aliased(relation{sql: name, columns: columns, rows: first.rows}, false)
	from := working
	if g.chance(70) {
		t := g.table(s)
		sides := shuffled(g, []string{working.sql, t.sql})
		outer := when(sides[0] == working.sql && g.chance(30), " LEFT")
		from = product(working, t, fmt.Sprintf("%s%s JOIN %s ON %s = %s", sides[0], outer, sides[1], t.columns[0].sql, working.columns[1].sql))
	}
	counter, link, carried := working.columns[0].sql, pick(g, where(from.columns, func(c column) bool { return c.kind == integer })...), working.columns[2]
	next := fmt.Sprintf("UNION SELECT 0, (%s + 1) %% %d, %s FROM %s", link.sql, steps+2, cast(carried.sql, carried.kind), from.sql)
	if s.columns, s.rows = from.columns, steps*first.rows; !cycles {
		next = fmt.Sprintf("UNION%s SELECT %s + 1, %s + 1, %s FROM %s%s", pick(g, " ALL", ""), counter, link.sql, cast(g.expr(s, carried.kind, 1), carried.kind),
			from.sql, clause("WHERE", append(g.filter(s, 20), fmt.Sprintf("%s < %d", counter, steps))))
	}
	return relation{sql: start + " " + next, columns: columns, rows: 2 * steps * first.rows}
}
