package sequence

// The position on disk is never behind a value that has been handed out. So a
// crash skips values, and never repeats one.

import (
	"sync"
	"time"

	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// One forced write reserves a batch of values, which a crash may skip.
const (
	minBatch, maxBatch = 32, 1 << 20
	// The batch grows if it lasts less than this, and otherwise shrinks.
	batchTime = 250 * time.Millisecond
	// maxShare keeps a crash from using up a short sequence.
	maxShare = 512
)

// Counter is the position of one sequence. Its methods take that sequence.
type Counter struct {
	store *store.Store

	mu       sync.Mutex // held across a force, so that no value gets ahead of it
	position Position
	reserved uint64 // the values from position to the one on disk
	batch    uint64
	forced   time.Time
}

// Next returns the next value. It may wait for the disk.
func (c *Counter) Next(d *Descriptor) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, err := d.after(c.position)
	if err != nil {
		return 0, err
	}
	if c.reserved == 0 {
		c.reserve(d, value)
	}
	c.position = Position{value, true}
	c.reserved--
	return value, nil
}

// reserve forces a batch that starts at a value. It stops at the bound, so that
// a new cycle starts a new batch.
func (c *Counter) reserve(d *Descriptor, first int64) {
	if time.Since(c.forced) < batchTime {
		c.batch *= 4
	} else {
		c.batch /= 4
	}
	c.batch = max(minBatch, min(c.batch, maxBatch, uint64(d.Max-d.Min)/d.stride()/maxShare))
	more := min(c.batch-1, d.room(first)/d.stride())
	c.force(d.Storage, Position{first + int64(more)*d.Increment, true})
	c.reserved, c.forced = more+1, time.Now()
}

// Set moves the sequence, and waits for the disk.
func (c *Counter) Set(d *Descriptor, p Position) error {
	if p.Last < d.Min || p.Last > d.Max {
		return pgerror.New(pgerror.NumericValueOutOfRange,
			`setval: value %d is out of bounds for sequence "%s" (%d..%d)`, p.Last, d.Name, d.Min, d.Max)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.force(d.Storage, p)
	c.position, c.reserved = p, 0
	return nil
}

func (c *Counter) force(id heap.StorageID, p Position) {
	b := c.store.NewBatch()
	b.Set(key(id), p.encode())
	c.store.Commit(b, store.Forced)
}
