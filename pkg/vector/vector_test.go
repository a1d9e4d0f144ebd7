package vector

import (
	"bytes"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

var anyKind = rapid.SampledFrom([]types.Kind{types.Int8, types.Float8, types.Text, types.Numeric})

// drawValues gives columns of each packed width, with and without NULLs,
// repeats, mixed scales and numerics too big for an integer.
func drawValues(t *rapid.T, kind types.Kind, rows int) []types.Value {
	base, shift := rapid.Int64().Draw(t, "base"), rapid.SampledFrom([]int{0, 31, 32, 47, 48, 55, 56, 64}).Draw(t, "shift")
	scale, wide := rapid.Int16Range(0, 300), kind == types.Numeric && rapid.Bool().Draw(t, "wide")
	if !wide {
		scale = rapid.Just(scale.Draw(t, "scale"))
	}
	value := rapid.Custom(func(t *rapid.T) types.Value {
		switch {
		case kind == types.Float8:
			return types.Value{Float: rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Copysign(0, -1)})).Draw(t, "float")}
		case kind == types.Text:
			return types.TextValue(rapid.String().Draw(t, "text"))
		case wide && rapid.Bool().Draw(t, "big"):
			return types.Value{Bytes: rapid.SliceOfN(rapid.Byte(), 1, 30).Draw(t, "digits")}
		}
		v := types.IntValue(base + int64(rapid.Uint64().Draw(t, "distance")>>shift))
		if kind == types.Numeric {
			v.Scale = scale.Draw(t, "scale")
		}
		return v
	})
	if rapid.Bool().Draw(t, "repeats") {
		value = rapid.SampledFrom(rapid.SliceOfN(value, 1, 4).Draw(t, "entries"))
	}
	if rapid.Bool().Draw(t, "nulls") {
		value = rapid.OneOf(value, rapid.Just(types.Null))
	}
	return rapid.SliceOfN(value, rows, rows).Draw(t, "values")
}

func vectorOf(kind types.Kind, values []types.Value) *Vector {
	v := New(kind)
	for _, x := range values {
		v.Append(x)
	}
	return v
}

// drawSelection returns rows in any order, and their values.
func drawSelection(t *rapid.T, values []types.Value) (sel Selection, selected []types.Value) {
	if len(values) == 0 || rapid.Bool().Draw(t, "all") {
		return nil, values
	}
	sel = append(Selection{}, rapid.SliceOf(rapid.Int32Range(0, int32(len(values)-1))).Draw(t, "rows")...)
	for _, row := range sel {
		selected = append(selected, values[row])
	}
	return sel, selected
}

func same(a, b types.Value) bool {
	return a.Null == b.Null && a.Int == b.Int && a.Scale == b.Scale &&
		math.Float64bits(a.Float) == math.Float64bits(b.Float) && bytes.Equal(a.Bytes, b.Bytes)
}

func expect(t rapid.TB, v *Vector, want []types.Value) {
	t.Helper()
	if v.Len() != len(want) {
		t.Fatalf("got %d values, want %d", v.Len(), len(want))
	}
	for i, x := range want {
		if !same(v.Value(i), x) {
			t.Fatalf("value %d is %+v, want %+v", i, v.Value(i), x)
		}
	}
}

func TestColumnRoundTrip(t *testing.T) {
	var e Encoder
	picked, out := New(types.Text), New(types.Text) // reused across kinds, as in a scan
	rapid.Check(t, func(t *rapid.T) {
		kind := anyKind.Draw(t, "kind")
		values := drawValues(t, kind, rapid.IntRange(0, 70).Draw(t, "rows"))
		sel, written := drawSelection(t, values)
		picked.Select(vectorOf(kind, values), sel)
		expect(t, picked, written)

		e.Dictionaries = rapid.Bool().Draw(t, "dictionaries")
		d := NewDecoder(e.AppendColumn(nil, picked))
		c := d.Column(len(written))
		if d.Err() != nil || d.Len() != 0 {
			t.Fatalf("decoding leaves %d bytes, and %v", d.Len(), d.Err())
		}
		sel, want := drawSelection(t, written)
		if err := c.Read(kind, sel, out); err != nil {
			t.Fatal(err)
		}
		expect(t, out, want)
		least, greatest, known := c.Range()
		for _, x := range written {
			if known && !x.Null && (x.Int < least.Int || x.Int > greatest.Int || x.Scale != least.Scale) {
				t.Fatalf("%+v lies outside %+v to %+v", x, least, greatest)
			}
		}
	})
}

func TestDictionaryBounds(t *testing.T) {
	for distinct, want := range map[int]byte{1: dictionary, 257: dictionary, maxEntries: dictionary, maxEntries + 1: plainBytes} {
		values := make([]types.Value, BatchRows)
		for i := range values {
			values[i] = types.TextValue(strconv.Itoa(i % distinct))
		}
		e, out := Encoder{Dictionaries: true}, New(types.Text)
		d := NewDecoder(e.AppendColumn(nil, vectorOf(types.Text, values)))
		c := d.Column(len(values))
		if c.encoding != want {
			t.Errorf("%d distinct values get encoding %d, want %d", distinct, c.encoding, want)
		}
		if err := c.Read(types.Text, nil, out); err != nil {
			t.Fatal(err)
		}
		expect(t, out, values)
	}
}

func TestAppendRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := anyKind.Draw(t, "kind")
		v, all := New(kind), []types.Value(nil)
		for range 3 {
			values := drawValues(t, kind, rapid.IntRange(0, 10).Draw(t, "rows"))
			sel, selected := drawSelection(t, values)
			src := vectorOf(kind, values)
			v.AppendRows(src, sel)
			clear(src.Data) // v has its own copy
			all = append(all, selected...)
			expect(t, v, all)
		}
	})
}

func TestTruncatedBatchIsAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in, out := &Batch{Rows: rapid.IntRange(0, 12).Draw(t, "rows")}, &Batch{}
		var columns [][]types.Value
		for _, kind := range rapid.SliceOfN(anyKind, 0, 3).Draw(t, "kinds") {
			values := drawValues(t, kind, in.Rows)
			columns, in.Columns, out.Columns = append(columns, values), append(in.Columns, vectorOf(kind, values)), append(out.Columns, New(kind))
		}
		e := Encoder{Dictionaries: rapid.Bool().Draw(t, "dictionaries")}
		encoded := e.AppendBatch(nil, in)
		for n := range encoded {
			if err := out.Decode(encoded[:n]); !pgerror.Is(err, pgerror.DataCorrupted) {
				t.Fatalf("%d of %d bytes give %v", n, len(encoded), err)
			}
		}
		if err := out.Decode(encoded); err != nil || out.Rows != in.Rows {
			t.Fatalf("the whole gives %d rows and %v", out.Rows, err)
		}
		for i, values := range columns {
			expect(t, out.Columns[i], values)
		}
	})
}

func TestValueRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := drawValues(t, anyKind.Draw(t, "kind"), 1)[0]
		encoded := AppendValue(nil, x)
		for n := range len(encoded) + 1 {
			d := NewDecoder(encoded[:n])
			if got, whole := d.Value(), n == len(encoded); (d.Err() == nil) != whole || whole && !same(got, x) {
				t.Fatalf("%d of %d bytes give %+v and %v", n, len(encoded), got, d.Err())
			}
		}
	})
}
