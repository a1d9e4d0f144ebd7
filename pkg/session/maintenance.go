package session

// LOCK TABLE, CHECKPOINT, VACUUM and ANALYZE.

import (
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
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
	names := s.reader()
	names.NoWait = st.NoWait
	needed := access.Update | access.Delete | access.Truncate
	switch st.Mode {
	case lock.AccessShare:
		needed = access.Select
	case lock.RowExclusive:
		needed |= access.Insert
	default:
	}
	for _, name := range st.Tables {
		o, err := names.LockIf(catalog.Relations, name, st.Mode, func(o *catalog.Object) error { return names.Require(o, needed) })
		switch {
		case err != nil:
			return err
		case o == nil:
			return name.Undefined()
		case o.Kind != catalog.Table && o.Kind != catalog.View:
			return pgerror.New(pgerror.WrongObjectType, `cannot lock relation "%s"`, o.Name).WithDetail("Only a table or a view can be locked.")
		}
		if err := names.LockBeneath(o, st.Mode, needed); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) checkpoint(p *portal) error {
	if !new(s.reader()).HasRightsOf(catalog.Checkpointer) {
		return denied("must be superuser or have privileges of pg_checkpoint to do CHECKPOINT")
	}
	if err := s.open(p); err != nil {
		return err
	}
	return s.transactor.Checkpoint(&p.run)
}

// vacuum gives each table a transaction of its own if it can, so that it never
// waits for one lock while it holds another.
func (s *Session) vacuum(p *portal, st *bind.Vacuum) error {
	alone, verb := s.tx.block == noBlock && !s.tx.queried, "analyze"
	if p.tag = "ANALYZE"; st.Vacuum {
		p.tag, verb = "VACUUM", "vacuum"
		if err := s.checkAlone(p.tag); err != nil {
			return err
		}
	}
	targets, err := s.vacuumTargets(st, verb)
	if err != nil {
		return err
	}
	for _, target := range targets {
		names := s.reader()
		if !names.Owns(target.table) && !names.HasRightsOf(catalog.DatabaseOwner) {
			s.warn(pgerror.GeneralWarning, `skipping "%s" --- only table or database owner can %s it`, target.table.Name, verb)
			continue
		}
		names.NoWait = st.SkipLocked
		o, err := names.LockOID(target.table.OID, lock.ShareUpdateExclusive)
		switch {
		case st.SkipLocked && pgerror.Is(err, pgerror.LockNotAvailable):
			s.warn(pgerror.LockNotAvailable, `skipping %s of "%s" --- lock not available`, verb, target.table.Name)
		case err != nil:
			return err
		case o != nil:
			if err := s.vacuumTable(p, st, names.FullName(o), o.Table, target.columns); err != nil {
				return err
			}
		case st.Targets != nil:
			s.warn(pgerror.UndefinedTable, `skipping %s of "%s" --- relation no longer exists`, verb, target.table.Name)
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

type vacuumTarget struct {
	table   *catalog.Object
	columns []string
}

func (s *Session) vacuumTargets(st *bind.Vacuum, verb string) (targets []vacuumTarget, err error) {
	names := s.reader()
	if st.Targets == nil {
		for _, o := range s.host.Catalog.List(s.tx.local, catalog.Table) {
			if names.CheckAccess(o) == nil {
				targets = append(targets, vacuumTarget{table: o})
			}
		}
	}
	for _, target := range st.Targets {
		switch o, err := names.Find(catalog.Relations, target.Name); {
		case err != nil:
			return nil, err
		case o == nil:
			return nil, target.Name.Undefined()
		case o.Kind != catalog.Table:
			s.warn(pgerror.GeneralWarning, `skipping "%s" --- cannot %s non-tables or special system tables`, o.Name, verb)
		case names.CheckAccess(o) == nil:
			targets = append(targets, vacuumTarget{o, target.Columns})
		}
	}
	return targets, nil
}

// vacuumTable works on a table that is locked. ANALYZE covers all of its columns,
// whichever are listed.
func (s *Session) vacuumTable(p *portal, st *bind.Vacuum, name catalog.Name, d *table.Descriptor, columns []string) error {
	for i, name := range columns {
		if !slices.ContainsFunc(d.Columns, func(c table.Column) bool { return c.Name == name }) {
			return pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, d.Name)
		}
		if slices.Contains(columns[:i], name) {
			return pgerror.New(pgerror.DuplicateColumn, `column "%s" of relation "%s" appears more than once`, name, d.Name)
		}
	}
	if st.Verbose {
		doing := `analyzing "%s"`
		if st.Vacuum {
			doing = `vacuuming "` + strings.ReplaceAll(functions{s}.Database(), "%", "%%") + `.%s"`
		}
		s.notice(pgerror.New(pgerror.SuccessfulCompletion, doing, name).WithSeverity(pgerror.Info))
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
