package hashed

import (
	"math/bits"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// BytesPerRow is roughly what an Index takes for a row, besides a copy of its key.
const BytesPerRow = 32

// Index groups the rows of a join's build side by their keys. A key with a NULL in
// it is in no group, and matches none. Without keys all rows are one group.
//
// One integer key needs no hashing if its sieve is exact: the number of its group
// is the number of bits that are set before its own.
type Index struct {
	sieves []*Sieve // nil for a key that is no integer
	ranks  []int32  // of the first bit in each word of the sieve; empty if it is not used so
	table  *Groups

	groups int
	rows   vector.Selection // group after group, each in its order
	starts []int32          // of each group in rows, then the end; empty if each has one row

	ids   []int32
	piece *vector.Batch
}

// NewIndex returns an index that has yet to be built.
func NewIndex(keys []types.Type) *Index {
	x := &Index{sieves: make([]*Sieve, len(keys)), table: NewGroups(keys), piece: vector.NewBatch(keys)}
	for c, t := range keys {
		if t.Kind.Form() == types.Ints && isCanonical(t.Kind) {
			x.sieves[c] = new(Sieve)
		}
	}
	return x
}

// Sieve returns what holds the values of one key after each Build. It is nil if
// they are no integers.
func (x *Index) Sieve(key int) *Sieve { return x.sieves[key] }

// Reset drops all rows, and any big buffers.
func (x *Index) Reset() {
	x.table.Reset(0)
	x.piece.Reset()
	x.groups, x.ranks, x.rows, x.starts, x.ids = 0, shed(x.ranks), shed(x.rows), shed(x.starts), shed(x.ids)
	for _, s := range x.sieves {
		if s != nil {
			s.words = shed(s.words)
		}
	}
}

// Build indexes rows by their keys.
func (x *Index) Build(keys *vector.Batch) {
	x.Reset()
	for c, s := range x.sieves {
		if s != nil {
			s.fill(keys.Columns[c])
		}
	}
	switch {
	case len(x.sieves) == 0:
		x.groups = min(1, keys.Rows)
		x.Find(keys)
	case len(x.sieves) == 1 && x.sieves[0] != nil && x.sieves[0].exact:
		for _, word := range x.sieves[0].words {
			x.ranks = append(x.ranks, int32(x.groups))
			x.groups += bits.OnesCount64(word)
		}
		x.Find(keys)
	default:
		x.number(keys)
	}
	x.arrange()
	x.ids = shed(x.ids)
}

// number sets x.ids by the hash table.
func (x *Index) number(keys *vector.Batch) {
	x.ids = vector.Sized(x.ids, keys.Rows)
	for from := 0; from < keys.Rows; from += vector.BatchRows {
		sel := x.rows.Range(from, min(keys.Rows, from+vector.BatchRows))
		for _, row := range sel {
			x.ids[row] = Absent
		}
		for _, v := range keys.Columns {
			if len(v.Nulls) > 0 {
				sel = slices.DeleteFunc(sel, func(row int32) bool { return v.Nulls[row] })
			}
		}
		x.piece.Select(keys, sel)
		ids, _ := x.table.Find(x.piece)
		for i, id := range ids {
			x.ids[sel[i]] = id
		}
		x.rows = sel
	}
	x.groups = x.table.Len()
}

// arrange sorts the rows by x.ids, by counting.
func (x *Index) arrange() {
	rows := 0
	for _, id := range x.ids {
		rows += int(^uint32(id) >> 31)
	}
	if x.rows = vector.Sized(x.rows, rows); rows == x.groups {
		for row, id := range x.ids {
			if id != Absent {
				x.rows[id] = int32(row)
			}
		}
		return
	}
	// Filling a group moves its start on to that of the next, so they begin one place late.
	starts := zeroed(x.starts, x.groups+2)
	for _, id := range x.ids {
		starts[id+2]++
	}
	starts[1] = 0
	for g := 2; g < len(starts); g++ {
		starts[g] += starts[g-1]
	}
	for row, id := range x.ids {
		if id != Absent {
			x.rows[starts[id+1]] = int32(row)
			starts[id+1]++
		}
	}
	x.starts = starts
}

// Groups returns the number of distinct keys.
func (x *Index) Groups() int { return x.groups }

// Unique reports whether each group has one row.
func (x *Index) Unique() bool { return len(x.starts) == 0 }

// Rows returns those of a group, in their order.
func (x *Index) Rows(group int32) vector.Selection {
	if x.Unique() {
		return x.rows[group : group+1]
	}
	return x.rows[x.starts[group]:x.starts[group+1]]
}

// OnlyRows replaces each of some groups with its row, if the index is Unique.
func (x *Index) OnlyRows(groups []int32) {
	for i, group := range groups {
		groups[i] = x.rows[group]
	}
}

// Find returns the group of each row's key, or Absent. The caller may change them.
func (x *Index) Find(keys *vector.Batch) []int32 {
	switch {
	case x.groups == 0 || len(x.sieves) == 0:
		x.ids = vector.Sized(x.ids, keys.Rows)
		for i := range x.ids {
			x.ids[i] = int32(x.groups - 1)
		}
	case len(x.ranks) > 0:
		x.rank(keys.Columns[0])
	default:
		return x.table.LookUp(keys)
	}
	return x.ids
}

func (x *Index) rank(v *vector.Vector) {
	x.ids = vector.Sized(x.ids, len(v.Ints))
	s, ids := x.sieves[0], x.ids[:len(v.Ints)]
	least, words, ranks := s.Min, s.words, x.ranks[:len(s.words)]
	if last := uint64(s.Max - least); last+1 == uint64(x.groups) { // there are no gaps
		for i, key := range v.Ints {
			id := int32(key - least)
			if uint64(key-least) > last {
				id = Absent
			}
			ids[i] = id
		}
	} else {
		for i, key := range v.Ints {
			at := uint64(key - least)
			w := min(at/64, uint64(len(words)-1))
			upTo := words[w] << (63 - at%64)
			ids[i] = (ranks[w] + int32(bits.OnesCount64(upTo)) - 1) | ^int32(int64(upTo)>>63)
		}
	}
	for i, null := range v.Nulls {
		if null {
			ids[i] = Absent
		}
	}
}
