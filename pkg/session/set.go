package session

import (
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (s *Session) set(st *bind.Set) error {
	if s.tx.block == noBlock && st.Transaction {
		s.warn(pgerror.NoActiveSQLTransaction, "SET TRANSACTION can only be used in transaction blocks")
	} else if s.tx.block == noBlock && st.Local {
		s.warn(pgerror.NoActiveSQLTransaction, "SET LOCAL can only be used in transaction blocks")
	}
	if st.ResetAll {
		s.settings.ResetAll()
	}
	return s.assign(st.Assignments, st.Local)
}

// assign leaves undoing a refused change to the failure of the transaction.
func (s *Session) assign(list []bind.Assignment, local bool) (err error) {
	for _, a := range list {
		before := s.settings.Values().Transaction
		if a.Default {
			err = s.settings.Reset(a.Name, local)
		} else {
			err = s.settings.Set(a.Name, a.Value, local)
		}
		switch after := s.settings.Values().Transaction; {
		case err != nil:
			return err
		case !s.tx.queried:
		case after.Isolation != before.Isolation:
			return pgerror.New(pgerror.ActiveSQLTransaction, "SET TRANSACTION ISOLATION LEVEL must be called before any query")
		case before.ReadOnly && !after.ReadOnly:
			return pgerror.New(pgerror.ActiveSQLTransaction, "transaction read-write mode must be set before any query")
		case strings.EqualFold(a.Name, "transaction_deferrable"):
			return pgerror.New(pgerror.ActiveSQLTransaction, "SET TRANSACTION [NOT] DEFERRABLE must be called before any query")
		}
	}
	return nil
}

// show returns the result of SHOW.
func (s *Session) show(st *bind.Show) ([]bind.Column, *vector.Batch, error) {
	text := types.Text.Type()
	if st.Name != "all" {
		name, value, err := s.settings.Get(st.Name)
		return []bind.Column{{Name: name, Type: text}}, textRows([]string{value}), err
	}
	rows := vector.NewBatch([]types.Type{text, text, text})
	for _, r := range s.settings.All() {
		rows.AppendRow(types.TextValue(r.Name), types.TextValue(r.Setting), types.TextValue(r.Description))
	}
	return []bind.Column{{Name: "name", Type: text}, {Name: "setting", Type: text}, {Name: "description", Type: text}}, rows, nil
}

func textRows(lines []string) *vector.Batch {
	rows := vector.NewBatch([]types.Type{types.Text.Type()})
	for _, line := range lines {
		rows.AppendRow(types.TextValue(line))
	}
	return rows
}
