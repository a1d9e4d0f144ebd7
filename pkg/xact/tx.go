package xact

import (
	"slices"
	"time"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
)

// Tx is a transaction on one node. One goroutine uses it at a time, except
// that any may read Gxid or call Xid.
type Tx struct {
	// Gxid is the distributed transaction that this is a branch of, or zero.
	Gxid snapshot.Gxid
	// LockTimeout bounds each wait for a lock, unless it is zero.
	LockTimeout time.Duration
	// External is set before Prepare, if an outside manager will decide.
	External *twophase.External

	m *Manager
	// xids are those that are not rolled back, in order: one for each stretch
	// between savepoints in which it wrote. The manager's mutex guards the slice,
	// whose elements never change.
	xids    []snapshot.Xid
	current snapshot.Xid // zero until the present stretch writes

	locks      lock.Owner
	scope      lock.Scope
	savepoints []savepoint
	onRollback []func()
	onEnd      []func(committed bool)
	prepared   bool
}

// Xid returns the transaction's first xid, or zero if it has written nothing.
func (tx *Tx) Xid() snapshot.Xid {
	tx.m.mu.Lock()
	defer tx.m.mu.Unlock()
	if len(tx.xids) == 0 {
		return 0
	}
	return tx.xids[0]
}

// Owns reports whether xid is one of the transaction's, and not rolled back.
func (tx *Tx) Owns(xid snapshot.Xid) bool {
	_, found := slices.BinarySearch(tx.xids, xid)
	return found
}

// Stamp returns the mark for a statement's writes. It may assign an xid, and
// wait for the disk to do so.
func (tx *Tx) Stamp(command snapshot.CommandID) snapshot.Stamp {
	if m := tx.m; tx.current == 0 {
		m.assignMu.Lock()
		defer m.assignMu.Unlock()
		tx.current = m.xids.Next()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.present.Start(tx.current)
		m.running[tx.current] = writer{tx, tx.scope}
		tx.xids = append(tx.xids, tx.current)
	}
	return snapshot.Stamp{Xid: tx.current, Command: command}
}

// OnEnd adds a function to call once the outcome is published and before the
// locks are released. It must not block.
func (tx *Tx) OnEnd(f func(committed bool)) { tx.onEnd = append(tx.onEnd, f) }

// Prepare forces the promise to commit.
func (tx *Tx) Prepare() twophase.Record {
	if len(tx.xids) == 0 {
		tx.Stamp(0)
	}
	r := twophase.Record{Xid: tx.xids[0], Subxids: tx.xids[1:], Gxid: tx.Gxid, Prepared: time.Now(), External: tx.External}
	if tx.External != nil {
		tx.m.Locks.Disown(&tx.locks)
	}
	for _, l := range tx.Locks() {
		r.Locks = append(r.Locks, twophase.Lock{Kind: uint8(l.Object.Kind), Table: l.Object.Table, ID: l.Object.ID, Mode: uint8(l.Mode)})
	}
	tx.m.Prepared.Prepare(r)
	tx.prepared = true
	return r
}

// ForceVerdict makes the outcome of a prepared transaction durable, together
// with what b holds already. Commit or Abort must follow.
func (tx *Tx) ForceVerdict(b store.Batch, commit bool) {
	if commit {
		tx.record(b)
	}
	tx.m.Prepared.Finish(tx.xids[0])
	tx.m.Prepared.Erase(b, tx.xids[:1], store.ForcedCommit)
	tx.prepared = false
}

// ForceCommit makes the commit durable, together with what b holds already.
// Nobody sees it before Commit, and nothing may come between the two but a crash.
func (tx *Tx) ForceCommit(b store.Batch) {
	tx.record(b)
	tx.m.store.Commit(b, store.ForcedCommit)
}

func (tx *Tx) record(b store.Batch) {
	for _, xid := range tx.xids {
		if tx.Gxid != 0 {
			tx.m.DistributedLog.Record(b, distributedlog.Entry{Xid: xid, Gxid: tx.Gxid})
		}
		tx.m.CLOG.Record(b, xid)
	}
}

// Commit publishes the commit of a transaction that is prepared, or has been
// forced, or wrote nothing. It does no I/O.
func (tx *Tx) Commit() { tx.end(clog.Committed) }

// Abort ends the transaction. Its rows stay, seen by nobody, until vacuum comes.
// It does no I/O.
func (tx *Tx) Abort() { tx.end(clog.Aborted) }

func (tx *Tx) end(status clog.Status) {
	if tx.prepared {
		tx.m.Prepared.Finish(tx.xids[0])
	}
	tx.publish(tx.xids, status)
	for _, f := range tx.onEnd {
		f(status == clog.Committed)
	}
	tx.m.Locks.Release(&tx.locks, 0)
}

// publish ends some of the xids in one step, so that a snapshot or a writer
// finds all of them running or none.
func (tx *Tx) publish(xids []snapshot.Xid, status clog.Status) {
	if len(xids) == 0 {
		return
	}
	m := tx.m
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, xid := range xids {
		if status == clog.Committed && tx.Gxid != 0 {
			m.DistributedLog.Publish(distributedlog.Entry{Xid: xid, Gxid: tx.Gxid})
		}
		m.CLOG.Publish(xid, status)
		delete(m.running, xid)
	}
	m.present.Finish(xids...)
	if tx.prepared {
		m.pending.finished = append(m.pending.finished, tx)
		m.owe()
	}
}
