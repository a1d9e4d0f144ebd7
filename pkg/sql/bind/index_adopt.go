package bind

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/table"
)

// adoptIndex is ADD CONSTRAINT ... USING INDEX.
func (e *editor) adoptIndex(c constraint, kind table.Constraint) error {
	if e.catalog.Get(e.t.OID) == nil {
		return errorAt(c.Location, pgerror.FeatureNotSupported, "cannot use an existing index in CREATE TABLE")
	}
	i := slices.IndexFunc(e.t.Indexes, func(x table.Index) bool { return x.Name == c.Indexname })
	if i < 0 {
		if o := e.catalog.In(catalog.Relations, e.catalog.Get(e.t.OID).Parent, c.Indexname); o != nil && o.Kind == catalog.Index {
			return errorAt(c.Location, pgerror.ObjectNotInPrerequisiteState, `index "%s" does not belong to table "%s"`, o.Name, e.t.Name)
		}
		return errorAt(c.Location, pgerror.UndefinedObject, `index "%s" does not exist`, c.Indexname)
	}
	x := &e.t.Indexes[i]
	if err := checkAdoptable(x, c.Location); err != nil {
		return err
	}
	name := cmp.Or(c.Conname, x.Name)
	if e.hasConstraint(name) {
		return e.duplicateConstraint(name)
	}
	if name != x.Name {
		e.notify(pgerror.New(pgerror.SuccessfulCompletion, `ALTER TABLE / ADD CONSTRAINT USING INDEX will rename index "%s" to "%s"`, x.Name, name))
	}
	if x.Name, x.Constraint = name, kind; isPrimary(*x) {
		for _, k := range x.Key {
			e.t.Columns[k.Column].NotNull = true
		}
	}
	return nil
}

func checkAdoptable(x *table.Index, offset int32) error {
	unfit := func(format string, args ...any) error {
		return errorAt(offset, pgerror.WrongObjectType, format, args...).WithDetail("Cannot create a primary key or unique constraint using such an index.")
	}
	switch sorted := slices.IndexFunc(x.Key, func(k table.IndexColumn) bool { return k.Descending || k.NullsFirst }); {
	case x.Constraint != table.NoConstraint:
		return errorAt(offset, pgerror.ObjectNotInPrerequisiteState, `index "%s" is already associated with a constraint`, x.Name)
	case !x.Unique:
		return unfit(`"%s" is not a unique index`, x.Name)
	case slices.ContainsFunc(x.Key, func(k table.IndexColumn) bool { return k.Formula != nil }):
		return unfit(`index "%s" contains expressions`, x.Name)
	case x.Where != nil:
		return unfit(`"%s" is a partial index`, x.Name)
	case sorted >= 0:
		return unfit(`index "%s" column number %d does not have default sorting behavior`, x.Name, sorted+1)
	}
	return nil
}
