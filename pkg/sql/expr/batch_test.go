package expr

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// valuesOf draws the values of one column. Half the columns have only tame
// values, so that kernels often finish and often give up.
func valuesOf(t *rapid.T, kind types.Kind) *rapid.Generator[types.Value] {
	wild, nullable := rapid.Bool().Draw(t, "wild"), rapid.Bool().Draw(t, "nullable")
	scales := rapid.SampledFrom([]int16{0, 0, 1, 2, 18, 19})
	scale := scales.Draw(t, "scale")
	ints, floats := []int64{1, 2, 3, 10, 100, -1, -7}, []float64{1, 2, 0.1, -7.5}
	if wild {
		top := int64(math.MaxInt64) >> (64 - width(kind))
		ints = append(ints, 0, top, -top, -top-1, top/2, top/2+1, top/10, -top/10-1, top>>(width(kind)/2-1))
		floats = append(floats, 0, math.Copysign(0, -1), 3e38, 1e-40, 1e308, 1e-320, math.Inf(1), math.Inf(-1), math.NaN())
	}
	return rapid.Custom(func(t *rapid.T) types.Value {
		if nullable && rapid.IntRange(0, 3).Draw(t, "null") == 0 {
			return types.Null
		}
		n := rapid.SampledFrom(ints).Draw(t, "int")
		switch {
		case kind == types.Bool:
			return types.IntValue(n & 1)
		case kind == types.Numeric && wild && rapid.IntRange(0, 9).Draw(t, "wide") == 9:
			return must(types.MulNumeric(types.IntValue(n), types.Value{Int: 1000, Scale: scales.Draw(t, "scale")}))
		case kind == types.Numeric:
			return types.Value{Int: n, Scale: scale}
		case kind == types.Interval:
			return types.Duration{Days: int32(n % 100), Months: int32(n % 3)}.Value()
		case kind == types.UUID:
			return types.Value{Bytes: slices.Repeat([]byte{byte(n)}, 16)}
		case kind.IsReference():
			return types.RegclassValue(types.OID(n), "")
		case kind == types.JSON || kind == types.JSONB:
			text := rapid.SampledFrom([]string{"1", "1.0", "[]", `"a"`, "null", `{"a": [1, true]}`, `{"a": null, "b": "x"}`}).Draw(t, "json")
			return must(types.Parse(kind.Type(), []byte(text), nil, nil))
		case kind == types.Record:
			var b types.Builder
			b.AddField([]byte("n"), types.Int8, types.IntValue(n))
			return must(b.Record())
		case kind.AsArray().IsArray():
			kind := kind.AsArray()
			var b types.Builder
			for _, x := range rapid.SliceOfN(valuesOf(t, kind.Element()), 0, 3).Draw(t, "elements") {
				b.Add(kind.Element(), x)
			}
			return must(b.Array())
		case kind.Form() == types.Ints:
			return types.IntValue(n)
		case kind.Form() == types.Floats:
			return types.Value{Float: roundTo(kind, rapid.SampledFrom(floats).Draw(t, "float"))}
		default:
			pieces := rapid.SampledFrom([]string{"a", "%", "a long piece", "A long piece", "%", "é", " ", "_"})
			return types.TextValue(strings.Join(rapid.SliceOfN(pieces, 0, 3).Draw(t, "text"), ""))
		}
	})
}

func drawBatch(t *rapid.T, kinds ...types.Kind) *vector.Batch {
	in := &vector.Batch{Rows: rapid.IntRange(0, 8).Draw(t, "rows")}
	for _, kind := range kinds {
		column, values := vector.New(kind), valuesOf(t, kind)
		for i := range in.Rows {
			column.Append(values.Draw(t, "value"))
			if column.IsNull(i) && column.Form == types.Ints {
				column.Ints[i] = rapid.Int64().Draw(t, "junk")
			}
		}
		in.Columns = append(in.Columns, column)
	}
	return in
}

// checkBatch compares Eval and Select on a batch with Scalar on each row.
func checkBatch(t *rapid.T, v *Evaluator, in *vector.Batch) {
	e, env := v.expr, &Env{Context: t.Context(), Style: testStyle}
	var want, failures []string
	wantRows := vector.Selection{}
	for row := range in.Rows {
		x, err := Compile(Rewrite(e, func(node *Expr) *Expr {
			if node.Op != Column {
				return nil
			}
			return NewConst(node.Type, in.Columns[node.Index].Value(row))
		})).Scalar(env)
		if want = append(want, outcome(e.Type.Kind, x, err)); err != nil {
			failures = append(failures, want[row])
		} else if !x.Null && x.Int != 0 {
			wantRows = append(wantRows, int32(row))
		}
	}
	sql := Format(e, columnName)
	out, err := v.Eval(env, in)
	if err != nil {
		if len(failures) == 0 {
			t.Fatalf("%s: %v, but no row fails", sql, err)
		}
		return
	}
	var got []string
	for row := range out.Len() {
		got = append(got, outcome(out.Kind, out.Value(row), nil))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %q, want %q", sql, got, want)
	}
	if e.Type.Kind == types.Bool {
		if rows, err := v.Select(env, in); err != nil || rows == nil || !slices.Equal(rows, wantRows) {
			t.Fatalf("%s: selected %v, %v; want %v", sql, rows, err, wantRows)
		}
	}
}

func columnName(i int) string { return string(rune('a' + i)) }

var units = strings.Fields("second minute hour day week month year century timezone dow doy isoyear julian epoch")

// kernelWords are the text arguments without which some kernels would always give up.
var kernelWords = map[string][]string{
	"extract": units, "date_part": units, "date_trunc": units, "to_char": {"", "YYYY-MM-DD HH24 TZ"}, "->": {"a", "b"}, "->>": {"a", "b"},
}

