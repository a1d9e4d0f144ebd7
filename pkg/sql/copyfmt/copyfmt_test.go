package copyfmt

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var (
	style      = &types.Style{Zone: time.UTC, ExtraFloatDigits: 1}
	names      = []string{"a", "b", "c", "d", "e", "f"}
	intAndText = []types.Type{types.Int4.Type(), types.Text.Type()}
)

// optionList reads options written as name=value, or name=(column).
func optionList(spec string) (list []Option) {
	for _, word := range strings.Fields(spec) {
		var opt Option
		opt.Name, opt.Value, opt.HasValue = strings.Cut(word, "=")
		if strings.HasPrefix(opt.Value, "(") {
			opt = Option{Name: opt.Name, Columns: []string{strings.Trim(opt.Value, "()")}}
		}
		list = append(list, opt)
	}
	return list
}

func mustOptions(spec string, width int, from bool) Options {
	o, err := NewOptions(optionList(spec), names[:width], from)
	if err != nil {
		panic(err)
	}
	return o
}

func newReader(r io.Reader, spec string, columns []types.Type) *Reader {
	return NewReader(r, "t", names[:len(columns)], columns, mustOptions(spec, len(columns), true), style)
}

// readAll returns each row as its values joined by bars.
func readAll(r *Reader) (rows []string, err error) {
	for {
		batch, err := r.Next()
		if batch == nil {
			return rows, err
		}
		rows = append(rows, show(batch)...)
	}
}

func show(batch *vector.Batch) (rows []string) {
	for row := range batch.Rows {
		var values []string
		for _, v := range batch.Columns {
			value := "NULL"
			if !v.IsNull(row) {
				value = string(types.Append(nil, v.Kind, v.Value(row), style))
			}
			values = append(values, value)
		}
		rows = append(rows, strings.Join(values, "|"))
	}
	return rows
}

func describe(err error) string {
	if err == nil {
		return ""
	}
	e := pgerror.From(err)
	return strings.TrimSpace(fmt.Sprintf("%s %s\n%s", e.Code, e.Message, e.Where))
}

func TestOptionErrors(t *testing.T) {
	for spec, want := range map[string]string{
		"format=binary header":          "0A000 cannot specify HEADER in BINARY mode",
		"format=binary delimiter=,":     "42601 cannot specify DELIMITER in BINARY mode",
		"format=binary on_error=ignore": "42601 only ON_ERROR STOP is allowed in BINARY mode",
		"format=xml":                    `22023 COPY format "xml" not recognized`,
		"format":                        "42601 format requires a parameter",
		"header header":                 "42601 conflicting or redundant options",
		"colour=red":                    `42601 option "colour" not recognized`,
		"on_error=retry":                `22023 COPY ON_ERROR "retry" not recognized`,
		"reject_limit=3":                "22023 COPY REJECT_LIMIT requires ON_ERROR to be set to IGNORE",
		"delimiter=ab":                  "0A000 COPY delimiter must be a single one-byte character",
		"delimiter=a":                   `22023 COPY delimiter cannot be "a"`,
		"quote='":                       "0A000 COPY quote available only in CSV mode",
		"format=csv quote=,":            "22023 COPY delimiter and quote must be different",
		"format=csv null=a,b":           "0A000 COPY delimiter must not appear in the NULL specification",
		"force_null=(a)":                "0A000 COPY force null available only in CSV mode",
		"format=csv force_quote=(a)":    "0A000 COPY force quote only available using COPY TO",
		"format=csv force_null=(z)":     `42P10 FORCE_NULL column "z" not referenced by COPY`,
		"encoding=klingon":              `22023 argument to option "encoding" must be a valid encoding name`,
		"encoding=johab":                "0A000 encoding JOHAB is not supported",
		"encoding=iso-8859-1 freeze ":   "",
	} {
		if _, err := NewOptions(optionList(spec), names, true); describe(err) != want {
			t.Errorf("%s: got %q, want %q", spec, describe(err), want)
		}
	}
}

