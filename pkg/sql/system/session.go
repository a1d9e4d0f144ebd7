package system

// The relations that show a session's own state.

import "drupe/pkg/types"

// Cursor is a row of pg_cursors.
type Cursor struct {
	Name, Statement                    string
	IsHoldable, IsBinary, IsScrollable bool
	CreationTime                       int64
}

// Prepared is a row of pg_prepared_statements, but for its parameters' types.
type Prepared struct {
	Name, Statement           string
	PrepareTime, GenericPlans int64
	FromSQL                   bool
}

func (s *Source) cursors(add func(Cursor)) { s.Session.Cursors(add) }

type preparedRow struct {
	Prepared
	ParameterTypes []reference
}

func (s *Source) preparedStatements(add func(preparedRow)) {
	s.Session.PreparedStatements(func(p Prepared, params []types.Type) {
		row := preparedRow{p, make([]reference, len(params))}
		for i, t := range params {
			row.ParameterTypes[i] = reference{t.OID(), s.Label(types.Regtype, t.OID())}
		}
		add(row)
	})
}
