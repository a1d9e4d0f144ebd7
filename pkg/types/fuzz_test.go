package types

import (
	"bytes"
	"testing"

	"drupe/pkg/pgerror"
)

var fuzzSeeds = []string{
	"1", "-1.5e3", "t", "NaN", `\x00ff`, "f81d4fae-7dec-11d0-a765-00a0c91e6bf6", "2024-02-29 01:02:03.5+05:30",
	"Feb 29 2024 1:02 pm America/New_York", "J2451187", "1 year 2 mons -3 days 04:05:06.7 ago", "P1Y2M3DT4H", "12:30:00-08",
	`{"a": [1, 2.5e1, null, "\u00e9"]}`, `[0:1][1:1]={{"1"},{NULL}}`, "{2024-01-01}", "{1,2}",
}

// eachType calls do with every type that has input, and a number that fuzzedType takes.
func eachType(do func(uint8, Type)) {
	for n := range 2 * uint8(Kinds) {
		do(n, fuzzedType(n))
	}
}

func fuzzedType(n uint8) Type {
	k := Kind(n/2) % Kinds
	if n%2 == 1 && k.HasArray() {
		k = k.Array()
	}
	return k.Type()
}

// checkInput demands a deliberate error, or a value that comes back from both formats.
func checkInput(t *testing.T, typ Type, v Value, err error) {
	if err != nil {
		if pgerror.From(err).Code == pgerror.InternalError {
			t.Fatal(err)
		}
		return
	}
	k := typ.Kind
	text, binary := Append(nil, k, v, newYork), AppendBinary(nil, k, v)
	if err := ValidateText(text); err != nil {
		t.Fatalf("%s %q: %v", k, text, err)
	}
	again, err := ParseBinary(typ, binary)
	if err != nil || !bytes.Equal(Append(nil, k, again, newYork), text) {
		t.Fatalf("%s %q came back from %x as %+v, %v", k, text, binary, again, err)
	}
	again, err = Parse(typ, text, newYork, nil)
	if err != nil || !bytes.Equal(Append(nil, k, again, newYork), text) {
		t.Fatalf("%s %q came back as %+v, %v", k, text, again, err)
	}
}

func FuzzParse(f *testing.F) {
	eachType(func(n uint8, typ Type) {
		for _, seed := range fuzzSeeds {
			if _, err := Parse(typ, []byte(seed), newYork, nil); err == nil && typ.Kind != Unknown && typ.Kind != Void {
				f.Add(n, []byte(seed))
			}
		}
	})
	f.Fuzz(func(t *testing.T, n uint8, text []byte) {
		if ValidateText(text) == nil {
			v, err := Parse(fuzzedType(n), text, newYork, nil)
			checkInput(t, fuzzedType(n), v, err)
		}
	})
}

func FuzzParseBinary(f *testing.F) {
	eachType(func(n uint8, typ Type) {
		for _, seed := range fuzzSeeds {
			if v, err := Parse(typ, []byte(seed), newYork, nil); err == nil && typ.Kind != Unknown && typ.Kind != Void {
				f.Add(n, AppendBinary(nil, typ.Kind, v))
			}
		}
	})
	f.Fuzz(func(t *testing.T, n uint8, data []byte) {
		v, err := ParseBinary(fuzzedType(n), data)
		checkInput(t, fuzzedType(n), v, err)
	})
}

// FuzzBinaryParserFor compares the short cuts with the long way.
func FuzzBinaryParserFor(f *testing.F) {
	targets := []Type{typeNamed("numeric(12,2)"), typeNamed("numeric(30,0)"), Date.Type(), Timestamp.Type(), Int4.Type(), Text.Type()}
	for _, text := range []string{"0.00", "-0.05", "1234.50", "10000.00", "9999999999.99", "10000000000.00", "1e15", "-1e25", "1.005", "NaN"} {
		f.Add(AppendBinary(nil, Numeric, literal(Numeric, text)))
	}
	f.Add([]byte("\x7f\xff\xff\xfe"))
	f.Add([]byte("\x7f\xff\xff\xff\xff\xff\xff\xfe"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, typ := range targets {
			got, want := show(typ.Kind)(BinaryParserFor(typ)(data, nil, nil)), show(typ.Kind)(ParseBinary(typ, data))
			if got != want {
				t.Errorf("%s %x: got %s, want %s", typ.Kind, data, got, want)
			}
		}
	})
}
