package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// request says what a query must be like.
type request struct {
	kinds  []kind // of its columns; nil for any
	oneRow bool   // it has at most one
	sorted bool
	top    bool // its rows go to the client
}

func (g *generator) someKinds() []kind {
	of := []kind{integer}
	for range g.intn(3) {
		of = append(of, g.kind())
	}
	return of
}

func columnsOf(of []kind) (columns []column) {
	for _, k := range of {
		columns = appendNamed(columns, k)
	}
	return columns
}

// query makes a whole query, from WITH to LIMIT.
func (g *generator) query(s scope, want request) (r relation) {
	defer g.piece("query")()
	with := g.with(&s, want.top)
	sortChance := 15
	if want.top {
		sortChance = 40
	}
	aggregated := want.oneRow && !g.chance(35)
	want.sorted = want.sorted || g.chance(sortChance) || want.oneRow && !aggregated
	if !aggregated && s.depth >= 0 && g.chance(11) {
		if r = g.setOperation(s, want.kinds); want.sorted {
			r.sql += " ORDER BY " + g.sortKeys(g.positions(r.columns))
		}
	} else {
		r = g.selectBlock(s, want, aggregated)
	}
	r.sql, r.ordered = with+r.sql, want.sorted
	switch {
	case want.oneRow && !aggregated:
		r.sql, r.rows = r.sql+" LIMIT 1"+when(g.chance(20), " OFFSET 1"), 1
	case want.sorted && g.chance(65):
		count := pick(g, 3, 1, 2, 5, 10, 10, 40, 0)
		limit := pick(g, " LIMIT %d", " LIMIT %d", " LIMIT %d", " LIMIT %d OFFSET 1", " OFFSET 2 FETCH FIRST %d ROWS ONLY")
		r.sql, r.rows = r.sql+fmt.Sprintf(limit, count), min(r.rows, count)
		if g.useParams && strings.HasSuffix(limit, "%d") {
			r.sql += " OFFSET " + g.param(0, pick(g, "0", "1"))
		}
	}
	return r
}

// positions names every column of a result once, in any order.
func (g *generator) positions(columns []column) []string {
	var keys []string
	for i := range columns {
		keys = append(keys, strconv.Itoa(i+1))
	}
	return shuffled(g, keys)
}

func (g *generator) sortKeys(keys []string) string {
	return list(keys, func(key string) string { return key + g.direction() })
}

func (g *generator) direction() string {
	return []string{"", " DESC", " NULLS FIRST", " DESC NULLS LAST"}[g.weighted(55, 25, 10, 10)]
}

func (g *generator) setOperation(s scope, of []kind) relation {
	defer g.piece("set")()
	s = s.within(s.budget / 2)
	s.depth--
	left := g.query(s, request{kinds: of})
	r := relation{columns: slices.Clone(left.columns)}
	var rightKinds []kind
	for i, c := range left.columns {
		other := g.comparableWith(c.kind)
		if k, ok := common(c.kind, other); ok && (of == nil || k == c.kind) {
			r.columns[i].kind = k
		} else {
			other = c.kind
		}
		rightKinds = append(rightKinds, other)
	}
	var right relation
	if g.chance(8) {
		right = g.values(s, rightKinds)
	} else {
		right = g.query(s, request{kinds: rightKinds})
	}
	operator := pick(g, "UNION ALL", "UNION", "UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL")
	r.sql, r.rows = fmt.Sprintf("(%s) %s (%s)", left.sql, operator, right.sql), left.rows+right.rows
	return r
}

// selectBlock makes a SELECT with its ORDER BY. If aggregated, it has at most one row.
func (g *generator) selectBlock(s scope, want request, aggregated bool) relation {
	defer g.piece("select")()
	from, conditions := g.from(s)
	s.columns, s.rows = from.columns, from.rows
	for _, c := range from.star {
		if c.sql == "" && len(named(from.star, c.name)) == 1 { // merged by USING
			s.columns = append(s.columns, column{sql: c.name, kind: c.kind, local: true})
		}
	}
	tail := " FROM " + from.sql + clause("WHERE", append(conditions, g.filter(s, 50)...))

	groupBy, identified := "", true
	if aggregated || g.chance(28) {
		keyCount := g.weighted(18, 52, 22, 8)
		if aggregated {
			keyCount = 0
		}
		groupBy, s, identified = g.group(s, keyCount)
		if g.chance(15) {
			groupBy += " HAVING " + g.predicate(s, usualSize)
		}
	}

	items, columns, window := g.selectList(s, want.kinds, identified)
	if want.top && s.input == nil && g.chance(6) {
		items, columns = append([]string{"*"}, items...), slices.Concat(from.star, columns)
	}
	if s.input != nil && !s.input.aggregated && groupBy == "" {
		groupBy = " GROUP BY ()"
	}
	head, order := "SELECT ", []string(nil)
	switch choice := g.weighted(80, 11, 5, 4); {
	case choice == 1:
		head += "DISTINCT "
	case aggregated:
	case choice == 2 && len(s.columns) > 0:
		order = each(where(shuffled(g, s.columns), sortable)[:1], column.ref)
		head += "DISTINCT ON (" + order[0] + ") "
	case choice == 3 && want.sorted && len(s.columns) > 0:
		order = []string{g.derived(pick(g, where(s.columns, sortable)...)).sql}
	case want.top && !want.sorted && s.input != nil && g.chance(25):
		items, columns = append(items, g.expand(*s.input, pick(g, roundedAggregates...), float, 0)), appendNamed(columns, float)
	}
	if want.sorted || order != nil {
		window += " ORDER BY " + g.sortKeys(append(order, g.positions(columns)...))
	}
	return relation{sql: head + strings.Join(items, ", ") + tail + groupBy + window, columns: columns, rows: s.rows}
}

// sortable excludes a bare name, which ORDER BY would take for that of an output column.
func sortable(c column) bool { return strings.Contains(c.sql, ".") }

// selectList also returns the WINDOW clause, if it needs one.
func (g *generator) selectList(s scope, of []kind, identified bool) (items []string, columns []column, window string) {
	defer g.piece("list")()
	w := &windows{generator: g, scope: s, identified: identified}
	w.depth = 0
	windowed := g.chance(14) && len(s.columns) > 0
	count := len(of)
	if of == nil {
		count = 1 + g.weighted(20, 35, 30, 15)
	}
	for i := range count {
		end := g.piece("output")
		var k kind
		switch {
		case of != nil:
			k = of[i]
		case (windowed || s.input != nil) && g.chance(35):
			k = bigint
		default:
			k = g.kindIn(s)
		}
		var sql string
		switch {
		case windowed && (i == count-1 || g.chance(35)):
			sql = w.call(k)
		default:
			sql = g.expr(s, k, usualSize)
		}
		columns = appendNamed(columns, k)
		items = append(items, sql+" AS "+columns[i].name)
		end()
	}
	return items, columns, when(w.named != "", " WINDOW w AS ("+w.named+")")
}
