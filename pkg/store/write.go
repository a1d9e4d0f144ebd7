package store

import (
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"drupe/pkg/metrics"
)

// Batch is writes that reach the disk together or not at all.
type Batch struct{ b *pebble.Batch }

// NewBatch starts a batch, which must be given to Commit.
func (s *Store) NewBatch() Batch { return Batch{s.db.NewBatch()} }

// Only a batch with an index can fail to take a write, and these have none.

// Set copies the key and the value.
func (b Batch) Set(key, value []byte) { _ = b.b.Set(key, value, nil) }

// Delete removes a key.
func (b Batch) Delete(key []byte) { _ = b.b.Delete(key, nil) }

// DeleteRange removes a range of keys.
func (b Batch) DeleteRange(r Range) { _ = b.b.DeleteRange(r.Start, r.End, nil) }

// Durability says whether Commit waits for the disk, and if so for what kind of record.
type Durability uint8

// There is one log, so a forced batch also makes every earlier batch durable.
// Batches forced at the same time share an fsync.
const (
	Unforced Durability = iota
	Forced              // for none of the following
	ForcedPrepare
	ForcedCommit
	ForcedOutcomes // of prepared transactions, after their clients have been answered
)

var forcedWrites = [...]metrics.Timer{
	Forced: metrics.ForcedOther, ForcedPrepare: metrics.ForcedPrepare, ForcedCommit: metrics.ForcedCommit, ForcedOutcomes: metrics.ForcedOutcomes,
}

// Commit writes a batch, or halts the node. A forced batch can be read before
// it is durable, so whatever must wait for durability is published from memory
// after Commit returns.
func (s *Store) Commit(b Batch, d Durability) {
	if gate := s.gate.Load(); gate != nil {
		<-*gate
	}
	s.commit(b, d)
}

func (s *Store) commit(b Batch, d Durability) pebble.SeqNum {
	defer s.haltOnPanic()
	options := pebble.NoSync
	if d != Unforced {
		defer forcedWrites[d].Since(time.Now())
		options = pebble.Sync
		if b.b.Empty() {
			_ = b.b.LogData(nil, nil) // an empty batch would sync nothing
		}
	}
	s.written.Add(int64(b.b.Len()))
	s.Must(b.b.Commit(options))
	first := b.b.SeqNum()
	if d != Unforced {
		s.advance(uint64(first) + uint64(b.b.Count()))
	}
	s.Must(b.b.Close())
	return first
}

// haltOnPanic gives a failure of the log the same end as any other failed
// write. Pebble panics on some, with its commit mutex held.
func (s *Store) haltOnPanic() {
	if r := recover(); r != nil {
		s.halt(fmt.Errorf("%v", r))
	}
}

// Position counts the writes that a store has made durable. It never steps
// back, unless the directory is replaced by an older copy.
type Position uint64

// Position returns the store's position.
func (s *Store) Position() Position { return Position(s.durable.Load()) }

func (s *Store) advance(to uint64) {
	for {
		now := s.durable.Load()
		if now >= to || s.durable.CompareAndSwap(now, to) {
			return
		}
	}
}
