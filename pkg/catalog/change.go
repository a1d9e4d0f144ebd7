package catalog

import (
	"context"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Change is one step of a statement, alike on every node. An object that is
// altered is in both lists.
type Change struct {
	Remove []types.OID
	Add    []*Object
	// OnlyGrants is set if nothing but ACLs change, which need not wait for the objects' users.
	OnlyGrants bool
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
	freed, mode := map[key]bool{}, lock.AccessExclusive
	if change.OnlyGrants {
		mode = lock.ShareUpdateExclusive
	}
	for _, oid := range change.Remove {
		if c.onSegment {
			if err := a.Tx.Lock(ctx, lock.Lock{Object: lock.Table(oid), Mode: mode}); err != nil {
				return err
			}
		}
		old := c.entry(a.Tx, oid)
		if old.Object == nil {
			continue // on this node, it was dropped in utility mode
		}
		if err := deleteRow(a, old); err != nil {
			return err
		}
		c.note(a.Tx, old.Object, entry{})
		for _, k := range allKeys(old.Object) {
			freed[k] = true
		}
	}
	for _, o := range change.Add {
		if err := c.claim(ctx, a.Tx, allKeys(o), freed); err != nil {
			return err
		}
		row, err := insertRow(a, o)
		if err != nil {
			return err
		}
		c.note(a.Tx, o, entry{Object: o, row: row})
	}
	if c.onSegment {
		// This change may rest on a commit that is only in memory. A crash must not
		// bring both back prepared, since recovery drafts each from the committed rows.
		c.xacts.Sync()
	}
	return nil
}

func allKeys(o *Object) (keys []key) {
	for _, part := range o.withParts() {
		keys = append(keys, part.keys()...)
	}
	return keys
}

// claim reserves names. Those just freed need no lock: others still find them taken.
func (c *Catalog) claim(ctx context.Context, tx *xact.Tx, keys []key, freed map[key]bool) (err error) {
	for i, k := range keys {
		taken := slices.Contains(keys[:i], k) || c.named(tx, k) != nil
		if !taken && !freed[k] {
			if taken, err = c.reserve(ctx, tx, k); err != nil {
				return err
			}
		}
		if taken {
			return k.space.Exists(k.name)
		}
	}
	return nil
}

// Reserve reports whether a name is taken. If it is not, nobody else can take
// it before the transaction ends.
func (r *Reader) Reserve(space Space, parent types.OID, name string) (taken bool, err error) {
	if r.In(space, parent, name) != nil {
		return true, nil
	}
	return r.Catalog.reserve(r.Ctx, r.Tx, key{space, parent, name})
}

func (c *Catalog) reserve(ctx context.Context, tx *xact.Tx, k key) (taken bool, err error) {
	if c.named(tx, k) == nil {
		err = tx.Lock(ctx, lock.Lock{Object: lock.Name(k.parent, k.name), Mode: lock.AccessExclusive})
	}
	return c.named(tx, k) != nil, err
}

// note adds to tx's draft that o has come as e, or has gone if e is zero.
func (c *Catalog) note(tx *xact.Tx, o *Object, e entry) {
	defer c.change()()
	d := c.drafts[tx]
	if d == nil {
		d = &draft{newDirectory(), map[heap.StorageID]bool{}}
		c.drafts[tx] = d
		tx.OnEnd(func(committed bool) { c.end(tx, committed) })
	}
	for _, id := range o.storages() {
		d.touched[id] = true
	}
	undo := d.put(o, e)
	tx.OnRollback(func() {
		defer c.change()()
		for _, step := range slices.Backward(undo) {
			step()
		}
	})
}

// change starts a change of what is in memory, and returns the function that ends it.
func (c *Catalog) change() (end func()) {
	c.mu.Lock()
	c.version.Add(1)
	return c.mu.Unlock
}

func (c *Catalog) end(tx *xact.Tx, committed bool) {
	defer c.change()()
	d := c.drafts[tx]
	delete(c.drafts, tx)
	if committed {
		c.record(tx.Gxid, d)
		c.committed.merge(&d.directory)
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
