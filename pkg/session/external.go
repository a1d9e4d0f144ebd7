package session

// Transactions that an outside manager decides, and an operator's decisions.

import (
	"context"

	"drupe/pkg/cdbtm"
	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/twophase"
	"drupe/pkg/xact"
)

// TwoPhase is what a Transactor for the whole cluster can do besides. Its
// methods are those of cdbtm.Transaction.
type TwoPhase interface {
	Prepare(ctx context.Context, tx *xact.Tx, x twophase.External, s *settings.Values) error
	Finish(v cdbtm.Verdict, s *settings.Values) error
	SetTrace(on bool)
	TakeTrace() []string
}

func (s *Session) prepareTransaction(t *bind.Transaction) (tag string, err error) {
	if s.twoPhase == nil {
		return "", notInUtilityMode(t)
	}
	if s.Status() == Idle {
		s.warn(pgerror.NoActiveSQLTransaction, "there is no transaction in progress")
	}
	if s.tx.block == noBlock {
		return "ROLLBACK", nil
	}
	if err := s.handOver(t.Gid); err != nil {
		s.abort()
		return "", err
	}
	return t.Tag, s.commit() // of the settings, which are all that is left
}

func (s *Session) handOver(gid string) error {
	if err := s.debts.settleDeferred(true); err != nil {
		return err
	}
	for _, p := range s.portals {
		if p.holding == toHold {
			return pgerror.New(pgerror.FeatureNotSupported, "cannot PREPARE a transaction that has created a cursor WITH HOLD")
		}
	}
	if s.usedTemporary() {
		return pgerror.New(pgerror.FeatureNotSupported, "cannot PREPARE a transaction that has operated on temporary objects")
	}
	s.closePortals()
	local, path := s.tx.local, s.reader().Path
	s.tx.local = nil
	s.deferWrites(local)
	return s.twoPhase.Prepare(s.interrupts.ctx, local, twophase.External{Gid: gid, Owner: path.Role, Database: path.Database}, s.settings.Values())
}

func (s *Session) finishPrepared(t *bind.Transaction) error {
	if err := s.checkAlone(t.Tag); err != nil {
		return err
	}
	if s.twoPhase == nil {
		return notInUtilityMode(t).
			WithHint("If the coordinator is lost, see gp_heuristic_commit and gp_heuristic_rollback.")
	}
	return s.twoPhase.Finish(cdbtm.Verdict{Gid: t.Gid, Commit: t.Verb == bind.CommitPrepared, Permit: s.mayFinish}, s.settings.Values())
}

func notInUtilityMode(t *bind.Transaction) *pgerror.Error {
	return pgerror.New(pgerror.FeatureNotSupported, "%s is not supported in utility mode", t.Tag)
}

func (s *Session) mayFinish(x twophase.External) error {
	switch names := s.reader(); {
	case x.Owner != names.Path.Role && !names.IsSuperuser():
		return denied("permission denied to finish prepared transaction").
			WithHint("Must be superuser or the user that prepared the transaction.")
	case x.Database != names.Path.Database:
		return pgerror.New(pgerror.FeatureNotSupported, "prepared transaction belongs to another database").
			WithHint("Connect to the database where the transaction was prepared to finish it.")
	}
	return nil
}

// checkAlone refuses a command that must be a transaction of its own.
func (s *Session) checkAlone(command string) error {
	switch {
	case s.tx.block != noBlock:
		return pgerror.New(pgerror.ActiveSQLTransaction, "%s cannot run inside a transaction block", command)
	case s.tx.queried:
		return pgerror.New(pgerror.ActiveSQLTransaction, "%s cannot be executed within a pipeline", command)
	}
	return nil
}

func (s *Session) startTrace() {
	if s.twoPhase != nil {
		s.twoPhase.SetTrace(s.settings.Values().DebugPrintFullDtm)
	}
}

func (s *Session) dropTrace() {
	if s.twoPhase != nil {
		s.twoPhase.TakeTrace()
	}
}

func (s *Session) showTrace() {
	if s.twoPhase != nil {
		for _, line := range s.twoPhase.TakeTrace() {
			s.notice(pgerror.New(pgerror.SuccessfulCompletion, "%s", line).WithSeverity(pgerror.Notice))
		}
	}
}

func (f functions) Heuristic(ctx context.Context, action expr.HeuristicAction, gid string) error {
	if !new(f.reader()).IsSuperuser() {
		return denied("must be superuser to make or forget a heuristic decision")
	}
	if f.host.Participant == nil {
		return pgerror.New(pgerror.ObjectNotInPrerequisiteState, "a heuristic decision is for a segment, and this is the coordinator").
			WithHint("Connect to the segment with PGOPTIONS='-c gp_role=utility'.")
	}
	gxid, err := cdbtm.ParseGid(gid)
	if err != nil {
		return err
	}
	if action == expr.HeuristicForget {
		return f.host.Participant.Forget(gxid)
	}
	return f.host.Participant.Guess(ctx, gxid, action == expr.HeuristicCommit)
}
