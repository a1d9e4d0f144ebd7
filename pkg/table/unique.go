package table

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math/bits"
	"strings"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// A version goes into the heap first, and its entry into a unique index only
// once no rival has been found, under the key's latch. So of two writers of one
// key, the second finds the first, and the first never finds the second.

const (
	keyStripes = 64
	// entriesPerLatch bounds the time for which a bulk write holds every stripe.
	entriesPerLatch = 512
)

// storeEntries stores the waiting entries, whose versions are in the heap.
func (w *Writer) storeEntries() error {
	list, err := w.takeEntries()
	for len(list) > 0 && err == nil {
		some := list[:min(len(list), entriesPerLatch)]
		var r *rival
		r, err = w.admit(some, func(store.Batch) {})
		switch {
		case err != nil:
		case r == nil:
			list = list[len(some):]
		case r.running != 0:
			err = w.a.Tx.WaitFor(w.a.Ctx, r.running)
		default:
			err = w.duplicateOf(r.of)
		}
	}
	return err
}

// rival is a row that has, or may come to have, the key of an entry.
type rival struct {
	of      entry
	id      heap.RowID
	version heap.Version // only its stamp and flags
	running snapshot.Xid // of the transaction that will decide, if it is not decided
}

var keySeed = maphash.MakeSeed()

// admit stores some sorted entries, unless one has a rival. before may add to their batch.
func (w *Writer) admit(list []entry, before func(store.Batch)) (*rival, error) {
	var stripes uint64
	for _, e := range list {
		if e.unique {
			stripes |= 1 << (maphash.Bytes(keySeed, e.key) % keyStripes)
		}
	}
	for s := stripes; s != 0; s &= s - 1 {
		w.keyLatches[bits.TrailingZeros64(s)].Lock()
	}
	defer func() {
		for s := stripes; s != 0; s &= s - 1 {
			w.keyLatches[bits.TrailingZeros64(s)].Unlock()
		}
	}()
	if r, err := w.findRival(list); r != nil || err != nil {
		return r, err
	}
	b := w.Store.NewBatch()
	before(b)
	w.addEntries(b, list)
	w.Store.Commit(b, store.Unforced)
	return nil, nil
}

func (w *Writer) findRival(list []entry) (*rival, error) {
	var ranges []store.Range
	for i, e := range list {
		if e.unique && i > 0 && bytes.Equal(list[i-1].key, e.key) {
			return &rival{of: e}, nil
		} else if e.unique {
			ranges = append(ranges, e.key.Range())
		}
	}
	cursor, err := index.NewCursor[heap.RowID](w.Store, ranges, false)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	defer w.Release()
	for key, id, ok := cursor.Next(); ok; key, id, ok = cursor.Next() {
		for !bytes.Equal(list[0].key, key) {
			list = list[1:]
		}
		if id == list[0].id {
			continue // the row had this key once before
		}
		if r, err := w.judge(list[0], id); r != nil || err != nil {
			return r, err
		}
	}
	return nil, cursor.Err()
}

// judge ignores the snapshot: a key is taken if the row's newest version has
// it, and in doubt if a running transaction's outcome could give it one that has.
func (w *Writer) judge(e entry, id heap.RowID) (*rival, error) {
	var running snapshot.Xid
	var newer snapshot.Stamp
	v, found, err := w.Newest(id)
	for ; found; v, found, err = w.Older(id, v) {
		status := w.Xacts.Status(v.Stamp.Xid)
		if status == clog.Aborted || v.Stamp == newer && running != 0 { // its own statement has taken it back
			continue
		}
		newer = v.Stamp
		decided := status == clog.Committed || w.a.Tx.Owns(v.Stamp.Xid)
		if !decided && running == 0 {
			running = v.Stamp.Xid
		}
		if has, err := w.hasKey(e, id, v); has || err != nil {
			return &rival{e, id, v, running}, err
		}
		if decided {
			break
		}
	}
	return nil, err
}

func (w *Writer) hasKey(e entry, id heap.RowID, v heap.Version) (bool, error) {
	if v.Has(heap.Deleted) {
		return false, nil
	}
	values, err := w.read(id, v)
	w.oldKey = w.indexes[e.index].appendKey(w.oldKey[:0], values, 0)
	return bytes.Equal(w.oldKey, e.key), err
}

func (w *Writer) duplicateOf(e entry) error {
	defer w.Release()
	v, _, err := w.Newest(e.id)
	if err != nil {
		return err
	}
	values, err := w.read(e.id, v)
	return cmp.Or(err, w.duplicate(e.index, values, 0))
}

func (w *Writer) duplicate(x int, rows *vector.Batch, row int) error {
	e := pgerror.New(pgerror.UniqueViolation, `duplicate key value violates unique constraint "%s"`, w.d.Indexes[x].Name)
	e.Table, e.Constraint = cmp.Or(w.d.Indexed, w.d.Name), w.d.Indexes[x].Name
	return e.WithDetail("Key %s already exists.", w.describeKey(x, rows, row))
}

func (w *Writer) describeKey(x int, rows *vector.Batch, row int) string {
	var names, values []string
	rows, row, _ = w.indexes[x].values(rows, row)
	for i, k := range w.d.Indexes[x].Key {
		v := rows.Columns[w.indexes[x].Columns[i].Position]
		names = append(names, w.d.KeyColumn(k).Name)
		values = append(values, string(types.Append(nil, v.Kind, v.Value(row), w.a.Style)))
	}
	return "(" + strings.Join(names, ", ") + ")=(" + strings.Join(values, ", ") + ")"
}
