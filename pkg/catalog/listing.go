package catalog

// pg_catalog shows a REPEATABLE READ transaction the catalog of its snapshot, so
// that a dump is of one moment. Each commit notes what it replaced, in a list that
// only grows at its end. Such a transaction holds the end as it was before its
// snapshot, and undoes what it does not see from there on. What nobody holds is garbage.

import (
	"maps"
	"slices"
	"sync"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Moment is the time between two commits that changed the catalog.
type Moment struct {
	// These describe the second, once it has come.
	next     *Moment
	gxid     snapshot.Gxid
	replaced map[types.OID]*Object // nil for a new one
}

// Now returns the present moment.
func (c *Catalog) Now() *Moment { return c.latest.Load() }

func (c *Catalog) record(gxid snapshot.Gxid, d *draft) {
	m := c.latest.Load()
	m.next, m.gxid, m.replaced = &Moment{}, gxid, make(map[types.OID]*Object, len(d.byOID))
	for oid := range d.byOID {
		m.replaced[oid] = c.committed.byOID[oid].Object
	}
	c.latest.Store(m.next)
	c.listing.Store(nil)
}

// Listing is all objects of all databases, as somebody sees them at one time.
type Listing struct {
	Objects []*Object // oldest first
	byOID   map[types.OID]*Object
	// Derived is for its readers to keep what they have made of it.
	Derived sync.Map
}

// Get returns the object with an OID, or nil.
func (l *Listing) Get(oid types.OID) *Object { return l.byOID[oid] }

// Listing returns the objects with tx's changes, and without those of the commits
// since a moment that it does not see. The moment may be nil.
func (c *Catalog) Listing(tx *xact.Tx, since *Moment, sees func(snapshot.Gxid) bool) *Listing {
	c.mu.RLock()
	defer c.mu.RUnlock()
	differences := map[types.OID]*Object{}
	for m := since; m != nil && m.next != nil; m = m.next {
		for oid, old := range m.replaced {
			if _, earlier := differences[oid]; !earlier && !sees(m.gxid) {
				differences[oid] = old
			}
		}
	}
	if d := c.drafts[tx]; d != nil {
		for oid, e := range d.byOID {
			differences[oid] = e.Object
		}
	}
	if shared := c.listing.Load(); shared != nil && len(differences) == 0 {
		return shared
	}
	l := &Listing{byOID: make(map[types.OID]*Object, len(c.committed.byOID))}
	for oid, e := range c.committed.byOID {
		l.byOID[oid] = e.Object
	}
	maps.Copy(l.byOID, differences)
	maps.DeleteFunc(l.byOID, func(_ types.OID, o *Object) bool { return o == nil })
	l.Objects = slices.SortedFunc(maps.Values(l.byOID), byAge)
	if len(differences) == 0 {
		c.listing.Store(l)
	}
	return l
}

// Version changes whenever anybody's view of the catalog may have.
func (c *Catalog) Version() uint64 { return c.version.Load() }
