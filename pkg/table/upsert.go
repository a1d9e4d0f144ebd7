package table

import (
	"cmp"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Upsert inserts one of rows, unless it conflicts in one of the arbiters, which
// are positions of unique indexes. With forUpdate it locks the row that it
// conflicts with.
func (w *Writer) Upsert(rows *vector.Batch, row int, arbiters []int, forUpdate bool) (*Conflict, error) {
	if err := w.lockTable(); err != nil {
		return nil, err
	}
	for x := range w.indexes {
		w.entries.add(w, x, rows, row, 0)
	}
	list, err := w.takeEntries()
	isArbiter := func(e entry) bool { return slices.Contains(arbiters, e.index) }
	for err == nil {
		var r *rival
		r, err = w.admit(list, func(b store.Batch) {
			w.inserted = w.heapInserter().AddLoose(b, rows, row)
			for i := range list {
				list[i].id = w.inserted
			}
		})
		if r != nil && err == nil && !isArbiter(r.of) {
			// A conflict in an arbiter spares the row the other indexes.
			first := r
			if r, err = w.findRival(slices.DeleteFunc(slices.Clone(list), func(e entry) bool { return !isArbiter(e) })); r == nil {
				r = first
			}
		}
		switch {
		case r == nil || err != nil:
			return nil, err
		case r.running != 0:
			err = w.a.Tx.WaitFor(w.a.Ctx, r.running)
		case !isArbiter(r.of):
			return nil, w.duplicate(r.of.index, rows, row)
		case !forUpdate:
			return &Conflict{Row: r.id, Values: w.one}, w.checkSeen(r.version)
		default:
			if c, err := w.lockRival(r); c != nil || err != nil {
				return c, err
			}
		}
	}
	return nil, err
}

// Inserted returns the id of the row that Upsert last inserted.
func (w *Writer) Inserted() heap.RowID { return w.inserted }

// checkSeen keeps REPEATABLE READ from acting on a row that it cannot see.
func (w *Writer) checkSeen(v heap.Version) error {
	if w.a.Tx.Owns(v.Stamp.Xid) || w.a.View.Sees(v.Stamp) {
		return nil
	}
	return w.checkSerializable(v)
}

// lockRival returns nil if the row has lost the key by the time that it is locked.
func (w *Writer) lockRival(r *rival) (*Conflict, error) {
	defer w.Release()
	v, found, err := w.acquire(r.id, claim{mode: lock.ForNoKeyUpdate})
	if found {
		found, err = w.hasKey(r.of, r.id, v)
	}
	if !found || err != nil {
		return nil, err
	}
	if w.a.Tx.Owns(v.Stamp.Xid) && v.Stamp.Command == w.a.View.Command {
		return nil, pgerror.New(pgerror.CardinalityViolation, "ON CONFLICT DO UPDATE command cannot affect row a second time").
			WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")
	}
	c := &Conflict{Row: r.id, Values: w.table.NewBatch()}
	return c, cmp.Or(w.checkSeen(v), w.Read(c.Values, r.id, v))
}
