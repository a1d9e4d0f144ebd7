package bind

// Privileges and owners.

import (
	"cmp"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
)

// GrantAction is what a GRANT or a REVOKE does to each ACL.
type GrantAction struct {
	Class      access.Class
	Privileges access.Privileges // zero for ALL
	Grantees   []RoleName
	Revoke     bool
	Option     bool // with Revoke, they lose only the grant option
	Cascade    bool
}

// Grant is GRANT or REVOKE on objects.
type Grant struct {
	tagged
	GrantAction
	Names     []catalog.Name
	InSchemas bool // the names are of schemas, and all in them is meant
	Grantor   RoleName
}

// AlterDefaults is ALTER DEFAULT PRIVILEGES.
type AlterDefaults struct {
	tagged
	GrantAction
	Roles   []RoleName
	Schemas []string
}

// ChangeOwner is ALTER ... OWNER TO.
type ChangeOwner struct {
	tagged
	Target
	Owner RoleName
}

// DropOwned is DROP OWNED.
type DropOwned struct {
	tagged
	Roles   []RoleName
	Cascade bool
}

// ReassignOwned is REASSIGN OWNED.
type ReassignOwned struct {
	tagged
	Roles []RoleName
	Owner RoleName
}

var grantClasses = map[pg.ObjectType]access.Class{
	pg.ObjectType_OBJECT_TABLE: access.Tables, pg.ObjectType_OBJECT_SEQUENCE: access.Sequences,
	pg.ObjectType_OBJECT_SCHEMA: access.Schemas, pg.ObjectType_OBJECT_DATABASE: access.Databases,
	pg.ObjectType_OBJECT_TYPE: access.Types, pg.ObjectType_OBJECT_FUNCTION: access.Functions,
	pg.ObjectType_OBJECT_PROCEDURE: access.Functions, pg.ObjectType_OBJECT_ROUTINE: access.Functions,
}

func grantAction(n *pg.GrantStmt) (GrantAction, error) {
	a := GrantAction{
		Class: grantClasses[n.Objtype], Grantees: roleNames(n.Grantees),
		Revoke: !n.IsGrant, Option: n.GrantOption, Cascade: n.Behavior == pg.DropBehavior_DROP_CASCADE,
	}
	named := n.Targtype == pg.GrantTargetType_ACL_TARGET_OBJECT
	if a.Class == 0 || a.Class == access.Functions && named {
		return a, pgerror.Unsupported("a privilege on this kind of object")
	}
	valid := a.Class.All()
	if a.Class == access.Tables && n.Targtype != pg.GrantTargetType_ACL_TARGET_DEFAULTS {
		valid |= access.Sequences.All() // TABLE may name a sequence
	}
	for _, item := range n.Privileges {
		name := item.GetAccessPriv().PrivName
		switch p := access.Named(name); {
		case len(item.GetAccessPriv().Cols) > 0:
			return a, pgerror.Unsupported("a privilege on columns").WithHint("Grant it on a view of those columns.")
		case p == 0:
			return a, pgerror.New(pgerror.SyntaxError, `unrecognized privilege type "%s"`, name)
		case p&valid == 0:
			return a, pgerror.New(pgerror.InvalidGrantOperation, "invalid privilege type %s for %s", p.Keyword(), a.Class)
		default:
			a.Privileges |= p
		}
	}
	return a, nil
}

func (b *binder) grant(n *pg.GrantStmt) (_ *Grant, err error) {
	s := &Grant{tagged: "GRANT", InSchemas: n.Targtype == pg.GrantTargetType_ACL_TARGET_ALL_IN_SCHEMA, Grantor: roleName(n.Grantor)}
	if !n.IsGrant {
		s.tagged = "REVOKE"
	}
	if s.GrantAction, err = grantAction(n); err == nil {
		s.Names, err = b.objectNames(n.Objects)
	}
	return s, err
}

func alterDefaults(n *pg.AlterDefaultPrivilegesStmt) (*AlterDefaults, error) {
	action, err := grantAction(n.Action)
	s := &AlterDefaults{tagged: "ALTER DEFAULT PRIVILEGES", GrantAction: action}
	for _, item := range n.Options {
		switch option := item.GetDefElem(); {
		case option.Defname == "schemas" && s.Schemas == nil:
			s.Schemas = words(option.Arg.GetList().Items)
		case option.Defname == "roles" && s.Roles == nil:
			s.Roles = roleNames(option.Arg.GetList().Items)
		default:
			return nil, errorAt(option.Location, pgerror.SyntaxError, "conflicting or redundant options")
		}
	}
	if s.Roles == nil {
		s.Roles = []RoleName{{Keyword: CurrentUser}}
	}
	if s.Schemas != nil && s.Class == access.Schemas {
		err = cmp.Or[error](err, pgerror.New(pgerror.InvalidGrantOperation, "cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS"))
	}
	return s, err
}

func (b *binder) changeOwner(kind catalog.Kind, r *pg.RangeVar, object *pg.Node, ifExists bool, owner *pg.RoleSpec) (*ChangeOwner, error) {
	t, err := b.altered(kind, r, object, ifExists)
	return &ChangeOwner{tagged("ALTER " + Keyword(kind)), t, roleName(owner)}, err
}
