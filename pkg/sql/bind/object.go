package bind

// The statements that apply alike to objects of every kind.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
)

// Skipping turns an error into the notice of IF EXISTS or IF NOT EXISTS.
func Skipping(reason *pgerror.Error) *pgerror.Error {
	code := pgerror.SuccessfulCompletion
	switch reason.Code {
	case pgerror.DuplicateTable, pgerror.DuplicateColumn, pgerror.DuplicateSchema, pgerror.DuplicateObject:
		code = reason.Code
	}
	return pgerror.New(code, "%s, skipping", reason.Message).WithSeverity(pgerror.Notice)
}

// objectName reads any of the forms in which the grammar gives one.
func (b *binder) objectName(n *pg.Node) (catalog.Name, error) {
	switch n := n.Node.(type) {
	case *pg.Node_RangeVar:
		return b.nameOf(n.RangeVar)
	case *pg.Node_List:
		return RelationName(b.catalog, words(n.List.Items))
	case *pg.Node_TypeName:
		name, err := RelationName(b.catalog, words(n.TypeName.Names))
		if len(n.TypeName.ArrayBounds) > 0 {
			name.Name += "[]"
		}
		return name, err
	}
	return catalog.Name{Name: n.GetString_().GetSval()}, nil
}

func (b *binder) objectNames(list []*pg.Node) (names []catalog.Name, err error) {
	names = make([]catalog.Name, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		names[i], err = b.objectName(list[i])
	}
	return names, err
}

// altered returns the target of an ALTER, which names a relation or else another object.
func (b *binder) altered(kind catalog.Kind, r *pg.RangeVar, object *pg.Node, ifExists bool) (t Target, err error) {
	if t.Kind, t.IfExists = kind, ifExists; r != nil {
		t.Name, err = b.nameOf(r)
	} else {
		t.Name, err = b.objectName(object)
	}
	return t, err
}

func (b *binder) drop(kind catalog.Kind, n *pg.DropStmt) (*Drop, error) {
	names, err := b.objectNames(n.Objects)
	return &Drop{tagged("DROP " + Keyword(kind)), kind, names, n.MissingOk, n.Behavior == pg.DropBehavior_DROP_CASCADE}, err
}

func (b *binder) truncate(n *pg.TruncateStmt) (*Truncate, error) {
	names, err := b.objectNames(n.Relations)
	return &Truncate{"TRUNCATE TABLE", names, n.RestartSeqs, n.Behavior == pg.DropBehavior_DROP_CASCADE}, err
}

func (b *binder) renameObject(kind catalog.Kind, n *pg.RenameStmt) (*Rename, error) {
	object := n.Object
	if kind == catalog.Schema {
		object = pg.MakeStrNode(n.Subname)
	}
	t, err := b.altered(kind, n.Relation, object, n.MissingOk)
	return &Rename{tagged("ALTER " + Keyword(kind)), t, n.Newname}, err
}

func (b *binder) setSchema(kind catalog.Kind, n *pg.AlterObjectSchemaStmt) (*SetSchema, error) {
	t, err := b.altered(kind, n.Relation, n.Object, n.MissingOk)
	return &SetSchema{tagged("ALTER " + Keyword(kind)), t, n.Newschema}, err
}
