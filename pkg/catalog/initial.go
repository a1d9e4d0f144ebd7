package catalog

import (
	"drupe/pkg/access"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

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

// firstPassword is the record of the verifier that the first superuser starts with.
const firstPassword = "first password"

// Initialize prepares a new node's store.
func Initialize(s *store.Store, password *access.Verifier) {
	s.Save(firstPassword, password, store.Forced)
}

func initialObjects(s *store.Store) ([]*Object, error) {
	var password *access.Verifier
	_, err := s.Load(firstPassword, &password)
	return append(initialRoles(password),
		&Object{Kind: Database, OID: FirstDatabase, Name: FirstDatabaseName, Owner: FirstSuperuser},
		&Object{
			Kind: Schema, OID: SystemSchema, Parent: FirstDatabase, Name: SystemSchemaName,
			Owner: FirstSuperuser, ACL: shared(access.Schemas, FirstSuperuser, access.Usage),
		},
		PublicSchema(publicSchema, FirstDatabase),
	), err
}

// PublicSchema returns that of a new database, in which only its owner may create.
func PublicSchema(oid, database types.OID) *Object {
	return &Object{
		Kind: Schema, OID: oid, Parent: database, Name: "public",
		Owner: DatabaseOwner, ACL: shared(access.Schemas, DatabaseOwner, access.Usage),
	}
}

// shared returns an ACL that gives everybody some privileges.
func shared(class access.Class, owner types.OID, p access.Privileges) *access.ACL {
	return class.Default(owner).With(access.Grant{Grantee: access.Public, Grantor: owner, Privileges: p})
}

// AddSystemView puts a view into pg_catalog. Every node adds the same ones in the
// same order, before it runs.
func (c *Catalog) AddSystemView(name string, v *ViewDefinition) {
	oid := firstSystemView + types.OID(len(c.committed.users[SystemSchema]))
	o := &Object{Kind: View, OID: oid, Parent: SystemSchema, Name: name, Owner: FirstSuperuser, View: v}
	if o.ACL = access.Tables.Default(o.Owner); !v.Secret {
		o.ACL = shared(access.Tables, o.Owner, access.Select)
	}
	c.committed.put(o, entry{Object: o, initial: true})
}
