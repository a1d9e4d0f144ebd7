package table

import (
	"errors"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/vector"
)

// editor is what writers and vacuum share: it works on the versions of one
// table's rows, and removes an index entry when no version is left that has its key.
type editor struct {
	*Tables
	*heap.Editor
	d       *Descriptor
	table   heap.Table
	indexes []keyer
	one     *vector.Batch // holds the version last read
	indexed []int
}

func (t *Tables) newEditor(d *Descriptor) editor {
	e := editor{Tables: t, d: d, table: d.stored(), indexes: make([]keyer, len(d.Indexes))}
	e.Editor = t.Heap.NewEditor(e.table)
	for i := range e.indexes {
		e.indexes[i] = t.newKeyer(d, i)
	}
	return e
}

// read returns a version as the only row of a batch, good until the next. That may
// have only the columns that the indexes depend on.
func (e *editor) read(row heap.RowID, v heap.Version) (*vector.Batch, error) {
	if e.one == nil {
		e.one = e.table.NewBatch()
		for i := 0; i < len(e.d.Indexes) && e.d.Indexed == ""; i++ { // Probe wants a global index's entry whole
			e.indexed = append(e.indexed, e.d.ColumnsUnder(&e.d.Indexes[i])...)
		}
	}
	e.one.Reset()
	return e.one, e.Read(e.one, row, v, e.indexed...)
}

// keySet holds keys of any of a table's indexes.
type keySet map[string]bool

// eachKey calls visit with a version's key in each index.
func (e *editor) eachKey(row heap.RowID, v heap.Version, visit func(index.Key)) error {
	if v.Has(heap.Deleted) || len(e.indexes) == 0 {
		return nil
	}
	values, err := e.read(row, v)
	for i := 0; i < len(e.indexes) && err == nil; i++ {
		if key := e.indexes[i].appendKey(nil, values, 0); key != nil {
			visit(key)
		}
	}
	return err
}

// eachLiveKey visits the keys of v, if found, and of each older version that a
// snapshot may still see.
func (e *editor) eachLiveKey(row heap.RowID, v heap.Version, found bool, visit func(index.Key)) (err error) {
	for ; found; v, found, err = e.Older(row, v) {
		if e.Xacts.Status(v.Stamp.Xid) == clog.Aborted {
			continue
		}
		if err := e.eachKey(row, v, visit); err != nil || e.seenByAll(v.Stamp.Xid) {
			return err
		}
	}
	if errors.Is(err, heap.ErrNoHistory) {
		return nil // vacuum has just moved on
	}
	return err
}

// newest latches a row and returns its newest version that is not aborted, after
// undoing any that are. Keys that dead may hold are removed too, unless a version
// that is left has them.
func (e *editor) newest(row heap.RowID, dead keySet) (v heap.Version, found bool, err error) {
	undone := false
	for v, found, err = e.Newest(row); found && e.Xacts.Status(v.Stamp.Xid) == clog.Aborted; v, found, err = e.Older(row, v) {
		if dead == nil {
			dead = keySet{}
		}
		if err := e.eachKey(row, v, func(k index.Key) { dead[string(k)] = true }); err != nil {
			return v, false, err
		}
		undone = true
	}
	if err == nil && len(dead) > 0 {
		err = e.eachLiveKey(row, v, found, func(k index.Key) { delete(dead, string(k)) })
	}
	if err != nil {
		return v, false, err
	}
	if undone {
		e.Restore(row, v, found)
	}
	for key := range dead {
		e.Batch().Delete(index.Entry(index.Key(key), row))
	}
	return v, found, nil
}
