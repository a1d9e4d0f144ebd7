package bind

// FOR UPDATE and its kin. A FROM clause has one item, so every clause that is
// valid applies to it, and through a subquery to the table below.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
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

func (s *selection) lockRows(n *pg.SelectStmt) error {
	for _, item := range n.LockingClause {
		clause := item.GetLockingClause()
		l := RowLock{lockModes[clause.Strength], lockPolicies[clause.WaitPolicy]}
		if len(n.ValuesLists) > 0 {
			return pgerror.New(pgerror.FeatureNotSupported, "%s cannot be applied to VALUES", lockClauses[l.Mode])
		}
		if err := checkLockable(s.Query, l.Mode); err != nil {
			return err
		}
		for _, name := range clause.LockedRels {
			if err := s.checkLocked(name.GetRangeVar(), head(n.FromClause), lockClauses[l.Mode]); err != nil {
				return err
			}
		}
		if err := s.lockSource(s.From, l); err != nil {
			return err
		}
	}
	return nil
}

// checkLockable refuses a query whose rows do not each come from one of FROM.
func checkLockable(q *Query, mode lock.Mode) error {
	var obstacle string
	switch {
	case q.Distinct:
		obstacle = "DISTINCT clause"
	case len(q.GroupBy) > 0:
		obstacle = "GROUP BY clause"
	case q.Having != nil:
		obstacle = "HAVING clause"
	case q.Grouped:
		obstacle = "aggregate functions"
	case len(q.Sets) > 0:
		obstacle = "set-returning functions in the target list"
	default:
		return nil
	}
	return pgerror.New(pgerror.FeatureNotSupported, "%s is not allowed with %s", lockClauses[mode], obstacle)
}

// checkLocked checks a name after OF.
func (s *selection) checkLocked(name *pg.RangeVar, from *pg.Node, clause string) error {
	switch {
	case name.Schemaname != "":
		return errorAt(name.Location, pgerror.SyntaxError, "%s must specify unqualified relation names", clause)
	case from == nil || s.relations[0].name != name.Relname:
		return errorAt(name.Location, pgerror.UndefinedTable, `relation "%s" in %s clause not found in FROM clause`, name.Relname, clause)
	case from.GetRangeFunction() != nil:
		return errorAt(name.Location, pgerror.FeatureNotSupported, "%s cannot be applied to a function", clause)
	default:
		return nil
	}
}

// lockSource leaves alone a source that has no stored rows.
func (b *binder) lockSource(from Source, l RowLock) error {
	switch from := from.(type) {
	case *TableSource:
		from.Lock.Mode = max(from.Lock.Mode, l.Mode)
		if from.Lock.Policy != lock.NoWait && l.Policy != lock.Wait {
			from.Lock.Policy = l.Policy
		}
		b.lockMode = from.Lock.Mode
	case *Query:
		if err := checkLockable(from, l.Mode); err != nil {
			return err
		}
		// The subquery took the table's lock before it was known to lock rows.
		if inner, ok := from.From.(*TableSource); ok {
			if _, err := b.catalog.Table(inner.Table.Name, LockRows); err != nil {
				return err
			}
		}
		return b.lockSource(from.From, l)
	}
	return nil
}
