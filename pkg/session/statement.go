package session

import (
	"slices"
	"time"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/parse"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// statement is a parsed statement, with its latest plan.
type statement struct {
	parsed   parse.Statement
	declared []types.Type // its parameters; nil in the simple protocol
	planned  *planned
}

// planned is a statement bound to the catalog, and what it must be checked
// against before it runs again.
type planned struct {
	*bind.Bound
	columns  []Column
	planning time.Duration
	plan     *plan.Plan       // nil for a statement that the session runs itself
	idle     *exec.Program    // left by the last run, for the next
	leases   []stats.Lease    // of the statistics that the plan rests on
	targets  []heap.StorageID // of the tables that it writes

	tables []tableUse
	style  types.Style // its literals were read with it
	// fleeting is set if it reads a sequence, which makes it good for one run.
	fleeting bool
}

type tableUse struct {
	table *table.Descriptor
	mode  lock.Mode
}

// plan locks the statement's tables, and returns a plan that fits them.
func (s *Session) plan(st *statement) (*planned, error) {
	if st.planned != nil && s.holds(st.planned.leases) {
		if fits, err := s.fits(st.planned); fits || err != nil {
			return st.planned, err
		}
	}
	st.planned = nil
	began := time.Now()
	p := &planned{style: s.settings.Values().Style}
	style := s.style()
	var err error
	if p.Bound, err = bind.Bind(st.parsed, binding{s, p}, slices.Clone(st.declared), &style); err != nil {
		return nil, err
	}
	switch inner := p.Statement.(type) {
	case *bind.Show:
		p.Columns, _, err = s.show(inner)
	}
	if p.Query != nil {
		p.plan, err = s.build(p.Query, len(p.Params), &p.leases)
		p.targets = targetsOf(p.Query)
	}
	if err != nil {
		return nil, err
	}
	p.columns, p.planning = columnsOf(p.Columns), time.Since(began)
	st.planned = p
	return p, nil
}

func (s *Session) fits(p *planned) (bool, error) {
	for _, use := range p.tables {
		now, err := s.host.Catalog.Lock(s.interrupts.ctx, s.tx.local, use.table.Name, use.mode)
		if now != use.table {
			return false, err
		}
	}
	return !p.fleeting && p.style == s.settings.Values().Style, nil
}

// binding is the catalog as the binder sees it. It notes what the plan uses.
type binding struct {
	*Session
	planned *planned
}

func (b binding) Table(name string, access bind.Access) (*table.Descriptor, error) {
	mode := [...]lock.Mode{bind.Read: lock.AccessShare, bind.LockRows: lock.RowShare, bind.Write: lock.RowExclusive}[access]
	d, err := b.host.Catalog.Lock(b.interrupts.ctx, b.tx.local, name, mode)
	if d != nil {
		b.planned.tables = append(b.planned.tables, tableUse{d, mode})
	}
	return d, err
}

func (b binding) View(name string) (*bind.ViewSource, bool) { return b.host.View(name) }
