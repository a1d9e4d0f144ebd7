package session

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"drupe/pkg/sql/bind"
)

// start runs a portal's statement: up to its first row if it has any, and
// otherwise to its end. With last, nothing follows it before the next Sync.
func (s *Session) start(p *portal, last bool) (err error) {
	if _, control := p.planned.Statement.(*bind.Transaction); !control {
		if err := context.Cause(s.interrupts.ctx); err != nil {
			return err
		}
	}
	defer func() { err = p.planned.Conceal(err) }()
	switch st := p.planned.Statement.(type) {
	case *bind.Transaction:
		p.tag, err = s.control(st)
	case *bind.Set:
		p.tag, err = st.Tag, s.set(st)
	case *bind.Show:
		p.tag = "SHOW"
		_, p.rows, err = s.show(st)
	case *bind.SetConstraints:
		p.tag, err = "SET CONSTRAINTS", s.setConstraints(st)
	case *bind.Fetch:
		err = s.move(p, st)
	case *bind.CloseCursor:
		p.tag, err = s.closeCursor(st.Name)
	case *bind.Prepare:
		p.tag, err = "PREPARE", s.prepareSQL(st)
	case *bind.Execute:
		err = s.startPrepared(p, st, nil, last)
	case bind.Discard:
		err = s.discard(p, st)
	case *bind.Nothing:
		p.tag = st.Tag
	case *bind.Deallocate:
		p.tag, err = s.deallocate(st.Name)
	case *bind.LockTable:
		p.tag, err = "LOCK TABLE", s.lockTables(st)
	case *bind.Vacuum:
		err = s.vacuum(p, st)
	case *bind.Checkpoint:
		p.tag = "CHECKPOINT"
		err = s.checkpoint(p)
	case *bind.CreateDatabase, *bind.DropDatabase:
		if err = s.checkAlone(st.(bind.Definition).Tag()); err == nil {
			err = s.open(p)
		}
		if err == nil {
			err = s.startWithSnapshot(p, st)
		}
	default:
		if explain, ok := st.(*bind.Explain); ok {
			if execute, ok := explain.Statement.(*bind.Execute); ok {
				return s.startPrepared(p, execute, explain, last)
			}
		}
		if err = s.openFor(p, last); err == nil {
			err = s.startWithSnapshot(p, st)
		}
	}
	return err
}

// openFor is open for a statement that, if it is the last, may commit as it writes.
func (s *Session) openFor(p *portal, last bool) error {
	err := s.open(p)
	s.tx.endsTables = s.tx.endsTables || s.temporary.hasOnCommit && p.planned.trace.WritesTemporary
	if last && !s.tx.endsTables && s.Status() == Idle && s.tx.running == 0 && !s.debts.isPending() {
		p.run.Commit = s.commitLocal
	}
	return err
}

func (s *Session) startWithSnapshot(p *portal, statement bind.Statement) error {
	switch st := statement.(type) {
	case *bind.Declare:
		return s.declare(p, st)
	case *bind.Query:
		if st.Command == bind.Select {
			return s.read(p, st.Command)
		}
		return s.write(p, string(st.Command), writeTags[st.Command])
	case *bind.Explain:
		return s.explain(p, st)
	case *bind.CopyFrom:
		return s.copyFrom(p, st)
	case *bind.CopyTo:
		return s.copyTo(p, st)
	case bind.Definition:
		return s.define(p, st)
	}
	return fmt.Errorf("nothing runs a %T", statement)
}

var writeTags = map[bind.Command]string{bind.Insert: "INSERT 0 ", bind.Update: "UPDATE ", bind.Delete: "DELETE "}

// read starts a statement that is run for its rows. It may lock or change some too.
func (s *Session) read(p *portal, command bind.Command) error {
	if command != bind.Select || p.planned.Writes || p.planned.Locking != "" {
		if err := s.checkWrites(p.planned, strings.TrimSpace(string(command)+" "+p.planned.Locking)); err != nil {
			return err
		}
	}
	return s.launch(p)
}

// write does all of a statement's writing. Any rows that it returns are left
// for the client to fetch.
func (s *Session) write(p *portal, command, tag string) error {
	if err := s.checkWrites(p.planned, command); err != nil {
		return err
	}
	err := s.launch(p)
	if err == nil {
		p.rows, err = p.program.Next()
	}
	p.affected = p.program.Affected()
	p.tag = tag + strconv.FormatInt(p.affected, 10)
	if p.rows == nil {
		s.stop(p)
	}
	return err
}