func TestRead(t *testing.T) {
	const csv = "format=csv "
	clean := []string{"1|x", "2|y"}
	for _, c := range []struct {
		spec, data string
		rows       []string
		err, hint  string
	}{
		{data: ""},
		{data: "1\tx\n2\ty\n", rows: clean},
		{data: "\uFEFF1\tx\r\n\r\n2\ty", rows: clean},
		{data: "1\tx\r2\ty\r", rows: clean},
		{data: "1\tx\n2\ty\n\\.\n\xff", rows: clean},
		{data: "1\tx\n2\ty\\.\n", rows: clean},
		{data: "\\N\t\\N\n\\061\t\\\\N\\t\\x41\\xg\\\t\\\n\n", rows: []string{"NULL|NULL", "1|\\N\tAxg\t\n"}},
		{spec: csv, data: ",\n\"1\",\"\"\n2,a\"b,\"\"\n\"c\n", rows: []string{"NULL|NULL", "1|", "2|ab,\"\nc"}},
		{spec: csv + `escape=\ quote='`, data: `1,'a\'b\\c\d'` + "\n\\.\nx", rows: []string{`1|a'b\c\d`}},
		{spec: csv + "force_null=(b) force_not_null=(b)", data: "1,\n2,\"\"\n", rows: []string{"1|", "2|NULL"}},
		{spec: csv + "header=match", data: "\n A ,\"b\"\n1,x\n2,y\n", rows: clean},
		{spec: csv + "header=3", data: "Title\n\na,b\n1,x\n2,y\n", rows: clean},
		{spec: csv + "encoding=win1252", data: "1,\x80\xe9\n", rows: []string{"1|€é"}},
		{spec: "encoding=sjis", data: "1\t\x95\x5c\n", rows: []string{"1|表"}},

		{data: "1\tx\n2\n", rows: clean[:1], err: "22P04 missing data for column \"b\"\nCOPY t, line 2: \"2\""},
		{data: "1\tx\ty\n", err: "22P04 extra data after last expected column\nCOPY t, line 1: \"1\tx\ty\""},
		{data: "1\tx\n2\ty\r\n", rows: clean[:1], err: "22P04 literal carriage return found in data\nCOPY t, line 2", hint: `\r`},
		{data: "1\t\\.x\n", err: "22P04 end-of-copy marker corrupt\nCOPY t, line 1"},
		{data: "1\t\\0\n", err: "22021 invalid byte sequence for encoding \"UTF8\": 0x00\nCOPY t, line 1: \"1\t\\0\""},
		{spec: csv, data: "1,\"x", err: "22P04 unterminated CSV quoted field\nCOPY t, line 1: \"1,\"x\""},
		{spec: csv, data: "1,\"x\ny\"\nz,\n", rows: []string{"1|x\ny"},
			err: "22P02 invalid input syntax for type integer: \"z\"\nCOPY t, line 3, column a: \"z\""},
		{spec: csv, data: "1;x\n", hint: "DELIMITER ';'",
			err: "22P02 invalid input syntax for type integer: \"1;x\"\nCOPY t, line 1, column a: \"1;x\""},
		{spec: csv + "header", data: "Title\na,b\n", hint: "HEADER",
			err: "22P02 invalid input syntax for type integer: \"a\"\nCOPY t, line 2, column a: \"a\""},
		{spec: csv + "header=match", data: "Title\na,b\n", hint: "HEADER",
			err: "22P04 wrong number of fields in header line: got 1, expected 2\nCOPY t, line 1: \"Title\""},
		{spec: csv + "header=match", data: "a,c\n",
			err: "22P04 column name mismatch in header line field 2: got \"c\", expected \"b\"\nCOPY t, line 1: \"a,c\""},
		{spec: csv, data: "1,x\n2,\xe9\n3,z\n", rows: clean[:1], hint: "ENCODING",
			err: "22021 invalid byte sequence for encoding \"UTF8\": 0xe9 0x0a 0x33\nCOPY t, line 2, column b"},
		{spec: csv + "encoding=win1252", data: "1,\x81\n", hint: "ENCODING",
			err: "22021 invalid byte sequence for encoding \"WIN1252\"\nCOPY t, line 1, column b"},
	} {
		source := strings.NewReader(c.data)
		rows, err := readAll(newReader(iotest.OneByteReader(source), c.spec, intAndText))
		if !cmp.Equal(rows, c.rows) || describe(err) != c.err {
			t.Errorf("%s %q: got %q, %q; want %q, %q", c.spec, c.data, rows, describe(err), c.rows, c.err)
		}
		if err == nil {
			continue
		}
		if hint := pgerror.From(err).Hint; !strings.Contains(hint, c.hint) || c.hint == "" && hint != "" {
			t.Errorf("%s %q: hint %q, want %q", c.spec, c.data, hint, c.hint)
		}
	}
}

func TestFirstErrorIsByRow(t *testing.T) {
	columns := []types.Type{types.Int4.Type(), types.Numeric.Type()}
	r := newReader(strings.NewReader("1\t1.5\n\n2\t2,5\nx\t3\n"), "", columns)
	if batch, err := r.Next(); err != nil || batch.Rows != 1 {
		t.Fatalf("got %v, %v; want the one good row", batch, err)
	}
	if got := pgerror.From(r.Locate(0, errors.New("refused"))).Where; got != "COPY t, line 1: \"1\t1.5\"" {
		t.Errorf("located at %q", got)
	}
	_, err := r.Next()
	if e := pgerror.From(err); e.Where != `COPY t, line 3, column b: "2,5"` || !strings.Contains(e.Hint, "decimal point") {
		t.Errorf("got %+v", *e)
	}
}

