package copyfmt

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// A value can be far longer than its field, as 1e100000 and a char(100000) are.
// A batch ends early when its values outgrow the input by this much.
const maxGrowthBytes = 16 << 20

type column struct {
	types.Type
	name  string
	parse types.Parser
}

// convert makes the batch from the records, column by column. If some column
// stops short, it makes the batch again from the rows before that one.
func (r *Reader) convert() {
	rows, err := r.convertRows(len(r.records))
	if rows < len(r.records) {
		if r.err = err; err == nil {
			r.rewind(&r.records[rows-1])
		}
		if _, err := r.convertRows(rows); err != nil {
			rows, r.err = 0, err
		}
	}
	r.batch.Rows = rows
	for i, v := range r.batch.Columns {
		if r.columns[i].Kind.Form() == types.Bytes {
			v.Borrow(r.buf)
		}
	}
}

// convertRows returns how many rows every column took, and the error that
// PostgreSQL would meet first, going row by row.
func (r *Reader) convertRows(rows int) (int, error) {
	if rows == 0 {
		return 0, nil
	}
	r.buf = r.buf[:r.end]
	var first error
	last := rows - 1 // only it can have the wrong number of fields
	rec := &r.records[last]
	if rec.fields > r.width {
		rows, first = last, r.extraData(last)
	}
	for i, c := range r.columns {
		if i == rec.fields && rows > last {
			rows, first = last, r.atRecord(r.withHint(badFormat(`missing data for column "%s"`, c.name), last), rec)
		}
		if n, err := r.convertColumn(i, rows); n < rows {
			rows, first = n, err
		}
	}
	return rows, first
}

// convertColumn returns how many rows it took. Without an error, that is at
// least one.
func (r *Reader) convertColumn(i, rows int) (int, error) {
	var (
		c, v     = &r.columns[i], r.batch.Columns[i]
		form     = c.Kind.Form()
		numeric  = c.Kind == types.Numeric // appended, since a value can change the vector's form
		verbatim = !r.binary && (c.Type == types.Text.Type() || c.Type == types.Varchar.Type())
		nullable = !r.binary && !r.forceNotNull[i]
		budget   = len(r.buf) + maxGrowthBytes/r.width
	)
	if numeric {
		v.Reset(c.Kind)
	} else {
		v.Resize(c.Kind, rows)
	}
	for row := range rows {
		if len(r.buf)+len(v.Data) > budget {
			return row, nil
		}
		field := r.fields[row*r.width+i]
		null := field.Len == nullLength || nullable && r.spellsNull(field)
		if r.records[row].escaped && !null {
			value, changed, err := r.unescape(field)
			if err != nil {
				return row, r.atRecord(err, &r.records[row])
			}
			field, null = value, changed && r.forceNull[i] && r.spellsNull(value)
		}
		switch {
		case null && numeric:
			v.AppendNull()
			continue
		case null:
			v.SetNull(row)
			continue
		case verbatim && field.Len <= types.MaxBytes:
			v.Spans[row] = field
			continue
		}
		r.scratch = r.scratch[:0]
		x, err := c.parse(r.bytes(field), r.style, &r.scratch)
		switch {
		case err != nil && !r.reject(row, rejection{c, field, err}):
			return row, r.atField(err, row, c, r.bytes(field))
		case err != nil && numeric:
			v.AppendNull()
		case err != nil:
			v.SetNull(row)
		case numeric:
			v.Append(x)
		case form == types.Ints:
			v.Ints[row] = x.Int
		case form == types.Floats:
			v.Floats[row] = x.Float
		case len(x.Bytes) > types.MaxBytes:
			return row, r.atColumn(types.CheckSize(len(x.Bytes)), r.records[row].line, c)
		case len(r.buf)+len(x.Bytes) > 3*maxRecordBytes:
			return row, r.atLine(rowTooBig(), r.records[row].line)
		default:
			v.Spans[row] = r.place(x.Bytes, field)
		}
	}
	return rows, nil
}

func (r *Reader) spellsNull(field vector.Span) bool {
	return int(field.Len) == len(r.null) && string(r.bytes(field)) == r.null
}

// place returns a span that holds value, copying it unless it is the start of
// its own field.
func (r *Reader) place(value []byte, field vector.Span) vector.Span {
	if len(value) == 0 || field.Len > 0 && &value[0] == &r.buf[field.Off] {
		return vector.Span{Off: field.Off, Len: uint32(len(value))}
	}
	start := len(r.buf)
	r.buf = append(r.buf, value...)
	return r.since(start)
}
