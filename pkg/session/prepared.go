package session

// Prepared statements, which the protocol and SQL share.

import (
	"errors"
	"maps"
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// prepared is a statement as the client was told of it. Its parameters and
// columns stay the same through any change of the catalog.
type prepared struct {
	name, text string
	statement  *statement // nil if the text is empty
	params     []types.Type
	columns    []Column
	isQuery    bool
	repeats    bool // its first plan did
	// borrower is set if its columns are those of a cursor or of another statement.
	borrower bind.Statement

	created int64 // a timestamptz
	fromSQL bool
	runs    int64
}

// errResultChanged makes JDBC and others prepare the statement again.
var errResultChanged = &pgerror.Error{
	Code: pgerror.FeatureNotSupported, Message: "cached plan must not change result type", Routine: "RevalidateCachedQuery",
}

func (s *Session) checkUnprepared(name string) error {
	if s.prepared[name] != nil {
		return pgerror.New(pgerror.DuplicatePreparedStatement, `prepared statement "%s" already exists`, name)
	}
	return nil
}

// describe binds p's statement, to learn what to tell the client.
func (s *Session) describe(p *prepared) error {
	planned, err := s.admitAndPlan(p.statement)
	if err != nil && (planned == nil || !errors.Is(err, planned.Refusal)) {
		return err
	}
	p.params, p.columns = planned.Params, planned.columns
	switch st := planned.Statement.(type) {
	case *bind.Query:
		p.isQuery = st.Command == bind.Select && !planned.Writes
		p.repeats = err == nil && planned.plan.Repeats()
	case *bind.Fetch, *bind.Execute:
		p.borrower = st
	}
	return nil
}

// resultOf returns the columns that a statement has at present, given those of its plan.
func (s *Session) resultOf(st bind.Statement, own []Column) []Column {
	switch st := st.(type) {
	case *bind.Fetch:
		if c := s.portals[st.Name]; c != nil && !st.Quiet {
			return c.columns
		}
	case *bind.Execute:
		if p := s.prepared[st.Name]; p != nil {
			return p.columns
		}
	}
	return own
}

// refreshParams gives the enums among a statement's parameters the labels that they
// have now, and keeps those from being renamed until the transaction ends.
func (s *Session) refreshParams(p *prepared) error {
	for i, t := range p.params {
		if t.Kind.Element() != types.Enum {
			continue
		}
		names := s.reader()
		if _, err := names.LockOID(t.EnumOID(), lock.AccessShare); err != nil {
			return err
		}
		p.params = slices.Clone(p.params)
		p.params[i] = names.Current(t)
	}
	return nil
}

// replan returns a plan that keeps what the client was told.
func (s *Session) replan(p *prepared) (*planned, error) {
	planned, err := s.admitAndPlan(p.statement)
	if err == nil && !slices.EqualFunc(planned.Params, p.params, types.Type.Same) {
		p.statement = &statement{parsed: p.statement.parsed, declared: p.params}
		planned, err = s.plan(p.statement)
	}
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(planned.columns, p.columns, func(a, b Column) bool { return a.Name == b.Name && a.Type.Same(b.Type) }) {
		return nil, errResultChanged
	}
	p.columns = planned.columns // for their origins
	p.runs++
	return planned, nil
}

func (s *Session) findPrepared(name string) (*prepared, error) {
	p := s.prepared[name]
	switch {
	case p != nil:
		return p, nil
	case name == "":
		return nil, pgerror.New(pgerror.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return nil, pgerror.New(pgerror.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
}

func (s *Session) prepareSQL(st *bind.Prepare) error {
	p := &prepared{
		name: st.Name, text: st.Statement.Text(), statement: &statement{parsed: st.Statement, declared: st.Params}, created: s.received, fromSQL: true,
	}
	err := s.describe(p)
	if err == nil {
		err = s.checkUnprepared(st.Name)
	}
	if err == nil {
		s.prepared[st.Name] = p
	}
	return err
}

// substitute gives the portal of an EXECUTE the plan of the statement that it
// names, and returns that statement and the expressions of its parameters.
func (s *Session) substitute(p *portal, st *bind.Execute) (*bind.Query, []*expr.Expr, error) {
	named, err := s.findPrepared(st.Name)
	if err != nil {
		return nil, nil, err
	}
	if err := s.refreshParams(named); err != nil {
		return nil, nil, err
	}
	style := s.style()
	arguments, err := st.Arguments(named.params, new(s.reader()), &style)
	if err != nil {
		return nil, nil, err
	}
	if named.statement != nil {
		planned, err := s.replan(named)
		if err != nil {
			e := *pgerror.From(err)
			e.Position = 0 // it is in another text
			return nil, nil, &e
		}
		if query, ok := planned.Statement.(*bind.Query); ok {
			p.planned = planned
			return query, arguments, nil
		}
	}
	return nil, nil, pgerror.Unsupported("EXECUTE of a statement that PREPARE would not take")
}

// startPrepared runs an EXECUTE, or explains it.
func (s *Session) startPrepared(p *portal, st *bind.Execute, explain *bind.Explain, last bool) error {
	query, arguments, err := s.substitute(p, st)
	switch {
	case err != nil:
		return err
	case explain == nil && !slices.EqualFunc(typesOf(p.columns), typesOf(p.planned.columns), types.Type.Same):
		return errResultChanged
	}
	if err := s.openFor(p, last); err != nil {
		return err
	}
	p.run.Params = make([]types.Value, len(arguments))
	for i, e := range arguments {
		if p.run.Params[i], err = expr.Compile(e).Scalar(&p.run.Env.Env); err != nil {
			return err
		}
	}
	if explain == nil {
		return s.startWithSnapshot(p, query)
	}
	explained := *explain
	explained.Statement = query
	return s.explain(p, &explained)
}

// CloseStatement forgets a prepared statement, if there is one.
func (s *Session) CloseStatement(name string) { delete(s.prepared, name) }

func (s *Session) deallocate(name string) (tag string, err error) {
	if name == "" {
		s.deallocateAll()
		return "DEALLOCATE ALL", nil
	}
	_, err = s.findPrepared(name)
	s.CloseStatement(name)
	return "DEALLOCATE", err
}

func (s *Session) deallocateAll() {
	maps.DeleteFunc(s.prepared, func(name string, _ *prepared) bool { return name != "" })
}
