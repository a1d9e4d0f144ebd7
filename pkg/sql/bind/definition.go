package bind

// A definition only names its relations. Package ddl finds and locks them when
// the statement runs, and nothing that depends on the catalog is bound before.

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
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

// RelationKind is a kind of relation, as messages name it.
type RelationKind string

// The kinds.
const (
	TableKind    RelationKind = "table"
	IndexKind    RelationKind = "index"
	SequenceKind RelationKind = "sequence"
)

var relationKinds = map[pg.ObjectType]RelationKind{
	pg.ObjectType_OBJECT_TABLE: TableKind, pg.ObjectType_OBJECT_INDEX: IndexKind, pg.ObjectType_OBJECT_SEQUENCE: SequenceKind,
}

// Keyword returns the kind as SQL spells it.
func (k RelationKind) Keyword() string { return strings.ToUpper(string(k)) }

// CreateTable is an edit of a table that has no columns yet.
type CreateTable struct {
	tagged
	Name        string
	IfNotExists bool
	Edit        Edit
}

// AlterTable is ALTER TABLE, except for RENAME TO.
type AlterTable struct {
	tagged
	Name     string
	IfExists bool
	Mode     lock.Mode
	Edit     Edit
}

// CreateIndex is CREATE INDEX. Its Name may be empty.
type CreateIndex struct {
	tagged
	Name, Table string
	IfNotExists bool
	Edit        Edit
}

// CreateSequence is CREATE SEQUENCE.
type CreateSequence struct {
	tagged
	Name        string
	IfNotExists bool
	SequenceOptions
}

// AlterSequence is ALTER SEQUENCE, except for RENAME TO.
type AlterSequence struct {
	tagged
	Name     string
	IfExists bool
	SequenceOptions
}

// SequenceOptions are the options of a sequence that is not an identity column's.
type SequenceOptions struct {
	sequence.Options
	// OwnedBy is nil if it is not given, and empty for NONE.
	OwnedBy *ColumnName
}

// ColumnName names a column of a table.
type ColumnName struct{ Table, Column string }

// Rename is ALTER ... RENAME TO.
type Rename struct {
	tagged
	Kind          RelationKind
	Name, NewName string
	IfExists      bool
}

// Drop is DROP TABLE, INDEX or SEQUENCE.
type Drop struct {
	tagged
	Kind              RelationKind
	Names             []string
	IfExists, Cascade bool
}

// Truncate is TRUNCATE. No table can refer to another, so CASCADE changes nothing.
type Truncate struct {
	tagged
	Names           []string
	RestartIdentity bool
}

// definition binds a Definition, and passes any other statement on.
func (b *binder) definition(tree *pg.Node) (Statement, error) {
	switch n := tree.Node.(type) {
	case *pg.Node_CreateStmt:
		return b.createTable(n.CreateStmt)
	case *pg.Node_IndexStmt:
		return b.createIndex(n.IndexStmt)
	case *pg.Node_CreateSeqStmt:
		return createSequence(n.CreateSeqStmt)
	case *pg.Node_AlterSeqStmt:
		return b.alterSequence(n.AlterSeqStmt)
	case *pg.Node_AlterTableStmt:
		switch kind := relationKinds[n.AlterTableStmt.Objtype]; kind {
		case TableKind:
			return b.alterTable(n.AlterTableStmt)
		case IndexKind, SequenceKind:
			return nil, pgerror.Unsupported("this form of ALTER %s", kind.Keyword())
		}
	case *pg.Node_RenameStmt:
		if kind, ok := relationKinds[n.RenameStmt.RenameType]; ok {
			return b.renameRelation(kind, n.RenameStmt)
		}
		if n.RenameStmt.RelationType == pg.ObjectType_OBJECT_TABLE || n.RenameStmt.RenameType == pg.ObjectType_OBJECT_TABCONSTRAINT {
			return b.renamePart(n.RenameStmt)
		}
	case *pg.Node_DropStmt:
		if kind, ok := relationKinds[n.DropStmt.RemoveType]; ok {
			return b.drop(kind, n.DropStmt)
		}
	case *pg.Node_TruncateStmt:
		return b.truncate(n.TruncateStmt)
	}
	return b.command(tree)
}
