// Package index stores ordered indexes.
//
// An entry is a key and a row id, with no value and no version. It is only a
// hint that some version of the row has that key, which readers check against
// the version that they see. So an update that leaves a key alone writes no
// entry, and one that changes it leaves the old entry for vacuum.
package index

import (
	"bytes"
	"encoding/binary"
	"slices"

	"drupe/pkg/store"
)

// Index is one index.
type Index struct {
	Prefix  []byte // of all of its entries, and of nothing else
	Columns []Column
}

const rowIDBytes = 8

// Entry returns the store's key for a row's entry.
func Entry[RowID ~uint64](key Key, row RowID) []byte {
	return AppendEntry(make([]byte, 0, len(key)+rowIDBytes), key, row)
}

// AppendEntry appends what Entry returns.
func AppendEntry[RowID ~uint64](dst []byte, key Key, row RowID) []byte {
	return binary.BigEndian.AppendUint64(append(dst, key...), uint64(row))
}

// Cursor walks the entries of some ranges as they were when it was made.
type Cursor[RowID ~uint64] struct {
	cursor   *store.Cursor
	ranges   []store.Range // yet to be finished, in the order of the walk
	backward bool
	within   bool // ranges[0] has been entered
	moved    bool // any has
}

// NewCursor returns a cursor that is before the first entry. It takes over the
// ranges, which may overlap and come in any order.
func NewCursor[RowID ~uint64](s *store.Store, ranges []store.Range, backward bool) (*Cursor[RowID], error) {
	c := &Cursor[RowID]{ranges: disjoint(ranges), backward: backward}
	if len(c.ranges) == 0 {
		return c, nil
	}
	var err error
	c.cursor, err = s.NewCursor(store.Range{Start: c.ranges[0].Start, End: c.ranges[len(c.ranges)-1].End})
	if backward {
		slices.Reverse(c.ranges)
	}
	return c, err
}

func disjoint(ranges []store.Range) []store.Range {
	slices.SortFunc(ranges, func(a, b store.Range) int { return bytes.Compare(a.Start, b.Start) })
	merged := ranges[:0]
	for _, r := range ranges {
		last := len(merged) - 1
		switch {
		case bytes.Compare(r.Start, r.End) >= 0:
		case last < 0 || bytes.Compare(merged[last].End, r.Start) < 0:
			merged = append(merged, r)
		case bytes.Compare(merged[last].End, r.End) < 0:
			merged[last].End = r.End
		}
	}
	return merged
}

// Next returns the next entry. Its key is good until the call after.
func (c *Cursor[RowID]) Next() (key Key, row RowID, ok bool) {
	for len(c.ranges) > 0 && (c.within || c.cursor.Err() == nil) {
		if c.step() {
			entry := c.cursor.Key()
			n := len(entry) - rowIDBytes
			return entry[:n], RowID(binary.BigEndian.Uint64(entry[n:])), true
		}
		c.ranges, c.within = c.ranges[1:], false
	}
	return nil, 0, false
}

func (c *Cursor[RowID]) step() bool {
	r, entering, moved := c.ranges[0], !c.within, c.moved
	c.within, c.moved = true, true
	switch {
	case c.backward && entering:
		c.cursor.SeekBelow(r.End)
	case c.backward:
		c.cursor.Prev()
	case entering && moved && (!c.cursor.Valid() || bytes.Compare(c.cursor.Key(), r.Start) >= 0):
		// Leaving an earlier range has shown that no entry lies between.
	case entering:
		c.cursor.Seek(r.Start)
	default:
		c.cursor.Next()
	}
	return c.cursor.Valid() && bytes.Compare(c.cursor.Key(), r.Start) >= 0 && bytes.Compare(c.cursor.Key(), r.End) < 0
}

// Err tells a failure from the end.
func (c *Cursor[RowID]) Err() error {
	if c.cursor == nil {
		return nil
	}
	return c.cursor.Err()
}

// Close releases the cursor.
func (c *Cursor[RowID]) Close() {
	if c.cursor != nil {
		c.cursor.Close()
	}
}

// Range returns the entries with the key.
func (k Key) Range() store.Range { return store.Range{Start: k, End: successor(k)} }
