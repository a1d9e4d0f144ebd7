package cdbtm

import "drupe/pkg/xact"

// Savepoint starts a subtransaction in local and on every writer. A segment
// that joins later starts as many as there are by then. Like the other two, it
// awaits no reply: the link delivers the command ahead of the next statement.
func (t *Transaction) Savepoint(local *xact.Tx) {
	t.subtransaction(local, CommandSubtransactionBegin, 0)
}

// Release forgets a savepoint and those inside it.
func (t *Transaction) Release(local *xact.Tx, depth int) {
	t.subtransaction(local, CommandSubtransactionRelease, depth)
}

// RollbackTo undoes what came after a savepoint. No statement that writes may be running.
func (t *Transaction) RollbackTo(local *xact.Tx, depth int) {
	t.subtransaction(local, CommandSubtransactionRollback, depth)
}

func (t *Transaction) subtransaction(local *xact.Tx, command DtxProtocolCommand, depth int) {
	if t.gxid != 0 {
		t.c.mu.Lock()
		t.depth = depth
		t.c.machine.subtransaction(t.gxid, command)
		t.c.mu.Unlock()
	}
	applySubtransaction(local, command, depth)
}

func applySubtransaction(tx *xact.Tx, command DtxProtocolCommand, depth int) {
	switch command {
	case CommandSubtransactionBegin:
		tx.Savepoint()
	case CommandSubtransactionRelease:
		tx.Release(depth)
	case CommandSubtransactionRollback:
		tx.RollbackTo(depth)
	}
}
