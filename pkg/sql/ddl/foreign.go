package ddl

import (
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// completeForeignKeys gives each new one its OID and its index, and makes the plans that
// write its parent stale.
func (e Env) completeForeignKeys(o *catalog.Object, t *table.Descriptor) error {
	for i, k := range t.ForeignKeys {
		if k.OID != 0 {
			continue
		}
		parent := t
		if k.Parent != t.OID {
			p := e.Get(k.Parent)
			if p.OnCommit == catalog.DeleteRows && o.OnCommit == catalog.PreserveRows {
				return pgerror.New(pgerror.FeatureNotSupported, "unsupported ON COMMIT and foreign key combination").
					WithDetail(`Table "%s" references "%s", but they do not have the same ON COMMIT setting.`, t.Name, p.Name)
			}
			if err := e.put(p.WithTable(p.Table)); err != nil {
				return err
			}
			parent = p.Table
		}
		t.ForeignKeys[i].OID, t.ForeignKeys[i].Index = e.Catalog.NewOID(), parent.Indexes[parent.KeyOn(k.ParentColumns)].OID
	}
	return nil
}

// validateForeignKeys checks those from or to an altered table that are newly valid, or
// one of whose columns has a new type.
func (e Env) validateForeignKeys(old *table.Descriptor, retyped []table.Column) error {
	changed := func(ids []heap.ColumnID) bool {
		return slices.ContainsFunc(retyped, func(c table.Column) bool { return slices.Contains(ids, c.ID) })
	}
	for _, k := range e.Get(old.OID).Table.ForeignKeys {
		held := slices.ContainsFunc(old.ForeignKeys, func(was table.ForeignKey) bool { return was.OID == k.OID && !was.NotValid })
		var err error
		if changed(k.Columns) {
			err = e.revalidate(k.OID, k.Parent)
		} else if !held && !k.NotValid {
			err = e.CheckForeignKey(k.OID)
		}
		if err != nil {
			return err
		}
	}
	for _, r := range e.References(old.OID) {
		if changed(r.Key.ParentColumns) {
			if err := e.revalidate(r.Key.OID, r.Child.OID); err != nil {
				return err
			}
		}
	}
	return nil
}

// revalidate alters the other table of a foreign key too, so that nobody owes keys of the old type.
func (e Env) revalidate(key, other types.OID) error {
	o, err := e.LockOID(other, lock.AccessExclusive)
	if o == nil {
		return err
	}
	if err := e.put(o.WithTable(o.Table.Clone())); err != nil {
		return err
	}
	return e.CheckForeignKey(key)
}

// withChildren adds to some locked tables those that refer to them, which only CASCADE allows.
func (e Env) withChildren(tables []*catalog.Object, cascade bool) ([]*catalog.Object, error) {
	for i := 0; i < len(tables); i++ {
		for _, r := range e.References(tables[i].OID) {
			if slices.ContainsFunc(tables, func(o *catalog.Object) bool { return o.OID == r.Child.OID }) {
				continue
			}
			if !cascade {
				return nil, pgerror.New(pgerror.FeatureNotSupported, "cannot truncate a table referenced in a foreign key constraint").
					WithDetail(`Table "%s" references "%s".`, r.Child.Name, tables[i].Name).
					WithHint(`Truncate table "%s" at the same time, or use TRUNCATE ... CASCADE.`, r.Child.Name)
			}
			if err := e.Require(r.Child, access.Truncate); err != nil {
				return nil, err
			}
			child, err := e.LockOID(r.Child.OID, lock.AccessExclusive)
			if err != nil {
				return nil, err
			}
			if e.Reference(r.Key.OID).Key != nil {
				e.Notice(notice(`truncate cascades to table "%s"`, child.Name))
				tables = append(tables, child)
			}
		}
	}
	return tables, nil
}
