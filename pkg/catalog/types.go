package catalog

// A stored type has the name and the values that its enum had at the time, so that
// ALTER TYPE need not change the tables. A Reader brings it up to date.

import (
	"slices"

	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Enum returns the type that o is, or with that kind its array.
func (r *Reader) Enum(o *Object, kind types.Kind) types.Type {
	t := types.EnumType(o.OID, r.ShortName(o).Quoted(), o.Members)
	t.Kind = kind
	return t
}

// Current returns a stored type as it is now.
func (r *Reader) Current(t types.Type) types.Type {
	if oid := t.EnumOID(); oid != 0 {
		if o := r.Get(oid); o != nil {
			return r.Enum(o, t.Kind)
		}
	}
	return t
}

// Table returns the descriptor of a table, with its types as they are now.
func (r *Reader) Table(o *Object) *table.Descriptor {
	if !slices.ContainsFunc(o.Table.Columns, func(c table.Column) bool { return c.Type.EnumOID() != 0 }) {
		return o.Table
	}
	t := o.Table.Clone()
	for i := range t.Columns {
		t.Columns[i].Type = r.Current(t.Columns[i].Type)
	}
	return t
}
