package parse

import (
	"strings"
	"testing"

	"drupe/pkg/pgerror"
)

// shape is head, n times before, middle, n times after, and tail.
type shape struct{ head, before, middle, after, tail string }

func (s shape) text(n int) string {
	return s.head + strings.Repeat(s.before, n) + s.middle + strings.Repeat(s.after, n) + s.tail
}

func suffixes(link string) shape          { return shape{"select ", "", "a", link, ""} }
func wrappers(before, after string) shape { return shape{"select ", before, "a", after, ""} }

func TestNestingIsBounded(t *testing.T) {
	for _, s := range []shape{
		suffixes("+1"), suffixes("-1"), suffixes("||'a'"), suffixes("::int"), suffixes(" is null"),
		suffixes(" is not true"), suffixes(" isnull"), suffixes(" notnull"), suffixes(" in (1,2)"),
		suffixes(` collate "C"`), suffixes(" at time zone 'utc'"), suffixes(" at local"),
		suffixes(" operator(pg_catalog.+) 1"), suffixes(" = any(b)"), suffixes(" like 'a' escape 'b' isnull"),
		suffixes(" between 1 and 2 isnull"), suffixes("+t.and"), suffixes("+t.or"), suffixes("+f(1,2)"),
		suffixes("+case when a then b end"), suffixes("+(select 1 case)"), suffixes("+(select 1 end)"),
		suffixes(`+E'\''`), suffixes(`+'\'`), suffixes("+E''\n'\\''"), suffixes("+/*/*'*/*/1"), suffixes("+$a$'$a$"),
		suffixes(" union select 1, 2"), suffixes(" intersect all values (1), (2)"), suffixes(" except table t"),
		{"select from ", "", "t", " cross join t", ""}, {"select from ", "", "t", " join t on a and b", ""},
		{"select from ", "t join ", "t", " on true", ""}, {"select from ", "(select from ", "t", ") s", ""},
		{"", "with a as (", "select", ") select", ""},
		wrappers("(", ")"), wrappers("not ", ""), wrappers("- ", ""), wrappers("+", ""), wrappers("f(1,", ")"),
		wrappers("(a or b and ", ")"), wrappers("array[", "]"), wrappers("a[", "]"), wrappers("cast(", " as int)"),
		wrappers("case when a then ", " end"), wrappers("case ", " when 1 then 2 end"),
		wrappers("(select ", ")"), wrappers("(select a or b and ", ")"), wrappers("(", "+1+1+1)"),
		wrappers("(select order by a or b and f() over (order by a or b and ", "))"),
	} {
		if _, err := Parse(s.text(300)); err != nil {
			t.Errorf("%q, 300 deep: %v", s, err)
		}
		for _, n := range []int{maxDepth + 1, 100_000} {
			if _, err := Parse(s.text(n)); !pgerror.Is(err, pgerror.StatementTooComplex) {
				t.Errorf("%q, %d deep: %v", s, n, err)
			}
		}
		// The tallest trees that reach the C parser.
		for _, n := range []int{maxDepth/2 - 2, maxDepth - 2} {
			if _, err := Parse(s.text(n)); err != nil && !pgerror.Is(err, pgerror.StatementTooComplex) {
				t.Errorf("%q, %d deep: %v", s, n, err)
			}
		}
	}
}

func TestChainAtTheBoundParses(t *testing.T) {
	if _, err := Parse(suffixes("+1").text(maxDepth)); err != nil {
		t.Error(err)
	}
}

func TestListsDoNotNest(t *testing.T) {
	for s, n := range map[shape]int{
		{"select a in (", "-1,", "1", "", ")"}:                   50_000,
		{"values ", "(-1),", "(1)", "", ""}:                      100_000,
		{"select case ", "when a=1 then -1 ", "", "", "end"}:     5000,
		{"", "select 1+1 union select 2;", "", "", ""}:           5000,
		suffixes(" and not a = 1"):                               5000,
		suffixes(" or a between 1 and 2 and (b is not null)"):    5000,
		suffixes(", case when a then b end as case, a::int + 1"): 5000,
	} {
		if _, err := Parse(s.text(n)); err != nil {
			t.Errorf("%q: %v", s, err)
		}
	}
}
