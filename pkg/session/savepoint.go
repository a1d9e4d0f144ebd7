package session

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/bind"
)

// savepoint is what a session must know to go back to a moment of its
// transaction. Its position in the stack is its depth, as the Transactor counts.
type savepoint struct {
	name     string
	serial   savepointSerial
	settings settings.Savepoint
	debts    debtMark
}

// savepointSerial counts the savepoints that a transaction has made, released
// ones too. So it tells what came after one.
type savepointSerial uint64

var savepointCommands = map[bind.TransactionVerb]string{
	bind.Savepoint: "SAVEPOINT", bind.Release: "RELEASE SAVEPOINT", bind.RollbackTo: "ROLLBACK TO SAVEPOINT",
}

func (s *Session) controlSavepoint(t *bind.Transaction) error {
	if s.Status() == Idle {
		return needsBlock(savepointCommands[t.Verb])
	}
	if t.Verb == bind.Savepoint {
		s.transactor.Savepoint(s.tx.local)
		s.tx.serial++
		s.tx.savepoints = append(s.tx.savepoints, savepoint{t.Name, s.tx.serial, s.settings.Savepoint(), s.debts.mark()})
		return nil
	}
	// The search costs no more than the savepoints that it passes, which all go.
	for depth, p := range slices.Backward(s.tx.savepoints) {
		if p.name != t.Name {
			continue
		}
		if t.Verb == bind.Release {
			s.release(depth)
		} else if s.tx.block != failedBlock || depth < len(s.tx.savepoints)-1 { // or the failure did it
			s.rollbackTo(depth)
		}
		s.tx.block = explicitBlock
		return nil
	}
	return pgerror.New(pgerror.InvalidSavepoint, `savepoint "%s" does not exist`, t.Name)
}

func (s *Session) release(depth int) {
	s.transactor.Release(s.tx.local, depth)
	s.settings.Release(s.tx.savepoints[depth].settings)
	s.tx.savepoints = s.tx.savepoints[:depth]
}

// rollbackTo undoes all since a savepoint, and keeps that.
func (s *Session) rollbackTo(depth int) {
	target := s.tx.savepoints[depth]
	for name, p := range s.portals {
		if p.after >= target.serial && p.holding != held {
			s.ClosePortal(name)
		}
	}
	s.transactor.RollbackTo(s.tx.local, depth)
	s.settings.RollbackTo(target.settings)
	s.debts.rollbackTo(target.debts)
	s.recountWrites()
	s.tx.savepoints = s.tx.savepoints[:depth+1]
	s.releaseSnapshots()
}

func needsBlock(command string) error {
	return pgerror.New(pgerror.NoActiveSQLTransaction, "%s can only be used in transaction blocks", command)
}
