package catalog

import (
	"context"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Change is one step of a statement, alike on every node. A relation that is
// altered is in both lists.
type Change struct {
	Remove []types.OID
	Add    []Relation
}

// draft is a transaction's changes.
type draft struct {
	directory
	// touched is the storage of all that was removed or added, even if that was
	// rolled back. At the end, what no committed relation has of it is garbage.
	touched map[heap.StorageID]bool
}

// Apply makes a change on this node, in the transaction and as the statement of
// a. On the QD, the caller has locked what it removes, in a mode that conflicts
// with itself.
func (c *Catalog) Apply(ctx context.Context, a *table.Access, change Change) error {
	var freed []string
	for _, oid := range change.Remove {
		if c.onSegment {
			if err := a.Tx.Lock(ctx, lock.Lock{Object: lock.Table(oid), Mode: lock.AccessExclusive}); err != nil {
				return err
			}
		}
		old := c.entry(a.Tx, oid)
		if old.OID() == 0 {
			continue // on this node, it was dropped in utility mode
		}
		if err := deleteRow(a, old.row); err != nil {
			return err
		}
		c.note(a.Tx, old.Relation, entry{})
		freed = append(freed, old.Names()...)
	}
	for _, r := range change.Add {
		if err := c.claim(ctx, a.Tx, r.Names(), freed); err != nil {
			return err
		}
		row, err := insertRow(a, r)
		if err != nil {
			return err
		}
		c.note(a.Tx, r, entry{r, row})
	}
	if c.onSegment {
		// This change may rest on a commit that is only in memory. A crash must not
		// bring both back prepared, since recovery drafts each from the committed rows.
		c.xacts.Sync()
	}
	return nil
}

// claim reserves names. Those just freed need no lock: others still find them taken.
func (c *Catalog) claim(ctx context.Context, tx *xact.Tx, names, freed []string) (err error) {
	for i, name := range names {
		taken := slices.Contains(names[:i], name) || c.Find(tx, name).OID() != 0
		if !taken && !slices.Contains(freed, name) {
			if taken, err = c.Reserve(ctx, tx, name); err != nil {
				return err
			}
		}
		if taken {
			return Exists(name)
		}
	}
	return nil
}

// Reserve reports whether a name is taken. If it is not, nobody else can take
// it before tx ends.
func (c *Catalog) Reserve(ctx context.Context, tx *xact.Tx, name string) (taken bool, err error) {
	if c.Find(tx, name).OID() == 0 {
		err = tx.Lock(ctx, lock.Lock{Object: lock.Name(name), Mode: lock.AccessExclusive})
	}
	return c.Find(tx, name).OID() != 0, err
}

// Exists is the error for a name that is taken.
func Exists(name string) *pgerror.Error {
	return pgerror.New(pgerror.DuplicateTable, `relation "%s" already exists`, name)
}

// note adds to tx's draft that r has come as e, or has gone if e is zero.
func (c *Catalog) note(tx *xact.Tx, r Relation, e entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d := c.drafts[tx]
	if d == nil {
		d = &draft{newDirectory(), map[heap.StorageID]bool{}}
		c.drafts[tx] = d
		tx.OnEnd(func(committed bool) { c.end(tx, committed) })
	}
	for _, id := range r.storages() {
		d.touched[id] = true
	}
	undo := d.put(r, e)
	tx.OnRollback(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		undo()
	})
}

func (c *Catalog) end(tx *xact.Tx, committed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d := c.drafts[tx]
	delete(c.drafts, tx)
	if committed {
		c.committed.merge(d.directory)
	}
	for id := range d.touched {
		if _, kept := c.committed.byStorage[id]; !kept {
			c.xacts.AfterSync(func() { c.drop(id) })
		}
	}
}

func (c *Catalog) drop(id heap.StorageID) {
	c.heap.Drop(id)
	c.Counters.Drop(id)
}
