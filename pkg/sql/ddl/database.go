package ddl

// A session locks its database for a moment as it starts. So once a database is
// locked and vacant, nothing can use or change what is in it.

import (
	"cmp"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
)

func (e Env) lockDatabase(name string, check func(*catalog.Object) error) (*catalog.Object, error) {
	return e.LockIf(catalog.Databases, catalog.Name{Name: name}, lock.AccessExclusive, check)
}

// requireVacant takes a role for the database in its error, such as "source ".
func (e Env) requireVacant(o *catalog.Object, role string, force bool) error {
	others, err := e.AwaitVacancy(o.OID, force)
	if others == 0 || err != nil {
		return err
	}
	report := pgerror.New(pgerror.ObjectInUse, `%sdatabase "%s" is being accessed by other users`, role, o.Name)
	if others == 1 {
		return report.WithDetail("There is 1 other session using the database.")
	}
	return report.WithDetail("There are %d other sessions using the database.", others)
}

func (e Env) createDatabase(s *bind.CreateDatabase) (err error) {
	owner := e.Get(e.Path.Role)
	if s.Owner != "" {
		if owner = e.Role(s.Owner); owner == nil {
			return catalog.Role.Missing(s.Owner)
		}
	}
	if !e.IsSuperuser() && !e.Self().CreateDB {
		return denied("permission denied to create database")
	}
	if err := e.checkMember(owner); err != nil {
		return err
	}
	template, err := e.lockDatabase(s.Template, func(o *catalog.Object) error {
		if !catalog.IsTemplate(o.OID) && !e.Owns(o) {
			return denied(`permission denied to copy database "%s"`, o.Name)
		}
		return nil
	})
	if template == nil {
		return cmp.Or[error](err, pgerror.New(pgerror.InvalidCatalogName, `template database "%s" does not exist`, s.Template))
	}
	o := &catalog.Object{Kind: catalog.Database, OID: e.Catalog.NewOID(), Name: s.Name, Owner: owner.OID}
	if _, err := e.reserve(o, false); err != nil {
		return err
	}
	if err := e.requireVacant(template, "source ", false); err != nil {
		return err
	}
	if err := e.put(o); err != nil {
		return err
	}
	return e.copyDatabase(template.OID, o.OID)
}

func errFirstDatabase(verb string) error {
	return pgerror.New(pgerror.FeatureNotSupported, `cannot %s database "postgres"`, verb).
		WithDetail("The cluster's own programs connect to it.")
}

func (e Env) dropDatabase(s *bind.DropDatabase) error {
	o, err := e.lockDatabase(s.Name, e.RequireOwner)
	switch {
	case err != nil:
		return err
	case o == nil:
		return e.unless(s.IfExists, catalog.Database.Missing(s.Name))
	case catalog.IsTemplate(o.OID):
		return pgerror.New(pgerror.WrongObjectType, "cannot drop a template database")
	case o.OID == e.Path.Database:
		return pgerror.New(pgerror.ObjectInUse, "cannot drop the currently open database")
	case o.OID == catalog.FirstDatabase:
		return errFirstDatabase("drop")
	}
	if err := e.requireVacant(o, "", s.Force); err != nil {
		return err
	}
	return e.Discard(o.OID)
}

func (e Env) renameDatabase(s *bind.RenameDatabase) error {
	o, err := e.lockDatabase(s.Name, e.RequireOwner)
	switch {
	case o == nil:
		return cmp.Or[error](err, catalog.Database.Missing(s.Name))
	case !e.IsSuperuser() && !e.Self().CreateDB:
		return denied("permission denied to rename database")
	case o.OID == e.Path.Database:
		return pgerror.New(pgerror.FeatureNotSupported, "current database cannot be renamed")
	case o.OID == catalog.FirstDatabase:
		return errFirstDatabase("rename")
	}
	renamed := o.Renamed(0, s.NewName)
	if _, err := e.reserve(renamed, false); err != nil {
		return err
	}
	if err := e.requireVacant(o, "", false); err != nil {
		return err
	}
	return e.put(renamed)
}
