package xact

import (
	"context"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
)

const (
	// syncDelay gathers many outcomes under one fsync. No client waits for it.
	syncDelay    = 5 * time.Millisecond
	trimInterval = time.Second
)

// pending is the work of the next Sync. It grows only by transactions that had
// to reach the same disk, so a slow disk does not let it grow without bound.
type pending struct {
	finished []*Tx // were prepared; their outcomes are only in memory
	after    []func()
}

// AfterSync has f called, on another goroutine, once every outcome published
// before now is durable. It never blocks.
func (m *Manager) AfterSync(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending.after = append(m.pending.after, f)
	m.owe()
}

func (m *Manager) owe() {
	select {
	case m.owed <- struct{}{}:
	default:
	}
}

// Sync makes every published outcome durable.
func (m *Manager) Sync() {
	m.syncMu.Lock()
	defer m.syncMu.Unlock()
	m.mu.Lock()
	work := m.pending
	m.pending = pending{}
	m.mu.Unlock()

	b := m.store.NewBatch()
	xids := make([]snapshot.Xid, len(work.finished))
	for i, tx := range work.finished {
		xids[i] = tx.xids[0]
		if m.CLOG.Status(xids[i]) == clog.Committed {
			tx.record(b)
		}
	}
	m.Prepared.Erase(b, xids, store.ForcedOutcomes)
	for _, f := range work.after {
		f()
	}
}

// Checkpoint leaves recovery nothing to replay.
func (m *Manager) Checkpoint() {
	m.Sync()
	m.Prepared.Checkpoint()
	m.store.Flush()
}

// Run syncs what is owed and keeps the logs short, until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	trim := time.NewTicker(trimInterval)
	defer trim.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.owed:
			time.Sleep(syncDelay)
			m.Sync()
		case <-trim.C:
			m.Trim()
		}
	}
}

// Trim folds CLOG's tail into pages, and drops what no snapshot needs from the
// distributed log.
func (m *Manager) Trim() {
	m.syncMu.Lock()
	defer m.syncMu.Unlock()
	m.mu.Lock()
	horizon, settled := m.horizon, m.recorded()
	m.mu.Unlock()

	b := m.store.NewBatch()
	m.CLOG.Fold(b, settled)
	m.DistributedLog.Trim(b, horizon, settled)
	m.store.Commit(b, store.Unforced)
}
