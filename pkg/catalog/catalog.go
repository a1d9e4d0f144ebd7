// Package catalog knows which schemas, relations and types exist, and what
// depends on what.
//
// Each node keeps the catalog as rows of a heap, which commit and abort with the
// transaction that wrote them, like any others. Look-ups go to a copy in memory
// that holds the latest committed state, whatever the caller's snapshot, plus
// the caller's own changes.
package catalog

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"drupe/pkg/heap"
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
	initial   []*Object
	heap      *heap.Heap
	xacts     *xact.Manager
	oids      *store.Counter[types.OID]
	storages  *store.Counter[heap.StorageID]

	mu        sync.RWMutex
	committed directory
	drafts    map[*xact.Tx]*draft
	// version grows with each change to the committed objects or to any draft.
	version atomic.Uint64
	latest  atomic.Pointer[Moment]
	listing atomic.Pointer[Listing] // the last that was made of just the committed objects

	claims    sync.Map // the OIDs of the temporary schemas that have a session
	abandoned chan struct{}
}

// Open reads the catalog, and drops the storage that a crash left without a relation.
func Open(s *store.Store, h *heap.Heap, xacts *xact.Manager) (*Catalog, error) {
	c := &Catalog{
		onSegment: s.Identity().Content != store.Coordinator, heap: h, xacts: xacts,
		drafts: map[*xact.Tx]*draft{}, abandoned: make(chan struct{}, 1),
	}
	c.latest.Store(&Moment{})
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
	if c.initial, err = initialObjects(s); err != nil {
		return nil, err
	}
	if c.Counters, err = sequence.Open(s); err != nil {
		return nil, err
	}
	return c, c.recover()
}

// NewOID returns an id for a new object.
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

// Get returns the object that tx sees with an OID, or nil. tx may be nil.
func (c *Catalog) Get(tx *xact.Tx, oid types.OID) *Object { return c.entry(tx, oid).Object }

func (c *Catalog) entry(tx *xact.Tx, oid types.OID) entry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return find(c, tx, oid, byOID)
}

func (c *Catalog) named(tx *xact.Tx, k key) *Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return find(c, tx, k, byName).Object
}

func find[K comparable](c *Catalog, tx *xact.Tx, k K, by func(*directory) map[K]entry) entry {
	if d := c.drafts[tx]; d != nil {
		if e, changed := by(&d.directory)[k]; changed {
			return e
		}
	}
	return by(&c.committed)[k]
}

// Constrained returns the table that has a constraint with an OID, or nil.
func (c *Catalog) Constrained(tx *xact.Tx, oid types.OID) *Object {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if x := find(c, tx, oid, byOID); x.Object != nil && x.Kind == Index {
		return find(c, tx, x.Whole(), byOID).Object
	}
	return find(c, tx, oid, byConstraint).Object
}

// ByStorage returns the committed table that has a storage, or nil. The
// catalog's own rows count as a table.
func (c *Catalog) ByStorage(id heap.StorageID) *table.Descriptor {
	if id == ownTable.Storage {
		return &ownTable
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	if e := c.committed.byStorage[id]; e.Object != nil {
		return e.Table
	}
	return nil
}

// List returns all objects of a kind that tx sees, oldest first. tx may be nil.
func (c *Catalog) List(tx *xact.Tx, kind Kind) []*Object {
	return c.list(tx, func(o *Object) bool { return o.Kind == kind })
}

func (c *Catalog) list(tx *xact.Tx, wanted func(*Object) bool) (list []*Object) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	seen := maps.Clone(c.committed.byOID)
	if d := c.drafts[tx]; d != nil {
		merge(seen, d.byOID)
	}
	for _, e := range seen {
		if wanted(e.Object) {
			list = append(list, e.Object)
		}
	}
	slices.SortFunc(list, byAge)
	return list
}
