package bind

// Roles and their members.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
)

// RoleName names a role, by a name or else by a keyword.
type RoleName struct {
	Name    string
	Keyword RoleKeyword
}

// RoleKeyword stands for a role without naming it.
type RoleKeyword uint8

// The keywords. The zero RoleName is no role at all.
const (
	CurrentUser RoleKeyword = iota + 1
	SessionUser
	Everybody // PUBLIC
)

var roleKeywords = map[pg.RoleSpecType]RoleKeyword{
	pg.RoleSpecType_ROLESPEC_CURRENT_ROLE: CurrentUser, pg.RoleSpecType_ROLESPEC_CURRENT_USER: CurrentUser,
	pg.RoleSpecType_ROLESPEC_SESSION_USER: SessionUser, pg.RoleSpecType_ROLESPEC_PUBLIC: Everybody,
}

func roleName(n *pg.RoleSpec) RoleName {
	return RoleName{n.GetRolename(), roleKeywords[n.GetRoletype()]}
}

func roleNames(list []*pg.Node) []RoleName {
	return lists.Map(list, func(n *pg.Node) RoleName { return roleName(n.GetRoleSpec()) })
}

// RoleOptions are those of CREATE ROLE and ALTER ROLE. Each is nil unless it is given.
type RoleOptions struct {
	Superuser, Inherit, CreateRole, CreateDB, Login, Replication, BypassRLS *bool

	ConnectionLimit *int32
	ValidUntil      *string
	Password        *string
	NoPassword      bool // PASSWORD NULL

	Groups, Members, Admins []RoleName
}

// CreateRole is CREATE ROLE, USER or GROUP.
type CreateRole struct {
	tagged
	Name string
	RoleOptions
}

// AlterRole changes a role's attributes.
type AlterRole struct {
	tagged
	Role RoleName
	RoleOptions
}

// ConfigureRole is ALTER ROLE ... SET or RESET.
type ConfigureRole struct {
	tagged
	Role RoleName
	Set  *Set
}

// RenameRole is ALTER ROLE ... RENAME TO.
type RenameRole struct {
	tagged
	Name, NewName string
}

// DropRole is DROP ROLE.
type DropRole struct {
	tagged
	Roles    []RoleName
	IfExists bool
}

// GrantRole adds members to groups, or removes them.
type GrantRole struct {
	tagged
	Groups, Members []RoleName
	Grantor         RoleName
	Revoke          bool
	Admin           bool // with Revoke, they lose only that option
}

func roleOptions(list []*pg.Node) (o RoleOptions, err error) {
	flags := map[string]**bool{
		"superuser": &o.Superuser, "inherit": &o.Inherit, "createrole": &o.CreateRole, "createdb": &o.CreateDB,
		"canlogin": &o.Login, "isreplication": &o.Replication, "bypassrls": &o.BypassRLS,
	}
	roles := map[string]*[]RoleName{"addroleto": &o.Groups, "rolemembers": &o.Members, "adminmembers": &o.Admins}
	for i, item := range list {
		option := item.GetDefElem()
		name, arg := option.Defname, option.Arg
		switch {
		case slices.ContainsFunc(list[:i], func(n *pg.Node) bool { return n.GetDefElem().Defname == name }):
			return o, errorAt(option.Location, pgerror.SyntaxError, "conflicting or redundant options")
		case flags[name] != nil:
			*flags[name] = new(arg.GetBoolean().GetBoolval())
		case roles[name] != nil:
			*roles[name] = roleNames(arg.GetList().Items)
		case name == "connectionlimit":
			if o.ConnectionLimit = new(arg.GetInteger().GetIval()); *o.ConnectionLimit < -1 {
				return o, pgerror.New(pgerror.InvalidParameterValue, "invalid connection limit: %d", *o.ConnectionLimit)
			}
		case name == "validUntil":
			o.ValidUntil = new(arg.GetString_().GetSval())
		case name == "password" && arg == nil:
			o.NoPassword = true
		case name == "password":
			o.Password = new(arg.GetString_().GetSval())
		default:
			return o, unsupported(option.Location, "the role option %s", name)
		}
	}
	return o, nil
}

func createRole(n *pg.CreateRoleStmt) (*CreateRole, error) {
	o, err := roleOptions(n.Options)
	o.Login = cmp.Or(o.Login, new(n.StmtType == pg.RoleStmtType_ROLESTMT_USER))
	return &CreateRole{"CREATE ROLE", n.Role, o}, err
}

