package exec

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// row holds the model's values: nil, an int or a string.
type row []any

func (r row) join(separator, null, quote string) string {
	cells := make([]string, len(r))
	for i, x := range r {
		switch x := x.(type) {
		case nil:
			cells[i] = null
		case string:
			cells[i] = quote + x + quote
		default:
			cells[i] = fmt.Sprint(x)
		}
	}
	return strings.Join(cells, separator)
}

func (r row) String() string { return r.join("|", "NULL", "") }

func compareCells(a, b any) int {
	if n, ok := a.(int); ok {
		return cmp.Compare(n, b.(int))
	}
	return cmp.Compare(a.(string), b.(string))
}

// term is an expression on the model's table (k int, g int, s text), as SQL
// and as Go.
type term[T any] struct {
	sql  string
	eval func(row) T
}

var scalarTerms = []term[any]{
	{"k", func(r row) any { return r[0] }},
	{"g", func(r row) any { return r[1] }},
	{"s", func(r row) any { return r[2] }},
	{"k % 3", func(r row) any { return r[0].(int) % 3 }},
	{"k::int8 * 1000003", func(r row) any { return r[0].(int) * 1000003 }},
	{"k + length(current_user)", func(r row) any { return r[0].(int) + len(testUser) }},
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) predicate() term[bool] {
	a, b := g.IntN(300), g.IntN(6)
	k := func(r row) int { return r[0].(int) }
	p := pick(g, []term[bool]{
		{"true", func(row) bool { return true }},
		{"k = A", func(r row) bool { return k(r) == a }},
		{"A.0 = k", func(r row) bool { return k(r) == a }},
		{"k IN (A, B, NULL)", func(r row) bool { return k(r) == a || k(r) == b }},
		{"(k = A OR g = B)", func(r row) bool { return k(r) == a || r[1] == b }},
		{"(k = A OR k = B)", func(r row) bool { return k(r) == a || k(r) == b }},
		{"k > A", func(r row) bool { return k(r) > a }},
		{"A >= k", func(r row) bool { return k(r) <= a }},
		{"g = B", func(r row) bool { return r[1] == b }},
		{"g IS NULL", func(r row) bool { return r[1] == nil }},
		{"s < 'commonB'", func(r row) bool { return r[2] != nil && r[2].(string) < fmt.Sprint("common", b) }},
		{"k > length(current_user)", func(r row) bool { return k(r) > len(testUser) }},
	}...)
	p.sql = strings.NewReplacer("A", fmt.Sprint(a), "B", fmt.Sprint(b)).Replace(p.sql)
	return p
}

func keep(rows []row, p term[bool]) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !p.eval(r) })
}

// aggregate returns a call as SQL and as Go.
func (g generator) aggregate() (string, func([]row) any) {
	arg, name, distinct := pick(g, scalarTerms...), pick(g, "count", "sum", "min", "max"), pick(g, "", "", "DISTINCT ")
	if name == "sum" && arg.sql == "s" {
		name = "count"
	}
	sql, filter := name+"("+distinct+arg.sql+")", term[bool]{"", func(row) bool { return true }}
	if g.IntN(4) == 0 {
		filter = g.predicate()
		sql += " FILTER (WHERE " + filter.sql + ")"
	}
	return sql, func(rows []row) any {
		var values []any
		for _, r := range keep(rows, filter) {
			if x := arg.eval(r); x != nil {
				values = append(values, x)
			}
		}
		if slices.SortFunc(values, compareCells); distinct != "" {
			values = slices.Compact(values)
		}
		switch {
		case name == "count":
			return len(values)
		case len(values) == 0:
			return nil
		case name == "min":
			return values[0]
		case name == "max":
			return values[len(values)-1]
		}
		sum := 0
		for _, x := range values {
			sum += x.(int)
		}
		return sum
	}
}

// groupRows splits rows by their values of the terms.
func groupRows(rows []row, terms []term[any]) (keys []row, members [][]row) {
	index := map[string]int{}
	for _, r := range rows {
		key := evalTerms(terms, r)
		if _, seen := index[key.String()]; !seen {
			index[key.String()], keys, members = len(keys), append(keys, key), append(members, nil)
		}
		members[index[key.String()]] = append(members[index[key.String()]], r)
	}
	return keys, members
}

func evalTerms(terms []term[any], r row) (out row) {
	for _, t := range terms {
		out = append(out, t.eval(r))
	}
	return out
}

