package bind

// A definition only names the objects that it changes. Package ddl finds and locks
// them when the statement runs. Only a query inside it is bound before.

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/logical"
)

// Definition is a statement that changes the catalog.
type Definition interface {
	Statement
	// Tag returns the command tag.
	Tag() string
}

type tagged string

func (tagged) statement()    {}
func (t tagged) Tag() string { return string(t) }

var objectKinds = map[pg.ObjectType]catalog.Kind{
	pg.ObjectType_OBJECT_SCHEMA: catalog.Schema, pg.ObjectType_OBJECT_TABLE: catalog.Table, pg.ObjectType_OBJECT_INDEX: catalog.Index,
	pg.ObjectType_OBJECT_SEQUENCE: catalog.Sequence, pg.ObjectType_OBJECT_VIEW: catalog.View, pg.ObjectType_OBJECT_TYPE: catalog.Type,
}

// Keyword returns a kind as SQL spells it.
func Keyword(k catalog.Kind) string { return strings.ToUpper(string(k)) }

// NewName is the name that a CREATE gives.
type NewName struct {
	catalog.Name
	Temporary, Unlogged, IfNotExists bool
	Offset                           int
}

// Target is what an ALTER names.
type Target struct {
	Kind     catalog.Kind
	Name     catalog.Name
	IfExists bool
}

// CreateSchema is CREATE SCHEMA.
type CreateSchema struct {
	tagged
	Name        string // empty for that of its owner
	Owner       RoleName
	IfNotExists bool
}

// CreateTable is an edit of a table that has no columns yet.
type CreateTable struct {
	tagged
	NewName
	OnCommit *catalog.OnCommit // nil if there is no such clause
	Edit     Edit
	Rows     *logical.Query // to fill it with; may be nil
}

// AlterTable is ALTER TABLE, except for RENAME TO and SET SCHEMA.
type AlterTable struct {
	tagged
	Target
	Mode    lock.Mode
	Edit    Edit
	OnViews bool // it renames a column, which it may do to a view too
}

// CreateIndex is CREATE INDEX. Its Name may be empty.
type CreateIndex struct {
	tagged
	Name        string
	Table       catalog.Name
	IfNotExists bool
	Edit        Edit
}

// CreateSequence is CREATE SEQUENCE.
type CreateSequence struct {
	tagged
	NewName
	SequenceOptions
}

// AlterSequence is ALTER SEQUENCE, except for RENAME TO and SET SCHEMA.
type AlterSequence struct {
	tagged
	Target
	SequenceOptions
}

// SequenceOptions are the options of a sequence that is not an identity column's.
type SequenceOptions struct {
	sequence.Options
	// OwnedBy is nil if it is not given, and empty for NONE.
	OwnedBy *ColumnName
}

// ColumnName names a column of a table.
type ColumnName struct {
	Table  catalog.Name
	Column string
}

// CreateView is CREATE VIEW.
type CreateView struct {
	tagged
	NewName
	Replace    bool
	Definition *catalog.ViewDefinition
}

// Rename is ALTER ... RENAME TO.
type Rename struct {
	tagged
	Target
	NewName string
}

// SetSchema is ALTER ... SET SCHEMA.
type SetSchema struct {
	tagged
	Target
	Schema string
}

// Drop is DROP, of any kind of object.
type Drop struct {
	tagged
	Kind              catalog.Kind
	Names             []catalog.Name
	IfExists, Cascade bool
}

// Truncate is TRUNCATE.
type Truncate struct {
	tagged
	Names                    []catalog.Name
	RestartIdentity, Cascade bool
}

// definition binds a Definition, and passes any other statement on.
func (b *binder) definition(tree *pg.Node) (Statement, error) {
	switch n := tree.Node.(type) {
	case *pg.Node_CreateSchemaStmt:
		return createSchema(n.CreateSchemaStmt)
	case *pg.Node_CreateStmt:
		return b.createTable(n.CreateStmt)
	case *pg.Node_CreateTableAsStmt:
		return b.createTableAs(n.CreateTableAsStmt)
	case *pg.Node_ViewStmt:
		return b.createView(n.ViewStmt)
	case *pg.Node_IndexStmt:
		return b.createIndex(n.IndexStmt)
	case *pg.Node_CreateSeqStmt:
		return b.createSequence(n.CreateSeqStmt)
	case *pg.Node_AlterSeqStmt:
		return b.alterSequence(n.AlterSeqStmt)
	case *pg.Node_CreateEnumStmt:
		return b.createEnum(n.CreateEnumStmt)
	case *pg.Node_AlterEnumStmt:
		return b.alterEnum(n.AlterEnumStmt)
	case *pg.Node_AlterTableStmt:
		if kind := objectKinds[n.AlterTableStmt.Objtype]; kind == catalog.Table {
			return b.alterTable(n.AlterTableStmt)
		} else if kind == catalog.Sequence && setsPersistence(n.AlterTableStmt) {
			return b.sequencePersistence(n.AlterTableStmt)
		} else if kind != "" {
			return nil, pgerror.Unsupported("this form of ALTER %s", Keyword(kind))
		}
	case *pg.Node_CommentStmt:
		return b.comment(n.CommentStmt)
	case *pg.Node_CreatedbStmt:
		return createDatabase(n.CreatedbStmt)
	case *pg.Node_DropdbStmt: // whose only option is FORCE
		return &DropDatabase{"DROP DATABASE", n.DropdbStmt.Dbname, n.DropdbStmt.MissingOk, len(n.DropdbStmt.Options) > 0}, nil
	case *pg.Node_RenameStmt:
		if n.RenameStmt.RenameType == pg.ObjectType_OBJECT_DATABASE {
			return &RenameDatabase{"ALTER DATABASE", n.RenameStmt.Subname, n.RenameStmt.Newname}, nil
		}
		if kind, ok := objectKinds[n.RenameStmt.RenameType]; ok {
			return b.renameObject(kind, n.RenameStmt)
		}
		if kind := objectKinds[n.RenameStmt.RelationType]; kind == catalog.Table || kind == catalog.View ||
			n.RenameStmt.RenameType == pg.ObjectType_OBJECT_TABCONSTRAINT {
			return b.renamePart(n.RenameStmt)
		}
	case *pg.Node_AlterObjectSchemaStmt:
		if kind, ok := objectKinds[n.AlterObjectSchemaStmt.ObjectType]; ok {
			return b.setSchema(kind, n.AlterObjectSchemaStmt)
		}
	case *pg.Node_DropStmt:
		if kind, ok := objectKinds[n.DropStmt.RemoveType]; ok {
			return b.drop(kind, n.DropStmt)
		}
	case *pg.Node_TruncateStmt:
		return b.truncate(n.TruncateStmt)
	}
	return b.command(tree)
}
