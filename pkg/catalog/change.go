package catalog

import (
	"cmp"
	"context"
	"encoding/json"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Change is what one statement does to the catalog, alike on every node. A
// table that is altered is in both lists.
type Change struct {
	Remove []string
	Add    []*table.Descriptor
}

// draft is a transaction's changes.
type draft struct {
	tables tables
	// One of these lists is garbage when the transaction ends.
	created, dropped []heap.StorageID
}

// Apply makes a change on this node, in the transaction and as the statement of a.
func (c *Catalog) Apply(ctx context.Context, a *table.Access, change Change) error {
	w := a.Writer(&ownTable)
	for _, name := range change.Remove {
		old, err := c.Lock(ctx, a.Tx, name, lock.AccessExclusive)
		if err != nil {
			return err
		}
		if old == nil {
			continue // on this node, it was dropped in utility mode
		}
		if err := w.Delete(c.find(a.Tx, name).row); err != nil {
			return err
		}
		c.note(a.Tx, name, old, entry{})
	}
	for _, d := range change.Add {
		if taken, err := c.Reserve(ctx, a.Tx, d.Name); taken || err != nil {
			return cmp.Or[error](err, Exists(d.Name))
		}
		encoded, err := json.Marshal(d)
		if err != nil {
			return err
		}
		c.note(a.Tx, d.Name, nil, entry{d, w.InsertLoose(types.Value{Bytes: encoded})})
	}
	return nil
}

// Reserve reports whether a name is taken. If it is not, nobody else can take
// it before tx ends.
func (c *Catalog) Reserve(ctx context.Context, tx *xact.Tx, name string) (taken bool, err error) {
	if c.Find(tx, name) == nil {
		err = tx.Lock(ctx, lock.Lock{Object: lock.Name(name), Mode: lock.AccessExclusive})
	}
	return c.Find(tx, name) != nil, err
}

// Exists is the error for a name that is taken.
func Exists(name string) *pgerror.Error {
	return pgerror.New(pgerror.DuplicateTable, `relation "%s" already exists`, name)
}

// note adds to tx's draft that a name has lost one table, or gained one, or both.
func (c *Catalog) note(tx *xact.Tx, name string, old *table.Descriptor, now entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d := c.drafts[tx]
	if d == nil {
		d = &draft{tables: tables{}}
		c.drafts[tx] = d
		tx.OnEnd(func(committed bool) { c.end(tx, committed) })
	}
	d.tables[name] = now
	if old != nil {
		d.dropped = append(d.dropped, old.Storage)
	}
	if now.Descriptor != nil {
		d.created = append(d.created, now.Storage)
	}
}

func (c *Catalog) end(tx *xact.Tx, committed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	d := c.drafts[tx]
	delete(c.drafts, tx)
	garbage := d.created
	if committed {
		c.committed.merge(d.tables)
		garbage = d.dropped
	}
	if len(garbage) > 0 {
		c.xacts.AfterSync(func() {
			for _, id := range garbage {
				c.heap.Drop(id)
			}
		})
	}
}
