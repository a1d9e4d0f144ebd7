package heap

import (
	"fmt"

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

// Writer adds one statement's rows to a storage.
type Writer struct {
	heap    *Heap
	storage StorageID
	columns []Column
	stamp   snapshot.Stamp

	rows    *vector.Batch // wait to fill a page
	bytes   int
	sel     vector.Selection
	encoder vector.Encoder
	value   []byte
}

// NewWriter returns a writer for rows that have the given columns.
func (h *Heap) NewWriter(id StorageID, columns []Column, stamp snapshot.Stamp) *Writer {
	return &Writer{heap: h, storage: id, columns: columns, stamp: stamp, encoder: vector.Encoder{Dictionaries: true}}
}

// Insert adds rows, which are all in the store after Flush.
func (w *Writer) Insert(rows *vector.Batch) {
	if w.rows == nil {
		w.rows = newBatch(w.columns)
	}
	for row := 0; row < rows.Rows; {
		w.sel = w.sel[:0]
		for ; row < rows.Rows && !w.full(); row++ {
			w.sel = append(w.sel, int32(row))
			w.bytes += rowBytes(rows, row)
		}
		full := w.full()
		w.rows.AppendRows(rows, w.sel)
		w.sel = w.sel[:0]
		if full {
			w.writePage()
		}
	}
}

func (w *Writer) full() bool {
	return w.rows.Rows+len(w.sel) == slotsPerPage || w.bytes >= maxPageBytes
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
func (w *Writer) Flush() {
	switch {
	case w.rows == nil || w.rows.Rows == 0:
	case w.rows.Rows >= minPageRows:
		w.writePage()
	default:
		b := w.heap.store.NewBatch()
		for row := range w.rows.Rows {
			w.addLoose(b, w.rows, row)
		}
		w.commit(b)
	}
}

func (w *Writer) writePage() {
	w.value = appendPage(w.value[:0], &w.encoder, w.stamp, w.columns, w.rows)
	b := w.heap.store.NewBatch()
	b.Set(pageArea.key(w.storage, w.heap.pages.Next().row(0)), w.value)
	w.commit(b)
}

func (w *Writer) addLoose(b store.Batch, rows *vector.Batch, row int) RowID {
	id := w.heap.newRowID(w.storage)
	w.value = appendValues(appendVersionHeader(w.value[:0], w.stamp, 0), w.columns, rows, row)
	b.Set(looseArea.key(w.storage, id), w.value)
	return id
}

func (w *Writer) commit(b store.Batch) {
	w.heap.store.Commit(b, store.Unforced)
	w.rows.Reset()
	w.bytes = 0
}

// InsertLoose stores one row at once, where Delete can reach it.
func (w *Writer) InsertLoose(values ...types.Value) RowID {
	row := newBatch(w.columns)
	row.AppendRow(values...)
	b := w.heap.store.NewBatch()
	id := w.addLoose(b, row, 0)
	w.heap.store.Commit(b, store.Unforced)
	return id
}

// Delete gives a loose row a version that says it is gone. The caller holds a
// lock that keeps other writers off the row.
func (w *Writer) Delete(row RowID) error {
	key := looseArea.key(w.storage, row)
	newest, err := w.heap.store.Get(key)
	if err != nil {
		return err
	}
	if newest == nil {
		return fmt.Errorf("storage %d has no loose row %d", w.storage, row)
	}
	b := w.heap.store.NewBatch()
	b.Set(historyKey(w.storage, w.stamp, row), newest)
	b.Set(key, appendVersionHeader(nil, w.stamp, deleted|replaces))
	w.heap.store.Commit(b, store.Unforced)
	return nil
}

func newBatch(columns []Column) *vector.Batch {
	ts := make([]types.Type, len(columns))
	for i, c := range columns {
		ts[i] = c.Kind.Type()
	}
	return vector.NewBatch(ts)
}
