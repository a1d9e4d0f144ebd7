package ddl

import (
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
)

// createView needs no lock on what the view names: binding it took those.
func (e Env) createView(s *bind.CreateView) error {
	name := s.NewName
	for _, pin := range s.Definition.Pins {
		if o := e.Get(pin.OID); !name.Temporary && o != nil && o.Kind.Space() == catalog.Relations && e.IsTemporary(o) {
			name.Temporary = true
			e.Notice(notice(`view "%s" will be a temporary view`, name.Name.Name))
		}
	}
	old, err := e.replaced(s, name)
	if err != nil {
		return err
	}
	if old == nil {
		old, err = e.create(catalog.View, name)
	} else {
		err = checkReplacement(old.View.Columns, s.Definition.Columns)
	}
	if err != nil {
		return err
	}
	o := *old
	o.View = s.Definition
	for i := 0; old.View != nil && i < len(old.View.Columns); i++ {
		o.View.Columns[i].Comment = old.View.Columns[i].Comment
	}
	return e.put(&o)
}

// replaced locks the view that OR REPLACE applies to, if there is one.
func (e Env) replaced(s *bind.CreateView, name bind.NewName) (*catalog.Object, error) {
	if !s.Replace {
		return nil, nil
	}
	o, err := e.newObject(catalog.View, name)
	if err != nil {
		return nil, err
	}
	if taken, err := e.Reserve(catalog.Relations, o.Parent, o.Name); !taken || err != nil {
		return nil, err
	}
	old, err := e.LockOwned(catalog.Relations, e.FullName(o), lock.AccessExclusive)
	if old != nil && old.Kind != catalog.View {
		return nil, catalog.View.Mismatch(old.Name)
	}
	return old, err
}

// checkReplacement allows only new columns at the end, so that other views still fit.
func checkReplacement(old, columns []table.Column) error {
	if len(columns) < len(old) {
		return pgerror.New(pgerror.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, was := range old {
		switch c := columns[i]; {
		case c.Name != was.Name:
			return pgerror.New(pgerror.InvalidTableDefinition, `cannot change name of view column "%s" to "%s"`, was.Name, c.Name).
				WithHint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.")
		case !c.Type.Same(was.Type):
			return pgerror.New(pgerror.InvalidTableDefinition, `cannot change data type of view column "%s" from %s to %s`, c.Name, was.Type, c.Type)
		}
	}
	return nil
}

// alterView edits a view's columns as if they were a table's.
func (e Env) alterView(o *catalog.Object, edit bind.Edit) error {
	asTable := &table.Descriptor{Name: o.Name, Columns: o.View.Columns, Policy: table.Policy{Distribution: table.Random}}
	edited, err := e.edit(o.WithTable(asTable), edit)
	if err != nil {
		return err
	}
	altered := *o
	altered.View = new(*o.View)
	altered.View.Columns = edited.Table.Columns
	return e.put(&altered)
}

// checkRetyped refuses a new type for a column that a view uses.
func (e Env) checkRetyped(o *catalog.Object, c table.Column) error {
	for _, d := range e.Catalog.Dependents(e.Tx, catalog.Address{OID: o.OID, Column: c.ID}) {
		if view := e.Get(d.Dependent.OID); view != nil && view.Kind == catalog.View {
			return pgerror.New(pgerror.FeatureNotSupported, "cannot alter type of a column used by a view or rule").
				WithDetail(`rule _RETURN on %s depends on column "%s"`, e.describe(view), c.Name)
		}
	}
	return nil
}
