package types

import (
	"testing"

	"drupe/pkg/pgerror"
)

func TestNamed(t *testing.T) {
	for _, c := range []struct {
		name string
		mods []int32
		want string
	}{
		{"int4", nil, "integer"},
		{"varchar", []int32{5}, "character varying(5)"},
		{"numeric", []int32{10, -2}, "numeric(10,-2)"},
		{"timestamptz", []int32{9}, "timestamp(6) with time zone"},
		{"interval", []int32{int32(maskMinute | maskSecond), 2}, "interval minute to second(2)"},
		{"bpchar", []int32{0}, "22023: length for type char must be at least 1"},
		{"numeric", []int32{1001}, "22023: NUMERIC precision 1001 must be between 1 and 1000"},
		{"text", []int32{1}, `42601: type modifier is not allowed for type "text"`},
		{"jsonpath", nil, "0A000: type jsonpath is not supported"},
		{"blob", nil, `42704: type "blob" does not exist`},
	} {
		typ, err := Named(c.name, c.mods)
		got := typ.String()
		if err != nil {
			got = describe(err)
		}
		if got != c.want {
			t.Errorf("Named(%s, %v) = %s, want %s", c.name, c.mods, got, c.want)
		}
	}
}

func TestDateOrder(t *testing.T) {
	const refused = ""
	for text, byOrder := range map[string][4]string{
		"01/02/03":   {NoOrder: refused, MDY: "2003-01-02", DMY: "2003-02-01", YMD: "2001-02-03"},
		"03/04/2024": {MDY: "2024-03-04", DMY: "2024-04-03"},
		"29/02/2024": {DMY: "2024-02-29"},
		"8 Jan 1999": {"1999-01-08", "1999-01-08", "1999-01-08", "1999-01-08"},
		"2024/3/4":   {"2024-03-04", "2024-03-04", "2024-03-04", "2024-03-04"},
	} {
		for order, want := range byOrder {
			v, err := Parse(Date.Type(), []byte(text), &Style{Order: DateOrder(order)}, nil)
			if want == refused {
				if err == nil || pgerror.From(err).Hint == "" {
					t.Errorf("%s in order %d: got %v, want an error with a hint", text, order, err)
				}
			} else if got := show(Date)(v, err); got != want {
				t.Errorf("%s in order %d = %s, want %s", text, order, got, want)
			}
		}
	}
}

func TestRelativeDates(t *testing.T) {
	style := *newYork
	style.Now = literal(Timestamptz, "2024-03-01 02:00:00.5Z").Int
	for text, want := range map[string]string{
		"now":            "2024-02-29 21:00:00.5-05",
		"today":          "2024-02-29 00:00:00-05",
		"tomorrow 09:30": "2024-03-01 09:30:00-05",
	} {
		if got := show(Timestamptz)(Parse(Timestamptz.Type(), []byte(text), &style, nil)); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestLoadZone(t *testing.T) {
	july := literal(Timestamptz, "2024-07-01").Int
	for _, c := range []struct {
		name, canonical string
		minutesEast     int64
	}{
		{"utc", "UTC", 0},
		{"AMERICA/PORT-AU-PRINCE", "America/Port-au-Prince", -240},
		{"-7", "<-07>+07", -420},
		{"5.5", "<+05:30>-05:30", 330},
		{"utc+3", "UTC+3", -180},
		{"abc3def", "ABC3DEF", -120},
	} {
		for _, name := range []string{c.name, c.canonical} {
			zone, canonical, err := LoadZone(name)
			if err != nil || canonical != c.canonical || offsetAt(july, zone) != 60*c.minutesEast {
				t.Errorf("LoadZone(%s) = %s, %v; want %s at %d minutes", name, canonical, err, c.canonical, c.minutesEast)
			}
		}
	}
	for _, name := range []string{"", "Local", "America", "../UTC", "200"} {
		if _, _, err := LoadZone(name); !pgerror.Is(err, pgerror.InvalidParameterValue) {
			t.Errorf("LoadZone(%q): got %v, want a refusal", name, err)
		}
	}
}

func TestValidateText(t *testing.T) {
	for text, bytes := range map[string]string{"a\x00": "0x00", "é\xff": "0xff", "\xe2\x28\xa1b": "0xe2 0x28 0xa1", "\xf0\x9f": "0xf0 0x9f"} {
		want := `22021: invalid byte sequence for encoding "UTF8": ` + bytes
		if got := show(Text)(Value{}, ValidateText([]byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if err := ValidateText([]byte("é\uFFFD")); err != nil {
		t.Error(err)
	}
}

// commonValues are the sort that COPY meets in bulk.
var commonValues = map[string]string{
	"int4": "1234567", "int8": "-123456789012", "float8": "12345.678", "numeric(12,2)": "12345.67", "bool": "t",
	"bpchar(8)": "abc", "uuid": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "date": "2024-01-02",
	"timestamp": "2024-01-02 03:04:05.678", "timestamptz": "2024-01-02 03:04:05+01", "interval": "1 day 02:03:04",
}

func TestCommonValuesDoNotAllocate(t *testing.T) {
	var scratch, out []byte
	for name, text := range commonValues {
		k, parse, input := typeNamed(name).Kind, ParserFor(typeNamed(name)), []byte(text)
		if n := testing.AllocsPerRun(10, func() {
			v := must(parse(input, newYork, &scratch))
			out = AppendKey(AppendBinary(Append(out[:0], k, v, newYork), k, v), k, v)
			Hash(k, v)
		}); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	var scratch []byte
	for name, text := range commonValues {
		parse, input := ParserFor(typeNamed(name)), []byte(text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(parse(input, newYork, &scratch))
			}
		})
	}
}
