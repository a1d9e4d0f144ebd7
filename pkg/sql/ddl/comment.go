package ddl

import (
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
)

func (e Env) comment(s *bind.Comment) error {
	o, err := e.lockCommented(s.Target)
	if err != nil {
		return err
	}
	altered := *e.Get(o.Whole())
	if altered.Kind == catalog.Table {
		altered.Table = altered.Table.Clone()
	}
	place := &altered.Comment
	switch {
	case s.Column != "":
		place, err = columnComment(&altered, o, s)
	case s.Constraint != "":
		place, err = constraintComment(&altered, o, s.Constraint)
	case o.Kind == catalog.Index:
		place = &altered.Table.Indexes[indexNamed(o.Table, o.Name)].Comment
	}
	if err != nil {
		return err
	}
	*place = s.Text
	return e.put(&altered)
}

func (e Env) lockCommented(t bind.Target) (*catalog.Object, error) {
	const mode = lock.ShareUpdateExclusive
	if t.Kind == "" || t.Kind.IsIn(catalog.Relations) {
		return e.lock(t.Kind, t.Name, mode, false)
	}
	switch o, err := e.LockIf(t.Kind.Space(), t.Name, mode, e.checkCommentable); {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, t.Kind.Missing(t.Name.String())
	case o.Kind != t.Kind:
		return nil, pgerror.Unsupported("a comment on the row type of %s", o.Kind.WithArticle())
	case catalog.IsSystemSchema(o.OID):
		return nil, builtIn(o)
	default:
		return o, nil
	}
}

func (e Env) checkCommentable(o *catalog.Object) error {
	switch {
	case o.Kind != catalog.Role:
		return e.RequireOwner(o)
	case e.IsSuperuser():
		return nil
	case o.Role.Superuser:
		return denied("must be superuser")
	case !e.Self().CreateRole:
		return denied("must have CREATEROLE privilege")
	}
	return nil
}

func columnComment(altered, o *catalog.Object, s *bind.Comment) (*string, error) {
	i := slices.IndexFunc(o.Columns(), func(c table.Column) bool { return c.Name == s.Column })
	switch {
	case o.Kind != catalog.Table && o.Kind != catalog.View:
		return nil, pgerror.New(pgerror.WrongObjectType, `cannot set comment on relation "%s"`, o.Name).
			WithDetail("Only the columns of tables and views can have one.")
	case i < 0:
		return nil, pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, s.Column, s.Name)
	case o.Kind == catalog.View:
		altered.View = new(*o.View)
		altered.View.Columns = slices.Clone(o.View.Columns)
	}
	return &altered.Columns()[i].Comment, nil
}

func constraintComment(altered, o *catalog.Object, name string) (*string, error) {
	if t := altered.Table; o.Kind == catalog.Table {
		if i := slices.IndexFunc(t.Checks, func(c table.Check) bool { return c.Name == name }); i >= 0 {
			return &t.Checks[i].Comment, nil
		}
		if k := t.ForeignKey(name); k != nil {
			return &k.Comment, nil
		}
		if i := indexNamed(t, name); i >= 0 && t.Indexes[i].Constraint != table.NoConstraint {
			return &t.Indexes[i].ConstraintComment, nil
		}
	}
	return nil, pgerror.New(pgerror.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, o.Name)
}
