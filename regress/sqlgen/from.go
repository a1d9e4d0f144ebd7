package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// from makes a FROM clause. The conditions of its comma joins belong in WHERE.
func (g *generator) from(s scope) (r relation, conditions []string) {
	defer g.piece("from")()
	r = g.joins(s, g.weighted(48, 34, 13, 5))
	for s.budget >= 6*r.rows && g.chance(12) {
		next := g.item(s.within(s.budget / max(r.rows, 1)))
		conditions = append(conditions, g.link(r.columns, next.columns, "="))
		r = product(r, next, r.sql+", "+next.sql)
	}
	return r, conditions
}

func (s scope) within(budget int) scope {
	s.budget = max(budget, 1)
	return s
}

func product(left, right relation, sql string) relation {
	return relation{
		sql: sql, columns: slices.Concat(left.columns, right.columns), star: slices.Concat(left.star, right.star),
		rows: max(left.rows, 1) * max(right.rows, 1), joined: true,
	}
}

// joins makes a tree of at most so many joins.
func (g *generator) joins(s scope, count int) relation {
	if count == 0 {
		return g.item(s)
	}
	defer g.piece("join")()
	onRight := g.weighted(80, 20) * g.intn(count)
	// Half of the time, the left side leaves room for a right side that multiplies its rows.
	left := g.joins(s.within(s.budget/pick(g, 12, 12, 1)), count-1-onRight)
	rest := s.within(s.budget / max(left.rows, 1))
	word := []string{" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "}[g.weighted(42, 30, 12, 16)]
	switch choice := g.weighted(55, 15, 13, 12, 5); {
	case choice == 1 || rest.budget < 6:
		return g.joinByID(s, left, word)
	case choice == 2 && s.depth > 0:
		return g.lateral(s, left)
	case choice == 3:
		right := g.joins(rest, onRight)
		if r, ok := g.joinUsing(left, right, word); ok {
			return r
		}
		return g.joinOn(s, left, right, word)
	case choice == 4:
		right := g.joins(rest, onRight)
		return product(left, right, left.sql+" CROSS JOIN "+right.operand())
	}
	return g.joinOn(s, left, g.joins(rest, onRight), word)
}

// operand returns the item as the right side of a join.
func (r relation) operand() string {
	if r.joined {
		return "(" + r.sql + ")"
	}
	return r.sql
}

func (g *generator) joinOn(s scope, left, right relation, word string) relation {
	r := product(left, right, "")
	// PostgreSQL has no FULL JOIN without an equality.
	operator := "="
	if word != " FULL JOIN " && g.chance(15) {
		operator = pick(g, "<", ">=", "<>", "IS NOT DISTINCT FROM")
	}
	conditions := []string{g.link(left.columns, right.columns, operator)}
	if g.chance(12) {
		conditions = append(conditions, g.link(left.columns, right.columns, pick(g, "=", "<=", "<>")))
	}
	if word != " FULL JOIN " && g.chance(6) {
		conditions[0] = "(" + conditions[0] + " OR " + g.link(left.columns, right.columns, "=") + ")"
	}
	return g.on(s, r, left.sql+word+right.operand(), conditions)
}

// joinByID joins a table of any size, since each row finds about one partner.
func (g *generator) joinByID(s scope, left relation, word string) relation {
	right := g.table(s)
	numbers := where(left.columns, func(c column) bool { return c.kind <= float })
	if len(numbers) == 0 {
		numbers = []column{{sql: "(" + left.columns[0].sql + " IS NOT NULL)::int4"}}
	}
	r := product(left, right, "")
	if r.rows = left.rows + left.rows/4; word == " RIGHT JOIN " || word == " FULL JOIN " {
		r.rows += right.rows
	}
	return g.on(s, r, left.sql+word+right.sql, []string{pick(g, numbers...).sql + " = " + right.columns[0].sql})
}

func (g *generator) on(s scope, r relation, join string, conditions []string) relation {
	if s.columns, s.rows = r.columns, r.rows; g.chance(22) {
		conditions = append(conditions, g.predicate(s, usualSize))
	}
	r.sql = join + clause("ON", conditions)
	return r
}

