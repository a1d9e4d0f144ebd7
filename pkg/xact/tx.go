package xact

import (
	"context"
	"sync/atomic"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
)

// Tx is a transaction on one node. One goroutine uses it at a time, except
// that any may call Xid.
type Tx struct {
	// Gxid is the distributed transaction that this is a branch of, or zero.
	Gxid snapshot.Gxid

	m        *Manager
	xid      atomic.Uint64
	locks    lock.Owner
	prepared bool
	onEnd    []func(committed bool)
}

// Xid returns the transaction's xid, or zero if it has not written.
func (tx *Tx) Xid() snapshot.Xid { return snapshot.Xid(tx.xid.Load()) }

// Stamp returns the mark for a statement's writes. The first call assigns the
// xid, and may wait for the disk.
func (tx *Tx) Stamp(command snapshot.CommandID) snapshot.Stamp {
	if m := tx.m; tx.Xid() == 0 {
		m.assignMu.Lock()
		defer m.assignMu.Unlock()
		xid := m.xids.Next()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.present.Start(xid)
		tx.xid.Store(uint64(xid))
	}
	return snapshot.Stamp{Xid: tx.Xid(), Command: command}
}

// Lock waits for a lock, which is held until the transaction ends.
func (tx *Tx) Lock(ctx context.Context, l lock.Lock) error {
	return tx.m.locks.Acquire(ctx, &tx.locks, l)
}

// Locks returns the locks that the transaction holds.
func (tx *Tx) Locks() []lock.Lock { return tx.m.locks.Held(&tx.locks) }

// OnEnd adds a function to call once the outcome is published and before the
// locks are released. It must not block.
func (tx *Tx) OnEnd(f func(committed bool)) { tx.onEnd = append(tx.onEnd, f) }

// Prepare forces the promise to commit.
func (tx *Tx) Prepare() {
	r := twophase.Record{Xid: tx.Stamp(0).Xid, Gxid: tx.Gxid, Prepared: time.Now()}
	for _, l := range tx.Locks() {
		r.Locks = append(r.Locks, twophase.Lock{Object: uint64(l.Object), Mode: uint8(l.Mode)})
	}
	tx.m.Prepared.Prepare(r)
	tx.prepared = true
}

// ForceCommit makes the commit durable, together with what b holds already.
// Nobody sees it before Commit, and nothing may come between the two but a crash.
func (tx *Tx) ForceCommit(b store.Batch) {
	tx.record(b)
	tx.m.store.Commit(b, store.Forced)
}

func (tx *Tx) record(b store.Batch) {
	if tx.Xid() == 0 {
		return
	}
	if tx.Gxid != 0 {
		tx.m.DistributedLog.Record(b, tx.entry())
	}
	tx.m.CLOG.Record(b, tx.Xid())
}

func (tx *Tx) entry() distributedlog.Entry { return distributedlog.Entry{Xid: tx.Xid(), Gxid: tx.Gxid} }

// Commit publishes the commit of a transaction that is prepared, or has been
// forced, or wrote nothing. It does no I/O.
func (tx *Tx) Commit() { tx.end(clog.Committed) }

// Abort ends the transaction. Its rows stay where they are, seen by nobody.
// It does no I/O.
func (tx *Tx) Abort() { tx.end(clog.Aborted) }

func (tx *Tx) end(status clog.Status) {
	m := tx.m
	if xid := tx.Xid(); xid != 0 {
		if status == clog.Committed && tx.Gxid != 0 {
			m.DistributedLog.Publish(tx.entry())
		}
		m.CLOG.Publish(xid, status)
		if tx.prepared {
			m.Prepared.Finish(xid)
		}
		m.mu.Lock()
		m.present.Finish(xid)
		if tx.prepared {
			m.pending.finished = append(m.pending.finished, tx)
			m.owe()
		}
		m.mu.Unlock()
	}
	for _, f := range tx.onEnd {
		f(status == clog.Committed)
	}
	m.locks.ReleaseAll(&tx.locks)
}
