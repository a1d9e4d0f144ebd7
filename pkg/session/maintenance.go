package session

// LOCK TABLE, VACUUM and ANALYZE.

import (
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
)

// lockTables takes no snapshot, so a REPEATABLE READ transaction that starts
// with it sees the work of whoever it waited for. The host's lock is enough:
// every statement takes its own there first.
func (s *Session) lockTables(st *bind.LockTable) error {
	if s.tx.block == noBlock {
		return needsBlock("LOCK TABLE")
	}
	for _, name := range st.Tables {
		if isTable, err := s.isTable(name); err != nil {
			return err
		} else if !isTable {
			return pgerror.New(pgerror.WrongObjectType, `cannot lock relation "%s"`, name).WithDetail("Only a table can be locked.")
		}
		if st.NoWait && !s.tryLock(name, st.Mode) {
			return pgerror.New(pgerror.LockNotAvailable, `could not obtain lock on relation "%s"`, name)
		}
		if d, err := s.host.Catalog.Lock(s.interrupts.ctx, s.tx.local, name, st.Mode); err != nil {
			return err
		} else if d == nil {
			return undefinedRelation(name)
		}
	}
	return nil
}

func undefinedRelation(name string) error {
	return pgerror.New(pgerror.UndefinedTable, `relation "%s" does not exist`, name)
}

// isTable tells a table from another relation, without locking it.
func (s *Session) isTable(name string) (bool, error) {
	r := s.host.Catalog.Find(s.tx.local, name)
	if r.OID() == 0 {
		return false, undefinedRelation(name)
	}
	return r.Table != nil && r.Table.Name == name, nil
}

// tryLock locks whatever has a name, and reports false if it would have to wait.
func (s *Session) tryLock(name string, mode lock.Mode) bool {
	for oid := s.host.Catalog.Find(s.tx.local, name).OID(); oid != 0; {
		if !s.tx.local.TryLock(lock.Lock{Object: lock.Table(oid), Mode: mode}) {
			return false
		}
		locked := oid
		if oid = s.host.Catalog.Find(s.tx.local, name).OID(); oid == locked {
			break
		}
	}
	return true
}

// vacuum gives each table a transaction of its own if it can, so that it never
// waits for one lock while it holds another.
func (s *Session) vacuum(p *portal, st *bind.Vacuum) error {
	alone, verb := s.tx.block == noBlock && !s.tx.queried, "analyze"
	if p.tag = "ANALYZE"; st.Vacuum {
		p.tag, verb = "VACUUM", "vacuum"
		if s.tx.block != noBlock {
			return pgerror.New(pgerror.ActiveSQLTransaction, "VACUUM cannot run inside a transaction block")
		} else if !alone {
			return pgerror.New(pgerror.ActiveSQLTransaction, "VACUUM cannot be executed within a pipeline")
		}
	}
	targets, err := s.vacuumTargets(st, verb)
	if err != nil {
		return err
	}
	for _, target := range targets {
		if st.SkipLocked && !s.tryLock(target.Name, lock.ShareUpdateExclusive) {
			s.warn(pgerror.LockNotAvailable, `skipping %s of "%s" --- lock not available`, verb, target.Name)
		} else if d, err := s.host.Catalog.Lock(s.interrupts.ctx, s.tx.local, target.Name, lock.ShareUpdateExclusive); err != nil {
			return err
		} else if d != nil {
			if err := s.vacuumTable(p, st, d, target.Columns); err != nil {
				return err
			}
		} else if st.Targets != nil {
			return undefinedRelation(target.Name)
		}
		if alone {
			if err := s.commitLocal(); err != nil {
				return err
			}
			s.begin()
		}
	}
	return nil
}

func (s *Session) vacuumTargets(st *bind.Vacuum, verb string) (targets []bind.VacuumTarget, err error) {
	if st.Targets == nil {
		for _, d := range s.host.Catalog.List(s.tx.local) {
			targets = append(targets, bind.VacuumTarget{Name: d.Name})
		}
	}
	for _, target := range st.Targets {
		isTable := false
		if !target.IsView {
			if isTable, err = s.isTable(target.Name); err != nil {
				return nil, err
			}
		}
		if isTable {
			targets = append(targets, target)
		} else {
			s.warn(pgerror.GeneralWarning, `skipping "%s" --- cannot %s non-tables or special system tables`, target.Name, verb)
		}
	}
	return targets, nil
}

// vacuumTable works on a table that is locked. ANALYZE covers all of its columns,
// whichever are listed.
func (s *Session) vacuumTable(p *portal, st *bind.Vacuum, d *table.Descriptor, columns []string) error {
	for i, name := range columns {
		if !slices.ContainsFunc(d.Columns, func(c table.Column) bool { return c.Name == name }) {
			return pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, d.Name)
		}
		if slices.Contains(columns[:i], name) {
			return pgerror.New(pgerror.DuplicateColumn, `column "%s" of relation "%s" appears more than once`, name, d.Name)
		}
	}
	if st.Verbose {
		doing := `analyzing "public.%s"`
		if st.Vacuum {
			doing = `vacuuming "` + Database + `.public.%s"`
		}
		s.notice(pgerror.New(pgerror.SuccessfulCompletion, doing, d.Name).WithSeverity(pgerror.Info))
	}
	s.host.Statistics.Expire(d.Storage)
	if !st.Vacuum {
		_, _, err := s.statistics(d)
		return err
	}
	if err := s.open(p); err != nil {
		return err
	}
	s.transactor.ReleaseSnapshots() // or the statement would hold back its own horizon
	return s.transactor.Vacuum(&p.run, []*table.Descriptor{d})
}
