package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/table"
)

// Definition is a statement that changes the catalog.
type Definition interface {
	Statement
	// Tag returns the command tag.
	Tag() string
}

// CreateTable holds a descriptor that lacks only its OID and storage id.
type CreateTable struct {
	Table       table.Descriptor
	IfNotExists bool
	// PolicyDefaulted is set if the statement had no DISTRIBUTED clause.
	PolicyDefaulted bool
}

// DropTable names tables that have not been looked up yet.
type DropTable struct {
	Names    []string
	IfExists bool
}

// Truncate names tables that have not been looked up yet.
type Truncate struct{ Names []string }

func (*CreateTable) statement() {}
func (*DropTable) statement()   {}
func (*Truncate) statement()    {}

// Tag implements Definition.
func (*CreateTable) Tag() string { return "CREATE TABLE" }

// Tag implements Definition.
func (*DropTable) Tag() string { return "DROP TABLE" }

// Tag implements Definition.
func (*Truncate) Tag() string { return "TRUNCATE TABLE" }

// definition binds a Definition, and passes any other statement on.
func (b *binder) definition(tree *pg.Node) (Statement, error) {
	switch n := tree.Node.(type) {
	case *pg.Node_CreateStmt:
		return b.createTable(n.CreateStmt)
	case *pg.Node_DropStmt:
		if n.DropStmt.RemoveType == pg.ObjectType_OBJECT_TABLE {
			return b.dropTable(n.DropStmt)
		}
	case *pg.Node_TruncateStmt:
		return b.truncate(n.TruncateStmt)
	}
	return b.command(tree)
}
