package vector

import (
	"math"

	"drupe/pkg/types"
)

const (
	// maxCodes bounds the combinations of values that Repeats tells apart.
	maxCodes = 1 << 12
	// A batch with fewer rows is not worth a look.
	minRepeatRows = 128
	// After a batch whose rows were mostly different, this many go without one.
	repeatRest = 32
)

// Repeats finds rows that are the same without hashing them: strings with the very
// same span, as those from a dictionary have, and integers that lie close together.
// Work that depends on only those columns can then be done once for each of Rows.
type Repeats struct {
	Rows   Selection // those that repeat no earlier one, as far as is known
	Places Selection // for each row, where in Rows its like is

	codes  []int32
	spans  []Span
	recent *[maxCodes]int32 // a place in Rows, which may be stale
	rest   int
}

// Find sets Rows and Places, and reports whether most rows are repeats.
func (r *Repeats) Find(columns ...*Vector) bool {
	if len(columns) == 0 || columns[0].Len() < minRepeatRows {
		return false
	}
	if r.rest > 0 {
		r.rest--
		return false
	}
	if r.recent == nil {
		r.recent = new([maxCodes]int32)
	}
	r.Places = Sized(r.Places, columns[0].Len())
	if len(columns) == 1 && columns[0].Form == types.Bytes {
		r.bySpan(columns[0])
	} else if !r.byCode(columns) {
		r.rest = repeatRest
	}
	if 2*len(r.Rows) > len(r.Places) {
		r.rest = repeatRest
	}
	return r.rest == 0
}

func (r *Repeats) bySpan(v *Vector) {
	rows, spans, places, recent, nulls := r.Rows[:0], r.spans[:0], r.Places[:len(v.Spans)], r.recent, v.Nulls
	for i, span := range v.Spans {
		if i < len(nulls) && nulls[i] {
			span = Span{Off: math.MaxUint32}
		}
		slot := &recent[(span.Off+span.Len<<6)%maxCodes]
		if uint(*slot) >= uint(len(spans)) || spans[*slot] != span {
			*slot = int32(len(spans))
			spans, rows = append(spans, span), append(rows, int32(i))
		}
		places[i] = *slot
	}
	r.Rows, r.spans = rows, spans
}

// byCode numbers each row with a digit for each column, unless that takes too many codes.
func (r *Repeats) byCode(columns []*Vector) bool {
	r.codes = Sized(r.codes, len(r.Places))
	clear(r.codes)
	codes, weight := r.codes, int32(1)
	for _, v := range columns {
		values := r.addDigit(v, weight)
		if values == 0 {
			return false
		}
		weight *= values
	}
	rows, places, recent := r.Rows[:0], r.Places[:len(codes)], r.recent
	for i := range recent[:weight] {
		recent[i] = -1
	}
	for i, code := range codes {
		slot := &recent[uint32(code)%maxCodes]
		if *slot < 0 {
			*slot, rows = int32(len(rows)), append(rows, int32(i))
		}
		places[i] = *slot
	}
	r.Rows = rows
	return true
}

// addDigit returns how many values the digit has, or zero if they are too many.
func (r *Repeats) addDigit(v *Vector, weight int32) int32 {
	codes, most := r.codes, maxCodes/weight
	switch v.Form {
	case types.Bytes:
		if r.bySpan(v); len(r.Rows) > int(most) {
			return 0
		}
		for i, place := range r.Places[:len(codes)] {
			codes[i] += place * weight
		}
		return int32(len(r.Rows))
	case types.Ints:
		least, greatest := extremes(v.Ints, v.Nulls)
		if uint64(greatest-least) >= uint64(most-1) {
			return 0
		}
		for i, n := range v.Ints[:len(codes)] {
			if !v.IsNull(i) {
				codes[i] += int32(n-least+1) * weight
			}
		}
		return int32(greatest-least) + 2
	default:
		return 0
	}
}
