package catalog

import (
	"maps"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/xact"
)

func (c *Catalog) recover() (err error) {
	if c.committed, err = c.readRows(nil); err != nil {
		return err
	}
	for _, tx := range c.xacts.Recovered() {
		if c.onSegment && !slices.ContainsFunc(tx.Locks(), isOfChange) {
			continue
		}
		if err := c.redraft(tx); err != nil {
			return err
		}
	}
	inDoubt := map[heap.StorageID]bool{}
	for _, d := range c.drafts {
		maps.Copy(inDoubt, d.touched)
	}
	stored, err := c.heap.Storages()
	for _, id := range append(stored, c.Counters.Storages()...) {
		if _, kept := c.committed.byStorage[id]; !kept && !inDoubt[id] && id != ownTable.Storage {
			c.drop(id)
		}
	}
	return err
}

// isOfChange reports whether a lock is of those that any change of the catalog takes on a segment.
func isOfChange(l lock.Lock) bool {
	return l.Mode == lock.AccessExclusive || l.Mode == lock.ShareUpdateExclusive
}

// redraft finds a prepared transaction's changes again.
func (c *Catalog) redraft(tx *xact.Tx) error {
	own, err := c.readRows(tx)
	if err != nil {
		return err
	}
	for oid, e := range c.committed.byOID {
		if now, kept := own.byOID[oid]; e.isWhole() && (!kept || !now.sameRow(e)) {
			c.note(tx, e.Object, entry{})
		}
	}
	for oid, e := range own.byOID {
		if old, was := c.committed.byOID[oid]; e.isWhole() && (!was || !old.sameRow(e)) {
			c.note(tx, e.Object, e)
		}
	}
	return nil
}

func (e entry) sameRow(other entry) bool { return e.row == other.row && e.initial == other.initial }
