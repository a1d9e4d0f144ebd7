package copyfmt

import (
	"bytes"
	"cmp"
	"io"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Reader is a vector.Source over the data of a COPY FROM. It yields every row
// before a bad one, and then the error.
type Reader struct {
	// Notify, unless it is nil, is told of rows that ON_ERROR skips.
	Notify func(*pgerror.Error)

	splitter
	rejects
	header  skippedHeader
	raw     io.Reader // before decoding
	columns []column
	style   *types.Style
	batch   *vector.Batch
	scratch []byte
	started bool
	rows    int // read so far
	err     error
}

// NewReader reads rows of the named columns from r. The table is for messages.
func NewReader(r io.Reader, table string, names []string, columns []types.Type, o Options, style *types.Style) *Reader {
	reader := &Reader{
		splitter: splitter{input: input{source: r}, Options: o, table: table, width: len(columns)},
		rejects:  rejects{good: vector.NewBatch(columns)},
		raw:      r,
		style:    style,
		batch:    vector.NewBatch(columns),
	}
	if o.encoding != nil {
		reader.source = o.encoding.NewDecoder().Reader(r)
	}
	for i, t := range columns {
		c := column{name: names[i], Type: t, parse: types.ParserFor(t)}
		if o.binary {
			c.parse = types.BinaryParserFor(t)
		}
		reader.columns = append(reader.columns, c)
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
		r.convert()
		if err := r.checkFirstRows(); err != nil {
			r.err = err
			break
		}
		r.rows += r.batch.Rows
		if rows := r.dropRejected(); rows.Rows > 0 {
			return rows, nil
		}
	}
	if r.err == nil && !r.eof {
		r.eof = true
		_, r.err = io.Copy(io.Discard, r.raw)
	}
	return nil, r.err
}

// Locate adds to err the line that a row of the last batch came from.
func (r *Reader) Locate(row int, err error) error {
	return r.atRecord(err, &r.records[r.kept.Row(row)])
}

// readRecords splits up to limit well-encoded records, and at least one unless
// the data ends. An error is about what follows them.
func (r *Reader) readRecords(limit int) error {
	split := r.splitText
	if r.binary {
		split = r.splitBinary
	}
	for {
		if err := split(limit); err != nil || len(r.records) > 0 || r.done {
			return cmp.Or(r.dropInvalid(), err)
		}
		if r.buffered() > maxRecordBytes {
			return r.atLine(rowTooBig(), r.line+1)
		}
		// Doubling keeps the cost of splitting a long record again and again linear.
		if err := r.refill(min(2*r.buffered(), maxRecordBytes) + 1); err != nil {
			return err
		}
	}
}

func (r *Reader) refill(least int) error {
	err := r.fill(least)
	switch {
	case err == nil:
		return nil
	case r.binary:
		return r.atLine(err, r.line+1)
	default:
		return r.atLine(err, r.line+1+bytes.Count(r.buf, []byte{'\n'}))
	}
}

// dropInvalid cuts the records short at the first that is badly encoded.
func (r *Reader) dropInvalid() error {
	if n := len(r.records); n == 0 || r.binary || r.validate(r.buf[r.records[0].start:r.records[n-1].end]) == nil {
		return nil
	}
	for row, rec := range r.records {
		if r.validate(r.text(&rec)) == nil {
			continue
		}
		r.records = r.records[:row]
		// A cut-off character is reported with the bytes that follow it.
		err := pgerror.From(r.validate(r.buf[rec.start:min(rec.end+3, r.end)])).
			WithHint("Name the file's encoding with the ENCODING option. Convert UTF-16 first, as with iconv.")
		for i, field := range r.fieldsOf(row, &rec) {
			if r.validate(r.bytes(field)) != nil {
				return r.atColumn(err, rec.line, &r.columns[i])
			}
		}
		return r.atLine(err, rec.line)
	}
	return nil
}
