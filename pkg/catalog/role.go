package catalog

// A role lists the roles that it is a member of. So every question about its rights
// is answered by look-ups that a Trace notes, and a cached plan ends with any change
// to a role or an ACL that it rested on.

import (
	"slices"
	"time"

	"drupe/pkg/access"
	"drupe/pkg/lock"
	"drupe/pkg/types"
)

// RoleDefinition is the attributes of a role.
type RoleDefinition struct {
	Superuser, Inherit, CreateRole, CreateDB, Login, Replication, BypassRLS bool

	ConnectionLimit int32            // -1 for none
	Password        *access.Verifier `json:",omitempty"`
	ValidUntil      *int64           `json:",omitempty"` // a timestamptz
	Groups          []Membership     `json:",omitempty"`
	Settings        []RoleSetting    `json:",omitempty"`
}

// Membership makes a role a member of a group, which is any other role.
type Membership struct {
	Group, Grantor types.OID
	Admin          bool // it may add and remove members
}

// RoleSetting is a default for a role's sessions.
type RoleSetting struct{ Name, Value string }

// The roles that every cluster has, with PostgreSQL's OIDs.
const (
	FirstSuperuser types.OID = 10
	Monitor        types.OID = 3373
	ReadAllStats   types.OID = 3375
	SignalBackend  types.OID = 4200
	Checkpointer   types.OID = 4571
	DatabaseOwner  types.OID = 6171 // whose only member is the owner of the session's database
	ReadAllData    types.OID = 6181
	WriteAllData   types.OID = 6182

	FirstSuperuserName = "postgres"
)

// NewRoleDefinition returns what CREATE ROLE starts from.
func NewRoleDefinition() *RoleDefinition { return &RoleDefinition{Inherit: true, ConnectionLimit: -1} }

func initialRoles(password *access.Verifier) []*Object {
	role := func(oid types.OID, name string, groups ...Membership) *Object {
		o := &Object{Kind: Role, OID: oid, Name: name, Role: NewRoleDefinition()}
		o.Role.Groups = groups
		return o
	}
	first := role(FirstSuperuser, FirstSuperuserName)
	first.Role = &RoleDefinition{true, true, true, true, true, true, true, -1, password, nil, nil, nil}
	return []*Object{
		first,
		role(Monitor, "pg_monitor", Membership{Group: ReadAllStats, Grantor: FirstSuperuser}),
		role(ReadAllStats, "pg_read_all_stats"),
		role(SignalBackend, "pg_signal_backend"),
		role(Checkpointer, "pg_checkpoint"),
		role(DatabaseOwner, "pg_database_owner"),
		role(ReadAllData, "pg_read_all_data"),
		role(WriteAllData, "pg_write_all_data"),
	}
}

// IsBuiltInRole reports whether every cluster has a role.
func IsBuiltInRole(oid types.OID) bool { return oid < firstOID }

// Role returns the role with a name, or nil.
func (r *Reader) Role(name string) *Object { return r.In(Roles, 0, name) }

// RoleOID returns the OID of a role that must exist.
func (r *Reader) RoleOID(name string) (types.OID, error) {
	if o := r.Role(name); o != nil {
		return o.OID, nil
	}
	return 0, Role.Missing(name)
}

// RoleName returns "" if there is no such role.
func (r *Reader) RoleName(oid types.OID) string {
	if o := r.Get(oid); o != nil && o.Kind == Role {
		return o.Name
	}
	return ""
}

// Attributes returns a role's. One that has been dropped has none.
func (r *Reader) Attributes(role types.OID) *RoleDefinition {
	if o := r.Get(role); o != nil && o.Kind == Role {
		return o.Role
	}
	return &RoleDefinition{}
}

// Self returns the attributes of the role that the Reader acts for.
func (r *Reader) Self() *RoleDefinition { return r.Attributes(r.Path.Role) }

// IsSuperuser reports whether that role is one.
func (r *Reader) IsSuperuser() bool { return r.Self().Superuser }

// As returns a Reader that acts for another role.
func (r *Reader) As(role types.OID) *Reader {
	other := *r
	other.Path.Role = role
	return &other
}

// Within returns the Reader of whoever's rights count in a view's text.
func (r *Reader) Within(view *Object) *Reader {
	if view.View.Invoker {
		return r
	}
	return r.As(view.Owner)
}

// groups returns the current role, and then all that it is a member of, nearest
// first. With inherited, it leaves out those whose rights take a SET ROLE.
func (r *Reader) groups(inherited bool) []types.OID {
	found := []types.OID{r.Path.Role}
	add := func(group types.OID) {
		if !slices.Contains(found, group) {
			found = append(found, group)
		}
	}
	database := r.Get(r.Path.Database)
	for i := 0; i < len(found); i++ {
		role := r.Attributes(found[i])
		if inherited && !role.Inherit {
			continue
		}
		for _, m := range role.Groups {
			add(m.Group)
		}
		if database != nil && database.Owner == found[i] {
			add(DatabaseOwner)
		}
	}
	return found
}

// BelongsTo reports whether the current role is a group, or one of its members at any depth.
func (r *Reader) BelongsTo(group types.OID) bool { return slices.Contains(r.groups(false), group) }

// MayBecome reports whether the current role could SET ROLE to another.
func (r *Reader) MayBecome(role types.OID) bool { return r.IsSuperuser() || r.BelongsTo(role) }

// HasRightsOf reports whether the current role can do all that another may.
func (r *Reader) HasRightsOf(role types.OID) bool {
	return r.IsSuperuser() || slices.Contains(r.groups(true), role)
}

// Administers reports whether the current role has the admin option of a group.
func (r *Reader) Administers(group types.OID) bool {
	return r.IsSuperuser() || slices.ContainsFunc(r.groups(false), func(role types.OID) bool {
		return slices.ContainsFunc(r.Attributes(role).Groups, func(m Membership) bool { return m.Group == group && m.Admin })
	})
}

// LockMemberships keeps others from changing any membership, which together with
// one of this transaction's could close a circle.
func (r *Reader) LockMemberships() error {
	return r.Tx.Lock(r.Ctx, lock.Lock{Object: lock.Name(0, ""), Mode: lock.AccessExclusive})
}

// Password returns the verifier with which a committed role can log in now, or nil.
func (c *Catalog) Password(user string) *access.Verifier {
	o := c.named(nil, key{Roles, 0, user})
	if o == nil || o.Role.ValidUntil != nil && *o.Role.ValidUntil < types.TimeValue(time.Now()).Int {
		return nil
	}
	return o.Role.Password
}

// Authenticate returns the role that may log in with a name and a password, or nil.
func (c *Catalog) Authenticate(user, password string) *Object {
	o, v := c.named(nil, key{Roles, 0, user}), c.Password(user)
	known := o != nil && v != nil && o.Role.Login
	if !known { // which takes as long to find out
		v = &access.Verifier{Salt: make([]byte, access.SaltBytes), Iterations: access.Iterations}
	}
	if !v.Matches(password) || !known {
		return nil
	}
	return o
}
