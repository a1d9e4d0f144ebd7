package xact

import (
	"slices"

	"drupe/pkg/clog"
	"drupe/pkg/lock"
)

// A savepoint is how much there was of each thing that a rollback undoes.
// Whatever comes after it belongs to it or to one inside it, so no tree of
// subtransactions is needed.
type savepoint struct {
	xids, onRollback int
	scope            lock.Scope
}

// Savepoint starts a subtransaction, inside those that are open.
func (tx *Tx) Savepoint() {
	tx.scope++
	tx.current = 0
	tx.savepoints = append(tx.savepoints, savepoint{len(tx.xids), len(tx.onRollback), tx.scope})
}

// Depth returns the number of savepoints.
func (tx *Tx) Depth() int { return len(tx.savepoints) }

// Release keeps the work of a savepoint and of those inside it, and forgets
// them. The outermost is at depth zero.
func (tx *Tx) Release(depth int) { tx.savepoints = tx.savepoints[:depth] }

// RollbackTo undoes all that came after a savepoint, which stays. It does no I/O.
func (tx *Tx) RollbackTo(depth int) {
	s := tx.savepoints[depth]
	tx.publish(tx.xids[s.xids:], clog.Aborted)
	tx.m.mu.Lock()
	if len(tx.xids) > s.xids {
		tx.xids = slices.Clip(tx.xids[:s.xids]) // views share the array
	}
	tx.m.mu.Unlock()
	for _, undo := range slices.Backward(tx.onRollback[s.onRollback:]) {
		undo()
	}
	tx.savepoints, tx.onRollback, tx.current = tx.savepoints[:depth+1], tx.onRollback[:s.onRollback], 0
	tx.m.Locks.Release(&tx.locks, s.scope)
}

// OnRollback adds a function to call if RollbackTo undoes this moment. It must
// not block.
func (tx *Tx) OnRollback(undo func()) {
	if len(tx.savepoints) > 0 {
		tx.onRollback = append(tx.onRollback, undo)
	}
}
