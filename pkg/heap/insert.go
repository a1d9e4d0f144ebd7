package heap

import (
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	// maxPageBytes is measured before encoding. A single row may exceed it.
	maxPageBytes = 256 << 10
	// minPageRows is the fewest rows, short of maxPageBytes, worth a page.
	minPageRows = 32
)

// Inserter adds one statement's rows to a table, which has all columns. It
// needs no latch, since nobody else knows the new rows' ids.
type Inserter struct {
	heap  *Heap
	table Table
	stamp snapshot.Stamp
	// stored is told of rows once they are in the store.
	stored func(rows *vector.Batch, ids []RowID) error

	rows    *vector.Batch // wait to fill a page
	bytes   int
	sel     vector.Selection
	ids     []RowID
	encoder vector.Encoder
	value   []byte
}

// NewInserter returns an inserter that calls stored with each lot of rows.
func (h *Heap) NewInserter(t Table, stamp snapshot.Stamp, stored func(*vector.Batch, []RowID) error) *Inserter {
	return &Inserter{heap: h, table: t, stamp: stamp, stored: stored, encoder: vector.Encoder{Dictionaries: true}}
}

// Insert adds rows, which are all in the store after Flush.
func (in *Inserter) Insert(rows *vector.Batch) error {
	if in.rows == nil {
		in.rows = in.table.NewBatch()
	}
	for row := 0; row < rows.Rows; {
		in.sel = in.sel[:0]
		for ; row < rows.Rows && !in.full(); row++ {
			in.sel = append(in.sel, int32(row))
			in.bytes += rowBytes(rows, row)
		}
		full := in.full()
		in.rows.AppendRows(rows, in.sel)
		in.sel = in.sel[:0]
		if full {
			if err := in.write(true); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *Inserter) full() bool {
	return in.rows.Rows+len(in.sel) == slotsPerPage || in.bytes >= maxPageBytes
}

func rowBytes(rows *vector.Batch, row int) int {
	size := 8 * len(rows.Columns)
	for _, v := range rows.Columns {
		if v.Form == types.Bytes {
			size += int(v.Spans[row].Len)
		}
	}
	return size
}

// Flush stores the rows that did not fill a page.
func (in *Inserter) Flush() error {
	if in.rows == nil || in.rows.Rows == 0 {
		return nil
	}
	return in.write(in.rows.Rows >= minPageRows)
}

func (in *Inserter) write(asPage bool) error {
	b := in.heap.store.NewBatch()
	in.ids = vector.Sized(in.ids, in.rows.Rows)
	if asPage {
		first := in.heap.pages.Next().row(0)
		for i := range in.ids {
			in.ids[i] = first + RowID(i)
		}
		in.value = in.table.appendPage(in.value[:0], &in.encoder, in.stamp, nil, in.rows)
		setPage(b, in.table.Storage, first.Page(), in.value)
		in.addEntry(b, first, WholePage)
	} else {
		for i := range in.ids {
			in.ids[i] = in.AddLoose(b, in.rows, i)
		}
	}
	in.heap.store.Commit(b, store.Unforced)
	defer in.rows.Reset()
	in.bytes = 0
	return in.stored(in.rows, in.ids)
}

// AddLoose adds one row to a batch, without telling stored.
func (in *Inserter) AddLoose(b store.Batch, rows *vector.Batch, row int) RowID {
	in.value = in.table.appendValues(Version{Stamp: in.stamp}.appendTo(in.value[:0]), rows, row)
	id := in.heap.newRowID(in.table.Storage, len(in.value))
	b.Set(looseArea.key(in.table.Storage, id), in.value)
	in.addEntry(b, id, OneRow)
	return id
}

func (in *Inserter) addEntry(b store.Batch, id RowID, kind WriteKind) {
	b.Set(historyKey(in.stamp, id), appendEntry(in.value[:0], in.table.Storage, kind))
}
