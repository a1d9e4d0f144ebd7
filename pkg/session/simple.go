package session

import (
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// Query runs the statements of a simple query. Unless they say otherwise, they
// are one transaction.
func (s *Session) Query(text string) error {
	s.enter()
	s.postQuery(text)
	s.CloseStatement("")
	s.ClosePortal("")
	err := s.timed(queryStep, text, s.leave(s.query(text), text))
	s.rest()
	return err
}

func (s *Session) query(text string) error {
	s.interrupts.limit(s.settings.Values().StatementTimeout)
	if p := s.liftRows(text); p != nil {
		return s.runSimple(p, true)
	}
	if p := s.lift(text); p != nil {
		return s.runSimple(p, true)
	}
	statements, err := s.cache.parse(text, nil)
	if err != nil {
		return err
	}
	if len(statements) == 0 {
		s.client.Empty()
		return s.endImplicit()
	}
	for i, st := range statements {
		if i > 0 {
			s.interrupts.limit(s.settings.Values().StatementTimeout)
		}
		if len(statements) > 1 && s.tx.block == noBlock {
			s.tx.block = implicitBlock
		}
		p := s.newPortal(nil, nil, nil)
		if p.planned, err = s.admitAndPlan(st); err != nil {
			return err
		}
		if err := s.runSimple(p, i == len(statements)-1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) admitAndPlan(st *statement) (*planned, error) {
	if err := s.admit(st); err != nil {
		return nil, err
	}
	return s.plan(st)
}

// lift tries to run a text as a cached template, with its literals for
// parameters. It gives up at any error, which the text itself will report better.
func (s *Session) lift(text string) *portal {
	template, literals, ok := parse.Lift(text)
	if !ok {
		return nil
	}
	declared := make([]types.Type, len(literals))
	for i, l := range literals {
		declared[i] = l.Kind.Type()
	}
	statements, err := s.cache.parse(template, declared)
	if err != nil {
		return nil
	}
	p := s.newPortal(nil, make([]types.Value, len(literals)), nil)
	if p.planned, err = s.admitAndPlan(statements[0]); err != nil || p.planned.plan.WantsLiterals {
		return nil
	}
	style := s.style()
	for i, l := range literals {
		if p.params[i], err = types.Parse(p.planned.Params[i], []byte(l.Text), &style, nil); err != nil {
			return nil
		}
	}
	return p
}

// runSimple completes the last statement only once it has committed.
func (s *Session) runSimple(p *portal, last bool) error {
	defer s.stop(p)
	p.columns = s.resultOf(p.planned.Statement, p.planned.columns)
	if err := s.start(p, last); err != nil {
		return err
	}
	if p.columns != nil {
		s.client.Columns(p.columns)
	}
	tag, _, err := s.fetch(p, 0)
	if err == nil && last {
		err = s.endImplicit()
	}
	if err == nil {
		s.client.Complete(tag)
	}
	return err
}
