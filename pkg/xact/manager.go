// Package xact runs one node's local transactions over its three logs.
//
// Ending a transaction has two halves. Commit and Abort publish the outcome in
// memory and never wait, so a link's reader can call them. Writing it down is
// apart: before, by ForceCommit, if the commit is this node's to decide; or
// after, by the next Sync, if a prepared record and the QD's log vouch for it.
package xact

import (
	"sync"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/twophase"
)

const xidsPerCeiling = 8192

// Manager owns a node's xids, logs and locks.
type Manager struct {
	CLOG           *clog.Log
	DistributedLog *distributedlog.Log
	Prepared       *twophase.Table

	store     *store.Store
	locks     *lock.Manager
	recovered []*Tx

	assignMu sync.Mutex // makes xids start in order; held across the counter's force
	xids     *store.Counter[snapshot.Xid]

	syncMu sync.Mutex    // one Sync at a time
	owed   chan struct{} // signals that pending has work

	mu      sync.Mutex // never held across I/O
	present snapshot.Local
	pending pending
	horizon snapshot.Gxid
}

// Open recovers the logs. Prepared transactions run again, holding their locks.
func Open(s *store.Store) (*Manager, error) {
	m := &Manager{store: s, locks: lock.NewManager(), owed: make(chan struct{}, 1)}
	var err error
	if m.xids, err = store.OpenCounter[snapshot.Xid](s, "xid", 1, xidsPerCeiling); err != nil {
		return nil, err
	}
	if m.CLOG, err = clog.Open(s); err != nil {
		return nil, err
	}
	if m.DistributedLog, err = distributedlog.Open(s); err != nil {
		return nil, err
	}
	if m.Prepared, err = twophase.Open(s, m.CLOG); err != nil {
		return nil, err
	}
	for _, r := range m.Prepared.List() {
		tx := &Tx{m: m, Gxid: r.Gxid, prepared: true}
		tx.xid.Store(uint64(r.Xid))
		for _, l := range r.Locks {
			m.locks.Restore(&tx.locks, lock.Lock{Object: lock.Object(l.Object), Mode: lock.Mode(l.Mode)})
		}
		m.present.Start(r.Xid)
		m.recovered = append(m.recovered, tx)
	}
	m.present.Xmax = m.xids.Peek()
	return m, nil
}

// Recovered returns the transactions that were prepared when the node started.
func (m *Manager) Recovered() []*Tx { return m.recovered }

// Begin starts a transaction. It costs nothing until it locks or writes.
func (m *Manager) Begin() *Tx { return &Tx{m: m} }

// Snapshot returns the local snapshot of this moment.
func (m *Manager) Snapshot() snapshot.Local {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.present.Clone()
}

// View returns what a statement sees. tx is nil if it has no transaction here.
func (m *Manager) View(tx *Tx, command snapshot.CommandID, l snapshot.Local, d snapshot.Distributed) snapshot.View {
	v := snapshot.View{Local: l, Distributed: d, CLOG: m.CLOG, DistributedLog: m.DistributedLog}
	v.Own.Command = command
	if tx != nil {
		v.Own.Xid = tx.Xid()
	}
	return v
}

// SetHorizon tells the node that every distributed snapshot, now and later,
// shows the gxids below horizon as finished.
func (m *Manager) SetHorizon(horizon snapshot.Gxid) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.horizon = max(m.horizon, horizon)
}
