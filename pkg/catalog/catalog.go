// Package catalog knows which tables exist.
//
// Each node keeps the catalog as rows of a heap, which commit and abort with the
// transaction that wrote them, like any others. Look-ups go to a copy in memory
// that holds the latest committed state, whatever the caller's snapshot, plus
// the caller's own changes.
package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// A table made in utility mode takes its ids from a range that the QD never reaches.
const (
	firstOID, firstLocalOID         types.OID      = 16384, 1 << 31
	firstStorage, firstLocalStorage heap.StorageID = 1024, 1 << 62

	idsPerCeiling = 64
)

// Catalog is one node's catalog.
type Catalog struct {
	heap     *heap.Heap
	xacts    *xact.Manager
	oids     *store.Counter[types.OID]
	storages *store.Counter[heap.StorageID]

	mu        sync.RWMutex
	committed tables
	drafts    map[*xact.Tx]*draft
}

type tables map[string]entry

type entry struct {
	*table.Descriptor // in a draft, nil if the table was dropped
	row               heap.RowID
}

// Open reads the catalog, and drops the storage that a crash left without a table.
func Open(s *store.Store, h *heap.Heap, xacts *xact.Manager) (*Catalog, error) {
	c := &Catalog{heap: h, xacts: xacts, drafts: map[*xact.Tx]*draft{}}
	oid, storage := firstOID, firstStorage
	if s.Identity().Content != store.Coordinator {
		oid, storage = firstLocalOID, firstLocalStorage
	}
	var err error
	if c.oids, err = store.OpenCounter(s, "oid", oid, idsPerCeiling); err != nil {
		return nil, err
	}
	if c.storages, err = store.OpenCounter(s, "storage", storage, idsPerCeiling); err != nil {
		return nil, err
	}
	return c, c.recover()
}

// NewOID returns an id for a new table.
func (c *Catalog) NewOID() types.OID { return c.oids.Next() }

// NewStorage returns an id for a new or truncated table's rows.
func (c *Catalog) NewStorage() heap.StorageID { return c.storages.Next() }

// Find returns a table without locking it, or nil. A table that has changed in
// any way has a new descriptor, so comparing pointers checks a cached plan.
func (c *Catalog) Find(tx *xact.Tx, name string) *table.Descriptor {
	return c.find(tx, name).Descriptor
}

func (c *Catalog) find(tx *xact.Tx, name string) entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if d := c.drafts[tx]; d != nil {
		if e, changed := d.tables[name]; changed {
			return e
		}
	}
	return c.committed[name]
}

// Lock locks a table and returns it as it is once the lock is held, or nil.
func (c *Catalog) Lock(ctx context.Context, tx *xact.Tx, name string, mode lock.Mode) (*table.Descriptor, error) {
	for d := c.Find(tx, name); d != nil; {
		locked := d.OID
		if err := tx.Lock(ctx, lock.Lock{Object: lock.Table(locked), Mode: mode}); err != nil {
			return nil, err
		}
		if d = c.Find(tx, name); d != nil && d.OID == locked {
			return d, nil
		}
	}
	return nil, nil
}

// ByStorage returns the committed table whose rows are in a storage, or nil.
func (c *Catalog) ByStorage(id heap.StorageID) *table.Descriptor {
	for _, d := range append(c.List(nil), &ownTable) {
		if d.Storage == id {
			return d
		}
	}
	return nil
}

// List returns the tables that tx sees, oldest first. tx may be nil.
func (c *Catalog) List(tx *xact.Tx) []*table.Descriptor {
	c.mu.RLock()
	defer c.mu.RUnlock()
	all := maps.Clone(c.committed)
	if d := c.drafts[tx]; d != nil {
		all.merge(d.tables)
	}
	list := make([]*table.Descriptor, 0, len(all))
	for _, e := range all {
		list = append(list, e.Descriptor)
	}
	slices.SortFunc(list, func(a, b *table.Descriptor) int { return cmp.Compare(a.OID, b.OID) })
	return list
}

func (t tables) merge(changes tables) {
	for name, e := range changes {
		if t[name] = e; e.Descriptor == nil {
			delete(t, name)
		}
	}
}
