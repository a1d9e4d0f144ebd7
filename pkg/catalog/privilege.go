package catalog

import (
	"cmp"
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// DefaultGrants are those that a role's new objects of a class get. A database's take
// the place of the class's own default, and a schema's add to them.
type DefaultGrants struct {
	OID, Role types.OID
	Class     access.Class
	ACL       *access.ACL
}

// Class returns the privileges that objects of the kind have.
func (k Kind) Class() access.Class {
	switch k {
	case Database:
		return access.Databases
	case Schema:
		return access.Schemas
	case Sequence:
		return access.Sequences
	case Type:
		return access.Types
	}
	return access.Tables
}

// Grants returns the ACL that is in force.
func (o *Object) Grants() *access.ACL {
	if o.ACL == nil {
		return o.Kind.Class().Default(o.Owner)
	}
	return o.ACL
}

// Mentions reports whether o's privileges or default privileges name a role.
func (o *Object) Mentions(role types.OID) bool {
	return o.Owner == role || o.ACL.Mentions(role) ||
		slices.ContainsFunc(o.Defaults, func(d DefaultGrants) bool { return d.Role == role || d.ACL.Mentions(role) })
}

// Denied is the error for a privilege on o that is lacking.
func (o *Object) Denied() *pgerror.Error {
	kind := o.Kind
	if kind == View && o.View.AsTable {
		kind = Table
	}
	return pgerror.New(pgerror.InsufficientPrivilege, "permission denied for %s %s", kind, o.Name)
}

// Rights returns what the current role may do to o, and what it may let others do.
func (r *Reader) Rights(o *Object) (held, options access.Privileges) {
	all := o.Kind.Class().All()
	switch {
	case r.IsSuperuser():
		return all, all
	case o.OID == r.Path.Temp && r.Can(r.Get(r.Path.Database), access.Temporary):
		return all, 0
	case o.OID == r.Path.Temp:
		return access.Usage, 0
	}
	roles := r.groups(true)
	for _, g := range o.Grants().Grants {
		if g.Grantee == access.Public || slices.Contains(roles, g.Grantee) {
			held, options = held|g.Privileges, options|g.Options
		}
	}
	if slices.Contains(roles, o.Owner) {
		options = all
	}
	reads, writes := access.Select, access.Insert|access.Update|access.Delete
	if o.Kind == Schema {
		reads, writes = access.Usage, access.Usage
	}
	if slices.Contains(roles, ReadAllData) {
		held |= reads & all
	}
	if slices.Contains(roles, WriteAllData) {
		held |= writes & all
	}
	return held, options
}

// Can reports whether the current role has any of the privileges on o, which may be nil.
func (r *Reader) Can(o *Object, wanted access.Privileges) bool {
	if o == nil {
		return false
	}
	held, _ := r.Rights(o)
	return held&wanted != 0
}

// Require is Can as an error.
func (r *Reader) Require(o *Object, wanted access.Privileges) error {
	if !r.Can(o, wanted) {
		return o.Denied()
	}
	return nil
}

// Sees reports whether information_schema shows o to the current role.
func (r *Reader) Sees(o *Object) bool { return r.Owns(o) || r.Can(o, o.Kind.Class().All()) }

// Owns reports whether the current role has the rights of o's owner.
func (r *Reader) Owns(o *Object) bool { return r.HasRightsOf(o.Owner) }

// RequireOwner is Owns as an error.
func (r *Reader) RequireOwner(o *Object) error {
	if !r.Owns(o) {
		return pgerror.New(pgerror.InsufficientPrivilege, "must be owner of %s %s", o.Kind, o.Name)
	}
	return nil
}

// LockOwned is Lock for an object that only its owner may change.
func (r *Reader) LockOwned(space Space, n Name, mode lock.Mode) (*Object, error) {
	return r.LockIf(space, n, mode, r.RequireOwner)
}

// Grantor returns the role in whose name the current one can grant the most of some
// privileges on o, and those that it can.
func (r *Reader) Grantor(o *Object, wanted access.Privileges) (grantor types.OID, options access.Privileges) {
	if r.IsSuperuser() {
		return o.Owner, wanted
	}
	grantor = r.Path.Role
	for _, role := range r.groups(true) {
		if has := o.Grants().OptionsOf(role, o.Owner) & wanted; has.Count() > options.Count() {
			grantor, options = role, has
		}
	}
	return grantor, options
}

// DefaultACL returns the ACL for a new object that has its owner, which may be nil.
func (r *Reader) DefaultACL(o *Object) *access.ACL {
	class := o.Kind.Class()
	find := func(in *Object) *access.ACL {
		if i := in.FindDefaults(o.Owner, class); i >= 0 {
			return in.Defaults[i].ACL
		}
		return nil
	}
	standard := class.Default(o.Owner)
	acl := cmp.Or(find(r.Get(r.Path.Database)), standard)
	if schema := r.Get(o.Parent); schema != nil && schema.Kind == Schema {
		for _, g := range cmp.Or(find(schema), new(access.ACL)).Grants {
			acl = acl.With(g)
		}
	}
	if acl.Equal(standard) {
		return nil
	}
	return acl.Sorted()
}

// FindDefaults returns a position in o.Defaults, or -1.
func (o *Object) FindDefaults(role types.OID, class access.Class) int {
	return slices.IndexFunc(o.Defaults, func(d DefaultGrants) bool { return d.Role == role && d.Class == class })
}

// ACLItems returns o's ACL as pg_catalog shows it: nil until somebody changes it.
func (r *Reader) ACLItems(o *Object) []string { return r.Items(o.ACL) }

// Items returns the grants of an ACL as text, or nil if it is nil.
func (r *Reader) Items(acl *access.ACL) []string {
	if acl == nil {
		return nil
	}
	items := make([]string, len(acl.Grants))
	for i, g := range acl.Grants {
		items[i] = g.Text(r.RoleName)
	}
	return items
}

// DatabaseOf returns the database that o is, or is in.
func (r *Reader) DatabaseOf(o *Object) *Object {
	for o != nil && o.Kind != Database {
		o = r.Get(o.Parent)
	}
	return o
}

// Mentioning returns the objects of all databases that name a role, oldest first.
func (r *Reader) Mentioning(role types.OID) []*Object {
	return r.Catalog.list(r.Tx, func(o *Object) bool { return o.Kind != Index && o.Mentions(role) })
}
