// Package xact runs one node's local transactions over its three logs.
//
// Ending a transaction has two halves. Commit and Abort publish the outcome in
// memory and never wait, so a link's reader can call them. Writing it down is
// apart: before, by ForceCommit, if the commit is this node's to decide; or
// after, by the next Sync, if a prepared record and the QD's log vouch for it.
package xact

import (
	"maps"
	"slices"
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
	Locks          *lock.Manager

	store     *store.Store
	recovered []*Tx

	assignMu sync.Mutex // makes xids start in order; held across the counter's force
	xids     *store.Counter[snapshot.Xid]

	syncMu sync.Mutex    // one Sync at a time
	owed   chan struct{} // signals that pending has work

	mu      sync.Mutex // never held across I/O
	present snapshot.Local
	running map[snapshot.Xid]writer
	pins    map[snapshot.Xid]int // how many pinned snapshots have each xmin
	pending pending
	horizon snapshot.Gxid
}

// writer is whose an xid is, and in which scope the locks of its rows were taken.
type writer struct {
	tx    *Tx
	scope lock.Scope
}

// Open recovers the logs. Prepared transactions run again, holding their locks.
func Open(s *store.Store) (*Manager, error) {
	m := &Manager{
		store: s, Locks: lock.NewManager(), owed: make(chan struct{}, 1),
		running: map[snapshot.Xid]writer{}, pins: map[snapshot.Xid]int{},
	}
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
		m.restore(r)
	}
	m.present = snapshot.Local{Xmax: m.xids.Peek(), Running: slices.Sorted(maps.Keys(m.running))}
	return m, nil
}

func (m *Manager) restore(r twophase.Record) {
	tx := &Tx{m: m, Gxid: r.Gxid, External: r.External, xids: append([]snapshot.Xid{r.Xid}, r.Subxids...), prepared: true}
	for _, xid := range tx.xids {
		m.running[xid] = writer{tx: tx}
	}
	for _, l := range r.Locks {
		object := lock.Object{Kind: lock.Kind(l.Kind), Table: l.Table, ID: l.ID}
		m.Locks.Impose(&tx.locks, lock.Lock{Object: object, Mode: lock.Mode(l.Mode)}, 0)
	}
	m.recovered = append(m.recovered, tx)
}

// Recovered returns the transactions that were prepared when the node started.
func (m *Manager) Recovered() []*Tx { return m.recovered }

// Begin starts a session's transaction. It costs nothing until it locks or writes.
func (m *Manager) Begin(session lock.SessionID) *Tx {
	return &Tx{m: m, locks: lock.Owner{Session: session}}
}
