package bind

import (
	"fmt"
	"strings"
	"testing"

	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func TestPolicies(t *testing.T) {
	for definition, want := range map[string]string{
		"(a int, b int) distributed by (b, a)":                     "{0 [1 0] false} 0",
		"(a int) with (fillfactor = 70) distributed replicated":    "{2 [] false} 0",
		"(a int) with (orientation = column) distributed randomly": "{1 [] false} 0",
		"(a int, b int)": "{0 [0] true} 1",
		"()":             "{1 [] true} 1",
		"(a int, b int, c int, primary key (c, b))":                      "{0 [2 1] true} 0",
		"(a int, b int, c int, unique (a, c), unique (c, b))":            "{0 [2] true} 0",
		"(a int unique, b int unique) distributed replicated":            "{2 [] false} 0",
		"(a int, b int, primary key (a, b)) distributed by (b)":          "{0 [1] false} 0",
		"(a int, b int, c int unique, primary key (b, c), check (true))": "{0 [2] true} 0",
	} {
		c := newCatalog(t)
		if got := fmt.Sprint(c.create(t, "create table n "+definition).Policy, len(c.edited.Notices)); got != want {
			t.Errorf("%s\n got %s\nwant %s", definition, got, want)
		}
	}
}

// Each case gives whether the rows are rewritten, and how many constraints are checked.
func TestWorkOfAlterTable(t *testing.T) {
	c := newCatalog(t)
	c.create(t, `create table n (a int not null check (a > 0), b int, v varchar(5) not null check (v <> ''), c char(2),
		n numeric(6, 2), d timestamp(3), i interval(2))`)
	for action, want := range map[string]string{
		"add x int":                                   "false 0",
		"add x int not null":                          "false 1",
		"add x date not null default now()":           "false 0",
		"add x float8 not null default random()":      "true 1",
		"add check (b > 0)":                           "false 1",
		"add check (b > 0) not valid":                 "false 0",
		"add primary key (a, b)":                      "false 1",
		"add primary key (b)":                         "true 1",
		"drop a":                                      "false 0",
		"rename a to z":                               "false 0",
		"rename constraint n_a_check to positive":     "false 0",
		"alter a type int":                            "false 0",
		"alter a type int using a + 0":                "true 2",
		"alter a type bigint":                         "true 2",
		"alter v type varchar(6)":                     "false 0",
		"alter v type text using v::text":             "false 0",
		"alter v type varchar(4)":                     "true 2",
		"alter c type char(3)":                        "true 0",
		"alter n type numeric(7, 2)":                  "false 0",
		"alter n type numeric":                        "false 0",
		"alter n type numeric(7, 3)":                  "true 0",
		"alter d type timestamp(4)":                   "false 0",
		"alter d type timestamp(2)":                   "true 0",
		"alter d type timestamptz":                    "true 0",
		"alter i type interval(3)":                    "false 0",
		"alter i type interval day":                   "true 0",
		"set distributed by (a)":                      "false 0",
		"set distributed by (b), set (fillfactor=50)": "true 0",
		"set distributed randomly":                    "false 0",
		"set distributed replicated":                  "true 0",
	} {
		c.mustBind(t, "alter table n "+action)
		if got := fmt.Sprint(c.edited.Rewrite != nil, len(c.edited.Doubts)); got != want {
			t.Errorf("%s: got %s, want %s", action, got, want)
		}
	}
}

func TestStoredChecks(t *testing.T) {
	c := newCatalog(t)
	c.create(t, `create table n (a int, "b c" date, check (public.n.a in (1, n . a) or "b c" > '03/04/2020') no inherit)`)
	c.mustBind(t, "alter table n rename a to z")
	d := c.edited.Table
	monthFirst := &binder{catalog: &c.Reader, typer: expr.Typer{Style: &types.Style{Order: types.MDY}}}
	got := expr.Format(must(monthFirst.storedCheck(d, d.Checks[0])), func(i int) string { return d.Columns[i].Name })
	if want := `(((z = 1) OR (z = z)) OR (b c > '2020-04-03'::date))`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLongNamesAreCut(t *testing.T) {
	got := MakeName(strings.Repeat("é", 31), strings.Repeat("c", 40), "key", 12)
	if want := strings.Repeat("é", 14) + "_" + strings.Repeat("c", 28) + "_key12"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
