package ddl

// Rows hold an enum's values with their labels. A new value or name changes none
// of them, so it takes a lock that lets statements use the type. A new label keeps
// them out, and rewrites the tables.

import (
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

func (e Env) createEnum(s *bind.CreateEnum) error {
	o, err := e.create(catalog.Type, s.NewName)
	if o == nil {
		return err
	}
	o.Members = types.NewMembers(s.Labels)
	for range o.Members {
		o.MemberOIDs = append(o.MemberOIDs, e.Catalog.NewOID())
	}
	return e.put(o)
}

func (e Env) lockEnum(name catalog.Name, mode lock.Mode) (*catalog.Object, error) {
	switch o, err := e.LockOwned(catalog.Types, name, mode); {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, catalog.Type.Missing(name.String())
	case o.Kind != catalog.Type:
		return nil, pgerror.New(pgerror.WrongObjectType, "%s is not an enum", e.quoted(o))
	default:
		return o, nil
	}
}

func labelled(o *catalog.Object, label string) int {
	return slices.IndexFunc(o.Members, func(m types.Member) bool { return m.Label() == label })
}

func labelTaken(label string) *pgerror.Error {
	return pgerror.New(pgerror.DuplicateObject, `enum label "%s" already exists`, label)
}

func labelMissing(label string) error {
	return pgerror.New(pgerror.InvalidParameterValue, `"%s" is not an existing enum label`, label)
}

func (e Env) addValue(s *bind.AddValue) error {
	o, err := e.lockEnum(s.Type, lock.Exclusive)
	if err != nil {
		return err
	}
	if labelled(o, s.Label) >= 0 {
		return e.unless(s.IfNotExists, labelTaken(s.Label))
	}
	at := len(o.Members)
	if s.Neighbour != nil {
		if at = labelled(o, *s.Neighbour); at < 0 {
			return labelMissing(*s.Neighbour)
		}
		if s.After {
			at++
		}
	}
	altered := *o
	altered.Members = types.InsertMember(o.Members, at, s.Label)
	altered.MemberOIDs = slices.Insert(slices.Clone(o.MemberOIDs), at, e.Catalog.NewOID())
	return e.put(&altered)
}

func (e Env) renameValue(s *bind.RenameValue) error {
	o, err := e.lockEnum(s.Type, lock.Exclusive)
	if err != nil {
		return err
	}
	i := labelled(o, s.Label)
	switch {
	case i < 0:
		return labelMissing(s.Label)
	case labelled(o, s.NewLabel) >= 0:
		return labelTaken(s.NewLabel)
	}
	// A query locks its tables before its types, and so does this, as far as it can.
	if _, err := e.lockHolders(o); err != nil {
		return err
	}
	if _, err := e.LockOID(o.OID, lock.AccessExclusive); err != nil {
		return err
	}
	tables, err := e.lockHolders(o)
	if err != nil {
		return err
	}
	altered := *o
	altered.Members = slices.Clone(o.Members)
	altered.Members[i] = o.Members[i].Relabelled(s.NewLabel)
	err = e.put(&altered)
	for i := 0; i < len(tables) && err == nil; i++ {
		err = e.alter(tables[i], bind.Relabel(o.OID))
	}
	return err
}

// lockHolders locks the tables that may hold values of an enum.
func (e Env) lockHolders(enum *catalog.Object) (tables []*catalog.Object, err error) {
	for _, o := range e.Catalog.Children(e.Tx, enum.OID, catalog.Table) {
		if o, err = e.LockOID(o.OID, lock.AccessExclusive); err != nil {
			return nil, err
		}
		if o != nil {
			tables = append(tables, o)
		}
	}
	return tables, nil
}
