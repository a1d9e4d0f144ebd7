package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"drupe/regress/compare"
)

// Schema is a set of tables with their data.
type Schema struct {
	Tables []*Table
}

// Table has a column id first, whose values are nearly unique.
type Table struct {
	Name         string
	columns      []column
	notNull      []bool
	primaryKey   []string // if there is one, id is unique
	key          []column // of a hash distribution
	distribution string
	rows         int // at most
	steps        []step
}

// step is a statement that fills or changes a table. If it has rows, it is an INSERT or a COPY.
type step struct {
	sql  string
	rows [][]string
}

const replicated = "REPLICATED"

// spread has rows on each of three segments, so a join with it reads every copy of a replicated table.
var spread = &Table{
	Name: "spread", columns: []column{{name: "id"}}, notNull: []bool{false}, distribution: "BY (id)",
	steps: []step{{sql: "INSERT INTO spread VALUES (1), (2), (5)"}},
}

// NewSchema makes tiny, small and large tables, and at times an empty one.
func NewSchema(rng *rand.Rand) *Schema {
	g := &generator{chooser: newChooser(rng, &tape{})}
	s := &Schema{}
	sizes := []int{2 + rng.IntN(5), 8 + rng.IntN(8), 8 + rng.IntN(8), 15 + rng.IntN(20), 30 + rng.IntN(40), 100 + rng.IntN(150), 1500 + rng.IntN(4000)}
	for i, rows := range append(sizes, pick(g, 0, 0, 1, 10, 1200)) {
		s.Tables = append(s.Tables, g.newTable(fmt.Sprint("t", i+1), rows))
	}
	return s
}

// All returns every table that a statement can need.
func (s *Schema) All() []*Table { return append(slices.Clone(s.Tables), spread) }

func (g *generator) newTable(name string, rows int) *Table {
	t := &Table{Name: name, rows: rows, columns: []column{{name: "id", kind: pick(g, integer, integer, bigint)}}}
	t.columns = appendNamed(t.columns, integer)
	for range 2 + g.intn(4) {
		t.columns = appendNamed(t.columns, g.kind())
	}
	for range t.columns {
		t.notNull = append(t.notNull, g.chance(20))
	}
	switch g.weighted(25, 25, 15, 17, 18) {
	case 0:
		t.key = t.columns[:1]
	case 1:
		t.key = []column{pick(g, t.columns[1], pick(g, t.columns[1:]...))}
	case 2:
		t.key = shuffled(g, t.columns)[:2]
	case 3:
		t.distribution = "RANDOMLY"
	default:
		t.distribution = replicated
	}
	if t.key != nil {
		t.distribution = "BY (" + list(t.key, column.bare) + ")"
	}
	if t.distribution != "RANDOMLY" && g.chance(40) {
		for i, c := range t.columns {
			if i == 0 || slices.Contains(t.key, c) {
				t.primaryKey, t.notNull[i] = append(t.primaryKey, c.name), true
			}
		}
	}
	g.fill(t)
	return t
}

// fill leaves rows in pages, loose rows, and loose versions of rows in pages.
func (g *generator) fill(t *Table) {
	add := func(format string, args ...any) { t.steps = append(t.steps, step{sql: fmt.Sprintf(format, args...)}) }
	for rows := g.rows(t); len(rows) > 0; {
		next, n := step{sql: "INSERT INTO " + t.Name + " VALUES "}, 1+g.intn(40)
		if len(rows) > 300 || g.chance(25) {
			next.sql, n = "COPY "+t.Name+" FROM STDIN", len(rows)-g.intn(len(rows)/8+1)
		}
		n = min(n, len(rows))
		next.rows, rows = rows[:n], rows[n:]
		t.steps = append(t.steps, next)
	}
	for range g.intn(5) {
		some := fmt.Sprintf("id %% %d = %d", 5+t.rows/100+g.intn(9), g.intn(5))
		switch c := pick(g, t.columns[1:]...); g.intn(4) {
		case 0:
			add("DELETE FROM %s WHERE %s", t.Name, some)
		case 1:
			add("VACUUM %s", t.Name)
		default:
			add("UPDATE %s SET %s = %s WHERE %s", t.Name, c.name, quote(pick(g, kinds[c.kind].values...)), some)
		}
	}
	for range g.intn(3) {
		index := fmt.Sprintf("CREATE INDEX ON %s (%s)", t.Name, list(shuffled(g, t.columns)[:1+g.intn(2)], column.bare))
		t.steps = slices.Insert(t.steps, g.intn(len(t.steps)+1), step{sql: index})
	}
	if g.chance(40) {
		add("ANALYZE %s", t.Name)
	}
}

func (g *generator) rows(t *Table) [][]string {
	rng, rows := g.rng, make([][]string, t.rows)
	for i, c := range t.columns {
		nulls, skew, wide := pick(g, 0, 5, 15, 15, 50), pick(g, 0, 0, 0, 85), t.rows > 99 && g.chance(35)
		values := kinds[c.kind].values
		for r := range rows {
			value := values[min(rng.IntN(len(values)), rng.IntN(len(values)))]
			switch {
			case i == 0 && t.primaryKey == nil && rng.IntN(10) == 0:
				value = strconv.Itoa(r)
			case i == 0:
				value = strconv.Itoa(r + 1)
			case rng.IntN(100) < skew:
				value = values[0]
			case wide && c.kind <= float:
				value = strconv.Itoa(rng.IntN(t.rows))
			case wide && (c.kind == text || c.kind == varchar):
				value = strconv.FormatInt(rng.Int64N(int64(t.rows))+10, 16)
			}
			if !t.notNull[i] && rng.IntN(100) < nulls && (i > 0 || rng.IntN(3) == 0) {
				value = compare.Null
			}
			rows[r] = append(rows[r], value)
		}
	}
	for r := 1; r < len(rows) && t.primaryKey == nil; r += 5 + rng.IntN(20) {
		rows[r] = rows[r-1]
	}
	if g.chance(50) { // Otherwise each page has a narrow range of ids.
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	return rows
}

// Statements create and fill the table: for Drupe if distributed, and otherwise for PostgreSQL.
func (t *Table) Statements(distributed bool) []compare.Statement {
	var parts []string
	for i, c := range t.columns {
		parts = append(parts, c.name+" "+kinds[c.kind].sql+when(t.notNull[i], " NOT NULL"))
	}
	if t.primaryKey != nil {
		parts = append(parts, "PRIMARY KEY ("+strings.Join(t.primaryKey, ", ")+")")
	}
	statements := []compare.Statement{{
		SQL: "CREATE TABLE " + t.Name + " (" + strings.Join(parts, ", ") + ")" + when(distributed, " DISTRIBUTED "+t.distribution),
	}}
	for _, s := range t.steps {
		switch {
		case s.rows == nil:
			statements = append(statements, compare.Statement{SQL: s.sql})
		case len(s.rows) == 0: // Shrinking took them all.
		case strings.HasPrefix(s.sql, "COPY"):
			var input strings.Builder
			for _, row := range s.rows {
				input.WriteString(strings.ReplaceAll(strings.Join(row, "\t"), compare.Null, `\N`) + "\n")
			}
			statements = append(statements, compare.Statement{SQL: s.sql, Input: input.String()})
		default:
			statements = append(statements, compare.Statement{SQL: s.sql + list(s.rows, func(row []string) string { return "(" + list(row, quote) + ")" })})
		}
	}
	return statements
}