// joinUsing fails if the sides share no name.
func (g *generator) joinUsing(left, right relation, word string) (_ relation, ok bool) {
	var merged []column
	natural := true
	for _, a := range left.star {
		if partners := named(right.star, a.name); len(partners) > 0 {
			k, ok := common(a.kind, partners[0].kind)
			if ok = ok && len(partners) == 1 && len(named(left.star, a.name)) == 1; ok {
				merged = append(merged, column{name: a.name, kind: k})
			}
			natural = natural && ok
		}
	}
	if len(merged) == 0 {
		return relation{}, false
	}
	r := product(left, right, left.sql+" NATURAL"+word+right.operand())
	if !natural || !g.chance(25) {
		merged = shuffled(g, merged)[:min(len(merged), 1+g.weighted(80, 20))]
		r.sql = left.sql + word + right.operand() + " USING (" + list(merged, column.bare) + ")"
		if g.chance(30) {
			alias := g.alias("u")
			r.sql, r.columns = r.sql+" AS "+alias, append(r.columns, qualified(alias, merged)...)
		}
	}
	r.star = slices.Concat(merged, where(r.star, func(c column) bool { return len(named(merged, c.name)) == 0 }))
	return r, true
}

func named(columns []column, name string) []column {
	return where(columns, func(c column) bool { return c.name == name })
}

func (g *generator) lateral(s scope, left relation) relation {
	s.columns, s.rows = left.columns, left.rows
	var right relation
	if g.chance(20) {
		s.depth = 0
		call := g.expand(s, pick(g, "generate_series(1, {int} % 4)", "unnest(({array})[1:3])"), integer, 0)
		right = g.aliased(relation{sql: call, columns: appendNamed(nil, integer), rows: 3}, true)
	} else {
		right = g.subselect(s.nested(), request{})
	}
	r := product(left, right, left.sql+" CROSS JOIN LATERAL "+right.sql)
	if g.chance(55) {
		return g.on(s, r, left.sql+pick(g, " LEFT", " LEFT", "")+" JOIN LATERAL "+right.sql, []string{"true"})
	}
	return r
}

// item makes a table, a subquery, a reference to WITH, VALUES or a series.
func (g *generator) item(s scope) relation {
	defer g.piece("item")()
	ctes := where(s.ctes, func(r relation) bool { return r.rows <= s.budget })
	switch choice := g.weighted(70, 23, 4, 3); {
	case len(ctes) > 0 && g.chance(60):
		return g.aliased(pick(g, ctes...), false)
	case choice == 1 && s.depth > 0:
		return g.subselect(s.beside(s.budget), request{})
	case choice == 2:
		r := g.values(s, g.someKinds())
		r.sql = "(" + r.sql + ")"
		return g.aliased(r, true)
	case choice == 3:
		rows := min(s.budget, 1+g.intn(8))
		return g.aliased(relation{sql: fmt.Sprintf("generate_series(1, %d)", rows), columns: appendNamed(nil, integer), rows: rows}, true)
	}
	return g.table(s)
}

func (g *generator) subselect(s scope, want request) relation {
	r := g.query(s, want)
	r.sql = "(" + r.sql + ")"
	return g.aliased(r, false)
}

// table picks one that the budget allows. A large budget is there to be spent.
func (g *generator) table(s scope) relation {
	tables := where(g.schema.Tables, func(t *Table) bool { return t.rows <= s.budget || t == g.schema.Tables[0] })
	if large := where(tables, func(t *Table) bool { return t.rows > 1000 }); s.budget > usualBudget && len(large) > 0 && g.chance(70) {
		tables = large
	}
	t := pick(g, tables...)
	if t.rows == 0 && !g.chance(35) {
		t = tables[0]
	}
	return g.scan(t)
}

func (g *generator) scan(t *Table) relation {
	g.uses(t)
	return g.aliased(relation{sql: t.Name, rows: t.rows, columns: each(t.columns, func(c column) column {
		c.key = slices.Contains(t.key, c)
		return c
	})}, false)
}

// aliased makes an item of FROM, whose alias may have to name its columns.
func (g *generator) aliased(r relation, nameColumns bool) relation {
	alias := g.alias("x")
	r.sql += " " + alias + when(nameColumns, " ("+list(r.columns, column.bare)+")")
	r.columns = qualified(alias, r.columns)
	r.star = r.columns
	return r
}

func qualified(alias string, columns []column) []column {
	return each(columns, func(c column) column {
		c.sql = alias + "." + c.name
		return c
	})
}

// values makes a VALUES list.
func (g *generator) values(s scope, of []kind) relation {
	rows := make([]string, min(s.budget, 1+g.intn(4)))
	for i := range rows {
		rows[i] = "(" + list(of, func(k kind) string { return g.expr(scope{outer: s.outer}, k, 0) }) + ")"
	}
	return relation{sql: "VALUES " + strings.Join(rows, ", "), columns: columnsOf(of), rows: len(rows)}
}
