package session

import (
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
	return ddl.Env{Session: definer{s, p.run, p.tag}, Expr: &p.run.Env.Env, Catalog: s.host.Catalog, Tx: s.tx.local}.Define(st)
}

// definer takes the steps of a definition: it is a ddl.Session.
type definer struct {
	s   *Session
	run Run
	tag string
}

// step returns the run of a new command. Its snapshot is later than the
// statement's locks, so it shows the rows of any writer that was waited for.
func (d definer) step() (*Run, error) {
	r := d.run
	var err error
	r.Commit = nil
	r.Command, err = d.s.nextCommand()
	d.s.transactor.ConnectLatest(&r)
	return &r, err
}

func (d definer) ChangeCatalog(change catalog.Change) error {
	if err := d.s.checkUnread(d.tag, change.Remove); err != nil {
		return err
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
	p, err := d.s.build(q, 0, new([]stats.Lease))
	if err != nil {
		return false, err
	}
	r, err := d.step()
	if err != nil {
		return false, err
	}
	program := exec.Compile(p.Root)
	defer program.Close()
	if err := program.Start(&r.Env); err != nil {
		return false, err
	}
	rows, err := program.Next()
	return rows != nil, err
}

func (d definer) Gxid() snapshot.Gxid     { return d.s.transactor.Gxid() }
func (d definer) Notice(n *pgerror.Error) { d.s.notice(n) }
