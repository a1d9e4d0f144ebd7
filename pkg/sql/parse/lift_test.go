package parse

import (
	"strings"
	"testing"

	"drupe/pkg/types"
)

func TestLift(t *testing.T) {
	const where = "select a from t where "
	kinds := map[types.Kind]string{types.Int4: "i", types.Int8: "l", types.Numeric: "n", types.Unknown: "s"}
	for _, c := range []struct{ text, template, literals string }{
		{"INSERT INTO t (a, b) VALUES (1, 'it''s'), (-2.50, NULL);", "INSERT INTO t (a, b) VALUES ($1, $2), ($3, NULL);", "i1 sit's n-2.50"},
		{`insert into t values (E'a\\\'', $x$'$x$, E'\x41', b'1', U&'a')`, `insert into t values ($1, $2, E'\x41', b'1', U&'a')`, `sa\' s'`},
		{"insert into t values ('a'\n'b', round(1.5, 1), 2)", "insert into t values ('a'\n'b', round(1.5, 1), $1)", "i2"},
		{where + "a in (2147483648,-2147483648, 1e3, 9223372036854775808)", where + "a in ($1,$2, $3, $4)", "l2147483648 i-2147483648 n1e3 n9223372036854775808"},
		{where + "a=-1 and b-2 between 3 and 4", where + "a=$1 and b-$2 between $3 and $4", "i-1 i2 i3 i4"},
		{where + "a = -1::int2 or a = -(2147483648) or a = - 2147483648", where + "a = -$1::int2 or a = -(2147483648) or a = - 2147483648", "i1"},
		{where + "a like'x%'and b", where + "a like $1 and b", "sx%"},
		{where + "a > date '2024-01-01' + interval '1' day + '1'::interval hour + '2'::numeric(3,1)", where + "a > date '2024-01-01' + interval '1' day + '1'::interval hour + $1::numeric(3,1)", "s2"},
		{"select a+1, count(*) filter (where b=2) from t where b=3 group by a+1 order by 1 limit 5", "select a+1, count(*) filter (where b=2) from t where b=$1 group by a+1 order by 1 limit 5", "i3"},
		{where + "t.order = 1 -- = 2", where + "t.order = $1 -- = 2", "i1"},
		{"UPDATE t SET a = a + -5, b='x' WHERE k = 7 RETURNING a + 1", "UPDATE t SET a = a + $1, b=$2 WHERE k = $3 RETURNING a + 1", "i-5 sx i7"},
		{"delete from t where k in (1, 2) returning k = 1", "delete from t where k in ($1, $2) returning k = 1", "i1 i2"},
		{"insert into t values (1) on conflict (k) do update set n = t.n + 2 returning n - 3", "insert into t values ($1) on conflict (k) do update set n = t.n + $2 returning n - 3", "i1 i2"},

		{text: "select 1"}, {text: where + "a"}, {text: where + "a = 1 and b = $1"}, {text: where + "a = 1; select 2"},
		{text: where + "a = 1x"}, {text: where + "a = 1 /*"}, {text: where + "a = '\xff'"}, {text: where + "a in (select 1)"},
		{text: where + "a in (values (1) order by 1, 1)"}, {text: where + "a = 1 union table t"},
		{text: "select from a, b where x = 1"}, {text: "select from generate_series(1, 2) x where x = 1"},
		{text: "insert into t select 1"}, {text: "insert into t values (1), (2) order by 1"},
		{text: "delete from t returning a + 1"}, {text: "delete from t using u, v where a = 1"}, {text: "set a = 1"}, {text: ""},
		{text: where + "a in (1" + strings.Repeat(",1", maxLiterals) + ")"},
	} {
		template, literals, ok := Lift(c.text)
		var got []string
		for _, literal := range literals {
			got = append(got, kinds[literal.Kind]+literal.Text)
		}
		if ok != (c.template != "") || template != c.template || strings.Join(got, " ") != c.literals {
			t.Errorf("%q:\n got %q %q %v\nwant %q %q", c.text, template, got, ok, c.template, c.literals)
		}
		if _, err := Parse(template); err != nil {
			t.Errorf("%q: %v", template, err)
		}
	}
}

func BenchmarkLift(b *testing.B) {
	text := "INSERT INTO accounts VALUES (12345, 'some text')" + strings.Repeat(", (12345, 'some text')", 11)
	b.ReportAllocs()
	for b.Loop() {
		Lift(text)
	}
}
