// Package distributedlog maps each committed local transaction to the
// distributed transaction that it was a branch of. Rows carry xids and
// distributed snapshots list gxids; this is the bridge between them.
package distributedlog

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"drupe/pkg/clog"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Gxid names a distributed transaction in the whole cluster. Zero is none.
type Gxid uint64

// Entry is one committed branch.
type Entry struct {
	Xid  clog.Xid
	Gxid Gxid
}

// keptEntries is how many of the newest entries outlast the horizon, so that an
// operator can trace recent commits. It is also the fewest worth trimming.
const keptEntries = 2048

// Log holds the entries that have not been trimmed, all in memory.
type Log struct {
	trimmed atomic.Uint64 // no xid below it has an entry

	mu sync.RWMutex
	// entries is sorted by xid. Commits come nearly in that order, so an insert
	// moves few.
	entries []Entry
}

// Open reads the log.
func Open(s *store.Store) (*Log, error) {
	l := &Log{}
	return l, s.Each(store.DistributedLog.All(), func(key, value []byte) error {
		d := vector.NewDecoder(value)
		l.entries = append(l.entries, Entry{clog.Xid(store.Number(key)), Gxid(d.Uint())})
		return d.Err()
	})
}

// Record adds an entry to a batch.
func (l *Log) Record(b store.Batch, e Entry) {
	b.Set(store.DistributedLog.Key(uint64(e.Xid)), binary.AppendUvarint(nil, uint64(e.Gxid)))
}

// Publish shows readers an entry. It does no I/O.
func (l *Log) Publish(e Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i, _ := l.find(e.Xid)
	l.entries = slices.Insert(l.entries, i, e)
}

// Lookup returns the gxid of a committed xid. There is none if the transaction
// was local, or so old that every snapshot sees it.
func (l *Log) Lookup(xid clog.Xid) (Gxid, bool) {
	if uint64(xid) < l.trimmed.Load() {
		return 0, false
	}
	l.mu.RLock()
	defer l.mu.RUnlock()
	if i, found := l.find(xid); found {
		return l.entries[i].Gxid, true
	}
	return 0, false
}

func (l *Log) find(xid clog.Xid) (int, bool) {
	return slices.BinarySearchFunc(l.entries, xid, func(e Entry, xid clog.Xid) int { return cmp.Compare(e.Xid, xid) })
}

// Entries returns a copy of the log, in the order of xids.
func (l *Log) Entries() []Entry {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Clone(l.entries)
}

// FirstUnseen returns the lowest xid whose gxid is not below the horizon, or
// limit if that is lower.
func (l *Log) FirstUnseen(horizon Gxid, limit clog.Xid) clog.Xid {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if i := slices.IndexFunc(l.entries, func(e Entry) bool { return e.Gxid >= horizon }); i >= 0 {
		return min(limit, l.entries[i].Xid)
	}
	return limit
}

// Trim drops old entries whose gxids lie below the horizon, from memory and
// through a batch. Every transaction below settled must have been recorded
// and published.
func (l *Log) Trim(b store.Batch, horizon Gxid, settled clog.Xid) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := 0
	for n < len(l.entries)-keptEntries && l.entries[n].Gxid < horizon && l.entries[n].Xid < settled {
		n++
	}
	if n < keptEntries {
		return
	}
	end := uint64(l.entries[n-1].Xid + 1)
	b.DeleteRange(store.DistributedLog.Between(uint64(l.entries[0].Xid), end))
	l.entries = slices.Clone(l.entries[n:])
	l.trimmed.Store(end)
}
