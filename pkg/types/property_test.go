package types

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func drawNumeric(t *rapid.T) Value {
	return literal(Numeric, rapid.StringMatching(`-?[0-9]{1,22}(\.[0-9]{1,22})?`).Draw(t, "numeric"))
}

func drawValue(t *rapid.T, k Kind) Value {
	switch k {
	case Int8:
		return IntValue(rapid.Int64().Draw(t, "int"))
	case Float4:
		return Value{Float: float64(rapid.Float32().Draw(t, "float"))}
	case Float8:
		return Value{Float: rapid.Float64().Draw(t, "float")}
	case Numeric:
		return drawNumeric(t)
	case Date:
		return IntValue(rapid.Int64Range(firstDate, endDate-1).Draw(t, "date"))
	case Timestamp, Timestamptz:
		return IntValue(rapid.Int64Range(firstDate*microsPerDay, endTimestampDate*microsPerDay-1).Draw(t, "timestamp"))
	case Interval:
		micros := rapid.Int64Min(math.MinInt64+1).Draw(t, "micros") // the least has no text, as in PostgreSQL
		return Duration{micros, rapid.Int32().Draw(t, "days"), rapid.Int32().Draw(t, "months")}.Value()
	default:
		return Value{Bytes: rapid.SliceOfN(rapid.Byte(), uuidSize, uuidSize).Draw(t, "bytes")}
	}
}

func TestValuesSurviveTextAndBinary(t *testing.T) {
	for _, k := range []Kind{Int8, Float4, Float8, Numeric, Bytea, UUID, Date, Timestamp, Timestamptz, Interval} {
		t.Run(k.Name(), rapid.MakeCheck(func(t *rapid.T) {
			v := drawValue(t, k)
			text := Append(nil, k, v, newYork)
			for _, back := range []Value{literal(k, string(text)), must(ParseBinary(k.Type(), AppendBinary(nil, k, v)))} {
				if back.Int != v.Int || back.Float != v.Float || back.Scale != v.Scale || !bytes.Equal(back.Bytes, v.Bytes) {
					t.Fatalf("%s: %v came back as %v", text, v, back)
				}
			}
		}))
	}
}

func TestKeysAndHashesFollowCompare(t *testing.T) {
	// Each inner list holds equal values, and the lists ascend.
	for k, ladder := range map[Kind][][]string{
		Numeric: {
			{"-inf"}, {"-1e30", "-1000000000000000000000000000000.0"}, {"0", "0.00"},
			{"2", "2.0", "2.000000000000000000000000"}, {"20"}, {"inf"}, {"NaN"},
		},
		Float8:   {{"-inf"}, {"0", "-0"}, {"inf"}, {"NaN", "-NaN"}},
		Bpchar:   {{"", " "}, {"a", "a  "}, {"a b"}},
		Interval: {{"-1 hour", "-1 day +23 hours"}, {"1 day", "24 hours"}, {"1 mon", "30 days"}},
	} {
		for i, low := range ladder {
			for j, high := range ladder[i:] {
				for _, x := range low {
					for _, y := range high {
						a, b := literal(k, x), literal(k, y)
						order, sameKey := Compare(k, b, a), bytes.Equal(AppendKey(nil, k, a), AppendKey(nil, k, b))
						if order != min(j, 1) || sameKey != (j == 0) || j == 0 && Hash(k, a) != Hash(k, b) {
							t.Errorf("%s %q and %q: order %d, same key %v, or hashes differ", k, y, x, order, sameKey)
						}
					}
				}
			}
		}
	}
}

func TestNumericIdentities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawNumeric(t), drawNumeric(t)
		if back := must(SubNumeric(must(AddNumeric(a, b)), b)); Compare(Numeric, back, a) != 0 {
			t.Fatalf("a + b - b = %v, want %v", back, a)
		}
		if isZero(b) {
			return
		}
		if back := must(DivNumeric(must(MulNumeric(a, b)), b)); Compare(Numeric, back, a) != 0 {
			t.Fatalf("a * b / b = %v, want %v", back, a)
		}
	})
}

func TestCalendarAgreesWithGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		date := drawValue(t, Date).Int
		want := time.Unix(date*secondsPerDay+unixSecondsAtEpoch, 0).UTC()
		wantYear, wantWeek := want.ISOWeek()
		c := civilOf(date)
		y, w := isoWeek(date)
		if c != (civil{int64(want.Year()), int64(want.Month()), int64(want.Day())}) || c.date() != date ||
			y != int64(wantYear) || w != int64(wantWeek) {
			t.Fatalf("got %v in week %d of %d, want %v", c, w, y, want)
		}
	})
}

// Whatever input is accepted must print as text that is accepted too.
func TestArbitraryInput(t *testing.T) {
	piece := rapid.SampledFrom(strings.Split(
		`0|1|12|2024|99999999999999999999|2024-01-02|03:04:05|-|+|.|:|/| |T|P|J|e|x|\|{|jan|pm|bc|day|ago|Y|utc|é`, "|"))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "text"), "")
		raw := rapid.SliceOfN(rapid.Byte(), 0, 16).Draw(t, "binary")
		for k := range Kind(len(kinds)) {
			if v, err := Parse(k.Type(), []byte(text), newYork, nil); err == nil {
				literal(k, show(k)(v, nil))
			}
			if v, err := ParseBinary(k.Type(), raw); err == nil && k != Interval {
				literal(k, show(k)(v, nil))
			}
		}
	})
}
