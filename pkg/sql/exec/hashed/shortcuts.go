package hashed

import (
	"math"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// The widest range that a directMap covers: in all, and for each row seen, so
// that a few keys that lie far apart do not pay for a big array.
const (
	maxDirectRange       = 1 << 22
	maxDirectRangePerRow = 1 << 11
)

// directMap numbers integers by indexing an array with them.
type directMap struct {
	usable bool
	most   int // the widest range that there is memory for
	base   int64
	groups []int32 // of the key base+i, plus one; zero if it has none
	null   int32   // likewise, of NULL
	seen   int     // rows

	fresh vector.Selection
}

func (m *directMap) reset(usable bool, bytes int) {
	*m = directMap{usable: usable, most: min(maxDirectRange, bytes/8), groups: shed(m.groups), fresh: m.fresh}
}

// find sets ids to the group of each row, numbering new groups from next, and
// returns the rows that started them. If the keys lie too far apart it
// reports false, and the map must not be used again.
func (m *directMap) find(v *vector.Vector, ids []int32, next int) (vector.Selection, bool) {
	m.seen += len(ids)
	m.fresh = m.fresh[:0]
	for i := 0; i < len(ids); i++ {
		if len(v.Nulls) == 0 {
			if i += m.findKnown(v.Ints[i:], ids[i:]); i == len(ids) {
				break
			}
		}
		group := &m.null
		if !v.IsNull(i) {
			if uint64(v.Ints[i]-m.base) >= uint64(len(m.groups)) && !m.cover(v) {
				return nil, false
			}
			group = &m.groups[v.Ints[i]-m.base]
		}
		if *group == 0 {
			m.fresh = append(m.fresh, int32(i))
			*group = int32(next + len(m.fresh))
		}
		ids[i] = *group - 1
	}
	return m.fresh, true
}

// lookUp is find, except that a row whose key is new gets Absent.
func (m *directMap) lookUp(v *vector.Vector, ids []int32) {
	for i, key := range v.Ints {
		switch at := uint64(key - m.base); {
		case v.IsNull(i):
			ids[i] = m.null - 1
		case at < uint64(len(m.groups)):
			ids[i] = m.groups[at] - 1
		default:
			ids[i] = Absent
		}
	}
}

// findKnown looks keys up until one is new, and returns how many it did.
func (m *directMap) findKnown(keys []int64, ids []int32) int {
	groups, base := m.groups, m.base
	for i, key := range keys[:len(ids)] {
		at := uint64(key - base)
		if at >= uint64(len(groups)) || groups[at] == 0 {
			return i
		}
		ids[i] = groups[at] - 1
	}
	return len(ids)
}

// cover widens the array to hold every key in v, if it may.
func (m *directMap) cover(v *vector.Vector) bool {
	old := m.groups
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	if len(old) > 0 {
		low, high = m.base, m.base+int64(len(old))-1
	}
	for i, key := range v.Ints {
		if !v.IsNull(i) {
			low, high = min(low, key), max(high, key)
		}
	}
	// Keeping clear of the ends of int64 lets the sums here ignore overflow.
	if low < math.MinInt64/2 || high > math.MaxInt64/2 ||
		high-low >= int64(min(m.most, m.seen*maxDirectRangePerRow)) {
		return false
	}
	if len(old) == 0 {
		m.base, m.groups = low, zeroed(old, int(high-low+1))
		return true
	}
	// Room to spare on the side that grew keeps rising or falling keys linear.
	spare := int64(len(old) / 2)
	if low < m.base {
		low -= spare
	} else {
		high += spare
	}
	m.groups = make([]int32, high-low+1)
	copy(m.groups[m.base-low:], old)
	m.base = low
	return true
}

const (
	memoSlots = 1 << 12
	// A batch with fewer rows is not worth a memo.
	memoMinRows = 128
	// After a batch whose spans were mostly different, this many go without.
	memoRest = 32
)

// spanMemo finds the rows of a batch that have the very same span, as those
// decoded from a dictionary do, so that each string is hashed once a batch.
type spanMemo struct {
	distinct vector.Vector    // a value for each span
	rows     vector.Selection // where each first came
	places   []int32          // each row's place in distinct

	spans  []vector.Span     // of distinct, with a mark for NULL
	recent *[memoSlots]int32 // by offset, a place in spans that may be stale
	rest   int
}

// collapse sets m.distinct from v, unless that is unlikely to pay.
func (m *spanMemo) collapse(v *vector.Vector) bool {
	if v.Form != types.Bytes || len(v.Spans) < memoMinRows {
		return false
	}
	if m.rest > 0 {
		m.rest--
		return false
	}
	if m.recent == nil {
		m.recent = new([memoSlots]int32)
	}
	m.places = vector.Sized(m.places, len(v.Spans))
	m.rows = m.rows[:0]
	spans, places, recent, nulls := m.spans[:0], m.places[:len(v.Spans)], m.recent, v.Nulls
	for i, span := range v.Spans {
		if i < len(nulls) && nulls[i] {
			span = vector.Span{Off: math.MaxUint32}
		}
		place := recent[span.Off%memoSlots]
		if uint(place) >= uint(len(spans)) || spans[place] != span {
			place = int32(len(spans))
			recent[span.Off%memoSlots] = place
			spans, m.rows = append(spans, span), append(m.rows, int32(i))
		}
		places[i] = place
	}
	m.spans = spans
	if 2*len(spans) > len(places) {
		m.rest = memoRest
	}
	m.distinct.Select(v, m.rows)
	return true
}

// expand turns the groups of m.distinct into those of the whole batch, and
// renumbers fresh in place.
func (m *spanMemo) expand(ids []int32, fresh vector.Selection) []int32 {
	for i, place := range fresh {
		fresh[i] = m.rows[place]
	}
	places := m.places
	for i, place := range places {
		places[i] = ids[place]
	}
	return places
}
