package sequence

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"

	"drupe/pkg/heap"
	"drupe/pkg/store"
)

// Counters holds a counter for each storage that has been used.
type Counters struct {
	store *store.Store

	mu       sync.Mutex
	counters map[heap.StorageID]*Counter
}

// Open reads the positions.
func Open(s *store.Store) (*Counters, error) {
	all := &Counters{store: s, counters: map[heap.StorageID]*Counter{}}
	return all, s.Each(store.Sequences.All(), func(key, value []byte) error {
		c := &Counter{store: s}
		if _, err := binary.Decode(value, binary.BigEndian, &c.position); err != nil {
			return fmt.Errorf("the position of a sequence is corrupt: %w", err)
		}
		all.counters[heap.StorageID(store.Number(key))] = c
		return nil
	})
}

func key(id heap.StorageID) []byte { return store.Sequences.Key(uint64(id)) }

func (p Position) encode() []byte {
	encoded, _ := binary.Append(nil, binary.BigEndian, p) // it has a fixed size
	return encoded
}

// Of returns the counter of a sequence, whose lock keeps its storage from being dropped.
func (all *Counters) Of(d *Descriptor) *Counter {
	all.mu.Lock()
	defer all.mu.Unlock()
	c := all.counters[d.Storage]
	if c == nil {
		c = &Counter{store: all.store, position: d.Initial}
		all.counters[d.Storage] = c
	}
	return c
}

// Position returns where a sequence stands.
func (all *Counters) Position(d *Descriptor) Position {
	all.mu.Lock()
	c := all.counters[d.Storage]
	all.mu.Unlock()
	if c == nil {
		return d.Initial
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.position
}

// Storages returns the ids that have a counter.
func (all *Counters) Storages() []heap.StorageID {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Keys(all.counters))
}

// Drop forgets a storage, if it has a counter.
func (all *Counters) Drop(id heap.StorageID) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.counters[id] != nil {
		delete(all.counters, id)
		b := all.store.NewBatch()
		b.Delete(key(id))
		all.store.Commit(b, store.Unforced)
	}
}

// Close gives back the reserved values, so that a restart skips none. Nobody
// may use a counter during or after it.
func (all *Counters) Close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	b := all.store.NewBatch()
	for id, c := range all.counters {
		if c.reserved > 0 {
			b.Set(key(id), c.position.encode())
		}
	}
	all.store.Commit(b, store.Forced)
}
