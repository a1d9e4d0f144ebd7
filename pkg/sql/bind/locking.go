package bind

// FOR UPDATE and its kin. A clause that covers a subquery is handed down to it, so
// each table is locked by the query whose FROM has it.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/logical"
)

var (
	lockModes = map[pg.LockClauseStrength]lock.Mode{
		pg.LockClauseStrength_LCS_FORKEYSHARE:    lock.ForKeyShare,
		pg.LockClauseStrength_LCS_FORSHARE:       lock.ForShare,
		pg.LockClauseStrength_LCS_FORNOKEYUPDATE: lock.ForNoKeyUpdate,
		pg.LockClauseStrength_LCS_FORUPDATE:      lock.ForUpdate,
	}
	lockClauses = map[lock.Mode]string{
		lock.ForKeyShare: "FOR KEY SHARE", lock.ForShare: "FOR SHARE",
		lock.ForNoKeyUpdate: "FOR NO KEY UPDATE", lock.ForUpdate: "FOR UPDATE",
	}
	lockPolicies = map[pg.LockWaitPolicy]lock.Policy{
		pg.LockWaitPolicy_LockWaitSkip: lock.SkipLocked, pg.LockWaitPolicy_LockWaitError: lock.NoWait,
	}
)

// locking is what a query says about locking rows.
type locking struct {
	clauses   []*pg.Node
	inherited logical.RowLock
}

// of returns the lock for the relation with a name, which is zero if there is none.
func (l locking) of(name string) logical.RowLock {
	merged := l.inherited
	for _, item := range l.clauses {
		clause := item.GetLockingClause()
		if len(clause.LockedRels) > 0 && !slices.ContainsFunc(clause.LockedRels, func(n *pg.Node) bool { return n.GetRangeVar().Relname == name }) {
			continue
		}
		merged.Mode = max(merged.Mode, lockModes[clause.Strength])
		if policy := lockPolicies[clause.WaitPolicy]; merged.Policy != lock.NoWait && policy != lock.Wait {
			merged.Policy = policy
		}
	}
	return merged
}

// first returns the mode that errors speak of, or zero if nothing is locked.
func (l locking) first() lock.Mode {
	if len(l.clauses) > 0 {
		return lockModes[l.clauses[0].GetLockingClause().Strength]
	}
	return l.inherited.Mode
}

func notLockable(mode lock.Mode, obstacle string) error {
	return pgerror.New(pgerror.FeatureNotSupported, "%s is not allowed with %s", lockClauses[mode], obstacle)
}

func (s *selection) lockRows(n *pg.SelectStmt, inherited logical.RowLock) error {
	mode := locking{n.LockingClause, inherited}.first()
	if mode == 0 {
		return nil
	}
	if len(n.ValuesLists) > 0 && len(n.LockingClause) > 0 {
		return pgerror.New(pgerror.FeatureNotSupported, "%s cannot be applied to VALUES", lockClauses[mode])
	}
	if obstacle := s.lockObstacle(); obstacle != "" {
		return notLockable(mode, obstacle)
	}
	for _, item := range n.LockingClause {
		clause := item.GetLockingClause()
		for _, name := range clause.LockedRels {
			if err := s.checkLocked(name.GetRangeVar(), lockClauses[lockModes[clause.Strength]]); err != nil {
				return err
			}
		}
	}
	for _, r := range s.relations {
		switch l := s.locking.of(r.name); {
		case l.Mode == 0 || r.scan == nil && !r.locksRows:
		case r.nullable != nil:
			return pgerror.New(pgerror.FeatureNotSupported, "%s cannot be applied to the nullable side of an outer join", lockClauses[l.Mode])
		case r.scan != nil:
			s.locks = append(s.locks, &logical.Lock{Target: r.scan, RowLock: l})
			s.lockMode, s.lockedTables = max(s.lockMode, l.Mode), s.lockedTables+1
		}
	}
	return nil
}

// lockObstacle names what keeps the query's rows from each being one of FROM, if anything.
func (s *selection) lockObstacle() string {
	switch {
	case s.distinct || s.distinctOn != nil:
		return "DISTINCT clause"
	case s.grouping.sets != nil:
		return "GROUP BY clause"
	case s.having != nil:
		return "HAVING clause"
	case s.isGrouped():
		return "aggregate functions"
	case slices.ContainsFunc(s.windows, func(w *window) bool { return len(w.calls) > 0 }):
		return "window functions"
	case len(s.sets) > 0:
		return "set-returning functions in the target list"
	default:
		return ""
	}
}

// checkLocked checks a name after OF.
func (s *selection) checkLocked(name *pg.RangeVar, clause string) error {
	switch i := slices.IndexFunc(s.relations, func(r *relation) bool { return r.name == name.Relname }); {
	case name.Schemaname != "":
		return errorAt(name.Location, pgerror.SyntaxError, "%s must specify unqualified relation names", clause)
	case i < 0:
		return errorAt(name.Location, pgerror.UndefinedTable, `relation "%s" in %s clause not found in FROM clause`, name.Relname, clause)
	case s.relations[i].kind != "":
		return errorAt(name.Location, pgerror.FeatureNotSupported, "%s cannot be applied to %s", clause, s.relations[i].kind)
	default:
		return nil
	}
}