func TestSourceFailsAfterEndMarker(t *testing.T) {
	data := "1\tx\n\\.\n" + strings.Repeat("-", 2*blockBytes)
	source := io.MultiReader(strings.NewReader(data), iotest.ErrReader(pgerror.New(pgerror.QueryCanceled, "gave up")))
	if _, err := readAll(newReader(source, "", intAndText)); !pgerror.Is(err, pgerror.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessRecord(t *testing.T) {
	if _, err := readAll(newReader(endless('x'), "", intAndText)); !pgerror.Is(err, pgerror.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPaddingEndsBatchesEarly(t *testing.T) {
	wide, err := types.Named("bpchar", []int32{1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	r := newReader(strings.NewReader(strings.Repeat("1\tx\r\n", 40)+"z\tx"), "", []types.Type{types.Int4.Type(), wide})
	rows := 0
	batch, err := r.Next()
	for ; batch != nil; batch, err = r.Next() {
		if rows += batch.Rows; batch.Size() > maxGrowthBytes {
			t.Fatalf("a batch of %d bytes", batch.Size())
		}
	}
	if rows != 40 || pgerror.From(err).Where != `COPY t, line 41, column a: "z"` {
		t.Errorf("got %d rows and %q", rows, describe(err))
	}
}

func TestWrite(t *testing.T) {
	batch := vector.NewBatch(intAndText)
	batch.AppendRow(types.Null, types.TextValue(""))
	batch.AppendRow(types.IntValue(1), types.TextValue("é,\"\\\t\n"))
	for spec, want := range map[string]string{
		"":                           "\\N\t\n1\té,\"\\\\\\t\\n\n",
		"delimiter=, header":         "a,b\n\\N,\n1,é\\,\"\\\\\\t\\n\n",
		"format=csv encoding=latin1": ",\"\"\n1,\"\xe9,\"\"\\\t\n\"\n",
		`format=csv escape=\ header force_quote=(a)`: "a,b\n,\"\"\n\"1\",\"é,\\\"\\\\\t\n\"\n",
		"encoding=koi8r": "\\N\t\n22P05 character with byte sequence 0xc3 0xa9 in encoding \"UTF8\" has no equivalent in encoding \"KOI8R\"",
	} {
		var out strings.Builder
		w := NewWriter(&out, names[:2], mustOptions(spec, 2, false), style)
		err := errors.Join(w.Header(), w.Write(batch))
		if got := out.String() + describe(err); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

// Repeating the rows makes every kind of byte fall on a block's edge.
func TestRoundTrip(t *testing.T) {
	specs := []string{"", "delimiter=| null=z", "format=csv", `format=csv escape=\ null=N`, "format=csv quote=' delimiter=;"}
	value := rapid.StringOfN(rapid.SampledFrom([]rune("xN.é\\\"',;|\t\r\n\b ")), 0, 80, -1)
	rapid.Check(t, func(t *rapid.T) {
		spec, width := rapid.SampledFrom(specs).Draw(t, "options"), rapid.IntRange(1, 3).Draw(t, "width")
		columns := []types.Type{types.Text.Type(), types.Varchar.Type(), types.Text.Type()}[:width]
		batch := vector.NewBatch(columns)
		for batch.Rows = 0; batch.Rows < 5; batch.Rows++ {
			for _, v := range batch.Columns {
				v.Append(types.Value{Bytes: []byte(value.Draw(t, "value")), Null: rapid.IntRange(0, 5).Draw(t, "null") == 5})
			}
		}
		var out strings.Builder
		if err := NewWriter(&out, names[:width], mustOptions(spec, width, false), style).Write(batch); err != nil {
			t.Fatal(err)
		}
		times := min(1+blockBytes/out.Len(), 4000)
		got, err := readAll(newReader(strings.NewReader(strings.Repeat(out.String(), times)), spec, columns))
		if err != nil || len(got) != times*batch.Rows {
			t.Fatalf("%q: got %d rows of %d, and %v", out.String(), len(got), times*batch.Rows, err)
		}
		want := show(batch)
		for i, row := range got {
			if row != want[i%len(want)] {
				t.Fatalf("row %d: got %q, want %q", i, row, want[i%len(want)])
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const rows = 500_000
	price, _ := types.Named("numeric", []int32{12, 2})
	columns := []types.Type{types.Int8.Type(), types.Int4.Type(), price, types.Float8.Type(), types.Date.Type(), types.Text.Type()}
	var data strings.Builder
	for i := range rows {
		fmt.Fprintf(&data, "%d,%d,%d.%02d,%d.5,2024-%02d-%02d,item %d\n", i, i*7%100, i*31%9973, i%100, i*13%1009, 1+i%12, 1+i%28, i*17%5003)
	}
	b.SetBytes(int64(data.Len()))
	b.ReportAllocs()
	for b.Loop() {
		r := newReader(strings.NewReader(data.String()), "format=csv", columns)
		for n := 0; n < rows; {
			batch, err := r.Next()
			if batch == nil {
				b.Fatal(err)
			}
			n += batch.Rows
		}
	}
}
