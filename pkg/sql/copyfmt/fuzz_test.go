package copyfmt

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

const binaryRow = "\x00\x02\x00\x00\x00\x04\x00\x00\x00\x07\x00\x00\x00\x01x"

func TestReadBinary(t *testing.T) {
	for data, want := range map[string]string{
		binaryHeader + binaryRow + trailer:                           "7|x",
		binaryHeader + binaryRow:                                     "7|x",
		signature + "\x00\x00\x00\x01\x00\x00\x00\x02ab" + binaryRow: "7|x",
		binaryHeader + "\x00\x02\xff\xff\xff\xff\x00\x00\x00\x00":    "NULL|",
		"1\tx\n": "22P04 COPY file signature not recognized",
		signature + "\x00\x02\x00\x00\x00\x00\x00\x00":                 "22P04 unrecognized critical flags in COPY file header",
		binaryHeader + binaryRow + trailer + "x":                       "7|x22P04 received copy data after EOF marker\nCOPY t, line 2",
		binaryHeader + "\x00\x03":                                      "22P04 row field count is 3, expected 2\nCOPY t, line 1",
		binaryHeader + binaryRow[:14]:                                  "22P04 unexpected EOF in COPY data\nCOPY t, line 1, column b",
		binaryHeader + "\x00\x02\xff\xff\xff\xfe":                      "22P04 invalid field size\nCOPY t, line 1, column a",
		binaryHeader + "\x00\x02\x7f\xff\xff\xff":                      "54000 requested length too large\nCOPY t, line 1, column a",
		binaryHeader + "\x00\x02\x00\x00\x00\x0512345\x00\x00\x00\x00": "22P03 incorrect binary data format\nCOPY t, line 1, column a",
		binaryHeader + binaryRow[:14] + "\xff":                         "22021 invalid byte sequence for encoding \"UTF8\": 0xff\nCOPY t, line 1, column b",
	} {
		rows, err := readAll(newReader(iotest.OneByteReader(strings.NewReader(data)), "format=binary", intAndText))
		if got := strings.Join(rows, ",") + describe(err); got != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

// FuzzRead checks that data reads the same however it arrives, fails only on purpose,
// and, if it loads, can be written and read again.
func FuzzRead(f *testing.F) {
	specs := []string{
		"", "format=csv header", "format=binary", `format=csv escape=\ header=match force_null=(a)`,
		"format=csv on_error=ignore header=2", "encoding=sjis delimiter=| null=N",
	}
	tables := [][]types.Type{intAndText, columnsOf(types.Text), columnsOf(types.Numeric, types.Date, types.Bytea)}
	for i, data := range []string{
		"1\tx\\n\n\\N\t\\101\n\\.\n", "\uFEFFa,b\r\n1,\"x\"\"\r\n\"\r\n", binaryHeader + binaryRow + trailer,
		"a,b\n\"\",\"\\\"\"\n", "t\n\n1.5,2024-01-01,\\x00\n1,5,x,\n", "1|\x95\x5c\n",
	} {
		for table := range tables {
			f.Add(uint8(i), uint8(table), []byte(data))
		}
	}
	f.Fuzz(func(t *testing.T, option, table uint8, data []byte) {
		spec, columns := specs[int(option)%len(specs)], tables[int(table)%len(tables)]
		r := newReader(bytes.NewReader(data), spec, columns)
		var rows []string
		var written bytes.Buffer
		format := [...]string{"", "format=csv", "format=binary"}[len(data)%3]
		w := NewWriter(&written, names[:len(columns)], mustOptions(format, len(columns), false), style)
		writeErr := w.Header()
		batch, err := r.Next()
		for ; batch != nil; batch, err = r.Next() {
			rows, writeErr = append(rows, show(batch)...), cmp.Or(writeErr, w.Write(batch))
		}
		if err != nil && pgerror.From(err).Code == pgerror.InternalError {
			t.Fatal(err)
		}
		slow, slowErr := readAll(newReader(iotest.OneByteReader(bytes.NewReader(data)), spec, columns))
		if (err == nil) != (slowErr == nil) || err == nil && !slices.Equal(rows, slow) {
			t.Fatalf("at once %q, %v; byte by byte %q, %v", rows, err, slow, slowErr)
		}
		writeErr = cmp.Or(writeErr, w.Trailer())
		if again, err := readAll(newReader(&written, format, columns)); !slices.Equal(rows, again) || cmp.Or(writeErr, err) != nil {
			t.Fatalf("%q came back from %q as %q, %v, %v", rows, format, again, writeErr, err)
		}
	})
}
