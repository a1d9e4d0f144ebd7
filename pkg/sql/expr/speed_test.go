package expr

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var scanKinds = []types.Kind{types.Int4, types.Int8, types.Numeric, types.Float8, types.Text, types.Timestamp, types.Timestamptz, types.JSONB, types.Date}

func scanBatch() *vector.Batch {
	in := &vector.Batch{}
	for _, kind := range scanKinds {
		in.Columns = append(in.Columns, vector.New(kind))
	}
	for range vector.BatchRows {
		n, moment := rand.Int64N(100), types.IntValue(rand.Int64N(1e15))
		document := must(types.Parse(types.JSONB.Type(), fmt.Appendf(nil, `{"id": %d, "name": "n%[1]d", "tags": [1, 2]}`, n), nil, nil))
		in.AppendRow(types.IntValue(n), types.IntValue(rand.Int32()), types.Value{Int: n * 31, Scale: 2},
			types.Value{Float: rand.Float64()}, types.TextValue("customer "+strconv.FormatInt(n, 10)),
			moment, moment, document, types.IntValue(rand.Int64N(1e4)))
	}
	return in
}

var scans = []string{
	"a < 50", "c > 10", "d < 0.5", "e = 'customer 17'", "e ~~ 'customer 1%'", "e ~~ '%r 1%'", "a IN (1, 2, 3)",
	"(a < 50) AND (b > 1000)", "(a < 5) OR (c > 10)", "a + a", "b * 3", "b % 100", "c * (1 - c)", "d * d",
	"CASE WHEN a < 50 THEN b ELSE 0 END", "upper(e)",
	"date_trunc('month', f)", "date_trunc('day', g)", "extract('year', f)", "extract('hour', g)", "extract('year', i)", "date_part('dow', f)",
	"to_char(f, 'YYYY-MM-DD')", "substring(e, 2, 5)", "e || 'x'", "e || a", "e ~ 'r [0-9]7$'",
	"h ->> 'name'", "h @> '{\"id\": 7}'", "round(c, 1)", "length(e)", "replace(e, 'er', 'x')", "split_part(e, ' ', 2)",
	"f + '1 day'::interval", "g::date", "i < f", "a = ANY ('{1,2,3}'::int4[])", "e ~~* '%R 1%'", "c::float8",
	"regexp_replace(e, '[0-9]+', 'x')", "btrim(e)", "abs(c)", "c / 7",
}

func scan(tb testing.TB, sql string) func() {
	v, env, in := Compile(parse(tb, sql, scanKinds...)), newEnv(tb), scanBatch()
	if v.expr.Type.Kind == types.Bool {
		return func() { must(v.Select(env, in)) }
	}
	return func() { must(v.Eval(env, in)) }
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	runs := map[string]func(){}
	for _, sql := range scans {
		runs[sql] = scan(t, sql)
	}
	for _, sql := range []string{"1", "($1::int4 + 1)::int8", "$1::int4::numeric(10,2)", "'abc'::varchar(5)"} {
		v, env := Compile(parse(t, sql)), newEnv(t, types.IntValue(7))
		runs[sql] = func() { must(v.Scalar(env)) }
	}
	for sql, run := range runs {
		if n := testing.AllocsPerRun(3, run); n > 0 {
			t.Errorf("%s: %v allocations", sql, n)
		}
	}
}

func benchmarkRows(b *testing.B, run func()) {
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/vector.BatchRows, "ns/row")
}

func BenchmarkScan(b *testing.B) {
	for _, sql := range append(scans, "to_char(c, '999.99')") { // which allocates
		b.Run(sql, func(b *testing.B) { benchmarkRows(b, scan(b, sql)) })
	}
}

func BenchmarkAggregate(b *testing.B) {
	in := scanBatch()
	hundred := make([]int32, in.Rows)
	for i := range hundred {
		hundred[i] = rand.Int32N(100)
	}
	for _, name := range []string{"count", "sum", "avg", "max"} {
		for _, column := range in.Columns[2:4] {
			for _, groups := range [][]int32{nil, hundred} {
				acc, args := aggregateOf(name, column.Kind).NewAccumulator(), []*vector.Vector{column}
				acc.Grow(100)
				b.Run(name+"/"+column.Kind.Name()+"/grouped="+strconv.FormatBool(groups != nil), func(b *testing.B) {
					benchmarkRows(b, func() { must(0, acc.Add(groups, in.Rows, args)) })
				})
			}
		}
	}
}
