// Package catalog knows which tables, indexes and sequences exist. They share
// one set of names.
//
// Each node keeps the catalog as rows of a heap, which commit and abort with the
// transaction that wrote them, like any others. Look-ups go to a copy in memory
// that holds the latest committed state, whatever the caller's snapshot, plus
// the caller's own changes.
package catalog

import (
	"context"
	"maps"
	"slices"
	"sync"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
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
	// Counters has the positions of the sequences. It is empty on a segment.
	Counters *sequence.Counters

	onSegment bool
	heap      *heap.Heap
	xacts     *xact.Manager
	oids      *store.Counter[types.OID]
	storages  *store.Counter[heap.StorageID]

	mu        sync.RWMutex
	committed directory
	drafts    map[*xact.Tx]*draft
}

// Open reads the catalog, and drops the storage that a crash left without a relation.
func Open(s *store.Store, h *heap.Heap, xacts *xact.Manager) (*Catalog, error) {
	c := &Catalog{onSegment: s.Identity().Content != store.Coordinator, heap: h, xacts: xacts, drafts: map[*xact.Tx]*draft{}}
	oid, storage := firstOID, firstStorage
	if c.onSegment {
		oid, storage = firstLocalOID, firstLocalStorage
	}
	var err error
	if c.oids, err = store.OpenCounter(s, "oid", oid, idsPerCeiling); err != nil {
		return nil, err
	}
	if c.storages, err = store.OpenCounter(s, "storage", storage, idsPerCeiling); err != nil {
		return nil, err
	}
	if c.Counters, err = sequence.Open(s); err != nil {
		return nil, err
	}
	return c, c.recover()
}

// NewOID returns an id for a new table, index or sequence.
func (c *Catalog) NewOID() types.OID { return c.oids.Next() }

// NewStorage returns an id for new storage of any kind.
func (c *Catalog) NewStorage() heap.StorageID { return c.storages.Next() }

// Editable returns a copy of a locked table whose LastColumnID also counts the
// columns that were rolled back.
func (c *Catalog) Editable(t *table.Descriptor) (*table.Descriptor, error) {
	spent, err := c.heap.LastColumn(t.Storage)
	t = t.Clone()
	t.LastColumnID = max(t.LastColumnID, spent)
	return t, err
}

// SpendColumns keeps the ids of a table's columns from being given again, even
// if the transaction that added them aborts.
func (c *Catalog) SpendColumns(t *table.Descriptor) { c.heap.SpendColumns(t.Storage, t.LastColumnID) }

// Find returns the relation that has a name or an index of that name, without
// locking it. One that has changed in any way has a new descriptor, so comparing
// pointers checks a cached plan.
func (c *Catalog) Find(tx *xact.Tx, name string) Relation {
	return find(c, tx, name, func(d directory) map[string]entry { return d.byName }).Relation
}

// FindOID is Find for a table's or a sequence's id.
func (c *Catalog) FindOID(tx *xact.Tx, oid types.OID) Relation { return c.entry(tx, oid).Relation }

func (c *Catalog) entry(tx *xact.Tx, oid types.OID) entry {
	return find(c, tx, oid, func(d directory) map[types.OID]entry { return d.byOID })
}

func find[K comparable](c *Catalog, tx *xact.Tx, key K, by func(directory) map[K]entry) entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if d := c.drafts[tx]; d != nil {
		if e, changed := by(d.directory)[key]; changed {
			return e
		}
	}
	return by(c.committed)[key]
}

// ByStorage returns the committed table that has a storage, or nil. The
// catalog's own rows count as a table.
func (c *Catalog) ByStorage(id heap.StorageID) *table.Descriptor {
	if id == ownTable.Storage {
		return &ownTable
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.committed.byStorage[id].Table
}

// Lock locks a table and returns it as it is once the lock is held. It returns
// nil if nothing has the name, and fails with 42809 if something else has.
func (c *Catalog) Lock(ctx context.Context, tx *xact.Tx, name string, mode lock.Mode) (*table.Descriptor, error) {
	r, err := c.LockName(ctx, tx, name, mode)
	if r.Sequence != nil || r.Table != nil && r.Table.Name != name {
		return nil, pgerror.New(pgerror.WrongObjectType, `"%s" is not a table`, name)
	}
	return r.Table, err
}

// LockName locks what Find would return, and returns it as it is once the lock is held.
func (c *Catalog) LockName(ctx context.Context, tx *xact.Tx, name string, mode lock.Mode) (Relation, error) {
	for r := c.Find(tx, name); r.OID() != 0; {
		locked := r.OID()
		if err := tx.Lock(ctx, lock.Lock{Object: lock.Table(locked), Mode: mode}); err != nil {
			return Relation{}, err
		}
		if r = c.Find(tx, name); r.OID() == locked {
			return r, nil
		}
	}
	return Relation{}, nil
}

// LockOID is LockName for a table's or a sequence's id.
func (c *Catalog) LockOID(ctx context.Context, tx *xact.Tx, oid types.OID, mode lock.Mode) (Relation, error) {
	if err := tx.Lock(ctx, lock.Lock{Object: lock.Table(oid), Mode: mode}); err != nil {
		return Relation{}, err
	}
	return c.FindOID(tx, oid), nil
}

// List returns the tables that tx sees, oldest first. tx may be nil.
func (c *Catalog) List(tx *xact.Tx) []*table.Descriptor {
	return list(c, tx, func(e entry) *table.Descriptor { return e.Table })
}

// OwnedBy returns the sequences that tx sees to belong to a table, oldest first.
func (c *Catalog) OwnedBy(tx *xact.Tx, owner types.OID) []*sequence.Descriptor {
	return list(c, tx, func(e entry) *sequence.Descriptor {
		if e.Sequence != nil && e.Sequence.Owner.Table == owner {
			return e.Sequence
		}
		return nil
	})
}

func list[D any](c *Catalog, tx *xact.Tx, pick func(entry) *D) []*D {
	picked := map[types.OID]*D{}
	add := func(d directory) {
		for oid, e := range d.byOID {
			if found := pick(e); found != nil {
				picked[oid] = found
			} else {
				delete(picked, oid)
			}
		}
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	add(c.committed)
	if d := c.drafts[tx]; d != nil {
		add(d.directory)
	}
	sorted := make([]*D, 0, len(picked))
	for _, oid := range slices.Sorted(maps.Keys(picked)) {
		sorted = append(sorted, picked[oid])
	}
	return sorted
}
