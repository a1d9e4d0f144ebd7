package heap

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"sync"

	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Reader follows the versions of single rows, under the latch of one page
// number at a time. Its caller ends with Release.
type Reader struct {
	heap  *Heap
	latch *sync.RWMutex // nil if none is held
	// editor is the one that the reader is part of, or nil.
	editor *Editor

	page   page
	loaded bool
	pinned io.Closer // the page's bytes
	size   int

	patches []byte // as stored
	gets    int    // of loose rows, under the latch
	loose   follower

	sel    [1]int32
	column vector.Vector
	// batch has an Editor's writes, which it cannot read back.
	batch store.Batch
}

// NewReader returns a reader of a table's rows.
func (h *Heap) NewReader(t Table) *Reader { return &Reader{heap: h, page: page{table: t}} }

// Latch moves the reader to a page number.
func (r *Reader) Latch(number PageNumber) {
	if r.latch != nil && r.page.number == number {
		return
	}
	r.Release()
	r.latch, r.page.number = &r.heap.latches[number%latchStripes], number
	if r.editor != nil {
		r.latch.Lock()
		r.batch = r.heap.store.NewBatch()
	} else {
		r.latch.RLock()
	}
}

// Release lets go of the latch, if one is held, after storing what was written
// under it. Versions that were read under it are void.
func (r *Reader) Release() {
	if r.latch == nil {
		return
	}
	if r.editor != nil {
		r.editor.settle()
		r.heap.store.Commit(r.batch, store.Unforced)
		r.latch.Unlock()
	} else {
		r.latch.RUnlock()
	}
	if r.pinned != nil {
		r.pinned.Close()
	}
	r.loose.close()
	r.latch, r.loaded, r.pinned, r.gets = nil, false, nil, 0
}

// Newest latches a row's page and returns its newest version, if it has any.
func (r *Reader) Newest(row RowID) (v Version, found bool, err error) {
	r.Latch(row.Page())
	value, err := r.findLoose(row)
	if err != nil {
		return v, false, err
	}
	if value == nil {
		return r.InPage(row)
	}
	v, err = decodeVersion(value)
	return v, err == nil, err
}

// After this many rows of one page, a cursor finds the next ones faster than Get.
const getsPerPage = 8

// findLoose returns a copy of a row's loose version, or nil.
func (r *Reader) findLoose(row RowID) ([]byte, error) {
	id := r.page.table.Storage
	if r.gets++; r.gets <= getsPerPage {
		return r.heap.store.Get(looseArea.key(id, row))
	}
	if r.loose.cursor == nil {
		cursor, err := r.heap.store.NewCursor(looseArea.ofPage(id, row.Page()))
		if err != nil {
			return nil, err
		}
		r.loose.cursor = cursor
	}
	value, err := r.loose.find(looseArea, id, row)
	return bytes.Clone(value), err
}

// Older returns the version before v, if there is one.
func (r *Reader) Older(row RowID, v Version) (older Version, found bool, err error) {
	switch {
	case v.Has(inPage):
		older, found = r.page.newestUpTo(int(v.layer)-1, row)
		return older, found, nil
	case !v.Has(replaces):
		return r.InPage(row)
	}
	entry, err := r.heap.store.Get(historyKey(v.Stamp, row))
	if err == nil {
		older, err = replacedVersion(entry)
	}
	return older, err == nil, err
}

// InPage returns the newest version of a latched row that is in its page or a patch.
func (r *Reader) InPage(row RowID) (v Version, found bool, err error) {
	if err = r.load(); err == nil {
		v, found = r.page.newestUpTo(len(r.page.patches), row)
	}
	return v, found, err
}

func (r *Reader) load() error {
	if r.loaded {
		return nil
	}
	p := &r.page
	value, pinned, err := r.heap.store.Pin(pageArea.key(p.table.Storage, p.number.row(0)))
	p.rows, p.patches, r.pinned, r.size = 0, p.patches[:0], pinned, len(value)
	if value != nil {
		if r.patches, err = r.heap.patchesOf(p.table.Storage, p.number); err == nil {
			err = cmp.Or(p.decode(value), p.decodePatches(r.patches))
		}
	}
	r.loaded = err == nil
	return err
}

// Read adds a copy of a version, which is no deletion, to rows. If there are wanted
// positions, it may leave out the other columns.
func (r *Reader) Read(rows *vector.Batch, row RowID, v Version, wanted ...int) error {
	if !v.Has(inPage) {
		return r.page.table.readValues(rows, row, v.values)
	}
	layer, _ := r.page.layer(int(v.layer))
	r.sel[0] = v.position
	for i, into := range rows.Columns {
		if wanted == nil || slices.Contains(wanted, i) {
			layer.read(i, r.sel[:], &r.column)
			into.AppendRows(&r.column, nil)
		}
	}
	rows.Rows++
	return layer.damage
}
