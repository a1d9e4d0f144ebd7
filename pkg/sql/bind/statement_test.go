package bind

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"drupe/pkg/sql/expr"
)

func show(e *expr.Expr) string {
	return expr.Format(e, func(i int) string { return fmt.Sprint("@", i) })
}

func showSeries(s Series) string { return join([]*expr.Expr{s.Start, s.Stop, s.Step}, show) }

func showAggregate(a expr.Aggregate) string {
	text := a.Name() + join(a.Args, show)
	if a.Distinct {
		text += " distinct"
	}
	if a.Filter != nil {
		text += " if " + show(a.Filter)
	}
	return text
}

// outline writes the stages of a source or a statement that moves rows.
func outline(node any) string {
	var parts []string
	add := func(present bool, label string, text func() string) {
		if present {
			parts = append(parts, label+text())
		}
	}
	one := func(label string, e *expr.Expr) { add(e != nil, label+" ", func() string { return show(e) }) }
	list := func(label string, es []*expr.Expr) { add(es != nil, label, func() string { return join(es, show) }) }
	switch n := node.(type) {
	case *TableSource:
		return n.Table.Name
	case *Series:
		return "series" + showSeries(*n)
	case *Values:
		return "values" + join(n.Rows, func(row []*expr.Expr) string { return join(row, show) })
	case *Insert:
		parts = append(parts, outline(n.Rows))
		list("insert", n.Targets)
	case *CopyFrom:
		list(fmt.Sprint(n.Columns), n.Targets)
	case *CopyTo:
		return outline(n.Query)
	case *Query:
		add(n.From != nil, "", func() string { return outline(n.From) })
		one("where", n.Where)
		add(n.Grouped, "group", func() string { return join(n.GroupBy, show) + join(n.Aggregates, showAggregate) })
		one("having", n.Having)
		add(n.Sets != nil, "sets", func() string { return join(n.Sets, showSeries) })
		list("select", n.Targets)
		add(n.Distinct, "distinct", func() string { return "" })
		add(n.OrderBy != nil, "order", func() string { return fmt.Sprint(n.OrderBy) })
		one("limit", n.Limit)
		one("offset", n.Offset)
	}
	return strings.Join(parts, " ")
}

