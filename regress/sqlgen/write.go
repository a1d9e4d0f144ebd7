package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"drupe/regress/compare"
)

// freshID is above every id, so that adding it keeps a primary key unique at every step.
const freshID = 100000

// write makes an INSERT, UPDATE or DELETE.
func (g *generator) write(s scope) {
	defer g.piece("write")()
	with := g.with(&s, true)
	t := pick(g, where(g.schema.Tables, func(t *Table) bool { return t.rows <= s.budget/5 || s.budget == largeBudget })...)
	target := g.scan(t)
	s.columns, s.rows = target.columns, target.rows
	switch g.weighted(25, 45, 30) {
	case 0:
		using, conditions := g.joinTarget(&s, "USING")
		g.SQL = "DELETE FROM " + target.sql + using + clause("WHERE", conditions)
	case 1:
		from, conditions := g.joinTarget(&s, "FROM")
		g.SQL = "UPDATE " + target.sql + " SET " + g.assignments(s, t) + from + clause("WHERE", conditions)
	default:
		rows := g.insertedRows(s, t)
		g.SQL, s.rows = "INSERT INTO "+strings.Replace(target.sql, " ", " AS ", 1)+" "+rows.sql, rows.rows
	}
	if g.SQL = with + g.SQL; g.chance(60) {
		returned := columnsOf([]kind{g.kindIn(s), g.kindIn(s)})
		g.SQL += " RETURNING " + list(returned, func(c column) string { return g.expr(s, c.kind, 1) })
		g.Rules = rules(returned, false)
	}
	g.After = &Check{compare.Statement{SQL: "SELECT * FROM " + t.Name}, rules(t.columns, false)}
	if t.distribution == replicated {
		g.uses(spread)
		g.After.SQL += ", spread"
	}
}

// joinTarget makes the FROM or USING clause of a write, or none, and its conditions. Where a row may have
// several partners any of them could be the one, so only a unique partner's columns join the scope.
func (g *generator) joinTarget(s *scope, keyword string) (sql string, conditions []string) {
	defer g.piece("target")()
	other := scope{ctes: s.ctes, depth: s.depth, budget: max(s.budget/max(s.rows, 1), 1)}
	switch g.weighted(35, 35, 30) {
	case 0:
		return "", g.filter(*s, 80)
	case 1:
		from, conditions := g.from(other)
		both := *s
		both.columns, both.rows = slices.Concat(s.columns, from.columns), s.rows*from.rows
		return " " + keyword + " " + from.sql, slices.Concat(conditions, []string{g.link(s.columns, from.columns, "=")}, g.filter(both, 30))
	}
	key := pick(g, s.columns...)
	rows := g.subselect(other.beside(s.budget), request{kinds: []kind{key.kind, g.kindIn(*s)}})
	unique := g.aliased(relation{
		sql:     fmt.Sprintf("(SELECT DISTINCT ON (1) * FROM %s ORDER BY 1, 2)", rows.sql),
		columns: rows.columns,
	}, false)
	s.columns = slices.Concat(s.columns, unique.columns)
	return " " + keyword + " " + unique.sql, append(g.filter(*s, 30), key.sql+" = "+unique.columns[0].sql)
}

func (g *generator) assignments(s scope, t *Table) string {
	return list(shuffled(g, t.columns)[:1+g.intn(2)], func(c column) string {
		if c.name == "id" && t.primaryKey != nil {
			return fmt.Sprintf("id = %s + %d", s.columns[0].sql, freshID)
		}
		return c.name + " = " + t.storable(slices.Index(t.columns, c), g.expr(s, c.kind, usualSize))
	})
}

// storable keeps NULL from a column that refuses it.
func (t *Table) storable(i int, sql string) string {
	if k := t.columns[i].kind; t.notNull[i] {
		return fmt.Sprintf("coalesce(%s, %s)", sql, constant(k, kinds[k].values[0]))
	}
	return sql
}

func (g *generator) insertedRows(s scope, t *Table) relation {
	rows := g.subselect(s.beside(s.budget), request{kinds: each(t.columns, func(c column) kind { return c.kind })})
	var items []string
	for i, c := range rows.columns {
		items = append(items, t.storable(i, c.sql))
	}
	if t.primaryKey != nil {
		items[0] = fmt.Sprintf("%d + row_number() OVER (ORDER BY %s)", freshID, list(rows.columns, column.ref))
	}
	rows.sql = "SELECT " + strings.Join(items, ", ") + " FROM " + rows.sql
	return rows
}
