package copyfmt

import (
	"bytes"
	"io"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const byteOrderMark = "\uFEFF"

// Reader is a vector.Source over the data of a COPY FROM. It yields every row
// before a bad one, and then the error.
type Reader struct {
	splitter
	raw     io.Reader // before decoding
	columns []column
	style   *types.Style
	batch   *vector.Batch
	scratch []byte
	started bool
	rows    int // yielded so far
	err     error
}

// NewReader reads rows of the named columns from r. The table is for messages.
func NewReader(r io.Reader, table string, names []string, columns []types.Type, o Options, style *types.Style) *Reader {
	reader := &Reader{
		splitter: splitter{input: input{source: r}, Options: o, table: table, width: len(columns)},
		raw:      r,
		style:    style,
		batch:    vector.NewBatch(columns),
	}
	if o.encoding != nil {
		reader.source = o.encoding.NewDecoder().Reader(r)
	}
	for i, t := range columns {
		reader.columns = append(reader.columns, column{name: names[i], Type: t, parse: types.ParserFor(t)})
	}
	return reader
}

// Next returns the next rows. At the end of the data it drains the source,
// which may yet report that the client gave up.
func (r *Reader) Next() (*vector.Batch, error) {
	if !r.started {
		r.started = true
		r.err = r.readHeader()
	}
	for r.err == nil && !r.done {
		r.err = r.readRecords(vector.BatchRows)
		if r.convert(); r.batch.Rows > 0 {
			r.rows += r.batch.Rows
			return r.batch, nil
		}
	}
	if r.err == nil && !r.eof {
		r.eof = true
		_, r.err = io.Copy(io.Discard, r.raw)
	}
	return nil, r.err
}

// Locate adds to err the line that a row of the last batch came from.
func (r *Reader) Locate(row int, err error) error { return r.atRecord(err, &r.records[row]) }

// readRecords splits up to limit well-encoded records, and at least one unless
// the data ends. An error is about what follows them.
func (r *Reader) readRecords(limit int) error {
	r.records = r.records[:0]
	size := 0
	if r.buffered() < blockBytes/2 {
		size = blockBytes
	}
	for !r.done {
		if err := r.refill(size); err != nil {
			return err
		}
		if err := r.split(limit); err != nil || len(r.records) > 0 {
			if invalid := r.dropInvalid(); invalid != nil {
				return invalid
			}
			return err
		}
		const mostBytes = maxRecordBytes + len("\r\n") + len(endMarker)
		if r.buffered() >= mostBytes && !r.done {
			return r.atLine(rowTooBig(), r.line+1)
		}
		size = min(max(2*r.buffered(), blockBytes), mostBytes)
	}
	return nil
}

func (r *Reader) refill(size int) error {
	if size == 0 || r.eof {
		return nil
	}
	if err := r.fill(size); err != nil {
		return r.atLine(err, r.line+1+bytes.Count(r.buf, []byte{'\n'}))
	}
	return nil
}

// dropInvalid cuts the records short at the first that is badly encoded.
func (r *Reader) dropInvalid() error {
	if n := len(r.records); n == 0 || r.validate(r.buf[r.records[0].start:r.records[n-1].end]) == nil {
		return nil
	}
	for i, rec := range r.records {
		if r.validate(r.text(&rec)) != nil {
			r.records = r.records[:i]
			// A cut-off character is reported with the bytes that follow it.
			err := pgerror.From(r.validate(r.buf[rec.start:min(rec.end+3, r.end)]))
			return r.atLine(err.WithHint("Name the file's encoding with the ENCODING option."), rec.line)
		}
	}
	return nil
}

func (r *Reader) readHeader() error {
	if err := r.refill(blockBytes); err != nil {
		return err
	}
	if bytes.HasPrefix(r.buf, []byte(byteOrderMark)) {
		r.pos = len(byteOrderMark)
	}
	// Whoever counts the lines of a long header counts the empty ones too.
	r.skipEmpty = r.width > 1 && r.headerLines == 1
	for i := 0; i < r.headerLines && !r.done; i++ {
		if err := r.readRecords(1); err != nil {
			return err
		}
	}
	r.skipEmpty = r.width > 1
	if !r.matchHeader {
		return nil
	}
	if len(r.records) == 0 {
		return r.atLine(wrongHeaderWidth(0, r.width), r.line+1)
	}
	if err := r.checkHeader(); err != nil {
		return r.atRecord(r.withHint(err, 0), &r.records[0])
	}
	return nil
}

func (r *Reader) checkHeader() error {
	if fields := r.records[0].fields; fields != r.width {
		return wrongHeaderWidth(fields, r.width)
	}
	for i, c := range r.columns {
		const mismatch = `column name mismatch in header line field %d: got %s, expected "%s"`
		if string(r.bytes(r.fields[i])) == r.null {
			return badFormat(mismatch, i+1, `null value ("`+r.null+`")`, c.name)
		}
		field, _, err := r.unescape(r.fields[i])
		if err != nil {
			return err
		}
		if got := string(r.bytes(field)); !strings.EqualFold(strings.TrimSpace(got), strings.TrimSpace(c.name)) {
			return badFormat(mismatch, i+1, `"`+got+`"`, c.name)
		}
	}
	return nil
}

func wrongHeaderWidth(got, want int) error {
	return badFormat("wrong number of fields in header line: got %d, expected %d", got, want)
}
