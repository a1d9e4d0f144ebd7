package catalog

import (
	"cmp"
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Reference is a foreign key with the table that has it.
type Reference struct {
	Child *Object
	Key   *table.ForeignKey
}

// References returns the foreign keys that refer to a table, oldest first. A trace
// notices a new one because that replaces the parent's Object too.
func (r *Reader) References(parent types.OID) (list []Reference) {
	for _, d := range r.Catalog.Dependents(r.Tx, Address{OID: parent}) {
		if d.Dependent.Constraint == "" || d.On.Column != 0 {
			continue
		}
		if child := r.Get(d.Dependent.OID); child != nil {
			if key := child.Table.ForeignKey(d.Dependent.Constraint); key != nil && key.Parent == parent {
				list = append(list, Reference{child, key})
			}
		}
	}
	slices.SortFunc(list, func(a, b Reference) int { return cmp.Compare(a.Key.OID, b.Key.OID) })
	return list
}

// Reference returns the foreign key with an OID. It has no Key if there is none.
func (r *Reader) Reference(oid types.OID) Reference {
	o := r.Catalog.Constrained(r.Tx, oid)
	if o != nil {
		o = r.Get(o.OID)
	}
	for i := 0; o != nil && i < len(o.Table.ForeignKeys); i++ {
		if key := &o.Table.ForeignKeys[i]; key.OID == oid {
			return Reference{o, key}
		}
	}
	return Reference{}
}

// Constraints returns the foreign keys with a name, and whether other constraints have it,
// in the first schema where any does.
func (r *Reader) Constraints(name Name) (keys []*table.ForeignKey, others bool, err error) {
	schemas := r.Schemas(true)
	if name.Schema != "" {
		if _, err := r.Find(Relations, name); err != nil {
			return nil, false, err
		}
		schemas = []*Object{r.Schema(name.Schema)}
	}
	for _, schema := range schemas {
		for _, o := range r.Catalog.Children(r.Tx, schema.OID, Table) {
			if k := o.Table.ForeignKey(name.Name); k != nil {
				keys = append(keys, k)
			}
			others = others || slices.ContainsFunc(o.Table.Checks, func(c table.Check) bool { return c.Name == name.Name }) ||
				slices.ContainsFunc(o.Table.Indexes, func(x table.Index) bool { return x.Name == name.Name && x.Constraint != table.NoConstraint })
		}
		if keys != nil || others {
			return keys, others, nil
		}
	}
	return nil, false, pgerror.New(pgerror.UndefinedObject, `constraint "%s" does not exist`, name.Name)
}
