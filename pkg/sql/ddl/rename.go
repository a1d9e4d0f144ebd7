package ddl

// RENAME TO and SET SCHEMA. Whatever refers to an object does so by its OID, and
// is left alone.

import (
	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
)

// lockAltered locks the object of an ALTER. As in PostgreSQL, ALTER TABLE and
// ALTER INDEX may name any relation.
func (e Env) lockAltered(t bind.Target) (*catalog.Object, error) {
	switch t.Kind {
	case catalog.Schema:
		o, err := e.LockOwned(catalog.Schemas, t.Name, lock.Exclusive) // which lets others create in it
		if o == nil && err == nil {
			return nil, catalog.Schema.Missing(t.Name.Name)
		}
		if err == nil && (catalog.IsSystemSchema(o.OID) || o.Temporary) {
			return nil, builtIn(o)
		}
		return o, err
	case catalog.Type:
		return e.lockEnum(t.Name, lock.Exclusive)
	case catalog.Index:
		if o, _ := e.Find(catalog.Relations, t.Name); o != nil && o.Kind == catalog.Index {
			return e.lock(t.Kind, t.Name, lock.ShareUpdateExclusive, t.IfExists)
		}
		fallthrough
	case catalog.Table:
		t.Kind = ""
	}
	return e.lock(t.Kind, t.Name, lock.AccessExclusive, t.IfExists)
}

func (e Env) rename(s *bind.Rename) error {
	o, err := e.lockAltered(s.Target)
	if o == nil {
		return err
	}
	if parent := e.Get(o.Parent); parent != nil && !e.Can(parent, access.Create) {
		return parent.Denied()
	}
	renamed := o.Renamed(o.Parent, s.NewName)
	if _, err := e.reserve(renamed, false); err != nil {
		return err
	}
	switch o.Kind {
	case catalog.Schema:
		if err := checkSchemaName(s.NewName); err != nil {
			return err
		}
	case catalog.Index:
		t := o.Table.Clone()
		t.Indexes[indexNamed(t, o.Name)].Name = s.NewName
		renamed = e.Get(t.OID).WithTable(t)
	}
	return e.put(renamed)
}

// setSchema moves a table's indexes and sequences with it.
func (e Env) setSchema(s *bind.SetSchema) error {
	o, err := e.lockAltered(s.Target)
	switch {
	case o == nil:
		return err
	case o.Kind == catalog.Index:
		return pgerror.New(pgerror.WrongObjectType, `cannot change schema of index "%s"`, o.Name).WithHint("Change the schema of the table instead.")
	case o.Kind == catalog.Sequence && o.Sequence.Owner.Table != 0:
		return e.linked(o, "cannot move an owned sequence into another schema")
	}
	to, err := e.creationSchema(bind.NewName{Name: catalog.Name{Schema: s.Schema}})
	switch {
	case err != nil:
		return err
	case to.Temporary || e.Get(o.Parent).Temporary:
		return pgerror.New(pgerror.FeatureNotSupported, "cannot move objects into or out of temporary schemas")
	case catalog.IsSystemSchema(to.OID):
		return inSystemSchema(to, o.Name)
	case to.OID == o.Parent:
		return nil
	}
	owned, err := e.lockOwned(o.OID)
	if err != nil {
		return err
	}
	moved := append([]*catalog.Object{o}, owned...)
	for i, m := range moved {
		moved[i] = m.Renamed(to.OID, m.Name)
	}
	err = e.put(moved...)
	if pgerror.Is(err, pgerror.DuplicateTable) || pgerror.Is(err, pgerror.DuplicateObject) {
		taken := pgerror.From(err)
		return pgerror.New(taken.Code, `%s in schema "%s"`, taken.Message, to.Name)
	}
	return err
}
