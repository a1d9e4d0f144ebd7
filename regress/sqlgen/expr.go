package sqlgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"drupe/regress/compare"
)

// usualSize is the depth to which operators nest.
const usualSize = 2

// expr makes an expression of a kind.
func (g *generator) expr(s scope, k kind, size int) string {
	if k == boolean && size > 0 {
		return g.predicate(s, size)
	}
	defer g.piece(kinds[k].name)()
	switch choice := g.weighted(58, 22, 9, 5, 6); {
	case size <= 0:
	case choice == 1:
		return g.expand(s, pick(g, forms[k]...), k, size-1)
	case choice == 2:
		return g.expand(s, pick(g, anyForms...), k, size-1)
	case choice == 3:
		return g.literal(k)
	case choice == 4 && s.canNest():
		return g.scalar(s, k)
	}
	return g.leaf(s, k, size)
}

// leaf prefers a column. If the kind has none, it tries to compute a value from the others.
func (g *generator) leaf(s scope, k kind, size int) string {
	ofKind := func(c column) bool { return c.kind == k }
	columns, outer := where(s.columns, ofKind), where(s.outer, ofKind)
	switch correlate := g.chance(20); {
	case s.input != nil && (len(columns) == 0 || g.chance(50)):
		s.input.aggregated = true
		return g.aggregate(*s.input, k)
	case len(outer) > 0 && (correlate || len(columns) == 0):
		return pick(g, outer...).sql
	case len(columns) > 0:
		return pick(g, columns...).sql
	case size >= 0 && g.chance(60):
		return g.expand(s, pick(g, forms[k]...), k, -1)
	}
	return g.literal(k)
}

func (g *generator) literal(k kind) string {
	defer g.piece("literal")()
	value := g.value(k)
	if g.useParams && g.chance(60) {
		return g.param(kinds[k].oid, value) + when(k == decimal || k == char, "::"+kinds[k].sql)
	}
	return constant(k, value)
}

func (g *generator) value(k kind) string {
	if g.chance(3) {
		return compare.Null
	}
	values := kinds[k].values
	return values[min(g.intn(len(values)), g.intn(len(values)))]
}

func (g *generator) param(oid uint32, value string) string {
	g.Types, g.Params = append(g.Types, oid), append(g.Params, []byte(value))
	if value == compare.Null {
		g.Params[len(g.Params)-1] = nil
	}
	return fmt.Sprint("$", len(g.Params))
}

var hole = regexp.MustCompile(`\{[^}]*\}`)

// expand fills the holes of a form.
func (g *generator) expand(s scope, form string, same kind, size int) string {
	return hole.ReplaceAllStringFunc(form, func(name string) string {
		switch name = name[1 : len(name)-1]; name {
		case "same":
			return g.expr(s, same, size)
		case "any":
			return g.expr(s, g.kindIn(s), size)
		}
		for k := range kindCount {
			if kinds[k].name == name {
				return g.expr(s, k, size)
			}
		}
		return pick(g, split(name)...)
	})
}

// kindIn returns a kind, most often that of a column.
func (g *generator) kindIn(s scope) kind {
	if len(s.columns) == 0 || g.chance(15) {
		return g.kind()
	}
	return pick(g, s.columns...).kind
}

// comparableWith returns the kind, or at times another of its family.
func (g *generator) comparableWith(k kind) kind {
	if g.chance(20) {
		return pick(g, k.family()...)
	}
	return k
}

// predicate makes a condition, which should be true of a good share of the rows.
func (g *generator) predicate(s scope, size int) string {
	defer g.piece("predicate")()
	choice := g.weighted(25, 20, 27, 28)
	if choice == 3 && s.canNest() {
		return g.subqueryTest(s)
	}
	if choice == 2 {
		return g.expand(s, pick(g, forms[boolean]...), boolean, size-1)
	}
	k := g.kindIn(s)
	left := g.expr(s, k, size-1)
	operator := []string{"<>", "<=", ">=", "<", ">", "=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"}[g.weighted(20, 18, 20, 9, 12, 9, 9, 3)]
	if choice == 1 {
		return fmt.Sprintf("(%s %s %s)", left, operator, g.expr(s, g.comparableWith(k), size-1))
	}
	return fmt.Sprintf("(%s %s %s)", left, operator, g.literal(g.comparableWith(k)))
}

