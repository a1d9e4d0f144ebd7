package exec

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// compareRows orders row i of a and row j of b by the keys.
func compareRows(keys []plan.SortKey, a *vector.Batch, i int, b *vector.Batch, j int) int {
	for _, key := range keys {
		x, y := a.Columns[key.Column], b.Columns[key.Column]
		var order int
		switch xNull, yNull := x.IsNull(i), y.IsNull(j); {
		case xNull && yNull:
		case xNull || yNull:
			if xNull == key.NullsFirst {
				return -1
			}
			return 1
		case sameInts(x, y):
			order = cmp.Compare(x.Ints[i], y.Ints[j])
		default:
			order = types.Compare(x.Kind, x.Value(i), y.Value(j))
		}
		if order != 0 && key.Descending {
			return -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// sameInts reports whether the values of two vectors compare as their Ints do.
func sameInts(x, y *vector.Vector) bool {
	return x.Form == types.Ints && y.Form == types.Ints && x.Scale == y.Scale
}

const signBit = 1 << 63

// sortWord abbreviates a value that is not NULL, so that a lesser word means
// a lesser value. For strings and wide numerics, equal words prove nothing.
func sortWord(v *vector.Vector, row int) uint64 {
	switch {
	case v.Form == types.Ints:
		return uint64(v.Ints[row]) ^ signBit
	case v.Form == types.Floats:
		return types.FloatWord(v.Floats[row])
	case !v.Kind.Bytewise() && v.Kind != types.Bpchar:
		return 0
	}
	text := v.Bytes(row)
	for v.Kind == types.Bpchar && len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	if len(text) >= 8 {
		return binary.BigEndian.Uint64(text)
	}
	var padded [8]byte
	copy(padded[:], text)
	return binary.BigEndian.Uint64(padded[:])
}

// directionMask returns what to XOR sort words with to make them ascend.
func directionMask(key plan.SortKey) uint64 {
	if key.Descending {
		return ^uint64(0)
	}
	return 0
}

// Fewer rows than this are sorted by comparing them.
const minRadixRows = 64

// sorter orders the rows of a batch a key at a time: a radix sort of the
// first key's sort words, then of the next key's within each run of ties.
// Rows that are equal in every key stay in their order.
type sorter struct {
	ctx         context.Context
	rows        *vector.Batch
	entries     []sortEntry
	spare       []sortEntry
	order       vector.Selection
	comparisons int
	err         error
}

type sortEntry struct {
	word uint64
	row  int32
}

// sorterBytesPerRow is what a sorter needs besides the rows themselves.
const sorterBytesPerRow = 36

// sort returns the row numbers in order, valid until the next call.
func (s *sorter) sort(ctx context.Context, rows *vector.Batch, keys []plan.SortKey) (vector.Selection, error) {
	s.ctx, s.rows, s.err = ctx, rows, nil
	s.entries, s.spare = vector.Sized(s.entries, rows.Rows), vector.Sized(s.spare, rows.Rows)
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	s.sortBy(s.entries, keys)
	s.order = vector.Sized(s.order, rows.Rows)
	for i, e := range s.entries {
		s.order[i] = e.row
	}
	s.ctx = nil
	return s.order, s.err
}

// stopped reports whether the statement has been cancelled.
func (s *sorter) stopped() bool {
	if s.err == nil {
		s.err = context.Cause(s.ctx)
	}
	return s.err != nil
}

func (s *sorter) sortBy(entries []sortEntry, keys []plan.SortKey) {
	if len(entries) < 2 || len(keys) == 0 {
		return
	}
	if len(entries) < minRadixRows {
		s.compareSort(entries, keys)
		return
	}
	v, mask := s.rows.Columns[keys[0].Column], directionMask(keys[0])
	entries, nulls := s.splitNulls(entries, v, keys[0].NullsFirst)
	s.sortBy(nulls, keys[1:])
	for i := range entries {
		entries[i].word = sortWord(v, int(entries[i].row)) ^ mask
	}
	s.radixSort(entries)
	for len(entries) > 0 && s.err == nil {
		ties := 1
		for ties < len(entries) && entries[ties].word == entries[0].word {
			ties++
		}
		if v.Form != types.Bytes || allIdentical(v, entries[:ties]) {
			s.sortBy(entries[:ties], keys[1:])
		} else {
			s.compareSort(entries[:ties], keys)
		}
		entries = entries[ties:]
	}
}

func allIdentical(v *vector.Vector, entries []sortEntry) bool {
	first := int(entries[0].row)
	return !slices.ContainsFunc(entries[1:], func(e sortEntry) bool { return !v.Identical(first, v, int(e.row)) })
}

// splitNulls moves the rows that are NULL in v to one end.
func (s *sorter) splitNulls(entries []sortEntry, v *vector.Vector, first bool) (values, nulls []sortEntry) {
	if len(v.Nulls) == 0 {
		return entries, nil
	}
	front, back := entries[:0], s.spare[:0]
	for _, e := range entries {
		if v.Nulls[e.row] == first {
			front = append(front, e)
		} else {
			back = append(back, e)
		}
	}
	copy(entries[len(front):], back)
	if first {
		return entries[len(front):], front
	}
	return front, entries[len(front):]
}

func (s *sorter) compareSort(entries []sortEntry, keys []plan.SortKey) {
	slices.SortFunc(entries, func(a, b sortEntry) int {
		// Once cancelled, calling all rows equal ends the sort at once.
		if s.comparisons++; s.err != nil || s.comparisons%vector.BatchRows == 0 && s.stopped() {
			return 0
		}
		return cmp.Or(compareRows(keys, s.rows, int(a.row), s.rows, int(b.row)), cmp.Compare(a.row, b.row))
	})
}

// radixSort orders entries by word, skipping the bytes in which all agree.
func (s *sorter) radixSort(entries []sortEntry) {
	var varying uint64
	ascending := true
	for i := 1; i < len(entries); i++ {
		varying |= entries[i].word ^ entries[0].word
		ascending = ascending && entries[i-1].word <= entries[i].word
	}
	if ascending {
		return
	}
	from, to := entries, s.spare[:len(entries)]
	for shift := 0; shift < 64 && !s.stopped(); shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int32
		for _, e := range from {
			next[byte(e.word>>shift)]++
		}
		var start int32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, e := range from {
			digit := byte(e.word >> shift)
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