func alterRole(n *pg.AlterRoleStmt) (Statement, error) {
	o, err := roleOptions(n.Options)
	switch {
	case o.Members == nil:
		return &AlterRole{"ALTER ROLE", roleName(n.Role), o}, err
	case len(n.Options) > 1:
		return nil, pgerror.Unsupported("ALTER ROLE with both members and attributes")
	}
	return &GrantRole{tagged: "ALTER ROLE", Groups: []RoleName{roleName(n.Role)}, Members: o.Members, Revoke: n.Action < 0}, err
}

func (b *binder) configureRole(n *pg.AlterRoleSetStmt) (*ConfigureRole, error) {
	set, err := b.set(n.Setstmt)
	return &ConfigureRole{"ALTER ROLE", roleName(n.Role), set}, cmp.Or(err, refuse(
		feature{n.Role == nil, "ALTER ROLE ALL", nowhere},
		feature{n.Database != "", "ALTER ROLE ... IN DATABASE", nowhere},
	))
}

func grantRole(n *pg.GrantRoleStmt) (*GrantRole, error) {
	s := &GrantRole{tagged: "GRANT ROLE", Members: roleNames(n.GranteeRoles), Grantor: roleName(n.Grantor), Revoke: !n.IsGrant}
	if s.Revoke {
		s.tagged = "REVOKE ROLE"
	}
	for _, item := range n.GrantedRoles {
		if len(item.GetAccessPriv().Cols) > 0 {
			return nil, pgerror.New(pgerror.InvalidGrantOperation, "column names cannot be included in GRANT/REVOKE ROLE")
		}
		s.Groups = append(s.Groups, RoleName{Name: item.GetAccessPriv().PrivName})
	}
	for _, item := range n.Opt {
		option := item.GetDefElem()
		if s.Admin = true; option.Defname != "admin" || option.Arg.GetBoolean().GetBoolval() != n.IsGrant {
			return nil, unsupported(option.Location, "a membership option other than ADMIN OPTION")
		}
	}
	return s, nil
}

// accessDefinition binds a statement about roles, owners or privileges, or returns nil.
func (b *binder) accessDefinition(tree *pg.Node) (Statement, error) {
	switch n := tree.Node.(type) {
	case *pg.Node_CreateRoleStmt:
		return createRole(n.CreateRoleStmt)
	case *pg.Node_AlterRoleStmt:
		return alterRole(n.AlterRoleStmt)
	case *pg.Node_AlterRoleSetStmt:
		return b.configureRole(n.AlterRoleSetStmt)
	case *pg.Node_DropRoleStmt:
		return &DropRole{"DROP ROLE", roleNames(n.DropRoleStmt.Roles), n.DropRoleStmt.MissingOk}, nil
	case *pg.Node_GrantRoleStmt:
		return grantRole(n.GrantRoleStmt)
	case *pg.Node_GrantStmt:
		return b.grant(n.GrantStmt)
	case *pg.Node_AlterDefaultPrivilegesStmt:
		return alterDefaults(n.AlterDefaultPrivilegesStmt)
	case *pg.Node_DropOwnedStmt:
		return &DropOwned{"DROP OWNED", roleNames(n.DropOwnedStmt.Roles), n.DropOwnedStmt.Behavior == pg.DropBehavior_DROP_CASCADE}, nil
	case *pg.Node_ReassignOwnedStmt:
		return &ReassignOwned{"REASSIGN OWNED", roleNames(n.ReassignOwnedStmt.Roles), roleName(n.ReassignOwnedStmt.Newrole)}, nil
	case *pg.Node_RenameStmt:
		if n.RenameStmt.RenameType == pg.ObjectType_OBJECT_ROLE {
			return &RenameRole{"ALTER ROLE", n.RenameStmt.Subname, n.RenameStmt.Newname}, nil
		}
	case *pg.Node_AlterOwnerStmt:
		if kind := ownedKind(n.AlterOwnerStmt.ObjectType); kind != "" {
			return b.changeOwner(kind, nil, n.AlterOwnerStmt.Object, false, n.AlterOwnerStmt.Newowner)
		}
	case *pg.Node_AlterTableStmt:
		alter := n.AlterTableStmt
		if kind, first := ownedKind(alter.Objtype), alter.Cmds[0].GetAlterTableCmd(); kind != "" &&
			len(alter.Cmds) == 1 && first.Subtype == pg.AlterTableType_AT_ChangeOwner {
			return b.changeOwner(kind, alter.Relation, nil, alter.MissingOk, first.Newowner)
		}
	}
	return nil, nil
}

func ownedKind(t pg.ObjectType) catalog.Kind {
	if t == pg.ObjectType_OBJECT_DATABASE {
		return catalog.Database
	}
	return objectKinds[t]
}
