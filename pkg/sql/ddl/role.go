package ddl

// Whoever makes something name a role holds an AccessShare lock on it, whoever
// alters it Exclusive, and whoever drops it AccessExclusive.

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

func denied(format string, args ...any) error {
	return pgerror.New(pgerror.InsufficientPrivilege, format, args...)
}

// findRole returns a role that must exist.
func (e Env) findRole(n bind.RoleName) (*catalog.Object, error) {
	switch n.Keyword {
	case bind.CurrentUser:
		return e.lockRole(e.Path.Role, lock.AccessShare)
	case bind.SessionUser:
		return e.lockRole(e.SessionRole(), lock.AccessShare)
	case bind.Everybody:
		return nil, catalog.Role.Missing("public")
	}
	o, err := e.Lock(catalog.Roles, catalog.Name{Name: n.Name}, lock.AccessShare)
	if o == nil && err == nil {
		err = catalog.Role.Missing(n.Name)
	}
	return o, err
}

func (e Env) findRoles(names []bind.RoleName) (roles []*catalog.Object, err error) {
	roles = make([]*catalog.Object, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		roles[i], err = e.findRole(names[i])
	}
	return roles, err
}

func (e Env) lockRole(oid types.OID, mode lock.Mode) (*catalog.Object, error) {
	o, err := e.LockOID(oid, mode)
	if o == nil && err == nil {
		err = pgerror.New(pgerror.UndefinedObject, "role %d was concurrently dropped", oid)
	}
	return o, err
}

// editRole changes a copy of a role. The check comes before the lock, and again under it.
func (e Env) editRole(o *catalog.Object, check, edit func(*catalog.Object) error) error {
	err := check(o)
	if err == nil {
		o, err = e.lockRole(o.OID, lock.Exclusive)
	}
	if err == nil {
		err = check(o)
	}
	if err != nil {
		return err
	}
	altered := *o
	altered.Role = new(*o.Role)
	altered.Role.Groups, altered.Role.Settings = slices.Clone(o.Role.Groups), slices.Clone(o.Role.Settings)
	if err := edit(&altered); err != nil {
		return err
	}
	return e.put(&altered)
}

func (e Env) managesRoles() bool { return e.IsSuperuser() || e.Self().CreateRole }

func checkRoleName(name, detail string) error {
	if strings.HasPrefix(name, "pg_") {
		return pgerror.New(pgerror.ReservedName, `role name "%s" is reserved`, name).WithDetail("%s", detail)
	}
	return nil
}

const reservedPrefix, reservedRole = `Role names starting with "pg_" are reserved.`, "Cannot alter reserved roles."

func isSet(flag *bool) bool { return flag != nil && *flag }

func (e Env) createRole(s *bind.CreateRole) error {
	switch {
	case e.IsSuperuser():
	case isSet(s.Superuser):
		return denied("must be superuser to create superusers")
	case isSet(s.Replication):
		return denied("must be superuser to create replication users")
	case isSet(s.BypassRLS):
		return denied("must be superuser to create bypassrls users")
	case !e.managesRoles():
		return denied("permission denied to create role")
	}
	o := &catalog.Object{Kind: catalog.Role, OID: e.Catalog.NewOID(), Name: s.Name, Role: catalog.NewRoleDefinition()}
	if err := cmp.Or(checkRoleName(s.Name, reservedPrefix), e.applyOptions(o.Role, s.RoleOptions)); err != nil {
		return err
	}
	err, self := e.put(o), []bind.RoleName{{Name: s.Name}}
	for _, g := range []*bind.GrantRole{
		{Groups: s.Groups, Members: self}, {Groups: self, Members: s.Admins, Admin: true}, {Groups: self, Members: s.Members},
	} {
		if err == nil {
			err = e.grantRole(g)
		}
	}
	return err
}

func (e Env) applyOptions(r *catalog.RoleDefinition, o bind.RoleOptions) (err error) {
	for field, flag := range map[*bool]*bool{
		&r.Superuser: o.Superuser, &r.Inherit: o.Inherit, &r.CreateRole: o.CreateRole, &r.CreateDB: o.CreateDB,
		&r.Login: o.Login, &r.Replication: o.Replication, &r.BypassRLS: o.BypassRLS,
	} {
		*field = *cmp.Or(flag, field)
	}
	r.ConnectionLimit = *cmp.Or(o.ConnectionLimit, &r.ConnectionLimit)
	if o.ValidUntil != nil {
		until, err := types.Parse(types.Timestamptz.Type(), []byte(*o.ValidUntil), &e.Expr.Style, nil)
		if err != nil {
			return err
		}
		r.ValidUntil = &until.Int
	}
	if o.Password != nil {
		if r.Password, err = access.NewVerifier(*o.Password); err == nil && r.Password.Matches("") {
			e.Notice(notice("empty string is not a valid password, clearing password"))
			o.NoPassword = true
		}
	}
	if o.NoPassword {
		r.Password = nil
	}
	return err
}

