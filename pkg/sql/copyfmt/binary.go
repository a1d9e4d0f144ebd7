package copyfmt

// The binary format is a signature, a word of flags, an extension after its length,
// and then the rows. A row is a count of fields in 16 bits, and each field after its
// length in 32. A length of -1 is NULL, and a count of -1 ends the data.

import (
	"bytes"
	"encoding/binary"
	"math"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	signature    = "PGCOPY\n\xff\r\n\x00"
	binaryHeader = signature + "\x00\x00\x00\x00\x00\x00\x00\x00"
	trailer      = "\xff\xff"
	// A reader must understand the flags from this bit up.
	flagOIDs   = 1 << 16
	nullLength = math.MaxUint32
)

func (r *Reader) readSignature() error {
	if err := r.refill(len(binaryHeader)); err != nil {
		return err
	}
	const flagsAt, extensionAt = len(signature), len(signature) + 4
	word := func(at int) uint32 { return binary.BigEndian.Uint32(r.buf[at:]) }
	switch {
	case !bytes.HasPrefix(r.buf, []byte(signature)):
		return badFormat("COPY file signature not recognized")
	case r.end < extensionAt:
		return badFormat("invalid COPY file header (missing flags)")
	case word(flagsAt)&flagOIDs != 0:
		return badFormat("invalid COPY file header (WITH OIDS)")
	case word(flagsAt) > flagOIDs:
		return badFormat("unrecognized critical flags in COPY file header")
	case r.end < len(binaryHeader) || word(extensionAt) > maxRecordBytes:
		return badFormat("invalid COPY file header (missing length)")
	}
	size := len(binaryHeader) + int(word(extensionAt))
	if err := r.refill(size); err != nil {
		return err
	}
	if r.end < size {
		return badFormat("invalid COPY file header (wrong length)")
	}
	r.pos = size
	return nil
}

// splitBinary is splitText for the binary format, in which a line is a row.
func (r *Reader) splitBinary(limit int) error {
	data := r.buf[:r.end]
	for r.records = r.records[:0]; len(r.records) < limit; {
		at, line := r.pos+2, r.line+1
		if at > len(data) {
			if r.done = r.eof; r.eof && r.buffered() > 0 {
				return r.atLine(badFormat("unexpected EOF in COPY data"), line)
			}
			return nil
		}
		switch count := int(int16(binary.BigEndian.Uint16(data[r.pos:]))); {
		case count == -1 && at < len(data):
			return r.atLine(badFormat("received copy data after EOF marker"), line)
		case count == -1:
			r.done = r.eof
			return nil
		case count != r.width:
			return r.atLine(badFormat("row field count is %d, expected %d", count, r.width), line)
		}
		fields := r.nextFields()
		for i := range fields {
			var size uint32
			if at += 4; at <= len(data) {
				size = binary.BigEndian.Uint32(data[at-4:])
			}
			fields[i] = vector.Span{Off: uint32(at), Len: size}
			switch {
			case size == nullLength:
			case size > math.MaxInt32:
				return r.atColumn(badFormat("invalid field size"), line, &r.columns[i])
			case size > maxRecordBytes:
				return r.atColumn(types.CheckSize(int(size)), line, &r.columns[i])
			case at+int(size) <= len(data):
				at += int(size)
			case r.eof:
				return r.atColumn(badFormat("unexpected EOF in COPY data"), line, &r.columns[i])
			default:
				return nil
			}
		}
		r.records = append(r.records, record{start: r.pos, end: at, line: line, fields: r.width})
		r.pos, r.line = at, line
	}
	return nil
}

// writeBinary puts the header before the first row, as PostgreSQL does. Some
// drivers take each message for a row.
func (w *Writer) writeBinary(rows *vector.Batch) error {
	for row := range rows.Rows {
		line := binary.BigEndian.AppendUint16(w.row, uint16(len(rows.Columns)))
		for i, v := range rows.Columns {
			t := v.Kind.Type()
			if w.Types != nil {
				t = w.Types[i]
			}
			if line = binary.BigEndian.AppendUint32(line, nullLength); !v.IsNull(row) {
				start := len(line)
				line = types.AppendBinaryAs(line, t, v.Value(row))
				binary.BigEndian.PutUint32(line[start-4:], uint32(len(line)-start))
			}
			if len(line) > maxRecordBytes {
				return rowTooBig()
			}
		}
		w.row = line[:0]
		if err := w.send(line); err != nil {
			return err
		}
	}
	return nil
}
