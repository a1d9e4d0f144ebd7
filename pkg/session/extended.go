package session

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

// Parse prepares a statement.
func (s *Session) Parse(name, text string, params []types.OID) error {
	s.enter()
	s.postQuery(text)
	return s.timed(parseStep, text, s.leave(s.prepare(name, text, params), text))
}

func (s *Session) prepare(name, text string, oids []types.OID) error {
	if name == "" {
		s.CloseStatement(name)
	} else if err := s.checkUnprepared(name); err != nil {
		return err
	}
	declared := make([]types.Type, len(oids))
	for i, oid := range oids {
		var known bool
		if declared[i], known = new(s.reader()).TypeOf(oid); !known && oid != 0 {
			return pgerror.Unsupported("the type of parameter $%d, OID %d,", i+1, oid)
		}
	}
	statements, err := s.cache.parse(text, declared)
	if err != nil {
		return err
	}
	if len(statements) > 1 {
		return pgerror.New(pgerror.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	p := &prepared{name: name, text: text, params: declared, created: s.received}
	if len(statements) == 1 {
		s.interrupts.limit(s.settings.Values().StatementTimeout)
		p.statement = statements[0]
		if err := s.describe(p); err != nil {
			return err
		}
	}
	s.prepared[name] = p
	return nil
}

func (s *Session) findPortal(name string) (*portal, error) {
	p := s.portals[name]
	switch {
	case p != nil:
		return p, nil
	case s.tx.block == failedBlock:
		return nil, errFailedBlock
	}
	return nil, pgerror.New(pgerror.InvalidCursorName, `portal "%s" does not exist`, name)
}

// Bind makes a portal of a prepared statement and values for its parameters.
func (s *Session) Bind(portal, statement string, formats []Format, params [][]byte, results []Format) error {
	s.enter()
	if err := s.bind(portal, statement, formats, params, results); err != nil {
		return s.leave(err, "")
	}
	p := s.portals[portal]
	return s.timed(bindStep, p.prepared.text, s.leave(s.startQuery(p), p.prepared.text))
}

// startQuery starts a portal now if it holds a query, which must not see what
// is written between Bind and Execute.
func (s *Session) startQuery(p *portal) (err error) {
	if !p.prepared.isQuery {
		return nil
	}
	s.interrupts.limit(s.settings.Values().StatementTimeout)
	if p.planned, err = s.replan(p.prepared); err != nil {
		return err
	}
	return s.start(p, false)
}

func (s *Session) bind(name, statement string, formats []Format, params [][]byte, results []Format) error {
	if name == "" {
		s.ClosePortal(name)
	}
	st, err := s.findPrepared(statement)
	if err == nil && st.statement != nil {
		s.postQuery(st.text)
		if err = s.admit(st.statement); err == nil {
			err = s.refreshParams(st)
		}
	}
	if err != nil {
		return err
	}
	columns := s.resultOf(st.borrower, st.columns)
	switch {
	case s.portals[name] != nil:
		return duplicateCursor(name)
	case len(results) > 1 && len(results) != len(columns) && columns != nil:
		return pgerror.New(pgerror.ProtocolViolation, "bind message has %d result formats but query has %d columns", len(results), len(columns))
	}
	values, err := s.readParams(st, formats, params)
	if err != nil {
		return err
	}
	p := s.newPortal(st, values, columns)
	if slices.Contains(results, Binary) || st.borrower != nil {
		p.columns = inFormats(columns, results)
	}
	s.portals[name] = p
	return nil
}

func (s *Session) readParams(st *prepared, formats []Format, raw [][]byte) (params []types.Value, err error) {
	declared := st.params
	switch {
	case len(formats) > 1 && len(formats) != len(raw):
		return nil, pgerror.New(pgerror.ProtocolViolation, "bind message has %d parameter formats but %d parameters", len(formats), len(raw))
	case len(raw) != len(declared):
		return nil, pgerror.New(pgerror.ProtocolViolation,
			`bind message supplies %d parameters, but prepared statement "%s" requires %d`, len(raw), st.name, len(declared))
	}
	params = make([]types.Value, len(raw))
	style := s.style()
	for i := range raw {
		if params[i], err = readParam(declared[i], raw[i], formatAt(formats, i), &style); err != nil {
			e := pgerror.From(err)
			e.Where = fmt.Sprintf("parameter $%d", i+1)
			return nil, e
		}
	}
	return params, nil
}

func inFormats(columns []Column, formats []Format) []Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Format = formatAt(formats, i)
	}
	return columns
}

