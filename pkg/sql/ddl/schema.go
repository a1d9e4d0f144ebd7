package ddl

// Schemas, and the names in them.

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (e Env) createSchema(s *bind.CreateSchema) error {
	owner, err := e.findRole(cmp.Or(s.Owner, bind.RoleName{Keyword: bind.CurrentUser}))
	if err != nil {
		return err
	}
	o := &catalog.Object{Kind: catalog.Schema, OID: e.Catalog.NewOID(), Parent: e.Path.Database, Name: cmp.Or(s.Name, owner.Name), Owner: owner.OID}
	if err := cmp.Or(e.Require(e.Get(o.Parent), access.Create), e.checkMember(owner), checkSchemaName(o.Name)); err != nil {
		return err
	}
	if free, err := e.reserve(o, s.IfNotExists); !free {
		return err
	}
	return e.put(o)
}

func checkSchemaName(name string) error {
	if strings.HasPrefix(name, "pg_") {
		return pgerror.New(pgerror.ReservedName, `unacceptable schema name "%s"`, name).
			WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	}
	return nil
}

// lockSchema locks a schema that must exist.
func (e Env) lockSchema(name string, mode lock.Mode) (*catalog.Object, error) {
	o, err := e.Lock(catalog.Schemas, catalog.Name{Name: name}, mode)
	if o == nil && err == nil {
		return nil, catalog.Schema.Missing(name)
	}
	return o, err
}

// newObject returns an object in the schema that its name asks for, which it locks.
func (e Env) newObject(kind catalog.Kind, n bind.NewName) (*catalog.Object, error) {
	schema, err := e.creationSchema(n)
	switch {
	case err != nil:
	case schema.Temporary && schema.OID != e.Path.Temp:
		err = pgerror.New(pgerror.InvalidTableDefinition, "cannot create relations in temporary schemas of other sessions")
	case n.Temporary && !schema.Temporary:
		err = pgerror.New(pgerror.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema")
	case catalog.IsSystemSchema(schema.OID):
		return nil, inSystemSchema(schema, n.Name.Name)
	default:
		return &catalog.Object{Kind: kind, OID: e.Catalog.NewOID(), Parent: schema.OID, Name: n.Name.Name}, nil
	}
	return nil, pgerror.From(err).At(n.Offset)
}

func inSystemSchema(schema *catalog.Object, name string) error {
	return pgerror.New(pgerror.InsufficientPrivilege, `permission denied to create "%s.%s"`, schema.Name, name).
		WithDetail("System catalog modifications are currently disallowed.")
}

// creationSchema locks the schema that a name asks for, in which the role may create.
func (e Env) creationSchema(n bind.NewName) (*catalog.Object, error) {
	o, err := e.chooseSchema(n)
	if err != nil {
		return nil, err
	}
	return o, e.Require(o, access.Create)
}

func (e Env) chooseSchema(n bind.NewName) (*catalog.Object, error) {
	switch {
	case n.Schema == catalog.TempSchemaAlias || n.Schema == "" && n.Temporary:
		return e.temporarySchema()
	case n.Schema != "":
		return e.lockSchema(n.Schema, lock.AccessShare)
	}
	for name := range e.Path.Names {
		if name == catalog.TempSchemaAlias {
			return e.temporarySchema()
		}
		if o, err := e.Lock(catalog.Schemas, catalog.Name{Name: name}, lock.AccessShare); err != nil || e.Can(o, access.Usage) {
			return o, err
		}
	}
	return nil, pgerror.New(pgerror.InvalidSchemaName, "no schema has been selected to create in")
}

// reserve reports whether a new object can have its name.
func (e Env) reserve(o *catalog.Object, ifNotExists bool) (bool, error) {
	taken, err := e.Reserve(o.Kind.Space(), o.Parent, o.Name)
	if taken && err == nil {
		return false, e.unless(ifNotExists, o.Kind.Space().Exists(o.Name))
	}
	return err == nil, err
}

// create returns a new object whose name is reserved, or nil if that is taken.
func (e Env) create(kind catalog.Kind, n bind.NewName) (*catalog.Object, error) {
	o, err := e.newObject(kind, n)
	if err != nil {
		return nil, err
	}
	if free, err := e.reserve(o, n.IfNotExists); !free {
		return nil, err
	}
	if kind.Space() == catalog.Relations && kind != catalog.Sequence && e.In(catalog.Types, o.Parent, o.Name) != nil {
		return nil, catalog.Types.Exists(o.Name).WithHint(
			"A relation has an associated type of the same name, so you must use a name that doesn't conflict with any existing type.")
	}
	return o, nil
}

// chooseName reserves a name for an index or a sequence of t, which takes the
// place of any table with its OID.
func (e Env) chooseName(schema types.OID, t *table.Descriptor, columns, label string) (string, error) {
	for attempt := 0; ; attempt++ {
		name := bind.MakeName(t.Name, columns, label, attempt)
		if name == t.Name || indexNamed(t, name) >= 0 || t.ForeignKey(name) != nil ||
			slices.ContainsFunc(t.Checks, func(c table.Check) bool { return c.Name == name }) {
			continue
		}
		taken, err := e.Reserve(catalog.Relations, schema, name)
		holder := e.In(catalog.Relations, schema, name)
		freed := label != sequenceLabel && holder != nil && holder.Whole() == t.OID // by a dropped index
		if !taken || freed || err != nil {
			return name, err
		}
	}
}
