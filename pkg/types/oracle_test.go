package types

// Each file in testdata is a table of cases, with PostgreSQL's answers.

import (
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"drupe/pkg/pgerror"
)

var newYork = &Style{Zone: findZone([]byte("america/new_york")), Order: MDY, ExtraFloatDigits: 1}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// typeNamed reads a type such as numeric(5,2).
func typeNamed(text string) Type {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(,)", r) })
	var mods []int32
	for _, word := range words[1:] {
		mods = append(mods, int32(must(strconv.Atoi(word))))
	}
	return must(Named(words[0], mods))
}

func literal(k Kind, text string) Value { return must(Parse(k.Type(), []byte(text), newYork, nil)) }

func describe(err error) string { return fmt.Sprintf("%s: %s", pgerror.From(err).Code, err) }

// show prints a result of the kind, or its error.
func show(k Kind) func(Value, error) string {
	return func(v Value, err error) string {
		switch {
		case err != nil:
			return describe(err)
		case v.Null:
			return "NULL"
		}
		return string(Append(nil, k, v, newYork))
	}
}

func asInt(n int64, err error) (Value, error)         { return IntValue(n), err }
func asInterval(d Duration, err error) (Value, error) { return d.Value(), err }

func checkTable(t *testing.T, name string, answer func(columns []string) string) {
	t.Helper()
	for line := range strings.Lines(string(must(os.ReadFile("testdata/" + name + ".txt")))) {
		if line[0] == '#' {
			continue
		}
		columns := strings.Split(strings.TrimSuffix(line, "|\n"), "|")
		last := len(columns) - 1
		if got := answer(columns); got != columns[last] {
			t.Errorf("%q = %q, want %q", columns[:last], got, columns[last])
		}
	}
}

func TestInputAndOutput(t *testing.T) {
	var scratch []byte
	checkTable(t, "input", func(c []string) string {
		return show(typeNamed(c[0]).Kind)(Parse(typeNamed(c[0]), []byte(c[1]), newYork, nil))
	})
	checkTable(t, "input", func(c []string) string {
		return show(typeNamed(c[0]).Kind)(ParserFor(typeNamed(c[0]))([]byte(c[1]), newYork, &scratch))
	})
}

func TestHash(t *testing.T) {
	checkTable(t, "hash", func(c []string) string {
		k := typeNamed(c[0]).Kind
		return strconv.Itoa(int(int32(Hash(k, literal(k, c[1])))))
	})
}

func TestBinaryFormat(t *testing.T) {
	checkTable(t, "binary", func(c []string) string {
		k := typeNamed(c[0]).Kind
		return hex.EncodeToString(AppendBinary(nil, k, literal(k, c[1])))
	})
}

func TestNumericFunctions(t *testing.T) {
	operators := map[string]func(a, b Value) (Value, error){
		"+": AddNumeric, "-": SubNumeric, "*": MulNumeric, "/": DivNumeric, "%": ModNumeric, "^": PowerNumeric,
		"round": func(a, b Value) (Value, error) { return RoundNumeric(a, int(b.Int)) },
		"trunc": func(a, b Value) (Value, error) { return TruncNumeric(a, int(b.Int)) },
	}
	functions := map[string]func(Value) (Value, error){
		"ceil": CeilNumeric, "floor": FloorNumeric, "sqrt": SqrtNumeric,
		"abs":  func(v Value) (Value, error) { return AbsNumeric(v), nil },
		"sign": func(v Value) (Value, error) { return SignNumeric(v), nil },
		"int4": func(v Value) (Value, error) { return asInt(NumericToInt(v, Int4)) },
		"float8": func(v Value) (Value, error) {
			f, err := NumericToFloat(v, Float8)
			return FloatToNumeric(f, Float8), err
		},
	}
	checkTable(t, "numeric", func(c []string) string {
		if c[2] == "" {
			return show(Numeric)(functions[c[0]](literal(Numeric, c[1])))
		}
		return show(Numeric)(operators[c[0]](literal(Numeric, c[1]), literal(Numeric, c[2])))
	})
}

func TestDatetimeArithmetic(t *testing.T) {
	instant := func(text string) int64 { return literal(Timestamptz, text).Int }
	duration := func(text string) Duration { return DurationOf(literal(Interval, text)) }
	checkTable(t, "datetime", func(c []string) string {
		switch a, b := c[1], c[2]; c[0] {
		case "add":
			return show(Timestamptz)(asInt(AddInterval(instant(a), duration(b), newYork.Zone)))
		case "subtract":
			return show(Interval)(asInterval(SubTimestamps(instant(a), instant(b))))
		case "age":
			return show(Interval)(asInterval(Age(instant(a), instant(b), newYork.Zone)))
		case "multiply":
			return show(Interval)(asInterval(duration(a).Mul(literal(Float8, b).Float)))
		case "divide":
			return show(Interval)(asInterval(duration(a).Div(literal(Float8, b).Float)))
		default:
			zone, err := ZoneNamed(b)
			if err != nil {
				return describe(err)
			}
			return show(Timestamp)(asInt(ToLocal(instant(a), zone)))
		}
	})
}

func TestFields(t *testing.T) {
	checkTable(t, "fields", func(c []string) string {
		k := typeNamed(c[2]).Kind
		u, err := ParseUnit(k, []byte(c[1]))
		if err != nil {
			return describe(err)
		}
		f := map[string]struct {
			call   func(Kind, Unit, Value, *time.Location) (Value, error)
			result Kind
		}{"extract": {Extract, Numeric}, "date_part": {DatePart, Float8}, "date_trunc": {Truncate, k}}[c[0]]
		return show(f.result)(f.call(k, u, literal(k, c[3]), newYork.Zone))
	})
}
