package session

import (
	"drupe/pkg/catalog"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/ddl"
)

func (s *Session) define(p *portal, st bind.Definition) (err error) {
	p.tag = st.Tag()
	if err := s.checkWritable(p.tag); err != nil {
		return err
	}
	env := ddl.Env{Ctx: p.run.Context, Catalog: s.host.Catalog, Tx: s.tx.local, Notice: s.notice}
	var change catalog.Change
	switch st := st.(type) {
	case *bind.CreateTable:
		change, err = env.CreateTable(st)
	case *bind.DropTable:
		change, err = env.DropTable(st)
	case *bind.Truncate:
		change, err = env.Truncate(st)
	}
	if err != nil {
		return err
	}
	if p.tag != "CREATE TABLE" || len(change.Add) > 0 { // one that is skipped chose no key
		for _, n := range p.planned.Notices {
			s.notice(n)
		}
	}
	if len(change.Add)+len(change.Remove) == 0 {
		return nil
	}
	return s.transactor.ChangeCatalog(&p.run, change)
}
