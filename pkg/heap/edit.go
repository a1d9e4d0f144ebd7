package heap

import (
	"bytes"
	"errors"
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Editor changes rows that exist. It holds its latches alone, and its table has
// all columns.
type Editor struct {
	Reader
	value   []byte
	pending []replacement
	old     *vector.Batch
}

// NewEditor returns an editor of a table's rows.
func (h *Heap) NewEditor(t Table) *Editor {
	e := &Editor{Reader: Reader{heap: h, page: page{table: t}}}
	e.editor = e
	return e
}

// Batch returns the batch that Release will commit, for index entries that must
// go with it.
func (e *Editor) Batch() store.Batch { return e.batch }

// Change is a new version of a row.
type Change struct {
	Stamp snapshot.Stamp
	Flags Flags
	// Row of Rows has the values, unless the version is Deleted.
	Rows *vector.Batch
	Row  int
	// Rekeys says that the old version has index entries which vacuum must remove.
	Rekeys bool
}

// Replace puts a change on top of old, the row's newest version that is not aborted.
// The change's rows must last until Release.
func (e *Editor) Replace(row RowID, old Version, c Change) {
	if old.Has(inPage) {
		e.pending = append(e.pending, replacement{row, old, c})
	} else {
		e.loosen(row, old, c)
	}
}

// loosen writes a change as a loose row.
func (e *Editor) loosen(row RowID, old Version, c Change) {
	t, kind := e.page.table, OneRow
	if c.Rekeys {
		kind = Rekey
	}
	e.value = appendEntry(e.value[:0], t.Storage, kind)
	if !old.Has(inPage) {
		e.value = old.appendTo(e.value)
		c.Flags |= replaces
	} else if kind == Rekey {
		// The page may have been repacked by the time that vacuum wants these values.
		if e.old == nil {
			e.old = t.NewBatch()
		}
		e.old.Reset()
		_ = e.Read(e.old, row, old) // damage gives NULLs, which only leave an entry stale
		e.value = t.appendValues(Version{Stamp: old.Stamp}.appendTo(e.value), e.old, 0)
	}
	e.batch.Set(historyKey(c.Stamp, row), e.value)

	e.value = Version{Stamp: c.Stamp, Flags: c.Flags}.appendTo(e.value[:0])
	if c.Flags&Deleted == 0 {
		e.value = t.appendValues(e.value, c.Rows, c.Row)
	}
	e.batch.Set(looseArea.key(t.Storage, row), e.value)
}

// Restore makes a version the row's newest again or, if none was found, leaves
// the row with no loose version.
func (e *Editor) Restore(row RowID, v Version, found bool) {
	key := looseArea.key(e.page.table.Storage, row)
	if found && !v.Has(inPage) {
		e.batch.Set(key, v.appendTo(e.value[:0]))
	} else {
		e.batch.Delete(key)
	}
}

// DropPage removes a page, which no repacking has touched, and returns its rows.
func (e *Editor) DropPage(number PageNumber) (*vector.Batch, error) {
	e.Latch(number)
	p := &e.page
	rows := p.table.NewBatch()
	if err := e.load(); err != nil || p.rows == 0 {
		return rows, err
	}
	for i, into := range rows.Columns {
		p.read(i, nil, into)
	}
	if rows.Rows = p.rows; p.damage == nil {
		deletePage(e.batch, p.table.Storage, number)
		e.dropPatches()
	}
	return rows, p.damage
}

// maxRepackedBytes stops a page from growing with its rows: those that would
// take it further stay loose.
const maxRepackedBytes = 8 * maxPageBytes

// ErrPageTooNew says that a page cannot be repacked before every snapshot sees it.
var ErrPageTooNew = errors.New("the page is too new to repack")

// Repack folds into a page its patches and each of its loose rows that every snapshot
// sees, and releases the latch. Vacuum has done the chores of the xids below followed.
func (e *Editor) Repack(number PageNumber, seenByAll func(snapshot.Xid) bool, followed snapshot.Xid) error {
	e.Release()
	e.Latch(number)
	defer e.Release()
	if err := e.load(); err != nil {
		return err
	}
	isNew := func(p patch) bool { return p.stamp.Xid >= followed }
	if e.page.rows > 0 && !seenByAll(e.page.stamp.Xid) || slices.ContainsFunc(e.page.patches, isNew) {
		return ErrPageTooNew
	}
	t, size := e.page.table, max(e.size, e.stringBytes())
	if e.page.damage != nil {
		return e.page.damage
	}
	c := chunk{page: e.page}
	c.page.table.Columns = append(slices.Clip(t.Columns), Column{ID: RowIDColumn, Kind: types.Int8})
	c.applyPatches(func(s snapshot.Stamp) bool { return seenByAll(s.Xid) })
	var folded [][]byte
	err := e.heap.store.Each(looseArea.ofPage(t.Storage, number), func(key, value []byte) error {
		v, err := decodeVersion(value)
		if err != nil || !seenByAll(v.Stamp.Xid) || !v.Has(Deleted) && size+c.bytes+len(value) > maxRepackedBytes {
			return err
		}
		folded = append(folded, bytes.Clone(key))
		return c.overlay(rowOfKey(key), v)
	})
	if err != nil || len(folded)+len(e.page.patches) == 0 {
		return err
	}
	c.finish()
	if err := e.writePage(&c); err != nil {
		return err
	}
	e.dropPatches()
	for _, key := range folded {
		e.batch.Delete(key)
	}
	return nil
}

// stringBytes measures the page's strings as copies, without their dictionaries.
func (e *Editor) stringBytes() (size int) {
	for i := 0; i < len(e.page.columns) && e.page.rows > 0; i++ {
		e.page.read(i, nil, &e.column)
		for _, span := range e.column.Spans {
			size += int(span.Len)
		}
	}
	return size
}

// writePage stores a chunk whose last column is the row id.
func (e *Editor) writePage(c *chunk) error {
	t := e.page.table
	if c.rows() == 0 {
		deletePage(e.batch, t.Storage, e.page.number)
		return nil
	}
	rows := c.page.table.NewBatch()
	for i, into := range rows.Columns {
		c.read(i, nil, into)
	}
	if rows.Rows = c.rows(); c.page.damage != nil {
		return c.page.damage
	}
	gaps := rows.Columns[len(t.Columns)]
	for position, id := range gaps.Ints {
		gaps.Ints[position] = RowID(id).slot() - int64(position)
	}
	e.value = t.appendPage(e.value[:0], &vector.Encoder{Dictionaries: true}, snapshot.Stamp{Xid: snapshot.Frozen}, gaps, rows)
	setPage(e.batch, t.Storage, e.page.number, e.value)
	return nil
}