func TestKernelsAgreeWithBodies(t *testing.T) {
	for id, f := range builtins.entries {
		if f.kernel == nil && f.comparison == 0 && !f.relabels || f.args == nil {
			continue
		}
		kinds, result := slices.Clone(f.args), f.result.Type()
		if kinds[0] == anyKind {
			kinds[0] = types.Varchar
		}
		if i := slices.Index(kinds, anyNonArray); i >= 0 {
			kinds[i] = types.Text
		}
		if kinds[0] == anyArray {
			kinds[0], kinds[1] = types.Numeric.Array(), types.Numeric.Array()
		}
		if f.result == anyKind {
			result = must(types.Named("varchar", []int32{2}))
		}
		rapid.Check(t, func(t *rapid.T) {
			e := newCall(FuncID(id), result)
			for i, kind := range kinds {
				e.Args = append(e.Args, NewColumn(i, kind.Type()))
			}
			if i := rapid.IntRange(0, 2).Draw(t, "constant"); i < len(kinds) {
				e.Args[i] = NewConst(kinds[i].Type(), valuesOf(t, kinds[i]).Draw(t, "value"))
			}
			for i, kind := range kinds {
				if words := kernelWords[f.name]; kind == types.Text && words != nil {
					e.Args[i] = NewConst(kind.Type(), types.TextValue(rapid.SampledFrom(words).Draw(t, "word")))
				} else if i > 0 && len(kinds) > 2 && rapid.Bool().Draw(t, "shared") {
					e.Args[i] = NewConst(kind.Type(), valuesOf(t, kind).Draw(t, "value"))
				}
			}
			v := Compile(e)
			checkBatch(t, v, drawBatch(t, kinds...))
			checkBatch(t, v, drawBatch(t, kinds...))
		})
	}
}

func TestConditionalsAgreeWithRows(t *testing.T) {
	kinds := []types.Kind{types.Int4, types.Int4, types.Numeric, types.Text}
	exprs := []*Expr{{Op: In, Type: types.Bool.Type(), Args: []*Expr{
		NewColumn(0, types.Int4.Type()), NewColumn(1, types.Int4.Type()), parse(t, "2"),
	}}}
	for _, sql := range []string{
		"(a > 1) AND ((b < 10) OR (c >= 2)) AND (d !~~ 'a%')",
		"NOT ((a = b) OR (d IS NULL) OR ((c < 1.5) AND (b <> 0)))",
		"(a > 1) AND (CASE WHEN b > 2 THEN c > 1 WHEN b < 0 THEN true END)",
		"CASE WHEN b = 0 THEN 0 WHEN a > 2 THEN a / b ELSE NULL END",
		"CASE WHEN a > 2 THEN c WHEN b > 2 THEN 1.5 END",
		"CASE WHEN b > 1 THEN CASE a WHEN 1 THEN 'one' WHEN b THEN d ELSE d || 'x' END END",
		"CASE WHEN b > 1 THEN COALESCE(a, c, 7) ELSE COALESCE(a, b) END",
		"(b > 0) AND (a IN (1, 3, 100)) OR (c IN (1, 0.2, NULL)) OR (d IN ('a', ''))",
	} {
		exprs = append(exprs, parse(t, sql, kinds...))
	}
	for _, e := range exprs {
		v := Compile(e)
		rapid.Check(t, func(t *rapid.T) { checkBatch(t, v, drawBatch(t, kinds...)) })
	}
}

func TestUnreachedRowsRaiseNothing(t *testing.T) {
	in := vector.NewBatch([]types.Type{types.Int4.Type()})
	for _, x := range []types.Value{types.IntValue(0), types.IntValue(5), types.Null} {
		in.AppendRow(x)
	}
	for sql, want := range map[string]vector.Selection{
		"(a <> 0) AND (10 / a = 2)":                         {1},
		"(a = 0) OR (10 / a = 2)":                           {0, 1},
		"CASE WHEN a = 0 THEN false ELSE 10 / a = 2 END":    {1},
		"CASE WHEN a > 9 THEN 1 / 0 = 1 ELSE a = 0 END":     {0},
		"CASE a WHEN 0 THEN true WHEN 25 / a THEN true END": {0, 1},
		"COALESCE(a, 1, 1 / 0) = 1":                         {2},
		"10 / NULLIF(a, 0) = 2":                             {1},
	} {
		v := Compile(Fold(parse(t, sql, types.Int4)))
		if _, err := v.Eval(newEnv(t), in); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
		if got, err := v.Select(newEnv(t), in); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", sql, got, err, want)
		}
	}
}

func TestEachRunHasItsParameters(t *testing.T) {
	in := vector.NewBatch([]types.Type{types.Int4.Type()})
	for i := range 3 {
		in.AppendRow(types.IntValue(i))
	}
	for _, sql := range []string{"a = $1", "a IN ($1, 9)", "a + $1 = (a * 2)"} {
		v := Compile(parse(t, sql, types.Int4))
		for i := range int32(3) {
			if got := must(v.Select(newEnv(t, types.IntValue(i)), in)); !slices.Equal(got, vector.Selection{i}) {
				t.Errorf("%s with %d: got %v", sql, i, got)
			}
		}
	}
}

func TestVolatileCallsRunOncePerRow(t *testing.T) {
	e := parse(t, "CASE floor(random() * 2) WHEN 0 THEN 1 WHEN 1 THEN 2 END")
	out := must(Compile(e).Eval(newEnv(t), &vector.Batch{Rows: 200}))
	if len(out.Nulls) > 0 || !slices.Contains(out.Ints, 1) || !slices.Contains(out.Ints, 2) {
		t.Errorf("got %v, with NULLs %v", out.Ints, out.Nulls)
	}
}
