package heap

import (
	"io"
	"sync"

	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Reader follows the versions of single rows, under the latch of one page
// number at a time. Its caller ends with Release.
type Reader struct {
	heap  *Heap
	latch *sync.RWMutex // nil if none is held
	write bool

	page   page
	loaded bool
	pinned io.Closer // the page's bytes
	size   int

	loose looseFinder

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
	if r.write {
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
	if r.write {
		r.heap.store.Commit(r.batch, store.Unforced)
		r.latch.Unlock()
	} else {
		r.latch.RUnlock()
	}
	if r.pinned != nil {
		r.pinned.Close()
	}
	r.loose.close()
	r.latch, r.loaded, r.pinned = nil, false, nil
}

// Newest latches a row's page and returns its newest version, if it has any.
func (r *Reader) Newest(row RowID) (v Version, found bool, err error) {
	r.Latch(row.Page())
	value, err := r.loose.find(r.heap.store, r.page.table.Storage, row)
	if err != nil {
		return v, false, err
	}
	if value == nil {
		return r.fromPage(row)
	}
	v, err = decodeVersion(value)
	return v, err == nil, err
}

// Older returns the version before v, if there is one.
func (r *Reader) Older(row RowID, v Version) (older Version, found bool, err error) {
	switch {
	case v.Has(inPage):
		return older, false, nil
	case !v.Has(replaces):
		return r.fromPage(row)
	}
	entry, err := r.heap.store.Get(historyKey(v.Stamp, row))
	if err == nil {
		older, err = replacedVersion(entry)
	}
	return older, err == nil, err
}

func (r *Reader) fromPage(row RowID) (Version, bool, error) {
	if err := r.load(); err != nil {
		return Version{}, false, err
	}
	p := &r.page
	i := p.find(row.slot())
	return Version{Stamp: p.stamp, Flags: inPage, position: int32(i)}, i < p.rows && p.slot(i) == row.slot(), nil
}

func (r *Reader) load() error {
	if r.loaded {
		return nil
	}
	p := &r.page
	value, pinned, err := r.heap.store.Pin(pageArea.key(p.table.Storage, p.number.row(0)))
	p.rows, r.pinned, r.size = 0, pinned, len(value)
	if value != nil {
		err = p.decode(value)
	}
	r.loaded = err == nil
	return err
}

// Read adds a copy of a version, which is no deletion, to rows.
func (r *Reader) Read(rows *vector.Batch, row RowID, v Version) error {
	if !v.Has(inPage) {
		return r.page.table.readValues(rows, row, v.values)
	}
	r.sel[0] = v.position
	for i, into := range rows.Columns {
		r.page.read(i, r.sel[:], &r.column)
		into.AppendRows(&r.column, nil)
	}
	rows.Rows++
	return r.page.damage
}
