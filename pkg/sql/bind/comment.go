package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
)

// Comment is COMMENT ON. An empty Text removes the comment.
type Comment struct {
	tagged
	Target
	// One of these is set if it is on a part of the target, whose Kind is then empty.
	Column, Constraint string
	Text               string
}

func (b *binder) comment(n *pg.CommentStmt) (_ *Comment, err error) {
	c := &Comment{tagged: "COMMENT", Text: n.Comment}
	parts := words(n.Object.GetList().GetItems())
	switch last := len(parts) - 1; n.Objtype {
	case pg.ObjectType_OBJECT_COLUMN:
		if last == 0 {
			return nil, pgerror.New(pgerror.SyntaxError, "column name must be qualified")
		}
		c.Column = parts[last]
	case pg.ObjectType_OBJECT_TABCONSTRAINT:
		c.Constraint = parts[last]
	case pg.ObjectType_OBJECT_ROLE:
		c.Target, err = b.altered(catalog.Role, nil, n.Object, false)
		return c, err
	case pg.ObjectType_OBJECT_DATABASE:
		c.Target, err = b.altered(catalog.Database, nil, n.Object, false)
		return c, err
	default:
		if objectKinds[n.Objtype] == "" {
			return nil, pgerror.Unsupported("a comment on this kind of object")
		}
		c.Target, err = b.altered(objectKinds[n.Objtype], nil, n.Object, false)
		return c, err
	}
	c.Name, err = RelationName(b.catalog, parts[:len(parts)-1])
	return c, err
}
