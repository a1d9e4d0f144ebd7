package copyfmt

// Splitting finds where records and fields lie, and changes no byte: quotes
// and escapes are undone later, and only in records that have any.
//
// A record is taken whole or not at all. One that runs past the buffered input
// is split again after a refill, so the only state between calls is a position,
// a line number and the file's kind of line ending.

import (
	"encoding/binary"
	"math/bits"

	"drupe/pkg/pgerror"
	"drupe/pkg/vector"
)

// endMarker, on a line of its own, ends the data.
const endMarker = `\.`

// record is a row's place in the input.
type record struct {
	start, end int // without the line ending
	line       int // the last one, if the record has several
	fields     int
	escaped    bool // it has a quote or a backslash
}

type lineEnding uint8

const (
	unknownEnding lineEnding = iota
	lf
	cr
	crlf
)

type splitter struct {
	input
	Options
	table     string
	width     int // the fields that a record should have
	skipEmpty bool

	line   int // lines before pos
	ending lineEnding
	done   bool // the data has ended

	records []record
	// fields has width spans for each record, whatever the record has.
	fields []vector.Span
}

// splitText takes up to limit records from the buffered input. It stops after one
// with the wrong number of fields. An error is about what follows the records.
func (s *splitter) splitText(limit int) error {
	s.records = s.records[:0]
	data, stop := s.buf[:s.end], s.end
	if !s.eof {
		stop -= len(endMarker) // so that looking ahead always finds a byte
	}
	special, escape := s.quote, s.escape
	if !s.csv {
		special, escape = '\\', '\\'
	}
	var (
		delimiter = s.delimiter
		marker    = marker{ones * uint64(delimiter), ones * uint64(special), ones * uint64(escape)}
		rec       = record{start: s.pos, line: s.line + 1}
		fields    = s.nextFields()
		start     = s.pos // of the field
		next      = s.pos // marks before it have been dealt with
		quoted    bool
	)
	for base := s.pos; base < stop; base += chunkBytes {
		for marks := marker.find(data[base:stop]); marks != 0; marks &= marks - 1 {
			i := base + bits.TrailingZeros64(marks)
			switch c := data[i]; {
			case i < next:
			case quoted:
				switch after := s.peek(i + 1); {
				case c == escape && (after == special || after == escape):
					next = i + 2
				case c == special:
					quoted = false
				case c == '\n' || c == '\r' && after != '\n':
					rec.line++
				}
			case c == delimiter:
				rec.add(fields, start, i)
				start = i + 1
			case c == '\n' || c == '\r':
				size, err := s.endLine(i)
				if err != nil {
					return s.atLine(err, rec.line)
				}
				rec.add(fields, start, i)
				if !s.accept(&rec, i+size) || len(s.records) == limit {
					return nil
				}
				rec, fields = record{start: s.pos, line: s.line + 1}, s.nextFields()
				start, next = s.pos, s.pos
			case c != special:
			case s.csv:
				quoted, rec.escaped = true, true
			case s.peek(i+1) != '.':
				next, rec.escaped = i+2, true
			default:
				if after := s.peek(i + 2); after != '\n' && after != '\r' && i+2 < s.end {
					return s.atLine(badFormat("end-of-copy marker corrupt"), rec.line)
				}
				rec.add(fields, start, i)
				s.finish(&rec)
				return nil
			}
		}
	}
	if s.eof {
		rec.add(fields, start, s.end)
		if quoted {
			return s.atRecord(badFormat("unterminated CSV quoted field"), &rec)
		}
		s.finish(&rec)
	}
	return nil
}

// nextFields returns the room for the fields of the next record.
func (s *splitter) nextFields() []vector.Span {
	from := len(s.records) * s.width
	if len(s.fields) < from+s.width {
		s.fields = append(s.fields, make([]vector.Span, s.width)...)
	}
	return s.fields[from : from+s.width]
}

// fieldsOf returns as many of a record's fields as there are columns for.
func (s *splitter) fieldsOf(row int, rec *record) []vector.Span {
	return s.fields[row*s.width:][:min(rec.fields, s.width)]
}

func (r *record) add(fields []vector.Span, start, end int) {
	if r.fields < len(fields) {
		fields[r.fields] = vector.Span{Off: uint32(start), Len: uint32(end - start)}
	}
	r.fields++
	r.end = end
}

// accept moves past a record, and reports whether splitting can go on.
func (s *splitter) accept(rec *record, next int) bool {
	s.pos, s.line = next, rec.line
	switch text := s.buf[rec.start:rec.end]; {
	case string(text) == endMarker:
		s.done = true
		return false
	case len(text) == 0 && s.skipEmpty:
		return true
	case len(text) == 0 && s.width == 0:
		rec.fields = 0
	}
	s.records = append(s.records, *rec)
	return rec.fields == s.width
}

// finish ends the data, after a last record that has no line ending.
func (s *splitter) finish(rec *record) {
	if rec.end > rec.start {
		s.accept(rec, rec.end)
	}
	s.done = true
}

// rewind gives back what follows a record, to be split again.
func (s *splitter) rewind(rec *record) {
	s.pos, s.line, s.done = rec.end+1, rec.line, false
	if s.binary {
		s.pos--
	} else if s.ending == crlf {
		s.pos++
	}
}

// endLine returns the size of the line ending at i, which must be of the same
// kind as the first one.
func (s *splitter) endLine(i int) (int, *pgerror.Error) {
	ending, size := lf, 1
	if s.buf[i] == '\r' {
		if ending = cr; s.peek(i+1) == '\n' {
			ending, size = crlf, 2
		}
	}
	if s.ending == ending || s.ending == unknownEnding {
		s.ending = ending
		return size, nil
	}
	name, escape := "newline", `\n`
	if ending != lf {
		name, escape = "carriage return", `\r`
	}
	if s.csv {
		return 0, badFormat("unquoted %s found in data", name).WithHint("Use quoted CSV field to represent %s.", name)
	}
	return 0, badFormat("literal %s found in data", name).WithHint(`Use "%s" to represent %s.`, escape, name)
}

func (s *splitter) text(rec *record) []byte { return s.buf[rec.start:rec.end] }

const (
	chunkBytes = 64
	ones       = 0x0101010101010101
)

// marker holds the three ASCII characters that matter besides line endings,
// each repeated through a word.
type marker struct{ a, b, c uint64 }

// find returns a bit for each of the first 64 bytes that may matter. It works
// on eight bytes at a time, and may mark too much but never too little.
func (m *marker) find(data []byte) uint64 {
	if len(data) < chunkBytes {
		return 1<<len(data) - 1
	}
	chunk := (*[chunkBytes]byte)(data)
	var marks uint64
	for i := 0; i < chunkBytes; i += 8 {
		w := binary.LittleEndian.Uint64(chunk[i:])
		// Subtracting sets the high bit of a byte that matches, or is at most CR.
		high := ((w ^ m.a - ones) | (w ^ m.b - ones) | (w ^ m.c - ones) | (w - ones*('\r'+1))) &^ w & (ones << 7)
		// Multiplying gathers the eight high bits in the top byte.
		marks = marks>>8 | high*0x0002040810204081&(0xff<<56)
	}
	return marks
}
