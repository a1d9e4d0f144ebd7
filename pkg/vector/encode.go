package vector

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"

	"drupe/pkg/types"
)

// An encoded column is its encoding, its scale, a bitmap of NULLs (empty if
// there are none), and the values. Any one value can be read without the rest.
// The numbers are stored on disk.
const (
	packedInts = iota // packed
	rawFloats         // 8 bytes each
	plainBytes        // packed end offsets, then the bytes
	dictionary        // a count of entries, the entries as plainBytes, packed codes
)

// maxEntries bounds the work wasted on a column that has too many values.
const maxEntries = 512

// Encoder writes columns, reusing its buffers.
type Encoder struct {
	// Dictionaries makes it look for repeated strings. That is worth the time
	// for a page, which is read many times.
	Dictionaries bool

	ends, codes []int64
	entries     []Span
}

var dictionarySeed = maphash.MakeSeed()

// AppendColumn writes v, without its kind or its length.
func (e *Encoder) AppendColumn(dst []byte, v *Vector) []byte {
	header := func(encoding byte) []byte {
		return appendBitmap(binary.AppendUvarint(append(dst, encoding), uint64(v.Scale)), v.Nulls)
	}
	switch {
	case v.Form == types.Ints:
		return appendPacked(header(packedInts), v.Ints, v.Nulls)
	case v.Form == types.Floats:
		dst = header(rawFloats)
		for _, f := range v.Floats {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
		}
		return dst
	case e.Dictionaries && e.findEntries(v):
		dst = binary.AppendUvarint(header(dictionary), uint64(len(e.entries)))
		return appendPacked(e.appendPlain(dst, e.entries, v.Data), e.codes, nil)
	default:
		return e.appendPlain(header(plainBytes), v.Spans, v.Data)
	}
}

func appendBitmap(dst []byte, flags []bool) []byte {
	size := (len(flags) + 7) / 8
	dst = append(binary.AppendUvarint(dst, uint64(size)), make([]byte, size)...)
	bitmap := dst[len(dst)-size:]
	for i, set := range flags {
		if set {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	return dst
}

func (e *Encoder) appendPlain(dst []byte, spans []Span, data []byte) []byte {
	e.ends = Sized(e.ends, len(spans))
	end, contiguous := int64(0), true
	for i, s := range spans {
		contiguous = contiguous && int64(s.Off) == end
		end += int64(s.Len)
		e.ends[i] = end
	}
	dst = appendPacked(dst, e.ends, nil)
	if contiguous {
		return append(dst, data[:end]...)
	}
	for _, s := range spans {
		dst = append(dst, data[s.Off:s.Off+s.Len]...)
	}
	return dst
}

// findEntries fills entries and codes, unless too few of v's values repeat.
func (e *Encoder) findEntries(v *Vector) bool {
	var slots [4 * maxEntries]uint16 // open addressing; a code plus one
	e.entries, e.codes = e.entries[:0], Sized(e.codes, len(v.Spans))
	for i, span := range v.Spans {
		value := v.Bytes(i)
		slot := maphash.Bytes(dictionarySeed, value) % uint64(len(slots))
		for ; slots[slot] != 0; slot = (slot + 1) % uint64(len(slots)) {
			if s := e.entries[slots[slot]-1]; bytes.Equal(v.Data[s.Off:s.Off+s.Len], value) {
				break
			}
		}
		if slots[slot] == 0 {
			if len(e.entries) >= min(maxEntries, len(v.Spans)/2) {
				return false
			}
			e.entries = append(e.entries, span)
			slots[slot] = uint16(len(e.entries))
		}
		e.codes[i] = int64(slots[slot] - 1)
	}
	return true
}

// AppendBatch writes b for a reader that knows its kinds.
func (e *Encoder) AppendBatch(dst []byte, b *Batch) []byte {
	dst = binary.AppendUvarint(dst, uint64(b.Rows))
	for _, v := range b.Columns {
		dst = e.AppendColumn(dst, v)
	}
	return dst
}
