// Package ddl turns CREATE, DROP and TRUNCATE into changes of the catalog.
package ddl

import (
	"context"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/xact"
)

// Env is what a statement is judged against. Its methods take the locks that
// keep their answer true, and change nothing.
type Env struct {
	Ctx     context.Context
	Catalog *catalog.Catalog
	Tx      *xact.Tx
	Notice  func(*pgerror.Error)
}

// CreateTable plans CREATE TABLE.
func (e Env) CreateTable(s *bind.CreateTable) (change catalog.Change, err error) {
	taken, err := e.Catalog.Reserve(e.Ctx, e.Tx, s.Table.Name)
	switch {
	case err != nil:
		return change, err
	case taken && s.IfNotExists:
		e.skip(catalog.Exists(s.Table.Name))
		return change, nil
	case taken:
		return change, catalog.Exists(s.Table.Name)
	}
	d := s.Table
	d.OID, d.Storage = e.Catalog.NewOID(), e.Catalog.NewStorage()
	change.Add = append(change.Add, &d)
	return change, nil
}

// DropTable plans DROP TABLE.
func (e Env) DropTable(s *bind.DropTable) (change catalog.Change, err error) {
	for _, name := range s.Names {
		d, err := e.Catalog.Lock(e.Ctx, e.Tx, name, lock.AccessExclusive)
		switch {
		case err != nil:
			return change, err
		case d == nil && s.IfExists:
			e.skip(pgerror.New(pgerror.SuccessfulCompletion, `table "%s" does not exist`, name))
		case d == nil:
			return change, pgerror.New(pgerror.UndefinedTable, `table "%s" does not exist`, name)
		case !slices.Contains(change.Remove, name):
			change.Remove = append(change.Remove, name)
		}
	}
	return change, nil
}

// Truncate plans TRUNCATE. The table gets new storage, so a rollback finds the
// old one untouched.
func (e Env) Truncate(s *bind.Truncate) (change catalog.Change, err error) {
	for _, name := range s.Names {
		d, err := e.Catalog.Lock(e.Ctx, e.Tx, name, lock.AccessExclusive)
		switch {
		case err != nil:
			return change, err
		case d == nil:
			return change, pgerror.New(pgerror.UndefinedTable, `relation "%s" does not exist`, name)
		case !slices.Contains(change.Remove, name):
			emptied := *d
			emptied.Storage = e.Catalog.NewStorage()
			change.Remove, change.Add = append(change.Remove, name), append(change.Add, &emptied)
		}
	}
	return change, nil
}

func (e Env) skip(reason *pgerror.Error) {
	reason.Message += ", skipping"
	e.Notice(reason.WithSeverity(pgerror.Notice))
}
