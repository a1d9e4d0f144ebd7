package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"drupe/regress/compare"
)

// Check is a statement, and the rules by which to compare its answers.
type Check struct {
	compare.Statement
	compare.Rules
}

// Query is a SELECT, or a write.
type Query struct {
	Check
	After  *Check   // for a write, which must be rolled back: reads its table
	Tables []*Table // that it needs

	schema *Schema
	tape   *tape
}

// generator makes one statement.
type generator struct {
	chooser
	*Query
	aliases   int
	useParams bool
}

// The budgets of a statement, in rows of its largest intermediate result.
const (
	usualBudget = 2500
	largeBudget = 15000
)

// Query makes a statement.
func (s *Schema) Query(rng *rand.Rand) *Query { return s.generate(rng, &tape{}) }

// Vary returns the same statement with other constants, which finds what a cached plan wrongly remembers.
func (q *Query) Vary(rng *rand.Rand) *Query { return q.schema.generate(rng, q.tape.without("literal")) }

func (s *Schema) generate(rng *rand.Rand, from *tape) *Query {
	g := &generator{chooser: newChooser(rng, from), Query: &Query{schema: s}}
	g.useParams = g.chance(20)
	top := scope{budget: []int{usualBudget, largeBudget}[g.weighted(92, 8)], depth: 1 + g.weighted(25, 50, 25)}
	if g.chance(10) {
		g.write(top)
	} else {
		r := g.query(top, request{top: true})
		g.SQL, g.Rules = r.sql, rules(r.columns, r.ordered)
	}
	g.tape = g.out
	return g.Query
}

func rules(columns []column, ordered bool) compare.Rules {
	r := compare.Rules{Ordered: ordered}
	for i, c := range columns {
		if c.kind == numeric {
			r.AnyScale = append(r.AnyScale, i)
		}
	}
	return r
}

// Script returns the statement for psql.
func (q *Query) Script() string {
	script := q.SQL + ";\n"
	if len(q.Params) > 0 {
		names := pgtype.NewMap()
		types := list(q.Types, func(oid uint32) string {
			if t, ok := names.TypeForOID(oid); ok {
				return t.Name
			}
			return "unknown"
		})
		values := list(q.Params, func(value []byte) string {
			if value == nil {
				return "NULL"
			}
			return quote(string(value))
		})
		script = fmt.Sprintf("PREPARE q (%s) AS %sEXECUTE q (%s);\n", types, script, values)
	}
	if q.After != nil {
		script = "BEGIN;\n" + script + q.After.SQL + ";\nROLLBACK;\n"
	}
	return script
}

// column is anything that an expression can use as a leaf.
type column struct {
	sql   string
	name  string
	kind  kind
	key   bool // part of its table's distribution key
	local bool // its text would mean something else in a subquery
}

func (c column) ref() string  { return c.sql }
func (c column) bare() string { return c.name }

// appendNamed adds a column that is named after its kind.
func appendNamed(columns []column, k kind) []column {
	name := kinds[k].column
	for n := 2; slices.ContainsFunc(columns, func(c column) bool { return c.name == name }); n++ {
		name = fmt.Sprint(kinds[k].column, n)
	}
	return append(columns, column{name: name, kind: k})
}

// relation is a query, a table or an item of FROM.
type relation struct {
	sql     string
	columns []column
	star    []column // of an item of FROM: what * would list
	rows    int      // about the most that it can have
	ordered bool
	joined  bool
}

// scope is what an expression can see, and what it may cost.
type scope struct {
	columns []column
	outer   []column   // of the enclosing queries
	ctes    []relation // whose sql is their name
	input   *scope     // if the query is grouped: what its aggregates see
	rows    int        // for which the expression is computed
	budget  int
	depth   int // levels of subqueries left

	aggregated bool // an aggregate has been made over it
}

// nested returns the scope of a subquery that runs for each row.
func (s scope) nested() scope {
	inner := s.beside(s.budget / max(s.rows, 1))
	inner.outer = append(where(s.columns, func(c column) bool { return !c.local }), s.outer...)
	return inner
}

// beside returns the scope of a subquery that cannot see this query's columns.
func (s scope) beside(budget int) scope {
	return scope{outer: s.outer, ctes: s.ctes, budget: max(budget, 1), depth: s.depth - 1}
}

// canNest reports whether a subquery for each row is affordable.
func (s scope) canNest() bool { return s.depth > 0 && s.budget >= 6*max(s.rows, 1) }

func (g *generator) alias(prefix string) string {
	g.aliases++
	return fmt.Sprint(prefix, g.aliases)
}

func (g *generator) uses(t *Table) {
	if !slices.Contains(g.Tables, t) {
		g.Tables = append(g.Tables, t)
	}
}

func where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func list[T any](items []T, f func(T) string) string { return strings.Join(each(items, f), ", ") }

func when(condition bool, sql string) string {
	if condition {
		return sql
	}
	return ""
}
