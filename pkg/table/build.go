package table

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// BuildIndex fills the table's x-th index, which is new. The caller's lock keeps
// writers and vacuum away.
func (a *Access) BuildIndex(d *Descriptor, x int) error {
	only := *d
	only.Indexes = d.Indexes[x : x+1]
	latest := *a
	latest.View = a.Xacts.View(a.Tx, math.MaxUint32, a.Xacts.Snapshot(), snapshot.Latest)
	w := latest.Writer(&only)
	if err := w.indexLatest(); err != nil {
		return err
	}
	if d.Indexes[x].isChecked() {
		if err := w.checkUnique(); err != nil {
			return err
		}
	}
	// Older snapshots will use the index too, for versions that have been replaced.
	defer w.Release()
	return a.Heap.EachChanged(d.Storage, func(row heap.RowID) error {
		v, found, err := w.Newest(row)
		if err != nil {
			return err
		}
		if err := w.eachLiveKey(row, v, found, func(k index.Key) { w.Batch().Set(index.Entry(k, row), nil) }); err != nil {
			return err
		}
		return context.Cause(a.Ctx)
	})
}

func (w *Writer) indexLatest() error {
	columns := append([]int{RowIDColumn}, w.d.ColumnsUnder(&w.d.Indexes[0])...)
	s, err := w.a.Scan(w.d, columns, nil, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	rows, ids := w.table.NewBatch(), vector.New(types.Int8) // only the key's columns are filled
	for {
		if n, err := s.Next(); n == 0 {
			return cmp.Or(err, w.storeUnchecked())
		}
		s.Read(0, nil, ids)
		for i, position := range columns[1:] {
			s.Read(1+i, nil, rows.Columns[position])
		}
		for i, id := range ids.Ints {
			w.entries.add(w, 0, rows, i, heap.RowID(id))
		}
		if w.entries.size() >= buildRunBytes {
			if err := w.storeUnchecked(); err != nil {
				return err
			}
		}
	}
}

func (w *Writer) storeUnchecked() error {
	list, err := w.takeEntries()
	for some := range slices.Chunk(list, vector.BatchRows) {
		b := w.Store.NewBatch()
		w.addEntries(b, some)
		w.Store.Commit(b, store.Unforced)
	}
	return err
}

// checkUnique looks for equal neighbours, while only live rows have entries.
func (w *Writer) checkUnique() error {
	x := &w.d.Indexes[0]
	cursor, err := index.NewCursor[heap.RowID](w.Store, []store.Range{x.Storage.Keys()}, false)
	if err != nil {
		return err
	}
	defer cursor.Close()
	defer w.Release()
	var last index.Key
	excused := false // last has a NULL
	for key, row, ok := cursor.Next(); ok; key, row, ok = cursor.Next() {
		if !bytes.Equal(key, last) {
			last, excused = append(last[:0], key...), false
			continue
		}
		if excused {
			continue
		}
		v, _, err := w.newest(row, nil)
		if err != nil {
			return err
		}
		values, err := w.read(row, v)
		if err != nil {
			return err
		}
		parts, at, _ := w.indexes[0].values(values, 0)
		if excused = w.indexes[0].HasNull(parts, at); !excused {
			e := pgerror.New(pgerror.UniqueViolation, `could not create unique index "%s"`, x.Name)
			e.Table, e.Constraint = cmp.Or(w.d.Indexed, w.d.Name), x.Name
			return e.WithDetail("Key %s is duplicated.", w.describeKey(0, values, 0))
		}
	}
	return cursor.Err()
}
