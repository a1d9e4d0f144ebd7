package hashed

import (
	"math"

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
