package stats

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"drupe/pkg/heap"
	"drupe/pkg/table"
)

const (
	maxCacheBytes = 32 << 20
	// Tables share the counters of changes, so that a write needs no lock and no
	// look-up. Sharing one only makes a table be surveyed sooner.
	counters = 1 << 14
	// A table is surveyed again once this share of its rows has changed.
	staleShare = 0.1
	// A small table that keeps its size may see up to this many changes first.
	maxPatience = 1024
)

// Cache holds the latest statistics of tables, and counts the rows written to
// each. It is safe for concurrent use, and its zero value is empty.
type Cache struct {
	changes [counters]atomic.Int64

	mu      sync.Mutex
	entries map[heap.StorageID]*entry
	bytes   int
}

type entry struct {
	*Table
	descriptor *table.Descriptor
	lease      Lease
	patience   int64
}

func (e *entry) size() int { return e.Sample.Size() + 256*(1+len(e.Columns)) }

// Observer tells apart those who may see different uncommitted rows: the sessions.
type Observer int32

// Writes counts the rows that an observer has written and not committed.
type Writes map[heap.StorageID]int64

// Lease says for how long statistics hold. The zero Lease has run out.
type Lease struct {
	storage   heap.StorageID
	changes   *atomic.Int64
	tolerance int64 // of changes since the survey
	until     int64 // the count of changes at which that is used up
	observer  Observer
}

// Holds reports whether the statistics are still good for an observer.
func (l *Lease) Holds(o Observer, own Writes) bool {
	return l.changes != nil && l.changes.Load() <= l.until && (l.observer == o || own[l.storage] <= l.tolerance)
}

func (c *Cache) counter(id heap.StorageID) *atomic.Int64 { return &c.changes[id%counters] }

// Changed says that some rows of a table have come, gone or changed for somebody.
func (c *Cache) Changed(id heap.StorageID, rows int64) { c.counter(id).Add(rows) }

// Expire ends the leases of a table's statistics.
func (c *Cache) Expire(id heap.StorageID) { c.Changed(id, math.MaxInt32) }

// Get returns a table's statistics, for which it calls survey if need be. If that
// fails, it returns old statistics or a guess, with a lease that has run out.
func (c *Cache) Get(d *table.Descriptor, o Observer, own Writes, survey func() ([]*Survey, error)) (*Table, Lease) {
	c.mu.Lock()
	old := c.entries[d.Storage]
	c.mu.Unlock()
	if old != nil && !sameColumns(old.descriptor, d) {
		old = nil
	}
	if old != nil && old.lease.Holds(o, own) {
		return old.Table, old.lease
	}
	changes := c.counter(d.Storage)
	before := changes.Load()
	surveys, err := survey()
	switch {
	case err != nil && old != nil:
		return old.Table, Lease{}
	case err != nil:
		return guess(d), Lease{}
	}
	e := &entry{Table: Describe(d, surveys), descriptor: d}
	if old != nil && math.Abs(e.Rows-old.Rows) <= staleShare*old.Rows {
		e.patience = min(2*old.patience+1, maxPatience)
	}
	tolerance := max(e.patience, int64(staleShare*e.Rows))
	e.lease = Lease{d.Storage, changes, tolerance, before + tolerance, o}
	c.put(e)
	return e.Table, e.lease
}

func sameColumns(a, b *table.Descriptor) bool {
	return a == b || slices.EqualFunc(a.Columns, b.Columns, func(x, y table.Column) bool { return x.ID == y.ID && x.Type.Kind == y.Type.Kind })
}

// Rows returns what the latest survey of a table found, or -1 if none is kept.
func (c *Cache) Rows(id heap.StorageID) float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[id]; e != nil {
		return math.Round(e.Rows)
	}
	return -1
}

// put evicts at random, which also clears out the tables that are gone.
func (c *Cache) put(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[heap.StorageID]*entry{}
	}
	remove := func(id heap.StorageID) {
		if old := c.entries[id]; old != nil {
			c.bytes -= old.size()
			delete(c.entries, id)
		}
	}
	remove(e.descriptor.Storage)
	c.bytes += e.size()
	for id := range c.entries {
		if c.bytes <= maxCacheBytes {
			break
		}
		remove(id)
	}
	c.entries[e.descriptor.Storage] = e
}
