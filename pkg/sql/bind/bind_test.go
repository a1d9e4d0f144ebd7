package bind

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"drupe/pkg/catalog"
	"drupe/pkg/catalog/catalogtest"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

type testCatalog struct {
	*catalogtest.Catalog
	edited *Edited
}

// style is two hours east, and its transaction began at 2000-01-02 00:00 UTC.
var style = &types.Style{Zone: time.FixedZone("+02", 2*60*60), Order: types.DMY, Now: 24 * time.Hour.Microseconds()}

func newCatalog(t *testing.T) *testCatalog {
	c := &testCatalog{Catalog: catalogtest.New(t)}
	c.Reader.Catalog.AddSystemView("pg_prepared_xacts", &catalog.ViewDefinition{Columns: Numbered([]Column{{Name: "gid", Type: types.Text.Type()}})})
	c.create(t, "create table t (a int, b text, v varchar(3) default 'x', d timestamp)")
	return c
}

func (c *testCatalog) create(t *testing.T, sql string) *table.Descriptor {
	c.mustBind(t, sql)
	c.Put(c.edited.Table)
	return c.edited.Table
}

// edit applies the statement's Edit, if it has one, and keeps the result.
func (c *testCatalog) edit(s Statement) (err error) {
	site := Site{Env: &expr.Env{Style: *style}, Catalog: &c.Reader}
	switch s := s.(type) {
	case *CreateTable:
		c.edited, err = s.Edit(c.Object(&table.Descriptor{Name: s.Name.Name}), site)
	case *AlterTable:
		c.edited, err = s.Edit(must(c.Find(catalog.Relations, s.Name)), site)
	case *CreateIndex:
		c.edited, err = s.Edit(must(c.Find(catalog.Relations, s.Table)), site)
	}
	return err
}

