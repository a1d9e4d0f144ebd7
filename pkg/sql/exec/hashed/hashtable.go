package hashed

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// hashTable numbers keys that are integers and byte strings.
//
// It holds no pointers, so the collector never walks it, and it works on a
// batch in tight loops: hash each column; probe, trusting any equal hash;
// verify each column. The rare row that fails verification is probed again
// by itself. Loops this short let the processor overlap their cache misses.
type hashTable struct {
	keys  vector.Batch // row g is the key of group g
	slots []slot       // open addressing: a power of two, at most half full

	hashes []uint64
	fresh  vector.Selection
	wrong  vector.Selection
}

type slot struct {
	hash  uint32
	group int32 // plus one; zero if the slot is free
}

// nullWord is hashed in place of NULL.
const nullWord = 0x5bd1e9955bd1e995

// The seeds are secret so that nobody can choose keys that collide.
var (
	bytesSeed = maphash.MakeSeed()
	wordSeed  = rand.Uint64()
)

func (t *hashTable) reset() {
	t.keys.Shed()
	t.slots = shed(t.slots)
}

func (t *hashTable) size() int { return t.keys.Size() + 8*len(t.slots) }

// find sets ids to the group of each row, and returns the rows that started
// new groups.
func (t *hashTable) find(keys []*vector.Vector, ids []int32) vector.Selection {
	t.reserve(t.keys.Rows + len(ids))
	t.hash(keys, len(ids))
	t.probe(ids)
	t.store(keys, t.fresh)
	for _, row := range t.verify(keys, ids) {
		at := t.slotOf(keys, row)
		if at.group == 0 {
			*at = slot{uint32(t.hashes[row]), int32(t.keys.Rows) + 1}
			t.fresh = append(t.fresh, row)
			t.store(keys, t.fresh[len(t.fresh)-1:])
		}
		ids[row] = at.group - 1
	}
	return t.fresh
}

// lookUp is find, except that a row whose key is new gets Absent.
func (t *hashTable) lookUp(keys []*vector.Vector, ids []int32) {
	t.reserve(1)
	t.hash(keys, len(ids))
	t.fetch(ids)
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for i, wide := range t.hashes[:len(ids)] {
		h := uint32(wide)
		at := h & mask
		for slots[at].hash != h && slots[at].group != 0 {
			at = (at + 1) & mask
		}
		ids[i] = slots[at].group - 1
	}
	for _, row := range t.verify(keys, ids) {
		ids[row] = t.slotOf(keys, row).group - 1
	}
}

// store appends the keys of new groups.
func (t *hashTable) store(keys []*vector.Vector, fresh vector.Selection) {
	if len(fresh) > 0 {
		t.keys.Accumulate(&vector.Batch{Columns: keys}, fresh)
	}
}

// index gives slots to keys that were stored without any.
func (t *hashTable) index() {
	clear(t.slots)
	t.reserve(t.keys.Rows)
	t.hash(t.keys.Columns, t.keys.Rows)
	for g, h := range t.hashes {
		t.place(slot{uint32(h), int32(g) + 1})
	}
	t.hashes = nil
}

func (t *hashTable) reserve(groups int) {
	if 2*groups <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots = zeroed(old[len(old):], 1<<bits.Len(uint(2*groups-1)))
	for _, s := range old {
		if s.group != 0 {
			t.place(s)
		}
	}
}

func (t *hashTable) place(s slot) {
	mask := uint32(len(t.slots) - 1)
	at := s.hash & mask
	for t.slots[at].group != 0 {
		at = (at + 1) & mask
	}
	t.slots[at] = s
}

func mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word^wordSeed, 0x9e3779b97f4a7c15)
	hi, lo = bits.Mul64(hi^lo, 0xd6e8feb86659fd93)
	return hi ^ lo
}

func (t *hashTable) hash(keys []*vector.Vector, rows int) {
	t.hashes = vector.Sized(t.hashes, rows)
	hashes := t.hashes
	clear(hashes)
	for _, v := range keys {
		if v.Form == types.Ints && len(v.Nulls) == 0 {
			for i, n := range v.Ints[:len(hashes)] {
				hashes[i] = mix(hashes[i], uint64(n))
			}
			continue
		}
		for i, h := range hashes {
			switch {
			case v.IsNull(i):
				hashes[i] = mix(h, nullWord)
			case v.Form == types.Ints:
				hashes[i] = mix(h, uint64(v.Ints[i]))
			default:
				hashes[i] = mix(h, maphash.Bytes(bytesSeed, v.Bytes(i)))
			}
		}
	}
}

// fetch brings each row's slot into the cache. It only loads, with no branch to guess
// wrongly, so many loads are in flight at once.
func (t *hashTable) fetch(ids []int32) {
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for i, h := range t.hashes[:len(ids)] {
		ids[i] = slots[uint32(h)&mask].group
	}
}

// probe gives each row the first group that has its hash, or a new one.
func (t *hashTable) probe(ids []int32) {
	slots, mask := t.slots, uint32(len(t.slots)-1)
	t.fetch(ids)
	fresh, groups := t.fresh[:0], int32(t.keys.Rows)
	for i, wide := range t.hashes[:len(ids)] {
		h := uint32(wide)
		at := h & mask
		for slots[at].hash != h && slots[at].group != 0 {
			at = (at + 1) & mask
		}
		if slots[at].group == 0 {
			groups++
			slots[at] = slot{h, groups}
			fresh = append(fresh, int32(i))
		}
		ids[i] = slots[at].group - 1
	}
	t.fresh = fresh
}

// verify returns the rows whose key is not that of their group. One may come twice.
func (t *hashTable) verify(keys []*vector.Vector, ids []int32) vector.Selection {
	t.wrong = t.wrong[:0]
	for c, v := range keys {
		stored := t.keys.Columns[c]
		if v.Form == types.Ints && len(v.Nulls)+len(stored.Nulls) == 0 {
			for i, n := range v.Ints[:len(ids)] {
				if g := ids[i]; g != Absent && stored.Ints[g] != n {
					t.wrong = append(t.wrong, int32(i))
				}
			}
			continue
		}
		for i, g := range ids {
			if g != Absent && !stored.Identical(int(g), v, i) {
				t.wrong = append(t.wrong, int32(i))
			}
		}
	}
	return t.wrong
}

// slotOf returns the slot that has a row's key, or else the free one that would.
func (t *hashTable) slotOf(keys []*vector.Vector, row int32) *slot {
	h, mask := uint32(t.hashes[row]), uint32(len(t.slots)-1)
	for at := h & mask; ; at = (at + 1) & mask {
		if s := &t.slots[at]; s.group == 0 || s.hash == h && t.isKeyOf(s.group-1, keys, row) {
			return s
		}
	}
}

func (t *hashTable) isKeyOf(group int32, keys []*vector.Vector, row int32) bool {
	for c, v := range keys {
		if !t.keys.Columns[c].Identical(int(group), v, int(row)) {
			return false
		}
	}
	return true
}