// selection returns a query without ORDER BY, its width and its rows.
func (g generator) selection(table string, rows []row) (sql string, width int, want []row) {
	inner, outer := g.predicate(), g.predicate()
	from := pick(g, " FROM %s WHERE %s AND %s", " FROM (SELECT s, g, k FROM %s WHERE %s) q WHERE %s",
		" FROM (SELECT * FROM %s WHERE %s ORDER BY g LIMIT 9999) q WHERE %s")
	from, rows = fmt.Sprintf(from, table, inner.sql, outer.sql), keep(keep(rows, inner), outer)
	var terms []term[any]
	var list []string
	for range g.IntN(3) {
		terms = append(terms, pick(g, scalarTerms...))
		list = append(list, terms[len(terms)-1].sql)
	}
	keys, members := groupRows(rows, terms)
	switch shape := g.IntN(4); {
	case len(terms) == 0:
		keys, members = []row{nil}, [][]row{rows}
	case shape == 0:
		for _, r := range rows {
			want = append(want, evalTerms(terms, r))
		}
		return "SELECT " + strings.Join(list, ", ") + from, len(list), want
	case shape == 1:
		return "SELECT DISTINCT " + strings.Join(list, ", ") + from, len(list), keys
	default:
		from += " GROUP BY " + strings.Join(list, ", ")
	}
	for range 1 + g.IntN(3) {
		call, eval := g.aggregate()
		list = append(list, call)
		for i := range keys {
			keys[i] = append(keys[i], eval(members[i]))
		}
	}
	least := pick(g, 0, 0, 2)
	for i, key := range keys {
		if len(members[i]) >= least {
			want = append(want, key)
		}
	}
	return fmt.Sprint("SELECT ", strings.Join(list, ", "), from, " HAVING count(*) >= ", least), len(list), want
}

// order sorts rows by all their columns, and returns the clause that does.
func (g generator) order(width int, rows []row) string {
	columns, descending, nullsFirst := g.Perm(width), g.Uint32(), g.Uint32()
	var clauses []string
	for _, c := range columns {
		clauses = append(clauses, fmt.Sprint(c+1, []string{"", " DESC"}[descending>>c&1], []string{" NULLS LAST", " NULLS FIRST"}[nullsFirst>>c&1]))
	}
	slices.SortFunc(rows, func(a, b row) int {
		for _, c := range columns {
			switch {
			case a[c] == b[c]:
			case a[c] != nil && b[c] != nil:
				return compareCells(a[c], b[c]) * (1 - 2*int(descending>>c&1))
			case (a[c] == nil) == (nullsFirst>>c&1 == 1):
				return -1
			default:
				return 1
			}
		}
		return 0
	})
	return " ORDER BY " + strings.Join(clauses, ", ")
}

func TestAgreesWithNaiveEvaluation(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 11))}
	policies := []string{"BY (k)", "BY (g, k)", "BY (s)", "RANDOMLY", "REPLICATED"}
	var rows []row
	var tuples []string
	for i := range 1200 {
		word := fmt.Sprint(pick(g, "", "common", "common prefix "), g.IntN(8))
		rows = append(rows, row{pick(g, i/4, g.IntN(300)), pick[any](g, nil, 0, g.IntN(6), -g.IntN(6)), pick[any](g, nil, "", word, word)})
		tuples = append(tuples, "("+rows[i].join(", ", "NULL", "'")+")")
	}
	databases := []*database{newDatabase(t, 0, 400), newDatabase(t, 1, 7), newDatabase(t, 3, 150)}
	for _, db := range databases {
		for i, policy := range policies {
			db.exec(fmt.Sprintf("CREATE TABLE t%d (k int, g int, s text) DISTRIBUTED %s", i, policy))
			db.exec(fmt.Sprintf("INSERT INTO t%d VALUES %s", i, strings.Join(tuples, ", ")))
		}
	}
	for range 800 {
		sql, width, model := g.selection(fmt.Sprint("t", g.IntN(len(policies))), rows)
		ordered := g.IntN(3) > 0
		if ordered {
			sql += g.order(width, model)
			count, offset := pick(g, 0, 1, 5, 70, 5000), pick(g, 0, 0, 3)
			sql += fmt.Sprintf(" LIMIT %d OFFSET %d", count, offset)
			model = model[min(offset, len(model)):min(offset+count, len(model))]
		}
		var want []string
		for _, r := range model {
			want = append(want, r.String())
		}
		for _, db := range databases {
			got := db.exec(sql)
			if !ordered {
				slices.Sort(got)
				slices.Sort(want)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s\non %d segments gave %q\nwant %q", sql, db.segments(), got, want)
			}
		}
	}
}