// bind also checks that the tree is left alone.
func (c *testCatalog) bind(t *testing.T, sql string, params []types.Type) (*Bound, error) {
	t.Helper()
	statements, err := parse.Parse(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	before := proto.Clone(statements[0].Tree)
	bound, err := Bind(statements[0], &c.Reader, params, style)
	if err == nil {
		err = c.edit(bound.Statement)
	}
	if !proto.Equal(before, statements[0].Tree) {
		t.Errorf("%s: the tree changed", sql)
	}
	return bound, err
}

func (c *testCatalog) mustBind(t *testing.T, sql string) *Bound {
	t.Helper()
	bound, err := c.bind(t, sql, nil)
	if err != nil {
		t.Fatalf("%.100s: %v", sql, err)
	}
	return bound
}

func join[T any](list []T, format func(T) string) string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = format(item)
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func answer(bound *Bound, err error) string {
	if err != nil {
		e := pgerror.From(err)
		return strings.TrimSuffix(fmt.Sprintf("%s %d %s | %s", e.Code, e.Position, e.Message, e.Hint), " | ")
	}
	return join(bound.Params, types.Type.String) + " " + join(bound.Columns, func(c Column) string { return c.Name + " " + c.Type.String() })
}

func TestAgainstPostgres(t *testing.T) {
	file, err := os.ReadFile("testdata/postgres.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.DeleteFunc(strings.Split(string(file), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	if len(lines) == 0 {
		t.Fatal("no cases")
	}
	c := newCatalog(t)
	for pair := range slices.Chunk(lines, 2) {
		if got, want := answer(c.bind(t, pair[0], []types.Type{})), pair[1][1:]; got != want {
			t.Errorf("%s\n got %s\nwant %s", pair[0], got, want)
		}
	}
}

// A ^ marks the position.
func TestUnsupported(t *testing.T) {
	c := newCatalog(t)
	for marked, feature := range map[string]string{
		"select from t tablesample ^system (1)":                             "TABLESAMPLE",
		"select ^ctid from t":                                               "system column ctid",
		"select ^b'1'":                                                      "a bit string",
		`select 'a' ^collate "en_US"`:                                       `collation "en_US"`,
		"insert into t (^a[1]) values (1)":                                  "assignment to a subscript or field",
		"create table n () inherits (^t)":                                   "INHERITS",
		"create table n (a int) distributed by (a) ^partition by range (a)": "PARTITION BY",
		"copy t to '/x'":                                                    "COPY with a file or program on the server",
		"copy t from program 'x'":                                           "COPY with a file or program on the server",
		"explain (^format xml) select 1":                                    "EXPLAIN in XML format",
		"create index on t using spgist (a)":                                "an index USING spgist",
		"create index on t (a int4_ops)":                                    `operator class "int4_ops"`,
		"create table n (a int ^unique deferrable)":                         "a DEFERRABLE unique key",
		"create table n (a int ^unique nulls not distinct)":                 "NULLS NOT DISTINCT",
		"create table n (a name ^check (a = current_user))":                 "a CHECK that depends on the session or on a sequence",
		"alter table t alter a set statistics 5":                            "the ALTER TABLE action SET STATISTICS",
		"set transaction snapshot 'x'":                                      "SET TRANSACTION SNAPSHOT",
	} {
		got, _, _ := strings.Cut(answer(c.bind(t, strings.Replace(marked, "^", "", 1), nil)), " | ")
		if want := fmt.Sprintf("0A000 %d %s is not supported", strings.Index(marked, "^")+1, feature); got != want {
			t.Errorf("%s\n got %s\nwant %s", marked, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	c := newCatalog(t)
	var columns []string
	for i := range maxColumns + 1 {
		columns = append(columns, fmt.Sprintf("c%d int", i))
	}
	nested := func(suffix string) string {
		return "select " + strings.Repeat("(", 40) + "true" + strings.Repeat(suffix+")", 40) + " from t"
	}
	for sql, code := range map[string]pgerror.Code{
		"create table n (" + strings.Join(columns, ",") + ")": pgerror.TooManyColumns,
		"select 1" + strings.Repeat(",1", maxTargets):         pgerror.TooManyColumns,
		"select $1":                                    pgerror.UndefinedParameter,
		nested(" between true and true"):               pgerror.StatementTooComplex,
		nested(" in (a = 1, a = 2)"):                   pgerror.StatementTooComplex,
		"insert into pg_prepared_xacts default values": pgerror.ObjectNotInPrerequisiteState,
		"create table n (gp_segment_id int)":           pgerror.DuplicateColumn,
		"create table n (a int) distributed by (b)":    pgerror.UndefinedColumn,
		"create table n (a int) distributed by (a, a)": pgerror.DuplicateColumn,
	} {
		if _, err := c.bind(t, sql, nil); !pgerror.Is(err, code) {
			t.Errorf("%.60s: got %v, want %s", sql, err, code)
		}
	}
	c.mustBind(t, "create table n ("+strings.Join(columns[1:], ",")+")")
	c.mustBind(t, "select 1"+strings.Repeat("+1", 2000))
	c.mustBind(t, "select from t where a in (0"+strings.Repeat(",1", 50_000)+")")
	c.mustBind(t, "insert into t values (0)"+strings.Repeat(",(1)", 100_000))
}

func TestLocks(t *testing.T) {
	c := newCatalog(t)
	for sql, want := range map[string][]lock.Mode{
		"insert into t table t": {lock.AccessShare, lock.RowExclusive}, "copy t from stdin": {lock.RowExclusive}, "copy t to stdout": {lock.AccessShare},
		"table pg_prepared_xacts": nil, "table t for share": {lock.RowShare}, "delete from t": {lock.RowExclusive},
	} {
		c.StartTrace()
		c.mustBind(t, sql)
		var got []lock.Mode
		for _, l := range c.Trace.Taken() {
			got = append(got, l.Mode)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
}

func TestLiftedTemplatesBindAlike(t *testing.T) {
	c := newCatalog(t)
	c.create(t, "create table spans (days interval day)")
	for sql, want := range map[string]string{
		"insert into t values (1.5, 2, 'abc', '2020-01-01')":  "(numeric, integer, character varying, timestamp without time zone) ()",
		"insert into spans values ('1')":                      "(interval day) ()",
		"select a + 1 from t where a in (1, '2') and b = 'x'": "(integer, integer, text) (?column? integer)",
	} {
		template, literals, _ := parse.Lift(sql)
		var params []types.Type
		for _, literal := range literals {
			params = append(params, literal.Kind.Type())
		}
		if got := answer(c.bind(t, template, params)); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}