func TestStages(t *testing.T) {
	c := newCatalog(t)
	c.create(t, "create table u (a int, b int default 1 + 2, c text)")
	for _, test := range [][2]string{
		{"select gp_segment_id, * from u limit all", "u select(@3, @0, @1, @2)"},
		{"select a from u order by b desc, 1 nulls first, b, c using > nulls last", "u select(@0, @1, @2) order[{1 true true} {0 false true} {2 true false}]"},
		{"select distinct b as a from u order by a offset 2 fetch first row only", "u select(@1) distinct order[{0 false false}] limit (1)::bigint offset (2)::bigint"},
		{
			"select (b + 1) * 2, count(*), max(a) from u where a > 0 group by c, b + 1, c having count(*) > min(distinct a) filter (where b = 1)",
			"u where (@0 > 0) group(@2, (@1 + 1))(count(), max(@0), min(@0) distinct if (@1 = 1)) having (@2 > @4) select((@1 * 2), @2, @3)",
		},
		{"select 1 having true", "group()() having true select(1)"},
		{"select sum(random()), sum(random())", "group()(sum(random()), sum(random())) select(@0, @1)"},
		{"select generate_series(a, 3) + 1, generate_series(1, 9, 2) from u", "u sets((@0, 3, 1), (1, 9, 2)) select((@4 + 1), @5)"},
		{"select generate_series(b, max(a)) from u group by b", "u group(@1)(max(@0)) sets((@0, @1, 1)) select(@2)"},
		{"select x from generate_series(1, 2) x where x not between symmetric 1 and 2", "series(1, 2, 1) where (((@0 < 1) OR (@0 > 2)) AND ((@0 < 2) OR (@0 > 1))) select(@0)"},
		{"select from u where a not in (1, 2)", "u where (NOT (@0 = ANY ('{1,2}'::integer[])))"},
		{"insert into u (c, b) values (1, default), ('x', '4')", "values((NULL::integer, (1 + 2), (1)::text), (NULL::integer, 4, 'x'::text))"},
		{"insert into u default values", "values((NULL::integer, (1 + 2), NULL::text))"},
		{"insert into u (c, a) select a, '7' from u", "u select(@0, 7) insert(@1, (1 + 2), (@0)::text)"},
		{"insert into u values (generate_series(1, 3))", "sets((1, 3, 1)) select(@0, (1 + 2), NULL::text)"},
		{"copy u (c, a) from stdin with delimiter '|' csv header force not null c", "[2 0](@1, (1 + 2), @0)"},
		{"copy u (c, a) to stdout (format csv, force_quote *)", "u select(@2, @0)"},
		{"copy (select 'x') to stdout", "select('x'::text)"},
	} {
		if got := outline(c.mustBind(t, test[0]).Statement); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestStoredDefaults(t *testing.T) {
	for definition, want := range map[string]string{
		"int default null": "",
		"int constraint c default -1 -- why\n not null":         "-1",
		`text default 'a,)' || coalesce(null, 'b') collate "C"`: "'a,)' || coalesce(null, 'b')",
		"timestamptz default now()":                             "now()",
		"timestamptz default 'now'":                             "'2000-01-02 00:00:00+00'",
		"timestamp default 'now'::timestamp + '1 day'":          "'2000-01-02 02:00:00'::timestamp + '1 day'",
		"timestamp default 'now'::text::timestamp":              "'now'::text::timestamp",
		"timestamptz default '2020-01-01 12:00'":                "'2020-01-01 10:00:00+00'",
		"int default date '03/04/2020' - $$today$$":             "date '2020-04-03' - '2000-01-02'",
		"text default 'now'":                                    "'now'",
	} {
		d := newCatalog(t).create(t, "create table n (a "+definition+", b "+definition+") distributed randomly")
		for _, column := range d.Columns {
			if column.Default != want {
				t.Errorf("%s\n got %s\nwant %s", definition, column.Default, want)
			}
		}
	}
}

func TestUtilityStatements(t *testing.T) {
	assign := func(name, value string) *Set {
		return &Set{Tag: "SET", Assignments: []Assignment{{Name: name, Value: value}}}
	}
	for sql, want := range map[string]Statement{
		"drop table if exists a, public.b, other.c, a cascade": &Drop{"DROP TABLE", TableKind, []string{"a", "b"}, true, true},
		"truncate a, only b": &Truncate{"TRUNCATE TABLE", []string{"a", "b"}, false},
		"end and chain":      &Transaction{Verb: Commit, Tag: "COMMIT", Chain: true},
		"abort":              &Transaction{Verb: Rollback, Tag: "ROLLBACK"},
		"start transaction isolation level serializable, read write": &Transaction{Verb: Begin, Tag: "START TRANSACTION", Modes: []Assignment{
			{Name: "transaction_isolation", Value: "serializable"}, {Name: "transaction_read_only", Value: "off"},
		}},
		"set transaction read only":                             &Set{Tag: "SET", Transaction: true, Assignments: []Assignment{{Name: "transaction_read_only", Value: "on"}}},
		"set session characteristics as transaction deferrable": assign("default_transaction_deferrable", "on"),
		"set a.b = -1.5":                                        assign("a.b", "-1.5"),
		"set datestyle to iso, 'DMY'":                           assign("datestyle", "iso, DMY"),
		`set search_path = "$user", public`:                     assign("search_path", `"$user", public`),
		"set names 'utf8'":                                      assign("client_encoding", "utf8"),
		"set time zone -7":                                      assign("timezone", "-7"),
		"set time zone interval '2' hour":                       assign("timezone", "INTERVAL '02:00:00'"),
		"set local time zone local":                             &Set{Tag: "SET", Local: true, Assignments: []Assignment{{Name: "timezone", Default: true}}},
		"reset time zone":                                       &Set{Tag: "RESET", Assignments: []Assignment{{Name: "timezone", Default: true}}},
		"reset all":                                             &Set{Tag: "RESET", ResetAll: true},
		"show transaction isolation level":                      &Show{Name: "transaction_isolation"},
		"show all":                                              &Show{Name: "all"},
		"checkpoint":                                            &Checkpoint{},
		"deallocate all":                                        &Deallocate{},
		"deallocate prepare p":                                  &Deallocate{Name: "p"},
		"explain verbose select":                                &Explain{Statement: &Query{Columns: []Column{}}, Verbose: true},
	} {
		if diff := cmp.Diff(want, newCatalog(t).mustBind(t, sql).Statement, cmp.AllowUnexported(Drop{}, Truncate{})); diff != "" {
			t.Errorf("%s: %s", sql, diff)
		}
	}
}
