package table

import (
	"slices"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/vector"
)

// A version whose xid is running is itself a lock on its row, so an UPDATE that
// meets nobody puts nothing into the lock table, however many rows it writes.
// Whoever needs the table for a row, to wait or to lock without writing, first
// enters the locks that its versions imply. From then on every writer of the row
// goes through the table, which keeps waiters in order and shows them to the
// deadlock detector. The page's latch makes the look and the entry one step.

// claim is a request for a row.
type claim struct {
	mode   lock.Mode
	policy lock.Policy
	// writing says that a new version will follow before the latch is released.
	writing bool
	// rows, if not nil, has the new values of an update in its at-th row.
	rows *vector.Batch
	at   int
}

func impliedMode(v heap.Version) lock.Mode {
	if v.Has(heap.Exclusive) {
		return lock.ForUpdate
	}
	return lock.ForNoKeyUpdate
}

// acquire locks a row, and returns with its page latched. The version is the
// newest that is committed or the transaction's own. None is found if the row is
// gone, or skipped by the policy.
func (w *Writer) acquire(row heap.RowID, c claim) (v heap.Version, found bool, err error) {
	object := lock.Object{Kind: lock.RowKind, Table: w.d.OID, ID: uint64(row)}
	for {
		if v, found, err = w.newest(row, nil); !found {
			return v, false, err
		}
		own := w.a.Tx.Owns(v.Stamp.Xid)
		if own && impliedMode(v) >= c.mode {
			return v, true, nil
		}
		if c.writing && (own || w.Xacts.Status(v.Stamp.Xid) == clog.Committed) && !w.Xacts.Locks.InUse(object) {
			return v, true, nil
		}
		base, found, stable, err := w.enterImplied(row, object, v)
		if err != nil {
			return v, false, err
		}
		if !stable {
			w.Release() // newest does not read its own writes
			continue
		}
		if found && c.rows != nil {
			if c.mode, err = w.updateMode(row, base, c); err != nil {
				return v, false, err
			}
		}
		w.stamp() // whoever holds a row's lock takes part in the commit
		granted, request := w.a.Tx.Ask(lock.Lock{Object: object, Mode: c.mode}, c.policy)
		switch {
		case granted && own:
			return v, true, nil
		case granted && w.Xacts.Status(v.Stamp.Xid) != clog.Committed && c.mode == lock.ForKeyShare:
			return base, found, nil // beside an update that keeps the key
		case granted && v.Stamp == base.Stamp:
			return v, true, nil
		case c.policy == lock.SkipLocked && !granted:
			return v, false, nil
		case c.policy == lock.NoWait && !granted:
			return v, false, pgerror.New(pgerror.LockNotAvailable, `could not obtain lock on row in relation "%s"`, w.d.Name)
		}
		w.Release()
		if !granted {
			if err := w.a.Tx.Await(w.a.Ctx, request); err != nil {
				return v, false, err
			}
		}
	}
}

// updateMode says what an update needs before it queues. Holding the weaker lock
// while it waited for the stronger, it would deadlock with a sharer of the key
// who goes on to write.
func (w *Writer) updateMode(row heap.RowID, old heap.Version, c claim) (lock.Mode, error) {
	if old.Has(heap.Deleted) {
		return c.mode, nil
	}
	values, err := w.read(row, old)
	for x := 0; x < len(w.indexes) && err == nil; x++ {
		if w.d.Indexes[x].IsKey() && w.keyDiffers(x, values, c.rows, c.at) {
			return lock.ForUpdate, nil
		}
	}
	return c.mode, err
}

// enterImplied puts the locks of a row's running versions, from v down, into the
// lock table, and returns the committed version under them, if there is one.
// It is not stable if their transaction has just ended.
func (w *Writer) enterImplied(row heap.RowID, object lock.Object, v heap.Version) (base heap.Version, found, stable bool, err error) {
	type implied struct {
		xid  snapshot.Xid
		mode lock.Mode
	}
	var locks []implied
	for found = true; found && w.Xacts.Status(v.Stamp.Xid) != clog.Committed; v, found, err = w.Older(row, v) {
		// An aborted patch may lie beneath. If the top version has just aborted, that shows below.
		if locks == nil || w.Xacts.Status(v.Stamp.Xid) != clog.Aborted {
			locks = append(locks, implied{v.Stamp.Xid, impliedMode(v)})
		}
	}
	for _, l := range slices.Compact(locks) {
		if !w.Xacts.Impose(l.xid, lock.Lock{Object: object, Mode: l.mode}) {
			return v, found, false, nil
		}
	}
	return v, found, true, err
}
