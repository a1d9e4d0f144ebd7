package table

import (
	"bytes"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Writer makes one statement's changes to a table. Rows have all of its columns.
// Later statements see what it writes.
type Writer struct {
	editor
	a        *Access
	inserter *heap.Inserter
	entries  entries // for versions that are in the heap already
	result   Result
	oldKey   []byte
	inserted heap.RowID // by the latest Upsert
	locked   bool       // the table
}

// Writer returns a writer. The transaction gets no xid until a row is written.
func (a *Access) Writer(d *Descriptor) *Writer { return &Writer{editor: a.newEditor(d), a: a} }

func (w *Writer) stamp() snapshot.Stamp { return w.a.Tx.Stamp(w.a.View.Command) }

func (w *Writer) heapInserter() *heap.Inserter {
	if w.inserter == nil {
		w.inserter = w.Heap.NewInserter(w.table, w.stamp(), w.indexRows)
	}
	return w.inserter
}

// Insert adds rows, which are all stored and checked once Flush has returned.
func (w *Writer) Insert(rows *vector.Batch) error {
	if err := w.lockTable(); err != nil {
		return err
	}
	return w.heapInserter().Insert(rows)
}

// lockTable is needed although the QD has its own lock: a branch can outlive
// that, and utility mode does not see it.
func (w *Writer) lockTable() error {
	if w.locked {
		return nil
	}
	w.locked = true
	return w.a.Tx.Lock(w.a.Ctx, lock.Lock{Object: lock.Table(w.d.OID), Mode: lock.RowExclusive})
}

// Flush ends a run of Inserts.
func (w *Writer) Flush() error {
	if w.inserter == nil {
		return nil
	}
	if err := w.inserter.Flush(); err != nil {
		return err
	}
	return w.storeEntries()
}

// InsertOne stores a row at once in a table without indexes, and returns its id.
func (w *Writer) InsertOne(row *vector.Batch) heap.RowID {
	b := w.Store.NewBatch()
	defer w.Store.Commit(b, store.Unforced)
	return w.heapInserter().AddLoose(b, row, 0)
}

func (w *Writer) indexRows(rows *vector.Batch, ids []heap.RowID) error {
	for x := range w.indexes {
		for i, id := range ids {
			w.entries.add(w, x, rows, i, id)
		}
	}
	if w.entries.size() < loadRunBytes {
		return w.entries.err
	}
	return w.storeEntries()
}

// Update gives each row in ids the values at the same place in rows.
func (w *Writer) Update(ids []int64, rows *vector.Batch, c Claim) (*Result, error) {
	result, err := w.each(ids, c, claim{mode: lock.ForNoKeyUpdate, writing: true, rows: rows}, func(i int, row heap.RowID, old heap.Version) error {
		change := heap.Change{Stamp: w.stamp(), Rows: rows, Row: i}
		if w.a.Tx.Owns(old.Stamp.Xid) {
			change.Flags = old.Flags & heap.Exclusive
		}
		exclusive, err := w.rekey(row, old, &change)
		if exclusive && err == nil {
			change.Flags |= heap.Exclusive
			old, _, err = w.acquire(row, claim{mode: lock.ForUpdate, writing: true})
		}
		if err == nil {
			w.Replace(row, old, change)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, w.storeEntries()
}

// rekey notes the index entries that a change needs, and reports whether one is unique.
func (w *Writer) rekey(row heap.RowID, old heap.Version, c *heap.Change) (unique bool, err error) {
	if len(w.indexes) == 0 {
		return false, nil
	}
	values, err := w.read(row, old)
	if err != nil {
		return false, err
	}
	for x := range w.indexes {
		if w.keyDiffers(x, values, c.Rows, c.Row) {
			w.entries.add(w, x, c.Rows, c.Row, row)
			c.Rekeys, unique = true, unique || w.d.Indexes[x].IsKey()
		}
	}
	return unique, nil
}

// keyDiffers compares the only row of old with one of rows, in the x-th index. A
// formula that fails makes a difference, so that the new entry raises its error.
func (w *Writer) keyDiffers(x int, old, rows *vector.Batch, row int) bool {
	w.oldKey = w.indexes[x].appendKey(w.oldKey[:0], old, 0)
	n := len(w.oldKey)
	values, row, err := w.indexes[x].values(rows, row)
	if values != nil {
		w.oldKey = w.indexes[x].AppendKey(w.oldKey, values, row)
	}
	return err != nil || !bytes.Equal(w.oldKey[:n], w.oldKey[n:])
}

// Delete removes rows. With moved, they are going to be inserted anew, and
// whoever waits for one fails rather than miss it.
func (w *Writer) Delete(ids []int64, moved bool, c Claim) (*Result, error) {
	return w.each(ids, c, claim{mode: lock.ForUpdate, writing: true}, func(_ int, row heap.RowID, old heap.Version) error {
		change := heap.Change{Stamp: w.stamp(), Flags: heap.Deleted | heap.Exclusive, Rekeys: len(w.indexes) > 0}
		if moved {
			change.Flags |= heap.Moved
		}
		w.Replace(row, old, change)
		return nil
	})
}

// Lock locks rows without changing them.
func (w *Writer) Lock(ids []int64, mode lock.Mode, p lock.Policy) (*Result, error) {
	return w.each(ids, Seen, claim{mode: mode, policy: p}, func(int, heap.RowID, heap.Version) error { return nil })
}

// each locks the rows in turn, and acts on those that are still as the caller knows them.
func (w *Writer) each(ids []int64, known Claim, c claim, act func(i int, row heap.RowID, v heap.Version) error) (*Result, error) {
	if c.writing {
		if err := w.lockTable(); err != nil {
			return nil, err
		}
	}
	defer w.Release()
	r := &w.result
	r.Done, r.Changed = emptied(r.Done), emptied(r.Changed)
	if r.Newest != nil {
		r.Newest.Reset()
	}
	for i, id := range ids {
		row := heap.RowID(id)
		c.at = i
		v, found, err := w.acquire(row, c)
		if found && known == Seen && !w.a.View.Sees(v.Stamp) {
			if found, err = w.keptKey(row, v, c); !found && err == nil {
				err = w.changed(i, row, v, c)
			}
		}
		if found && !v.Has(heap.Deleted) {
			r.Done, err = append(r.Done, int32(i)), act(i, row, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func emptied(sel vector.Selection) vector.Selection {
	if sel == nil {
		return vector.Selection{}
	}
	return sel[:0]
}

// keptKey reports whether the claim is only to a row's key, which every version
// from the snapshot's up to v has left alone.
func (w *Writer) keptKey(row heap.RowID, v heap.Version, c claim) (bool, error) {
	var err error
	for found := c.mode == lock.ForKeyShare; found; v, found, err = w.Older(row, v) {
		if seen := w.a.View.Sees(v.Stamp); seen || v.Has(heap.Exclusive) && w.Xacts.Status(v.Stamp.Xid) != clog.Aborted {
			return seen, nil
		}
	}
	return false, err
}

// changed deals with a row whose newest version the statement does not see.
func (w *Writer) changed(i int, row heap.RowID, v heap.Version, c claim) error {
	if w.a.Tx.Owns(v.Stamp.Xid) {
		return nil
	}
	if err := w.checkSerializable(v); err != nil || v.Has(heap.Deleted) {
		return err
	}
	if c.writing {
		// No version follows yet, so the lock has to be a real one. Either it is
		// already, or nobody else wants the row.
		c.writing = false
		if _, _, err := w.acquire(row, c); err != nil {
			return err
		}
	}
	r := &w.result
	if r.Newest == nil {
		r.Newest = w.table.NewBatch()
	}
	r.Changed = append(r.Changed, int32(i))
	return w.Read(r.Newest, row, v)
}

// checkSerializable judges a version that another transaction committed after the snapshot.
func (w *Writer) checkSerializable(v heap.Version) error {
	switch {
	case v.Has(heap.Moved):
		return pgerror.New(pgerror.SerializationFailure, "tuple to be locked was already moved to another segment due to concurrent update")
	case !w.a.Repeatable:
		return nil
	case v.Has(heap.Deleted):
		return pgerror.New(pgerror.SerializationFailure, "could not serialize access due to concurrent delete")
	}
	return pgerror.New(pgerror.SerializationFailure, "could not serialize access due to concurrent update")
}
