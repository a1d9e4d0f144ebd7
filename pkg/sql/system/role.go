package system

// Roles and privileges. Only pg_authid and pg_shadow show verifiers, and PUBLIC may not read those.

import (
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/types"
)

var secretRelations = []string{"pg_authid", "pg_shadow"}

const maskedPassword = "********"

func verifierText(r *catalog.RoleDefinition) *string {
	if r.Password == nil {
		return nil
	}
	return new(r.Password.Text())
}

func configOf(r *catalog.RoleDefinition) (config []string) {
	for _, s := range r.Settings {
		config = append(config, s.Name+"="+s.Value)
	}
	return config
}

type authID struct {
	OID                                                                                         types.OID
	RolName                                                                                     string
	RolSuper, RolInherit, RolCreateRole, RolCreateDB, RolCanLogin, RolReplication, RolBypassRLS bool
	RolConnLimit                                                                                int32
	RolPassword                                                                                 *string
	RolValidUntil                                                                               *int64
}

func authIDOf(o *catalog.Object, password *string) authID {
	r := o.Role
	return authID{o.OID, o.Name, r.Superuser, r.Inherit, r.CreateRole, r.CreateDB, r.Login, r.Replication, r.BypassRLS, r.ConnectionLimit, password, r.ValidUntil}
}

func (s *Source) authIDs(add func(authID)) {
	for o := range s.objects(catalog.Role) {
		add(authIDOf(o, verifierText(o.Role)))
	}
}

type role struct {
	authID
	RolConfig []string
}

func (s *Source) roles(add func(role)) {
	for o := range s.objects(catalog.Role) {
		add(role{authIDOf(o, new(maskedPassword)), configOf(o.Role)})
	}
}

type user struct {
	UseName                                      string
	UseSysID                                     types.OID
	UseCreateDB, UseSuper, UseRepl, UseBypassRLS bool
	Passwd                                       *string
	ValUntil                                     *int64
	UseConfig                                    []string
}

func (s *Source) shadows(add func(user)) {
	for o := range s.objects(catalog.Role) {
		if r := o.Role; r.Login {
			add(user{o.Name, o.OID, r.CreateDB, r.Superuser, r.Replication, r.BypassRLS, verifierText(r), r.ValidUntil, configOf(r)})
		}
	}
}

func (s *Source) users(add func(user)) {
	s.shadows(func(u user) {
		u.Passwd = new(maskedPassword)
		add(u)
	})
}

type member struct {
	RoleID, Member, Grantor types.OID
	AdminOption             bool
}

func (s *Source) members(add func(member)) {
	for o := range s.objects(catalog.Role) {
		for _, m := range o.Role.Groups {
			add(member{m.Group, o.OID, m.Grantor, m.Admin})
		}
	}
}

type group struct {
	GroName  string
	GroSysID types.OID
	GroList  []types.OID
}

func (s *Source) groups(add func(group)) {
	members := map[types.OID][]types.OID{}
	s.members(func(m member) { members[m.RoleID] = append(members[m.RoleID], m.Member) })
	for o := range s.objects(catalog.Role) {
		if !o.Role.Login {
			add(group{o.Name, o.OID, append([]types.OID{}, members[o.OID]...)})
		}
	}
}

type roleSetting struct {
	SetRole   types.OID
	SetConfig []string
}

func (s *Source) roleSettings(add func(roleSetting)) {
	for o := range s.objects(catalog.Role) {
		if config := configOf(o.Role); config != nil {
			add(roleSetting{o.OID, config})
		}
	}
}

type defaultACL struct {
	OID, DefACLRole, DefACLNamespace types.OID
	DefACLObjType                    access.Class
	DefACLACL                        []string
}

func (s *Source) defaultACLs(add func(defaultACL)) {
	for o := range s.objects(catalog.Database, catalog.Schema) {
		for _, d := range o.Defaults {
			if o.Kind == catalog.Schema || o.OID == s.Names.Path.Database {
				add(defaultACL{d.OID, d.Role, choose(o.Kind == catalog.Schema, o.OID, 0), d.Class, s.Names.Items(d.ACL)})
			}
		}
	}
}

type enabledRole struct{ RoleName string }

func (s *Source) enabledRoles(add func(enabledRole)) {
	for o := range s.objects(catalog.Role) {
		if s.Names.HasRightsOf(o.OID) {
			add(enabledRole{o.Name})
		}
	}
}

type applicableRole struct {
	Grantee, RoleName string
	IsGrantable       bool
}

func (s *Source) applicableRoles(add func(applicableRole)) {
	owner := member{RoleID: catalog.DatabaseOwner, Member: s.listing.Get(s.Names.Path.Database).Owner}
	apply := func(m member) {
		if s.Names.HasRightsOf(m.Member) {
			add(applicableRole{s.Names.RoleName(m.Member), s.Names.RoleName(m.RoleID), m.AdminOption})
		}
	}
	s.members(apply)
	apply(owner)
}

type tablePrivilege struct {
	tableName
	Grantor, Grantee, PrivilegeType string
	IsGrantable, WithHierarchy      bool
}

func (s *Source) tablePrivileges(add func(tablePrivilege)) { s.tableGrants(true, add) }
func (s *Source) roleTableGrants(add func(tablePrivilege)) { s.tableGrants(false, add) }

// tableGrants gives those from or to the user's roles, and if asked those to PUBLIC.
func (s *Source) tableGrants(withPublic bool, add func(tablePrivilege)) {
	for o := range s.objects(catalog.Table, catalog.View) {
		for _, g := range o.Grants().Grants {
			public := g.Grantee == access.Public
			if !slices.ContainsFunc([]types.OID{g.Grantor, g.Grantee}, s.Names.HasRightsOf) && (!public || !withPublic) {
				continue
			}
			grantee, isOwner := choose(public, "PUBLIC", s.Names.RoleName(g.Grantee)), s.Names.As(g.Grantee).Owns(o)
			for p := range g.Privileges.Each() {
				add(tablePrivilege{s.nameOf(o), s.Names.RoleName(g.Grantor), grantee, p.Keyword(), isOwner || g.Options&p != 0, p == access.Select})
			}
		}
	}
}
