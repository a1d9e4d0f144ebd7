package table

// The rows that a foreign key refers to are found by the snapshot, and locked FOR KEY
// SHARE. Whoever deletes or rekeys one must wait for that lock, and looks for children
// only afterwards. So either the child is seen, or the parent is found to be gone.

import (
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// ShareKeys locks the rows that have some keys of the x-th index, which is unique, and
// returns the keys that none has. They are the first columns of a batch, of kinds that
// are ordered as the index's.
func (w *Writer) ShareKeys(x int, keys *vector.Batch) (missing vector.Selection, err error) {
	ofKeys := index.Index{Prefix: w.indexes[x].Prefix, Columns: slices.Clone(w.indexes[x].Columns)}
	for i := range ofKeys.Columns {
		ofKeys.Columns[i].Position, ofKeys.Columns[i].Kind = i, keys.Columns[i].Kind
	}
	wanted := lists.Tabulate(keys.Rows, func(row int) index.Key { return ofKeys.AppendKey(nil, keys, row) })
	cursor, err := index.NewCursor[heap.RowID](w.Store, lists.Map(wanted, func(k index.Key) store.Range { return k.Range() }), false)
	if err != nil {
		return nil, err
	}
	var candidates []entry
	for key, id, ok := cursor.Next(); ok; key, id, ok = cursor.Next() {
		candidates = append(candidates, entry{key: slices.Clone(key), id: id, index: x, unique: true})
	}
	err = cursor.Err()
	cursor.Close()

	defer w.Release()
	held := make(keySet, len(wanted))
	for i := 0; i < len(candidates) && err == nil; i++ {
		if e := candidates[i]; !held[string(e.key)] {
			held[string(e.key)], err = w.share(e)
		}
	}
	for row, key := range wanted {
		if !held[string(key)] {
			missing = append(missing, int32(row))
		}
	}
	return missing, err
}

// share reports whether the snapshot shows an entry's row with its key, and the key is
// now locked. Under READ COMMITTED it follows a key that has passed to another row, as
// that of a global index does when its row moves.
func (w *Writer) share(e entry) (has bool, err error) {
	v, found, err := w.Newest(e.id)
	for found && !w.a.View.Sees(v.Stamp) {
		v, found, err = w.Older(e.id, v)
	}
	if found {
		found, err = w.hasKey(e, e.id, v)
	}
	for found && err == nil {
		if has, err = w.lockKey(e); has || err != nil {
			return has, err
		}
		w.Release()
		var r *rival
		r, err = w.awaitHolder([]entry{{key: e.key, index: e.index, unique: true}})
		if found = r != nil; found {
			e.id = r.id
		}
	}
	return false, err
}

// lockKey locks an entry's row, and reports whether that still has the key.
func (w *Writer) lockKey(e entry) (bool, error) {
	c := claim{mode: lock.ForKeyShare}
	v, found, err := w.acquire(e.id, c)
	if !found || err != nil {
		return false, err
	}
	if kept, err := w.keptKey(e.id, v, c); err != nil {
		return false, err
	} else if !kept && w.a.Repeatable {
		return false, w.checkSerializable(v)
	}
	return w.hasKey(e, e.id, v)
}
