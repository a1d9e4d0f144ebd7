package ddl

import (
	"fmt"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

func (e Env) dropRoles(s *bind.DropRole) error {
	if !e.managesRoles() {
		return denied("permission denied to drop role")
	}
	err := e.LockMemberships()
	for i := 0; i < len(s.Roles) && err == nil; i++ {
		err = e.dropRole(s.Roles[i], s.IfExists)
	}
	return err
}

func (e Env) dropRole(n bind.RoleName, ifExists bool) error {
	if n.Keyword != 0 {
		return pgerror.New(pgerror.InvalidParameterValue, "cannot use special role specifier in DROP ROLE")
	}
	o, err := e.LockIf(catalog.Roles, catalog.Name{Name: n.Name}, lock.AccessExclusive, func(o *catalog.Object) error {
		switch {
		case o.OID == e.Path.Role:
			return pgerror.New(pgerror.ObjectInUse, "current user cannot be dropped")
		case o.OID == e.SessionRole():
			return pgerror.New(pgerror.ObjectInUse, "session user cannot be dropped")
		case o.Role.Superuser && !e.IsSuperuser():
			return denied("must be superuser to drop superusers")
		case catalog.IsBuiltInRole(o.OID):
			return pgerror.New(pgerror.DependentObjectsStillExist, "cannot drop role %s because it is required by the database system", o.Name)
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case o == nil:
		return e.unless(ifExists, catalog.Role.Missing(n.Name))
	}
	if uses := e.describeUses(o.OID); uses != "" {
		return pgerror.New(pgerror.DependentObjectsStillExist, `role "%s" cannot be dropped because some objects depend on it`, o.Name).
			WithDetail("%s", uses)
	}
	for _, member := range e.Catalog.List(e.Tx, catalog.Role) {
		if membership(member, o.OID) >= 0 {
			if err := e.removeMember(o, member, false); err != nil {
				return err
			}
		}
	}
	return e.ChangeCatalog(catalog.Change{Remove: []types.OID{o.OID}})
}

// describeUses lists what names a role, and only counts that of other databases.
func (e Env) describeUses(role types.OID) string {
	const maxLines = 100
	var lines, others []string
	counts := map[string]int{}
	for _, o := range e.Mentioning(role) {
		switch database := e.DatabaseOf(o); {
		case e.Catalog.IsAbandoned(e.Get(o.Parent)):
		case o.Kind != catalog.Database && database.OID != e.Path.Database:
			if counts[database.Name]++; counts[database.Name] == 1 {
				others = append(others, database.Name)
			}
		default:
			lines = append(lines, e.usesIn(o, role)...)
		}
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "and "+counted(len(lines)-maxLines, "other object"))
	}
	for _, name := range others {
		lines = append(lines, counted(counts[name], "object")+" in database "+name)
	}
	return strings.Join(lines, "\n")
}

func (e Env) usesIn(o *catalog.Object, role types.OID) (lines []string) {
	add := func(owner types.OID, acl *access.ACL, what string) {
		if owner == role {
			lines = append(lines, "owner of "+what)
		} else if acl.Mentions(role) {
			lines = append(lines, "privileges for "+what)
		}
	}
	add(o.Owner, o.ACL, e.describe(o))
	for _, d := range o.Defaults {
		what := fmt.Sprintf("default privileges on new %ss belonging to role %s", d.Class, e.RoleName(d.Role))
		if o.Kind == catalog.Schema {
			what += " in schema " + o.Name
		}
		add(d.Role, d.ACL, what)
	}
	return lines
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
