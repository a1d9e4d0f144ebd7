package session

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/ddl"
	"drupe/pkg/sql/exec"
	"drupe/pkg/types"
)

// start runs a portal's statement: up to its first row if it has any, and
// otherwise to its end. With last, nothing follows it before the next Sync.
func (s *Session) start(p *portal, last bool) (err error) {
	if _, control := p.planned.Statement.(*bind.Transaction); !control {
		if err := context.Cause(s.interrupts.ctx); err != nil {
			return err
		}
	}
	switch st := p.planned.Statement.(type) {
	case *bind.Transaction:
		p.tag, err = s.control(st)
	case *bind.Set:
		p.tag, err = st.Tag, s.set(st)
	case *bind.Show:
		p.tag = "SHOW"
		_, p.rows, err = s.show(st)
	case *bind.Deallocate:
		p.tag, err = s.deallocate(st.Name)
	case *bind.Checkpoint:
		p.tag = "CHECKPOINT"
		s.host.Xacts.Checkpoint()
	default:
		if err := s.open(p); err != nil {
			return err
		}
		if last && s.Status() == Idle && s.tx.running == 0 {
			p.run.Commit = s.commitLocal
		}
		return s.startWithSnapshot(p)
	}
	return err
}

func (s *Session) startWithSnapshot(p *portal) error {
	definer := ddl.Env{Ctx: p.run.Context, Catalog: s.host.Catalog, Tx: s.tx.local, Notice: s.notice}
	switch st := p.planned.Statement.(type) {
	case *bind.Query:
		return s.launch(p)
	case *bind.Explain:
		lines, err := exec.Explain(p.planned.plan, &p.run.Env, st.Verbose)
		p.tag, p.rows = "EXPLAIN", textRows(lines)
		return err
	case *bind.Insert:
		if err := s.checkWritable("INSERT"); err != nil {
			return err
		}
		return s.write(p, "INSERT 0 ")
	case *bind.CopyFrom:
		return s.copyFrom(p, st)
	case *bind.CopyTo:
		return s.copyTo(p, st)
	case *bind.CreateTable:
		return define(s, p, "CREATE TABLE", definer.CreateTable, st)
	case *bind.DropTable:
		return define(s, p, "DROP TABLE", definer.DropTable, st)
	case *bind.Truncate:
		return define(s, p, "TRUNCATE TABLE", definer.Truncate, st)
	}
	return fmt.Errorf("nothing runs a %T", p.planned.Statement)
}

func (s *Session) write(p *portal, tag string) error {
	defer s.stop(p)
	err := s.launch(p)
	if err == nil {
		_, err = p.program.Next()
	}
	p.tag = tag + strconv.FormatInt(p.program.Affected(), 10)
	return err
}

func define[S bind.Statement](s *Session, p *portal, tag string, judge func(S) (catalog.Change, error), st S) error {
	p.tag = tag
	if err := s.checkWritable(tag); err != nil {
		return err
	}
	change, err := judge(st)
	if err != nil {
		return err
	}
	if err := s.checkUnread(tag, change.Remove); err != nil {
		return err
	}
	if tag != "CREATE TABLE" || len(change.Add) > 0 { // one that is skipped chose no key
		for _, n := range p.planned.Notices {
			s.notice(n)
		}
	}
	if len(change.Add)+len(change.Remove) == 0 {
		return nil
	}
	return s.transactor.ChangeCatalog(&p.run, change)
}

func (s *Session) copyFrom(p *portal, st *bind.CopyFrom) error {
	if err := s.checkWritable("COPY FROM"); err != nil {
		return err
	}
	names, columns := make([]string, len(st.Columns)), make([]types.Type, len(st.Columns))
	for i, position := range st.Columns {
		names[i], columns[i] = st.Table.Columns[position].Name, st.Table.Columns[position].Type
	}
	data := s.client.CopyIn(len(columns), p.run.Context.Done())
	p.run.Input = copyfmt.NewReader(data, st.Table.Name, names, columns, st.Options, &p.run.Style)
	err := s.write(p, "COPY ")
	if pgerror.Is(err, pgerror.QueryCanceled) {
		return cmp.Or(context.Cause(p.run.Context), err) // the reader only knows that it was stopped
	}
	return err
}

func (s *Session) copyTo(p *portal, st *bind.CopyTo) error {
	defer s.stop(p)
	if err := s.launch(p); err != nil {
		return err
	}
	names := make([]string, len(st.Query.Columns))
	for i, c := range st.Query.Columns {
		names[i] = c.Name
	}
	out := s.client.CopyOut(len(names))
	w := copyfmt.NewWriter(out, names, st.Options, &p.run.Style)
	if err := w.Header(); err != nil {
		return err
	}
	for count := 0; ; {
		rows, err := p.program.Next()
		if err != nil {
			return err
		}
		if rows == nil {
			p.tag = "COPY " + strconv.Itoa(count)
			return out.Close()
		}
		if err := w.Write(rows); err != nil {
			return err
		}
		count += rows.Rows
	}
}
