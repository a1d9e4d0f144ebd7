// Package heap stores the versioned rows of all of a node's tables.
//
// A key for each row would make a scan pay Pebble's price for each row, so bulk
// writes make pages: many rows in one value, column by column, under one stamp.
// Small writes cannot wait for a page to fill, and make loose rows, each under
// its own key. A row's versions, from the newest, are its loose row, then those
// in the history, then its slot in a page's patches, then that in the page; any of
// these may be missing.
//
// The history has an entry for every write, in the order of xids, holding the
// version that the write replaced. So it is also vacuum's list of work, and what
// vacuum has dealt with goes by one range deletion.
//
// Rows are written unforced as they come, committed or not. The record that
// commits or prepares a transaction follows them in the same log.
package heap

import (
	"encoding/binary"
	"sync"

	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// StorageID names the rows of one table, or the entries of one index, until the
// table is truncated, rewritten or dropped.
type StorageID uint64

// ColumnID names a column for as long as its table exists.
type ColumnID uint16

// RowIDColumn is a column that is not stored, and reads as each row's id.
const RowIDColumn ColumnID = 0

// Column is what the heap knows of a column.
type Column struct {
	ID   ColumnID
	Kind types.Kind
	// Missing is its value in a row that was written without it.
	Missing types.Value
}

// Table is a storage and the columns to read or write in it, no two alike.
type Table struct {
	Storage StorageID
	Columns []Column
}

// NewBatch returns an empty batch of the table's columns.
func (t Table) NewBatch() *vector.Batch {
	b := &vector.Batch{Columns: make([]*vector.Vector, len(t.Columns))}
	vectors := make([]vector.Vector, len(t.Columns))
	for i, c := range t.Columns {
		b.Columns[i] = &vectors[i]
		vectors[i].Reset(c.Kind)
	}
	return b
}

// RowID is a page number and a slot. It is unique on its node, stays with its
// row through updates, and is never reused.
type RowID uint64

// PageNumber names the rows that may share a page.
type PageNumber uint64

const (
	slotBits        = 12
	slotsPerPage    = 1 << slotBits
	pagesPerCeiling = 4096
	latchStripes    = 256
)

// Page returns the row's page number.
func (r RowID) Page() PageNumber { return PageNumber(r >> slotBits) }

func (r RowID) slot() int64 { return int64(r % slotsPerPage) }

func (p PageNumber) row(slot int64) RowID { return RowID(p)<<slotBits | RowID(slot) }

// Heap is a node's rows.
type Heap struct {
	store *store.Store
	pages *store.Counter[PageNumber]
	// Pebble has no compare-and-swap. A page's latch covers all versions of its
	// rows, and is never held while waiting for a transaction.
	latches [latchStripes]sync.RWMutex

	// patched says of some storages whether they may have a patch, which most never do.
	patched sync.Map

	mu   sync.Mutex
	open map[StorageID]openPage
}

// openPage is where a storage's next loose row goes.
type openPage struct {
	next  RowID
	bytes int
}

// Open returns the heap in a store.
func Open(s *store.Store) (*Heap, error) {
	pages, err := store.OpenCounter[PageNumber](s, "page", 1, pagesPerCeiling)
	return &Heap{store: s, pages: pages, open: map[StorageID]openPage{}}, err
}

func (h *Heap) newRowID(id StorageID, bytes int) RowID {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.open[id]
	if p.next.slot() == 0 || p.bytes >= maxPageBytes {
		p = openPage{next: h.pages.Next().row(0)}
	}
	h.open[id] = openPage{p.next + 1, p.bytes + bytes}
	return p.next
}

// Keys returns the part of the key space that is a storage's.
func (id StorageID) Keys() store.Range { return store.Storage.Between(uint64(id), uint64(id)+1) }

// Drop removes a storage. Nobody may write to it any more.
func (h *Heap) Drop(id StorageID) {
	b := h.store.NewBatch()
	b.DeleteRange(id.Keys())
	h.store.Commit(b, store.Unforced)
	h.patched.Delete(id)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.open, id)
}

// Storages lists those that hold anything.
func (h *Heap) Storages() ([]StorageID, error) {
	c, err := h.store.NewCursor(store.Storage.All())
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var ids []StorageID
	for next := uint64(0); c.Seek(store.Storage.Key(next)); next++ {
		next = store.Number(c.Key())
		ids = append(ids, StorageID(next))
	}
	return ids, c.Err()
}

// An area is the part of a table's keys that one byte after its storage id starts.
type area byte

const (
	columnArea area = 'c' // the highest column id that was spent
	labelArea  area = 'd' // the row id of slot zero → the page's label
	looseArea  area = 'l' // row id → the newest version
	pageArea   area = 'p' // the row id of slot zero → page
	patchArea  area = 'q' // the row id of slot zero → the page's patches
)

func (a area) prefix(id StorageID) []byte {
	key := append(make([]byte, 0, 18), byte(store.Storage))
	return append(binary.BigEndian.AppendUint64(key, uint64(id)), byte(a))
}

func (a area) all(id StorageID) store.Range {
	return store.Range{Start: a.prefix(id), End: (a + 1).prefix(id)}
}

func (a area) ofPage(id StorageID, number PageNumber) store.Range {
	return store.Range{Start: a.key(id, number.row(0)), End: a.key(id, (number + 1).row(0))}
}

func (a area) key(id StorageID, row RowID) []byte {
	return binary.BigEndian.AppendUint64(a.prefix(id), uint64(row))
}

// rowOfKey reads the row id that every key of the heap ends with.
func rowOfKey(key []byte) RowID { return RowID(binary.BigEndian.Uint64(key[len(key)-8:])) }
