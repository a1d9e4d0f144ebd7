package sqlgen

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"drupe/regress/compare"
)

func queries(seed uint64, count int) (all []*Query) {
	rng := rand.New(rand.NewPCG(seed, 0))
	schema := NewSchema(rng)
	for range count {
		all = append(all, schema.Query(rng))
	}
	return all
}

func TestSeedAndTapeDecideTheStatement(t *testing.T) {
	again := queries(1, 500)
	for i, q := range queries(1, 500) {
		for _, other := range []*Query{again[i], q.schema.generate(nil, q.tape)} {
			if other.Script() != q.Script() {
				t.Fatalf("%s\nbecame\n%s", q.Script(), other.Script())
			}
		}
	}
}

func TestEveryFeatureAppears(t *testing.T) {
	all := list(queries(2, 3000), (*Query).Script)
	for _, feature := range []string{
		"FULL JOIN", "RIGHT JOIN", "CROSS JOIN", "NATURAL", `USING \(`, "LATERAL", `NOT IN \(SELECT`, "NOT EXISTS", `ALL \(SELECT`,
		"RECURSIVE", "MATERIALIZED", "INTERSECT ALL", "EXCEPT", "DISTINCT ON", `count\(DISTINCT`, "FILTER", "string_agg", "CUBE",
		"GROUPING SETS", "ROWS BETWEEN", "RANGE BETWEEN", "GROUPS BETWEEN", "row_number", `\$1`, "INSERT INTO",
		`UPDATE \w+ \w+ SET \S+ = \S+ FROM`, `DELETE FROM \w+ \w+ USING`, "RETURNING",
	} {
		if !regexp.MustCompile(feature).MatchString(all) {
			t.Errorf("no statement has %s", feature)
		}
	}
}

func TestShrink(t *testing.T) {
	fails := func(q *Query) bool { return strings.Contains(q.SQL, "FULL JOIN") }
	all := queries(3, 500)
	q := all[slices.IndexFunc(all, func(q *Query) bool { return fails(q) && len(q.SQL) > 800 })]
	if q = q.Shrink(fails); !fails(q) || len(q.SQL) > 160 {
		t.Errorf("shrank to %s", q.SQL)
	}

	script := func(tables []*Table) string {
		return list(tables[0].Statements(true), func(s compare.Statement) string { return s.SQL + s.Input })
	}
	q.Tables = q.schema.Tables[3:4]
	before := script(q.Tables)
	hasRows := func(tables []*Table) bool {
		return slices.ContainsFunc(tables[0].steps, func(s step) bool { return len(s.rows) > 0 })
	}
	if steps := q.ShrinkTables(hasRows)[0].steps; len(steps) != 1 || len(steps[0].rows) != 1 {
		t.Errorf("shrank to %v", steps)
	}
	if script(q.Tables) != before {
		t.Error("shrinking changed the schema's own table")
	}
}
