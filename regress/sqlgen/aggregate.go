package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// maxCollected bounds the rows that may go into one string or array.
const maxCollected = 250

// aggregate makes a call over the rows of a scope.
func (g *generator) aggregate(s scope, k kind) string {
	defer g.piece("aggregate")()
	// An aggregate whose columns are all of an enclosing query would belong to that query.
	outer := where(s.outer, func(c column) bool { return c.kind == integer })
	s.outer = nil
	var call string
	switch choice := g.weighted(70, 22, 8); {
	case choice == 1 && s.rows <= maxCollected && (k == text || k == array || k == jsonb):
		call = g.collect(s, k)
	case choice == 2 && k == bigint && len(outer) > 0:
		call = fmt.Sprintf("sum(%s + (%s IS NULL)::int4)", pick(g, outer...).sql, pick(g, s.columns...).sql)
	case choice == 2 && k != text && k != varchar:
		call = fmt.Sprintf("%s WITHIN GROUP (ORDER BY %s)", pick(g, "percentile_disc(0.5)", "mode()"), g.expr(s, k, 1))
	case k == varchar:
		return g.aggregate(s, text) + "::varchar(8)"
	case k == jsonb:
		return "to_jsonb(" + g.aggregate(s, bigint) + ")"
	default:
		call = g.expand(s, pick(g, plainAggregates[k]...), k, 1) + ")"
		if g.chance(20) && call != "count(*)" {
			call = strings.Replace(call, "(", "(DISTINCT ", 1)
		}
	}
	return call + g.aggregateFilter(s)
}

func (g *generator) aggregateFilter(s scope) string {
	if g.chance(12) && s.input == nil {
		return " FILTER (WHERE " + g.predicate(s, 1) + ")"
	}
	return ""
}

// collect makes an aggregate whose result shows the order of its rows.
func (g *generator) collect(s scope, k kind) string {
	form, element := "array_agg(%s%s ORDER BY %s)", integer
	switch k {
	case text:
		form, element = "string_agg(%s%s, ',' ORDER BY %s)", text
	case jsonb:
		form = "jsonb_agg(%s%s ORDER BY %s)"
	}
	value := g.expr(s, element, 0) + when(k == text, "::text")
	order, distinct := value+g.direction(), g.chance(25)
	if !distinct && g.chance(50) {
		order = pick(g, s.columns...).sql + g.direction() + ", " + order
	}
	return fmt.Sprintf(form, when(distinct, "DISTINCT "), value, order)
}

// group returns a GROUP BY clause and the scope after it. If distinct, no two groups have equal keys.
func (g *generator) group(input scope, keyCount int) (sql string, s scope, distinct bool) {
	defer g.piece("group")()
	s = input
	s.input, s.columns = &input, nil
	if keyCount == 0 {
		s.rows = 1
		return "", s, true
	}
	candidates := where(input.columns, func(c column) bool { return !c.local })
	for _, c := range shuffled(g, candidates)[:min(keyCount, len(candidates))] {
		if g.chance(15) {
			c = g.derived(c)
		}
		s.columns = append(s.columns, c)
	}
	keys, first, last := list(s.columns, column.ref), s.columns[0].sql, s.columns[len(s.columns)-1].sql
	// In grouping sets, PostgreSQL mistakes one key for another if a subquery gives one column as both.
	mayBeTwins := slices.ContainsFunc(s.columns, func(c column) bool {
		return len(where(s.columns, func(other column) bool { return other.kind == c.kind })) > 1
	})
	if !g.chance(30) || mayBeTwins {
		return " GROUP BY " + keys, s, true
	}
	s.rows = (s.rows + 1) << len(s.columns)
	if g.chance(50) {
		s.columns = append(slices.Clone(s.columns), column{sql: "grouping(" + keys + ")", local: true})
	}
	return " GROUP BY " + fmt.Sprintf(pick(g,
		"ROLLUP (%[1]s)", "CUBE (%[1]s)", "GROUPING SETS ((%[1]s), (%[3]s))", "GROUPING SETS ((%[2]s), (%[1]s), ())",
		"%[3]s, ROLLUP (%[1]s)", "DISTINCT %[2]s, CUBE (%[1]s)",
	), keys, first, last), s, false
}