// errFirstSuperuser keeps the owner of the cluster's directory from being locked out.
var errFirstSuperuser = pgerror.New(pgerror.FeatureNotSupported, `role "%s" must stay a superuser that can log in`, catalog.FirstSuperuserName).
	WithHint("To keep it from logging in by password, give it PASSWORD NULL.")

func (e Env) alterRole(s *bind.AlterRole) error {
	o, err := e.findRole(s.Role)
	if err != nil {
		return err
	}
	check := func(o *catalog.Object) error {
		onlyPassword := cmp.Or(s.Inherit, s.CreateRole, s.CreateDB, s.Login) == nil && s.ConnectionLimit == nil && s.ValidUntil == nil
		switch {
		case e.IsSuperuser():
		case o.Role.Superuser || s.Superuser != nil:
			return denied("must be superuser to alter superuser roles or change superuser attribute")
		case o.Role.Replication || s.Replication != nil:
			return denied("must be superuser to alter replication roles or change replication attribute")
		case s.BypassRLS != nil:
			return denied("must be superuser to change bypassrls attribute")
		case e.managesRoles():
		case !onlyPassword || o.OID != e.Path.Role:
			return denied("permission denied")
		}
		return checkRoleName(o.Name, reservedRole)
	}
	return e.editRole(o, check, func(o *catalog.Object) error {
		err := e.applyOptions(o.Role, s.RoleOptions)
		if o.OID == catalog.FirstSuperuser && (!o.Role.Superuser || !o.Role.Login) {
			return errFirstSuperuser
		}
		return err
	})
}

func (e Env) configureRole(s *bind.ConfigureRole) error {
	o, err := e.findRole(s.Role)
	if err != nil {
		return err
	}
	check := func(o *catalog.Object) error {
		switch {
		case o.Role.Superuser && !e.IsSuperuser():
			return denied("must be superuser to alter superusers")
		case !e.managesRoles() && o.OID != e.Path.Role:
			return denied("permission denied")
		}
		return checkRoleName(o.Name, reservedRole)
	}
	return e.editRole(o, check, func(o *catalog.Object) error {
		r := o.Role
		if s.Set.ResetAll { // but for those that only a superuser may change
			r.Settings = slices.DeleteFunc(r.Settings, func(old catalog.RoleSetting) bool {
				_, err := e.CheckSetting(bind.Assignment{Name: old.Name, Default: true})
				return err == nil
			})
		}
		for _, a := range s.Set.Assignments {
			name, err := e.CheckSetting(a)
			switch i := slices.IndexFunc(r.Settings, func(old catalog.RoleSetting) bool { return old.Name == name }); {
			case err != nil:
				return err
			case i >= 0 && a.Default:
				r.Settings = slices.Delete(r.Settings, i, i+1)
			case i >= 0:
				r.Settings[i].Value = a.Value
			case !a.Default:
				r.Settings = append(r.Settings, catalog.RoleSetting{Name: name, Value: a.Value})
			}
		}
		return nil
	})
}

func (e Env) renameRole(s *bind.RenameRole) error {
	o, err := e.findRole(bind.RoleName{Name: s.Name})
	if err != nil {
		return err
	}
	check := func(o *catalog.Object) error {
		switch {
		case o.OID == e.SessionRole():
			return pgerror.New(pgerror.FeatureNotSupported, "session user cannot be renamed")
		case o.OID == e.Path.Role:
			return pgerror.New(pgerror.FeatureNotSupported, "current user cannot be renamed")
		case o.Role.Superuser && !e.IsSuperuser():
			return denied("must be superuser to rename superusers")
		case !e.managesRoles():
			return denied("permission denied to rename role")
		case o.OID == catalog.FirstSuperuser:
			return errFirstSuperuser
		}
		return cmp.Or(checkRoleName(o.Name, reservedPrefix), checkRoleName(s.NewName, reservedPrefix))
	}
	return e.editRole(o, check, func(o *catalog.Object) error {
		o.Name = s.NewName
		_, err := e.reserve(o, false)
		return err
	})
}
