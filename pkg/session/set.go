package session

import (
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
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
		if err != nil {
			return err
		}
		if refusal := s.refuseMode(a.Name, before); refusal != "" {
			return pgerror.New(pgerror.ActiveSQLTransaction, "%s", refusal)
		}
	}
	return nil
}

// refuseMode says why it is too late for the change just made to a mode of the
// transaction, if it is.
func (s *Session) refuseMode(name string, before settings.Characteristics) string {
	after, nested := s.settings.Values().Transaction, len(s.tx.savepoints) > 0
	isolation, writable := after.Isolation != before.Isolation, before.ReadOnly && !after.ReadOnly
	switch deferrable := strings.EqualFold(name, "transaction_deferrable"); {
	case isolation && s.tx.queried:
		return "SET TRANSACTION ISOLATION LEVEL must be called before any query"
	case isolation && nested:
		return "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction"
	case writable && nested:
		return "cannot set transaction read-write mode inside a read-only transaction"
	case writable && s.tx.queried:
		return "transaction read-write mode must be set before any query"
	case deferrable && nested:
		return "SET TRANSACTION [NOT] DEFERRABLE cannot be called within a subtransaction"
	case deferrable && s.tx.queried:
		return "SET TRANSACTION [NOT] DEFERRABLE must be called before any query"
	}
	return ""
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
