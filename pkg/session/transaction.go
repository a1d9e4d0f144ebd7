package session

import (
	"math"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/xact"
)

type block uint8

const (
	noBlock       block = iota // ends with its query, or at Sync
	implicitBlock              // the same, for a query of several statements
	explicitBlock              // after BEGIN
	failedBlock                // rolled back already, to its innermost savepoint if it has any
)

type transaction struct {
	block   block
	local   *xact.Tx // nil before the first statement, and once it has ended
	start   int64    // a timestamptz
	command snapshot.CommandID
	queried bool            // it has taken a snapshot
	moment  *catalog.Moment // just before it last did
	listed  listed
	// endsTables is set if a temporary table's ON COMMIT may have something to do.
	endsTables bool
	running    int                // the portals that have started and not ended
	advisories map[lock.Lock]bool // that it has taken

	savepoints []savepoint     // the innermost is last
	serial     savepointSerial // of the latest
	// modes are those of a block that has aborted, for AND CHAIN.
	modes []bind.Assignment
}

var errFailedBlock = pgerror.New(pgerror.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

// admit starts a transaction for a statement, if none is open.
func (s *Session) admit(st *statement) error {
	s.startTrace()
	switch {
	case s.tx.block == failedBlock && !st.parsed.EndsTransaction():
		return errFailedBlock
	case s.tx.local != nil:
		s.tx.local.LockTimeout = s.settings.Values().LockTimeout
	case s.tx.block != failedBlock:
		s.begin()
	}
	return nil
}

func (s *Session) begin() {
	s.tx.local, s.tx.start = s.host.Xacts.Begin(lock.SessionID(s.id)), s.received
	s.tx.local.LockTimeout = s.settings.Values().LockTimeout
	s.postTransaction()
}

// nextCommand gives a statement its snapshot and its number.
func (s *Session) nextCommand() (snapshot.CommandID, error) {
	if s.tx.command == math.MaxUint32 {
		return 0, pgerror.New(pgerror.ProgramLimitExceeded, "cannot have more than 2^32-1 commands in a transaction")
	}
	if !s.tx.queried || !s.settings.Values().Repeatable() {
		s.tx.moment = s.host.Catalog.Now()
		s.transactor.TakeSnapshot()
	}
	s.tx.queried = true
	s.tx.command++
	return s.tx.command, nil
}

// releaseSnapshots keeps a block that sits idle from holding vacuum back for nothing.
func (s *Session) releaseSnapshots() {
	if s.Status() != Idle && s.tx.running == 0 && !s.settings.Values().Repeatable() {
		s.transactor.ReleaseSnapshots()
	}
}

// commitLocal commits all but the session's own state, which a running
// statement may still be using.
func (s *Session) commitLocal() error {
	local := s.tx.local
	if local == nil {
		return nil
	}
	s.tx.local = nil
	return s.transactor.Commit(s.interrupts.ctx, local, s.settings.Values())
}

func (s *Session) commit() error {
	err := s.debts.settleDeferred(true)
	if err == nil {
		err = s.endPortals()
	}
	if err == nil {
		err = s.endTables()
	}
	if err == nil {
		err = s.commitLocal()
	}
	if err != nil {
		s.abort()
		return err
	}
	s.keepPortals()
	s.settings.Commit()
	s.debts.rollbackTo(debtMark{})
	s.settleWrites()
	s.tx = transaction{}
	return nil
}

func (s *Session) abort() {
	s.closePortals()
	if s.tx.local != nil {
		s.transactor.Abort(s.tx.local, s.settings.Values())
	}
	s.settings.Rollback()
	s.debts.rollbackTo(debtMark{})
	s.settleWrites()
	s.tx = transaction{}
}

// Fail rolls back at once, to the innermost savepoint if there is one, which
// frees locks. A block stays failed until the client rolls back too.
func (s *Session) Fail() {
	switch {
	case s.tx.block == failedBlock:
	case len(s.tx.savepoints) > 0:
		s.rollbackTo(len(s.tx.savepoints) - 1)
		s.tx.block = failedBlock
	case s.tx.block == explicitBlock:
		modes := s.modes()
		s.abort()
		s.tx = transaction{block: failedBlock, modes: modes}
	default:
		s.abort()
	}
}

// endImplicit commits a transaction that is outside a block.
func (s *Session) endImplicit() error {
	if s.Status() != Idle {
		return nil
	}
	return s.commit()
}

func (s *Session) modes() []bind.Assignment {
	if s.tx.modes != nil {
		return s.tx.modes
	}
	modes := []bind.Assignment{{Name: "transaction_isolation"}, {Name: "transaction_read_only"}, {Name: "transaction_deferrable"}}
	for i := range modes {
		_, modes[i].Value, _ = s.settings.Get(modes[i].Name) // they exist
	}
	return modes
}

func (s *Session) control(t *bind.Transaction) (tag string, err error) {
	switch {
	case t.Verb == bind.Begin:
		if s.tx.block == explicitBlock {
			s.warn(pgerror.ActiveSQLTransaction, "there is already a transaction in progress")
		}
		s.tx.block = explicitBlock
		return t.Tag, s.assign(t.Modes, true)
	case t.Name != "":
		return t.Tag, s.controlSavepoint(t)
	case t.Verb == bind.PrepareTransaction && s.tx.block != failedBlock:
		return s.prepareTransaction(t)
	case t.Verb == bind.CommitPrepared, t.Verb == bind.RollbackPrepared:
		return t.Tag, s.finishPrepared(t)
	case s.Status() == Idle && t.Chain:
		return "", needsBlock(t.Tag + " AND CHAIN")
	case s.Status() == Idle:
		s.warn(pgerror.NoActiveSQLTransaction, "there is no transaction in progress")
	}
	var modes []bind.Assignment
	commits := t.Verb == bind.Commit && s.tx.block != failedBlock
	if t.Chain {
		if !commits && len(s.tx.savepoints) > 0 {
			s.settings.Release(s.tx.savepoints[0].settings)
		}
		modes = s.modes()
	}
	if tag = t.Tag; commits {
		err = s.commit()
	} else {
		tag = "ROLLBACK"
		s.abort()
	}
	if err != nil || !t.Chain {
		return tag, err
	}
	s.tx.block = explicitBlock
	return tag, s.assign(modes, true)
}

// checkWritable refuses a command that writes, in a read-only transaction.
func (s *Session) checkWritable(command string) error {
	if s.settings.Values().Transaction.ReadOnly {
		return pgerror.New(pgerror.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", command)
	}
	return nil
}
