package session

import (
	"cmp"
	"slices"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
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
	plan     *plan.Plan        // nil for a statement that the session runs itself
	idle     *exec.Program     // left by the last run, for the next
	leases   []stats.Lease     // of the statistics that the plan rests on
	targets  []heap.StorageID  // of the tables that it writes
	parent   *table.Descriptor // whose keys it locks for a foreign key

	trace *catalog.Trace
	style types.Style // its literals were read with it
}

// plan locks the statement's tables, and returns a plan that fits them. With its
// Refusal, it returns a statement that can only be described.
func (s *Session) plan(st *statement) (*planned, error) {
	if st.planned != nil && s.holds(st.planned.leases) {
		if fits, err := s.fits(st.planned); fits || err != nil {
			return st.planned, cmp.Or(err, st.planned.Refusal)
		}
	}
	st.planned = nil
	began := time.Now()
	p := &planned{style: s.settings.Values().Style}
	style, names := s.style(), s.reader()
	names.StartTrace()
	p.trace = names.Trace
	var err error
	if p.Bound, err = bind.Bind(st.parsed, &names, slices.Clone(st.declared), &style); err != nil {
		return nil, err
	}
	if show, ok := p.Statement.(*bind.Show); ok {
		p.Columns, _, err = s.show(show)
	}
	if p.Query != nil && p.Refusal == nil {
		p.plan, err = s.build(p.Query, len(p.Params), &p.leases)
		p.targets = targetsOf(p.Query)
	}
	if err != nil {
		return nil, err
	}
	p.columns, p.planning = columnsOf(p.Columns), time.Since(began)
	st.planned = p
	return p, p.Refusal
}

func (s *Session) fits(p *planned) (bool, error) {
	if p.SingleUse || p.style != s.settings.Values().Style {
		return false, nil
	}
	names := s.reader()
	return names.Repeat(p.trace)
}

// reader returns the catalog as the session sees it now.
func (s *Session) reader() catalog.Reader {
	v := s.settings.Values()
	user := v.CurrentUser()
	return catalog.Reader{
		Catalog: s.host.Catalog, Ctx: s.interrupts.ctx, Tx: s.tx.local,
		Path: catalog.Path{Database: v.Database, Search: v.SearchPath, User: user.Name, Role: user.OID, Temp: s.temporary.schema},
	}
}
