// Package heap stores the versioned rows of all of a node's tables.
//
// A key for each row would make a scan pay Pebble's price for each row, so bulk
// writes make pages: many rows in one value, column by column, under one stamp.
// Small writes cannot wait for a page to fill, and make loose rows: the newest
// version under the row's own key, and the versions that it replaced apart.
//
// Rows are written unforced as they come, committed or not. The record that
// commits or prepares a transaction follows them in the same log.
package heap

import (
	"encoding/binary"
	"sync"

	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

// StorageID names the rows of one table until it is truncated or dropped.
type StorageID uint64

// ColumnID names a column for as long as its table exists.
type ColumnID uint16

// Column is what the heap knows of a column.
type Column struct {
	ID   ColumnID
	Kind types.Kind
}

// RowID is a page number and a slot. It is never reused.
type RowID uint64

type pageNumber uint64

const (
	slotBits        = 12
	slotsPerPage    = 1 << slotBits
	pagesPerCeiling = 4096
)

func (p pageNumber) row(slot int) RowID { return RowID(p)<<slotBits | RowID(slot) }

// Heap is a node's rows.
type Heap struct {
	store *store.Store
	pages *store.Counter[pageNumber]

	mu sync.Mutex
	// open holds each storage's next slot for a loose row. A slot of zero means
	// that it needs a new page number.
	open map[StorageID]RowID
}

// Open returns the heap in a store.
func Open(s *store.Store) (*Heap, error) {
	pages, err := store.OpenCounter[pageNumber](s, "page", 1, pagesPerCeiling)
	return &Heap{store: s, pages: pages, open: map[StorageID]RowID{}}, err
}

func (h *Heap) newRowID(id StorageID) RowID {
	h.mu.Lock()
	defer h.mu.Unlock()
	row := h.open[id]
	if row%slotsPerPage == 0 {
		row = h.pages.Next().row(0)
	}
	h.open[id] = row + 1
	return row
}

// Drop removes a storage's rows. Nobody may write to it any more.
func (h *Heap) Drop(id StorageID) {
	b := h.store.NewBatch()
	b.DeleteRange(store.Heap.Between(uint64(id), uint64(id)+1))
	h.store.Commit(b, store.Unforced)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.open, id)
}

// Storages lists those that hold rows.
func (h *Heap) Storages() ([]StorageID, error) {
	c, err := h.store.NewCursor(store.Heap.All())
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var ids []StorageID
	for next := uint64(0); c.Seek(store.Heap.Key(next)); next++ {
		next = store.Number(c.Key())
		ids = append(ids, StorageID(next))
	}
	return ids, c.Err()
}

// An area is the part of a storage's keys that one byte after its id starts.
type area byte

const (
	looseArea   area = 'l' // row id → the newest version
	historyArea area = 'o' // the replacing stamp, row id → the replaced version
	pageArea    area = 'p' // the row id of slot zero → page
)

const areaPrefixBytes = 10

func (a area) prefix(id StorageID) []byte {
	key := append(make([]byte, 0, 32), byte(store.Heap))
	return append(binary.BigEndian.AppendUint64(key, uint64(id)), byte(a))
}

func (a area) all(id StorageID) store.Range {
	return store.Range{Start: a.prefix(id), End: (a + 1).prefix(id)}
}

func (a area) key(id StorageID, row RowID) []byte {
	return binary.BigEndian.AppendUint64(a.prefix(id), uint64(row))
}

func rowOfKey(key []byte) RowID { return RowID(binary.BigEndian.Uint64(key[areaPrefixBytes:])) }

// historyKey starts with the xid, so that old history can be dropped by range.
func historyKey(id StorageID, replacedBy snapshot.Stamp, row RowID) []byte {
	key := binary.BigEndian.AppendUint64(historyArea.prefix(id), uint64(replacedBy.Xid))
	key = binary.BigEndian.AppendUint32(key, uint32(replacedBy.Command))
	return binary.BigEndian.AppendUint64(key, uint64(row))
}
