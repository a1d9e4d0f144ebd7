package catalog

import (
	"cmp"

	"drupe/pkg/access"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

// The objects that every node starts with have PostgreSQL's OIDs, if those are fixed.
const (
	DefaultTemplate   types.OID = 1
	BareTemplate      types.OID = 4 // which takes no connections, and so never changes
	FirstDatabase     types.OID = 5
	SystemSchema      types.OID = 11
	InformationSchema types.OID = 13000
	publicSchema      types.OID = 2200

	firstSystemView types.OID = 12000
)

// The names of two databases, of the schemas of all that is built in, and by
// which a session knows its temporary schema.
const (
	FirstDatabaseName     = "postgres"
	DefaultTemplateName   = "template1"
	SystemSchemaName      = "pg_catalog"
	InformationSchemaName = "information_schema"
	TempSchemaAlias       = "pg_temp"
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
	database := func(oid types.OID, name, comment string) *Object {
		o := &Object{Kind: Database, OID: oid, Name: name, Comment: comment, Owner: FirstSuperuser}
		if IsTemplate(oid) {
			o.ACL = &access.ACL{Grants: []access.Grant{
				{Grantee: access.Public, Grantor: o.Owner, Privileges: access.Connect}, {Grantee: o.Owner, Grantor: o.Owner, Privileges: access.Databases.All()},
			}}
		}
		return o
	}
	schema := func(oid, database, owner types.OID, name, comment string) *Object {
		return &Object{Kind: Schema, OID: oid, Parent: database, Name: name, Comment: comment, Owner: owner, ACL: shared(access.Schemas, owner, access.Usage)}
	}
	objects := append(initialRoles(password),
		database(DefaultTemplate, DefaultTemplateName, "default template for new databases"),
		database(BareTemplate, "template0", "unmodifiable empty database"),
		database(FirstDatabase, FirstDatabaseName, "default administrative connection database"),
		schema(SystemSchema, 0, FirstSuperuser, SystemSchemaName, "system catalog schema"),
		schema(InformationSchema, 0, FirstSuperuser, InformationSchemaName, ""),
	)
	for i, in := range []types.OID{FirstDatabase, DefaultTemplate, BareTemplate} {
		objects = append(objects, schema(publicSchema+types.OID(i), in, DatabaseOwner, "public", "standard public schema"))
	}
	return objects, err
}

// IsTemplate reports whether a database is one of the two that are there to be copied.
func IsTemplate(oid types.OID) bool { return oid == DefaultTemplate || oid == BareTemplate }

// IsSystemSchema reports whether a schema is one of the two that are in every
// database, and that nothing can change. They have no Parent.
func IsSystemSchema(oid types.OID) bool { return oid == SystemSchema || oid == InformationSchema }

// shared returns an ACL that gives everybody some privileges.
func shared(class access.Class, owner types.OID, p access.Privileges) *access.ACL {
	return class.Default(owner).With(access.Grant{Grantee: access.Public, Grantor: owner, Privileges: p})
}

// AddSystemView puts a view into pg_catalog. Every node adds the same ones in the
// same order, before it runs.
func (c *Catalog) AddSystemView(name string, v *ViewDefinition) {
	c.AddBuiltIn(Object{Kind: View, Parent: SystemSchema, Name: name, View: v})
}

// AddBuiltIn does so for a view in either system schema, which may lack an OID.
func (c *Catalog) AddBuiltIn(o Object) {
	o.OID = cmp.Or(o.OID, firstSystemView+types.OID(len(c.committed.users[SystemSchema])+len(c.committed.users[InformationSchema])))
	if o.Owner, o.ACL = FirstSuperuser, access.Tables.Default(FirstSuperuser); !o.View.Secret {
		o.ACL = shared(access.Tables, o.Owner, access.Select)
	}
	c.committed.put(&o, entry{Object: &o, initial: true})
}
