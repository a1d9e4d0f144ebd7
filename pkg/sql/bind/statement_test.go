package bind

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func TestStoredDefaults(t *testing.T) {
	for definition, want := range map[string]string{
		"int default null": "",
		"int constraint c default -1 -- why\n not null":         "-1",
		`text default 'a,)' || coalesce(null, 'b') collate "C"`: "'a,)' || coalesce(null, 'b')",
		"timestamptz default now()":                             "now()",
		"timestamp default 'now'::text::timestamp":              "'now'::text::timestamp",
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
		"drop table if exists a, public.b cascade": &Drop{"DROP TABLE", catalog.Table, []catalog.Name{{Name: "a"}, {Schema: "public", Name: "b"}}, true, true},
		"truncate a, only b":                       &Truncate{"TRUNCATE TABLE", []catalog.Name{{Name: "a"}, {Name: "b"}}, false, false},
		"end and chain":                            &Transaction{Verb: Commit, Tag: "COMMIT", Chain: true},
		"abort":                                    &Transaction{Verb: Rollback, Tag: "ROLLBACK"},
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
		"explain verbose select":                                &Explain{Statement: &Query{Command: Select, Columns: []Column{}}, Verbose: true, Costs: true},
	} {
		if diff := cmp.Diff(want, newCatalog(t).mustBind(t, sql).Statement, cmp.AllowUnexported(Drop{}, Truncate{})); diff != "" {
			t.Errorf("%s: %s", sql, diff)
		}
	}
}

func TestDefaultsAreReadOnce(t *testing.T) {
	for definition, want := range map[string]string{
		"timestamptz default '2020-01-01 12:00'":       "'2020-01-01 10:00:00+00'::timestamp with time zone",
		"timestamptz default 'now'":                    "'2000-01-02 00:00:00+00'::timestamp with time zone",
		"timestamp default 'now'::timestamp + '1 day'": "'2000-01-03 02:00:00'::timestamp without time zone",
		"int default date '03/04/2020' - $$today$$":    "7397",
	} {
		c := newCatalog(t)
		column := c.create(t, "create table n (a "+definition+")").Columns[0]
		later := &binder{catalog: &c.Reader, typer: expr.Typer{Style: &types.Style{Zone: time.UTC, Order: types.MDY}}}
		if got := expr.Format(expr.Fold(must(later.storedDefault(column))), nil); got != want {
			t.Errorf("%s\n got %s\nwant %s", definition, got, want)
		}
	}
}