// link compares a column of each side, preferring those that one could hash or distribute by.
// If no two can be compared, it compares values that it computes from them.
func (g *generator) link(left, right []column, operator string) string {
	defer g.piece("link")()
	var pairs, alike, keys [][2]column
	for _, a := range left {
		for _, b := range right {
			if pair := [2]column{a, b}; slices.Contains(a.kind.family(), b.kind) {
				pairs = append(pairs, pair)
				if a.kind == b.kind {
					alike = append(alike, pair)
				}
				if a.key && b.key {
					keys = append(keys, pair)
				}
			}
		}
	}
	if len(pairs) == 0 {
		return fmt.Sprintf("(%s IS NULL) %s (%s IS NULL)", pick(g, left...).sql, operator, pick(g, right...).sql)
	}
	if preferred := [][][2]column{alike, keys, pairs}[g.intn(3)]; len(preferred) > 0 {
		pairs = preferred
	}
	pair := pick(g, pairs...)
	sides := each(pair[:], func(c column) string {
		if g.chance(12) {
			return g.derived(c).sql
		}
		return c.sql
	})
	return strings.Join(shuffled(g, sides), " "+operator+" ")
}

// derivations keep a column's kind, and are never constant.
var derivations = map[kind][]string{
	integer: {"(%s + 1)", "(%s %% 3)", "coalesce(%s, 0)", "abs(%s)"}, bigint: {"(%s - 1)", "(%s %% 4)"},
	decimal: {"abs(%s)"}, numeric: {"floor(%s)"}, float: {"floor(%s)"}, text: {"lower(%s)", "left(%s, 1)", "coalesce(%s, 'a')"},
	date: {"(%s + 1)"}, timestamp: {"date_trunc('day', %s)"}, boolean: {"(NOT %s)"},
}

func (g *generator) derived(c column) column {
	if options := derivations[c.kind]; options != nil {
		return column{sql: fmt.Sprintf(pick(g, options...), c.sql), kind: c.kind, local: true}
	}
	return c
}

// filter makes the conditions of a WHERE clause: some that refer to enclosing queries, some that pin a
// distribution key, and others.
func (g *generator) filter(s scope, percent int) (conditions []string) {
	defer g.piece("filter")()
	if len(s.outer) > 0 && g.chance(70) {
		conditions = append(conditions, g.link(s.columns, s.outer, pick(g, "=", "=", "=", "=", "<", "<>", ">=")))
	}
	if keys := where(s.columns, func(c column) bool { return c.key }); len(keys) > 0 && g.chance(9) {
		conditions = append(conditions, each(keys[:min(len(keys), 1+g.intn(2))], g.pin)...)
	}
	if s.depth > 0 && len(s.outer) == 0 && g.chance(8) {
		conditions = append(conditions, g.semiJoin(s))
	}
	for ; percent > 0 && g.chance(percent); percent -= 35 {
		conditions = append(conditions, g.predicate(s, usualSize))
	}
	return conditions
}

func (g *generator) pin(c column) string {
	if g.chance(30) {
		return fmt.Sprintf("%s IN (%s, %s)", c.sql, g.literal(c.kind), g.literal(g.comparableWith(c.kind)))
	}
	if g.useParams && g.chance(50) {
		defer g.piece("literal")()
		return c.sql + " = " + g.param(0, g.value(c.kind))
	}
	return c.sql + " = " + g.literal(g.comparableWith(c.kind))
}

func clause(keyword string, conditions []string) string {
	return when(len(conditions) > 0, " "+keyword+" "+strings.Join(conditions, " AND "))
}
