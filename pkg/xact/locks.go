package xact

import (
	"context"

	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
)

// Lock waits for a lock, which is held until the transaction ends or rolls back
// to before now.
func (tx *Tx) Lock(ctx context.Context, l lock.Lock) error {
	if granted, r := tx.Ask(l, lock.Wait); !granted {
		return tx.Await(ctx, r)
	}
	return nil
}

// TryLock takes a lock if that needs no wait.
func (tx *Tx) TryLock(l lock.Lock) bool {
	granted, _ := tx.Ask(l, lock.NoWait)
	return granted
}

// Ask is the half of Lock that never blocks. If it returns a request, Await
// must follow.
func (tx *Tx) Ask(l lock.Lock, p lock.Policy) (granted bool, r *lock.Request) {
	return tx.m.Locks.Ask(&tx.locks, l, tx.scope, p)
}

// Await is the other half.
func (tx *Tx) Await(ctx context.Context, r *lock.Request) error {
	return tx.m.Locks.Await(ctx, r, tx.LockTimeout)
}

// Locks returns the locks that the transaction holds.
func (tx *Tx) Locks() []lock.Lock { return tx.m.Locks.Held(&tx.locks) }

// Impose puts a lock into the lock table for the transaction that wrote with
// xid, so that others can queue for it. It reports whether xid still runs.
func (m *Manager) Impose(xid snapshot.Xid, l lock.Lock) bool {
	m.mu.Lock() // so that the lock cannot arrive after its owner's release
	defer m.mu.Unlock()
	w, running := m.running[xid]
	if running {
		m.Locks.Impose(&w.tx.locks, l, w.scope)
	}
	return running
}

// WaitFor returns when another transaction's xid has committed or aborted.
func (tx *Tx) WaitFor(ctx context.Context, xid snapshot.Xid) error {
	object := lock.Xid(xid)
	if !tx.m.Impose(xid, lock.Lock{Object: object, Mode: lock.Exclusive}) {
		return nil
	}
	err := tx.Lock(ctx, lock.Lock{Object: object, Mode: lock.Share})
	if err == nil {
		tx.m.Locks.Unlock(&tx.locks, object)
	}
	return err
}
