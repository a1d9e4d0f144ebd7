package catalog

import "drupe/pkg/types"

// The objects that every node starts with have PostgreSQL's OIDs.
const (
	FirstDatabase types.OID = 5
	SystemSchema  types.OID = 11
	publicSchema  types.OID = 2200

	firstSystemView types.OID = 12000
)

// The names of the first database, of the schema of all that is built in, and by
// which a session knows its temporary schema.
const (
	FirstDatabaseName = "postgres"
	SystemSchemaName  = "pg_catalog"
	TempSchemaAlias   = "pg_temp"
)

var initial = []*Object{
	{Kind: Database, OID: FirstDatabase, Name: FirstDatabaseName},
	{Kind: Schema, OID: SystemSchema, Parent: FirstDatabase, Name: SystemSchemaName},
	{Kind: Schema, OID: publicSchema, Parent: FirstDatabase, Name: "public"},
}

// AddSystemView puts a view into pg_catalog. Every node adds the same ones in the
// same order, before it runs.
func (c *Catalog) AddSystemView(name string, v *ViewDefinition) {
	oid := firstSystemView + types.OID(len(c.committed.users[SystemSchema]))
	o := &Object{Kind: View, OID: oid, Parent: SystemSchema, Name: name, View: v}
	c.committed.put(o, entry{Object: o, initial: true})
}
