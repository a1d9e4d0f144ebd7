package ddl

import (
	"cmp"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

// grantMode conflicts with itself and with every ALTER, but lets queries run.
const grantMode = lock.ShareUpdateExclusive

var grantKinds = map[access.Class][]catalog.Kind{
	access.Tables: {catalog.Table, catalog.View, catalog.Sequence}, access.Sequences: {catalog.Sequence},
	access.Schemas: {catalog.Schema}, access.Databases: {catalog.Database}, access.Types: {catalog.Type},
}

func (e Env) grant(s *bind.Grant) error {
	if grantor, err := e.grantor(s.Grantor); err != nil {
		return err
	} else if grantor != e.Path.Role {
		return pgerror.New(pgerror.FeatureNotSupported, "grantor must be current user")
	}
	objects, err := e.grantedOn(s)
	if err != nil {
		return err
	}
	grantees, err := e.grantees(s.Grantees)
	if err != nil {
		return err
	}
	var altered []*catalog.Object
	for _, o := range objects {
		if o, err = e.grantOn(o, s.GrantAction, grantees); err != nil {
			return err
		} else if o != nil {
			altered = append(altered, o)
		}
	}
	return e.putGrants(altered...)
}

// putGrants replaces objects whose privileges alone have changed.
func (e Env) putGrants(objects ...*catalog.Object) error {
	if len(objects) == 0 {
		return nil
	}
	change := catalog.Change{Add: objects, OnlyGrants: true}
	for _, o := range objects {
		change.Remove = append(change.Remove, o.OID)
	}
	return e.ChangeCatalog(change)
}

func (e Env) grantees(names []bind.RoleName) (oids []types.OID, err error) {
	for _, name := range names {
		o := &catalog.Object{OID: access.Public}
		if name.Keyword != bind.Everybody {
			if o, err = e.findRole(name); err != nil {
				return nil, err
			}
		}
		oids = append(oids, o.OID)
	}
	return oids, nil
}

// grantedOn returns the objects of a statement, each once. They are not locked yet.
func (e Env) grantedOn(s *bind.Grant) (objects []*catalog.Object, err error) {
	seen := map[types.OID]bool{}
	for _, name := range s.Names {
		var found []*catalog.Object
		if s.InSchemas {
			found, err = e.allInSchema(name.Name, s.Class)
		} else {
			found, err = e.namedInGrant(name, s.Class)
		}
		if err != nil {
			return nil, err
		}
		for _, o := range found {
			if catalog.IsSystemSchema(o.OID) || catalog.IsSystemSchema(o.Parent) || o.Temporary {
				return nil, pgerror.Unsupported("changing the privileges on %s", e.describe(o))
			}
			if !seen[o.OID] {
				seen[o.OID], objects = true, append(objects, o)
			}
		}
	}
	return objects, nil
}

func (e Env) allInSchema(name string, class access.Class) (objects []*catalog.Object, err error) {
	schema, err := e.lockSchema(name, lock.AccessShare)
	switch {
	case err != nil:
		return nil, err
	case schema.OID == catalog.SystemSchema: // the only one that has functions
		return []*catalog.Object{schema}, nil
	}
	for _, kind := range grantKinds[class] {
		if kind.Class() == class {
			objects = append(objects, e.Catalog.Children(e.Tx, schema.OID, kind)...)
		}
	}
	return objects, e.Require(schema, access.Usage)
}

func (e Env) namedInGrant(name catalog.Name, class access.Class) ([]*catalog.Object, error) {
	kind := grantKinds[class][0]
	switch o, err := e.Find(kind.Space(), name); {
	case err != nil:
		return nil, err
	case o == nil && kind.Space() == catalog.Relations:
		return nil, name.Undefined()
	case o == nil:
		return nil, kind.Missing(name.String())
	case o.Kind == catalog.Index && class == access.Tables:
		return nil, pgerror.New(pgerror.WrongObjectType, `"%s" is an index`, o.Name)
	case !slices.Contains(grantKinds[class], o.Kind):
		return nil, kind.Mismatch(o.Name)
	default:
		return []*catalog.Object{o}, e.CheckAccess(o)
	}
}

// grantOn locks o and returns it with its new ACL, or nil if nothing is to change.
func (e Env) grantOn(o *catalog.Object, a bind.GrantAction, grantees []types.OID) (_ *catalog.Object, err error) {
	all := o.Kind.Class().All()
	wanted := cmp.Or(a.Privileges, all)
	switch {
	case wanted&^all == 0:
	case o.Kind != catalog.Sequence:
		return nil, pgerror.New(pgerror.InvalidGrantOperation, "invalid privilege type USAGE for table")
	default:
		e.warn(pgerror.InvalidGrantOperation, `sequence "%s" only supports USAGE, SELECT, and UPDATE privileges`, o.Name)
		if wanted &= all; wanted == 0 {
			return nil, nil
		}
	}
	grantor, options := e.Grantor(o, wanted)
	if options != 0 {
		if o, err = e.LockOID(o.OID, grantMode); o == nil {
			return nil, err
		}
		grantor, options = e.Grantor(o, wanted)
	}
	code, done := pgerror.PrivilegeNotGranted, "were granted"
	if a.Revoke {
		code, done = pgerror.PrivilegeNotRevoked, "could be revoked"
	}
	switch {
	case options == 0 && !e.Sees(o):
		return nil, o.Denied()
	case options == 0:
		e.warn(code, `no privileges %s for "%s"`, done, o.Name)
		return nil, nil
	case options != wanted && a.Privileges != 0:
		e.warn(code, `not all privileges %s for "%s"`, done, o.Name)
	}
	altered := *o
	altered.ACL, err = apply(a, o.Grants(), o.Owner, access.Grant{Grantor: grantor, Privileges: options}, grantees)
	return &altered, err
}

// apply gives g to each of the grantees, or takes it from them.
func apply(a bind.GrantAction, acl *access.ACL, owner types.OID, g access.Grant, grantees []types.OID) (_ *access.ACL, err error) {
	if a.Option {
		if g.Options = g.Privileges; a.Revoke {
			g.Privileges = 0
		}
	}
	for i := 0; i < len(grantees) && err == nil; i++ {
		if g.Grantee = grantees[i]; a.Revoke {
			acl, err = acl.Revoke(g, owner, a.Cascade)
		} else {
			acl, err = acl.Grant(g, owner)
		}
	}
	return acl, err
}

func (e Env) alterDefaults(s *bind.AlterDefaults) error {
	grantees, err := e.grantees(s.Grantees)
	if err != nil {
		return err
	}
	roles, err := e.findRoles(s.Roles)
	if err != nil {
		return err
	}
	places := []types.OID{e.Path.Database}
	if s.Schemas != nil {
		places = nil
	}
	for _, name := range s.Schemas {
		schema, err := e.lockSchema(name, lock.AccessShare)
		if err != nil {
			return err
		}
		places = append(places, schema.OID)
	}
	for _, role := range roles {
		err := e.checkMember(role)
		for i := 0; i < len(places) && err == nil; i++ {
			err = e.alterDefaultsIn(places[i], role.OID, s.GrantAction, grantees)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e Env) alterDefaultsIn(place, role types.OID, a bind.GrantAction, grantees []types.OID) error {
	o, err := e.LockOID(place, grantMode)
	if o == nil {
		return err
	}
	standard := standardDefaults(o, role, a.Class)
	altered, d := *o, catalog.DefaultGrants{OID: e.Catalog.NewOID(), Role: role, Class: a.Class, ACL: standard}
	altered.Defaults = slices.Clone(o.Defaults)
	if i := o.FindDefaults(role, a.Class); i >= 0 {
		d, altered.Defaults = o.Defaults[i], slices.Delete(altered.Defaults, i, i+1)
	}
	if d.ACL, err = apply(a, d.ACL, role, access.Grant{Grantor: role, Privileges: cmp.Or(a.Privileges, a.Class.All())}, grantees); err != nil {
		return err
	}
	if d.ACL = d.ACL.Sorted(); !d.ACL.Equal(standard) {
		altered.Defaults = append(altered.Defaults, d)
	}
	return e.putGrants(&altered)
}

// standardDefaults returns the default privileges that a database or a schema need not store.
func standardDefaults(place *catalog.Object, role types.OID, class access.Class) *access.ACL {
	if place.Kind == catalog.Database {
		return class.Default(role)
	}
	return new(access.ACL)
}
