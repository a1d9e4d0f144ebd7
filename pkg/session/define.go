package session

import (
	"cmp"
	"slices"
	"strconv"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/ddl"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
)

func (s *Session) define(p *portal, st bind.Definition) error {
	p.tag = st.Tag()
	if err := s.checkWritable(p.tag); err != nil {
		return err
	}
	for _, n := range p.planned.Notices {
		s.notice(n)
	}
	return s.ddl(p).Define(st)
}

// ddl returns the surroundings of a definition in a portal that is open.
func (s *Session) ddl(p *portal) ddl.Env {
	return ddl.Env{Session: definer{s, p}, Reader: new(s.reader()), Expr: &p.run.Env.Env}
}

// definer takes the steps of a definition: it is a ddl.Session.
type definer struct {
	s *Session
	p *portal
}

// step returns the run of a new command. Its snapshot is later than the
// statement's locks, so it shows the rows of any writer that was waited for.
func (d definer) step() (*Run, error) {
	r := d.p.run
	var err error
	r.Commit = nil
	r.Command, err = d.s.nextCommand()
	d.s.transactor.ConnectLatest(&r)
	return &r, err
}

func (d definer) ChangeCatalog(change catalog.Change) error {
	if err := cmp.Or(d.s.checkUnread(d.p.tag, change.Remove), d.s.debts.checkSettled(d.p.tag, change)); err != nil && !change.OnlyGrants {
		return err
	}
	if slices.ContainsFunc(change.Add, func(o *catalog.Object) bool { return o.OnCommit != catalog.PreserveRows }) {
		d.s.temporary.hasOnCommit, d.s.tx.endsTables = true, true
	}
	r, err := d.step()
	if err != nil {
		return err
	}
	return d.s.transactor.ChangeCatalog(r, change)
}

func (d definer) BuildIndex(t *table.Descriptor, index int) error {
	r, err := d.step()
	if err != nil {
		return err
	}
	return d.s.transactor.BuildIndex(r, t, index)
}

func (d definer) Run(q *logical.Query) (gaveRow bool, err error) {
	r, err := d.step()
	if err == nil {
		gaveRow, _, err = d.run(q, r)
	}
	return gaveRow, err
}

func (d definer) Fill(q *logical.Query) error {
	r, err := d.step()
	if err != nil {
		return err
	}
	d.s.transactor.Connect(r)
	_, written, err := d.run(q, r)
	d.p.tag = "SELECT " + strconv.FormatInt(written, 10)
	return err
}

func (d definer) run(q *logical.Query, r *Run) (gaveRow bool, written int64, err error) {
	p, err := d.s.build(q, len(r.Params), new([]stats.Lease))
	if err != nil {
		return false, 0, err
	}
	program := exec.Compile(p.Root)
	defer program.Close()
	if err := program.Start(&r.Env); err != nil {
		return false, 0, err
	}
	rows, err := program.Next()
	return rows != nil, program.Affected(), err
}

func (d definer) Gxid() snapshot.Gxid     { return d.s.transactor.Gxid() }
func (d definer) Notice(n *pgerror.Error) { d.s.notice(n) }
