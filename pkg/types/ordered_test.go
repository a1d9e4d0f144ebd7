package types_test

import (
	"bytes"
	"encoding/hex"
	"math"
	"testing"

	"pgregory.net/rapid"

	"drupe/pkg/types"
)

// closeValues gives values that are often equal, or nearly.
func closeValues(k types.Kind) *rapid.Generator[types.Value] {
	return rapid.Custom(func(t *rapid.T) types.Value {
		switch {
		case k == types.Numeric:
			text := rapid.StringMatching(`NaN|-?Infinity|-?[019]{1,3}(0{19})?(\.[019]{0,3}(0{19}1?)?)?(e-?(1|300))?`).Draw(t, "text")
			v, err := types.Parse(k.Type(), []byte(text), nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			return v
		case k == types.Interval:
			return types.Duration{
				Months: rapid.Int32Range(-1, 1).Draw(t, "months"),
				Days:   30 * rapid.Int32Range(-2, 2).Draw(t, "days"),
				Micros: rapid.OneOf(rapid.Int64(), rapid.Just[int64](30*86400e6)).Draw(t, "micros"),
			}.Value()
		case k == types.UUID:
			return types.Value{Bytes: rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "bytes")}
		case k.Form() == types.Ints:
			return types.IntValue(rapid.Int64().Draw(t, "int"))
		case k.Form() == types.Floats:
			odd := rapid.SampledFrom([]float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1)})
			return types.Value{Float: rapid.OneOf(rapid.Float64(), odd).Draw(t, "float")}
		}
		return types.Value{Bytes: rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, ' ', 'a', 0xff}), 0, 4).Draw(t, "bytes")}
	})
}

func TestOrderedBytesSortAsValuesDo(t *testing.T) {
	for _, k := range []types.Kind{types.Int8, types.Float8, types.Numeric, types.Bytea, types.Bpchar, types.UUID, types.Interval} {
		t.Run(k.Name(), rapid.MakeCheck(func(t *rapid.T) {
			values := rapid.SliceOfN(closeValues(k), 30, 30).Draw(t, "values")
			for _, a := range values {
				for _, b := range values {
					x, y := types.AppendOrdered([]byte("key"), k, a), types.AppendOrdered([]byte("key"), k, b)
					want := types.Compare(k, a, b)
					if bytes.Compare(x, y) != want || want != 0 && bytes.HasPrefix(x, y) {
						t.Fatalf("%v and %v compare as %d, but give %x and %x", a, b, want, x, y)
					}
				}
			}
		}))
	}
}

func TestOrderedBytesNeverChange(t *testing.T) {
	for _, c := range []struct {
		kind       types.Kind
		text, want string
	}{
		{types.Int2, "0", "80"}, {types.Int2, "300", "82012c"}, {types.Int4, "300", "82012c"}, {types.Int8, "300", "82012c"},
		{types.Int4, "-1", "7f"}, {types.Int4, "-2", "7efe"}, {types.Int8, "-9223372036854775808", "778000000000000000"},
		{types.Float4, "1", "bff0000000000000"}, {types.Numeric, "12.50", "0481020d3300"}, {types.Numeric, "-1", "027efef4ff"},
		{types.Bytea, `\x6100`, "6100ff0001"}, {types.Bpchar, "a ", "610001"}, {types.Interval, "1 mon", "811e80"},
	} {
		v, err := types.Parse(c.kind.Type(), []byte(c.text), nil, nil)
		if got := hex.EncodeToString(types.AppendOrdered(nil, c.kind, v)); err != nil || got != c.want {
			t.Errorf("%s %s gives %s, %v; want %s", c.kind, c.text, got, err, c.want)
		}
	}
}
