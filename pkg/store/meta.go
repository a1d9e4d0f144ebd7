package store

import (
	"encoding/json"
	"fmt"
	"sync"
)

func metaKey(name string) []byte { return append([]byte{byte(Meta)}, name...) }

// Load reads a small record that Save wrote, and reports whether there was one.
func (s *Store) Load(name string, into any) (bool, error) {
	value, err := s.Get(metaKey(name))
	if value == nil || err != nil {
		return false, err
	}
	if err := json.Unmarshal(value, into); err != nil {
		return false, fmt.Errorf("the store's %s record is corrupt: %w", name, err)
	}
	return true, nil
}

// Save writes a small record that seldom changes.
func (s *Store) Save(name string, record any, d Durability) {
	value, err := json.Marshal(record)
	s.Must(err)
	b := s.NewBatch()
	b.Set(metaKey(name), value)
	s.Commit(b, d)
}

// Counter hands out ids that are never reused, crash or not: it forces a
// ceiling before it hands out the ids below it, and restarts at the ceiling.
type Counter[ID ~uint32 | ~uint64] struct {
	store *Store
	name  string
	step  ID

	mu            sync.Mutex
	next, ceiling ID
}

// OpenCounter returns the named counter, which starts at first and forces one
// write for each step ids.
func OpenCounter[ID ~uint32 | ~uint64](s *Store, name string, first, step ID) (*Counter[ID], error) {
	c := &Counter[ID]{store: s, name: "ceiling of " + name, step: step, ceiling: first}
	_, err := s.Load(c.name, &c.ceiling)
	c.next = c.ceiling
	return c, err
}

// Next returns a new id. It may wait for the disk.
func (c *Counter[ID]) Next() ID {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.next == c.ceiling {
		c.ceiling += c.step
		c.store.Save(c.name, c.ceiling, Forced)
	}
	c.next++
	return c.next - 1
}

// Peek returns the id that Next would.
func (c *Counter[ID]) Peek() ID {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.next
}
