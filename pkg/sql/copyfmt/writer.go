package copyfmt

import (
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Writer writes the data of a COPY TO, with one Write for each row.
type Writer struct {
	// Types are those of the columns. Only the binary format needs them, and only for enums.
	Types []types.Type

	options Options
	out     io.Writer
	names   []string
	style   *types.Style
	encoder *encoding.Encoder // nil for UTF-8
	special [256]bool         // the bytes that call for quotes or an escape

	row, scratch []byte
	bytes        int64
}

// NewWriter writes rows of the named columns to w.
func NewWriter(w io.Writer, names []string, o Options, style *types.Style) *Writer {
	writer := &Writer{options: o, out: w, names: names, style: style}
	if o.encoding != nil {
		writer.encoder = o.encoding.NewEncoder()
	}
	special := append([]byte(controls), '\\', o.delimiter)
	if o.csv {
		special = []byte{'\n', '\r', o.quote, o.delimiter}
	}
	for _, c := range special {
		writer.special[c] = true
	}
	return writer
}

// Header starts the data, with a line of names if the options ask for it.
func (w *Writer) Header() error {
	if w.options.binary {
		w.row = append(w.row, binaryHeader...)
	}
	if w.options.headerLines == 0 {
		return nil
	}
	for i, name := range w.names {
		start := w.startField(i)
		w.row = append(w.row, name...)
		w.protect(start, false)
	}
	return w.endRow()
}

// Bytes returns how many have been written.
func (w *Writer) Bytes() int64 { return w.bytes }

func (w *Writer) send(row []byte) error {
	n, err := w.out.Write(row)
	w.bytes += int64(n)
	return err
}

// Trailer ends the data.
func (w *Writer) Trailer() error {
	if !w.options.binary {
		return nil
	}
	return w.send(append(w.row, trailer...))
}

// Write writes the rows of a batch.
func (w *Writer) Write(rows *vector.Batch) error {
	if w.options.binary {
		return w.writeBinary(rows)
	}
	for row := range rows.Rows {
		for i, v := range rows.Columns {
			start := w.startField(i)
			if v.IsNull(row) {
				w.row = append(w.row, w.options.null...)
				continue
			}
			w.row = types.Append(w.row, v.Kind, v.Value(row), w.style)
			if w.protect(start, w.options.forceQuote[i]); len(w.row) > maxRecordBytes {
				return rowTooBig() // and could not be loaded again
			}
		}
		if err := w.endRow(); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) startField(i int) int {
	if i > 0 {
		w.row = append(w.row, w.options.delimiter)
	}
	return len(w.row)
}

// protect quotes or escapes the value at the end of the row, if it needs that
// to be read back.
func (w *Writer) protect(start int, force bool) {
	o, value := &w.options, w.row[start:]
	ambiguous := o.csv && (string(value) == o.null || len(w.names) == 1 && string(value) == endMarker)
	if !force && !ambiguous && !slices.ContainsFunc(value, func(c byte) bool { return w.special[c] }) {
		return
	}
	w.scratch = append(w.scratch[:0], value...)
	if o.csv {
		w.row = o.appendQuoted(w.row[:start], w.scratch)
	} else {
		w.row = w.appendEscaped(w.row[:start], w.scratch)
	}
}

func (o *Options) appendQuoted(dst, value []byte) []byte {
	dst = append(dst, o.quote)
	for _, c := range value {
		if c == o.quote || c == o.escape {
			dst = append(dst, o.escape)
		}
		dst = append(dst, c)
	}
	return append(dst, o.quote)
}

func (w *Writer) appendEscaped(dst, value []byte) []byte {
	for _, c := range value {
		if w.special[c] {
			dst = append(dst, '\\')
			if i := strings.IndexByte(controls, c); i >= 0 {
				c = controlLetters[i]
			}
		}
		dst = append(dst, c)
	}
	return dst
}

func (w *Writer) endRow() error {
	w.row = append(w.row, '\n')
	line := w.row
	w.row = w.row[:0]
	if w.encoder != nil {
		encoded, n, err := transform.Append(w.encoder, w.scratch[:0], line)
		if err != nil {
			return w.options.untranslatable(line[n:])
		}
		line, w.scratch = encoded, encoded
	}
	return w.send(line)
}
