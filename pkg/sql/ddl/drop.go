package ddl

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
)

func (e Env) drop(s *bind.Drop) error {
	var objects []*catalog.Object
	for _, name := range s.Names {
		o, err := e.lockDropped(s, name)
		if err != nil {
			return err
		}
		if o != nil {
			objects = append(objects, o)
		}
	}
	r := e.newRemoval()
	add := r.add
	for i := 0; s.Kind == catalog.Index && i < len(objects); i++ {
		if add = r.addGone; e.Get(objects[i].OID) == nil {
			continue // it is named twice
		}
		if err := e.dropIndex(objects[i]); err != nil {
			return err
		}
	}
	for _, o := range objects {
		if err := add(o, catalog.Address{OID: o.OID}); err != nil {
			return err
		}
	}
	return r.finish(s.Cascade)
}

// lockDropped returns nil if the statement allows the object to be missing, and it is.
func (e Env) lockDropped(s *bind.Drop, name catalog.Name) (*catalog.Object, error) {
	o, err := e.LockIf(s.Kind.Space(), name, lock.AccessExclusive, e.checkDroppable)
	switch {
	case pgerror.Is(err, pgerror.InvalidSchemaName):
		return nil, e.unless(s.IfExists, pgerror.From(err))
	case err != nil:
		return nil, err
	case o == nil && s.Kind == catalog.Type:
		return nil, e.unless(s.IfExists, s.Kind.Missing(name.String()))
	case o == nil:
		return nil, e.unless(s.IfExists, s.Kind.Missing(name.Name))
	case o.Kind != s.Kind && s.Kind == catalog.Type:
		return nil, required("type "+e.quoted(o), e.describe(o))
	case o.Kind != s.Kind:
		return nil, s.Kind.Mismatch(o.Name).WithHint("Use DROP %s to remove %s.", bind.Keyword(o.Kind), o.Kind.WithArticle())
	case catalog.IsSystemSchema(o.Parent):
		return nil, builtIn(o)
	case catalog.IsSystemSchema(o.OID):
		return nil, pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because it is required by the database system", e.describe(o))
	case o.Kind == catalog.Sequence && o.Sequence.Owner.Identity:
		owner := o.Sequence.Owner
		return nil, required(e.describe(o), e.describePart(e.Get(owner.Table), catalog.Address{OID: owner.Table, Column: owner.Column}))
	case o.Kind == catalog.Index && o.Table.Indexes[indexNamed(o.Table, o.Name)].Constraint != table.NoConstraint:
		return nil, required(e.describe(o), e.describePart(e.Get(o.Whole()), catalog.Address{OID: o.OID}))
	}
	return o, nil
}

func (e Env) dropIndex(x *catalog.Object) error {
	o := e.Get(x.Whole())
	t := o.Table.Clone()
	t.Indexes = slices.DeleteFunc(t.Indexes, func(other table.Index) bool { return other.OID == x.OID })
	return e.put(o.WithTable(t))
}

func required(part, whole string) error {
	return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop %s because %s requires it", part, whole).
		WithHint("You can drop %s instead.", whole)
}

// dropLost drops what depends on the columns, keys and identities that a table has lost.
func (e Env) dropLost(old *catalog.Object, edited *bind.Edited) (err error) {
	t, r := edited.Table, e.newRemoval()
	for _, c := range old.Table.Columns {
		switch i := t.Position(c.ID); {
		case i < 0:
			err = cmp.Or(err, r.addGone(old, catalog.Address{OID: old.OID, Column: c.ID}))
		case c.Identity != table.NoIdentity && (t.Columns[i].Identity == table.NoIdentity || t.Columns[i].Pins[0].OID != c.Pins[0].OID) && err == nil:
			var counter *catalog.Object
			if counter, err = e.LockOID(c.Pins[0].OID, lock.AccessExclusive); counter != nil {
				err = r.add(counter, catalog.Address{OID: counter.OID})
			}
		}
	}
	for _, x := range old.Table.Indexes {
		switch key := (catalog.Address{OID: x.OID}); {
		case e.Get(x.OID) != nil || len(e.Catalog.Dependents(e.Tx, key)) == 0:
		case slices.ContainsFunc(old.Table.ColumnsUnder(&x), func(i int) bool { return t.Position(old.Table.Columns[i].ID) < 0 }):
			err = cmp.Or(err, r.visit(&victim{Address: key, object: old, quiet: true, gone: true}))
		default:
			err = cmp.Or(err, r.addGone(old, key))
		}
	}
	if err != nil {
		return err
	}
	return r.finish(edited.Cascade)
}
