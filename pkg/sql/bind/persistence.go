package bind

// SET LOGGED and SET UNLOGGED. PostgreSQL's rules hold, so that it can restore a dump.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
)

func (e *editor) setPersistence(n *pg.AlterTableCmd) error {
	unlogged := n.Subtype == pg.AlterTableType_AT_SetUnLogged
	switch {
	case !unlogged && e.parsed.Distribution != nil: // package parse puts SET LOGGED in place of SET DISTRIBUTED
		return nil
	case e.schema == catalog.TempSchemaAlias:
		return pgerror.New(pgerror.InvalidTableDefinition, `cannot change logged status of table "%s" because it is temporary`, e.t.Name)
	}
	for _, k := range e.t.ForeignKeys {
		if parent := e.catalog.Get(k.Parent); !unlogged && k.Parent != e.t.OID && parent.Table.Unlogged {
			return pgerror.New(pgerror.InvalidTableDefinition,
				`could not change table "%s" to logged because it references unlogged table "%s"`, e.t.Name, parent.Name)
		}
	}
	for _, r := range e.catalog.References(e.t.OID) {
		if unlogged && r.Child.OID != e.t.OID && !r.Child.Table.Unlogged {
			return pgerror.New(pgerror.InvalidTableDefinition,
				`could not change table "%s" to unlogged because it references logged table "%s"`, e.t.Name, r.Child.Name)
		}
	}
	e.t.Unlogged = unlogged
	return nil
}

func setsPersistence(n *pg.AlterTableStmt) bool {
	action := n.Cmds[0].GetAlterTableCmd().GetSubtype()
	return len(n.Cmds) == 1 && (action == pg.AlterTableType_AT_SetLogged || action == pg.AlterTableType_AT_SetUnLogged)
}

func (b *binder) sequencePersistence(n *pg.AlterTableStmt) (*AlterSequence, error) {
	t, err := b.altered(catalog.Sequence, n.Relation, nil, n.MissingOk)
	unlogged := n.Cmds[0].GetAlterTableCmd().Subtype == pg.AlterTableType_AT_SetUnLogged
	return &AlterSequence{"ALTER SEQUENCE", t, SequenceOptions{Options: sequence.Options{Unlogged: &unlogged}}}, err
}
