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

// TypeOf returns the type with an OID, if values can have it.
func (r *Reader) TypeOf(oid types.OID) (types.Type, bool) {
	if k, builtIn := types.KindOf(oid); builtIn {
		return k.Type(), true
	}
	enum, isArray := types.SplitEnumOID(oid)
	o := r.Get(enum)
	if o == nil || o.Kind != Type || r.IsForeign(o) {
		return types.Type{}, false
	}
	if isArray {
		return r.Enum(o, types.Enum.Array()), true
	}
	return r.Enum(o, types.Enum), true
}