func formatAt(formats []Format, i int) Format {
	if len(formats) == 0 {
		return Text
	}
	return formats[min(i, len(formats)-1)]
}

func readParam(t types.Type, raw []byte, format Format, style *types.Style) (v types.Value, err error) {
	switch {
	case raw == nil:
		return types.Null, nil
	case format == Binary:
		v, err = types.ParseBinary(t, raw)
	default:
		if err = types.ValidateText(raw); err == nil {
			v, err = types.Parse(t, raw, style, nil)
		}
	}
	if err == nil {
		err = types.CheckSize(len(v.Bytes))
	}
	v.Bytes = bytes.Clone(v.Bytes)
	return v, err
}

// DescribeStatement returns a prepared statement's parameters and columns.
func (s *Session) DescribeStatement(name string) ([]types.OID, []Column, error) {
	p, err := s.findPrepared(name)
	if err != nil {
		return nil, nil, s.leave(err, "")
	}
	oids := make([]types.OID, len(p.params))
	for i, t := range p.params {
		oids[i] = t.OID()
	}
	return oids, inFormats(s.resultOf(p.borrower, p.columns), nil), nil
}

// DescribePortal returns a portal's columns.
func (s *Session) DescribePortal(name string) ([]Column, error) {
	p, err := s.findPortal(name)
	if err != nil {
		return nil, s.leave(err, "")
	}
	return p.columns, nil
}

// Execute runs a portal until it has sent maxRows rows, or to its end if that
// is zero. With last, the next message is Sync.
func (s *Session) Execute(name string, maxRows int, last bool) (suspended bool, err error) {
	p, err := s.findPortal(name)
	if s.enterPortal(p); err != nil {
		return false, s.leave(err, "")
	}
	s.postQuery(p.prepared.text)
	if suspended, err = s.execute(name, p, maxRows, last); err != nil && !errors.Is(err, errFailedBlock) {
		s.stop(p)
		p.failed = true // it may be older than the savepoint that takes the failure
	}
	return suspended, s.timed(executeStep, p.prepared.text, s.leave(err, p.prepared.text))
}

func (s *Session) execute(name string, p *portal, maxRows int, last bool) (suspended bool, err error) {
	if p.prepared.statement == nil {
		s.client.Empty()
		return false, nil
	}
	switch err := s.admit(p.prepared.statement); {
	case err != nil:
		return false, err
	case p.failed:
		return false, cannotRun(name)
	}
	s.interrupts.limit(s.settings.Values().StatementTimeout)
	if p.planned == nil {
		p.after = s.tx.serial // its locks go with the savepoint in which it starts
		if p.planned, err = s.replan(p.prepared); err != nil {
			return false, err
		}
		// The Sync behind a COPY is ignored, and so does not end the transaction.
		_, copying := p.planned.Statement.(*bind.CopyFrom)
		if err := s.start(p, last && !copying); err != nil {
			return false, err
		}
	} else if p.columns == nil {
		return false, cannotRun(name)
	}
	tag, suspended, err := s.fetch(p, maxRows)
	if err == nil && !suspended {
		s.client.Complete(tag)
	}
	return suspended, err
}

// ClosePortal ends a portal, if there is one.
func (s *Session) ClosePortal(name string) {
	if p := s.portals[name]; p != nil {
		if s.stop(p); p.ownsContext {
			p.run.Fail(nil)
		}
		p.position.Close()
		delete(s.portals, name)
	}
}

// Sync commits the statements since the last Sync, unless a block is open.
func (s *Session) Sync() error {
	s.enter()
	err := s.timed(syncStep, "", s.leave(s.endImplicit(), ""))
	s.rest()
	return err
}
