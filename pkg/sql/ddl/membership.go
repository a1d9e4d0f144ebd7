package ddl

import (
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

func (e Env) grantRole(s *bind.GrantRole) error {
	if len(s.Groups) == 0 || len(s.Members) == 0 {
		return nil
	}
	check := func() ([]*catalog.Object, error) {
		groups, err := e.findRoles(s.Groups)
		for i := 0; i < len(groups) && err == nil; i++ {
			err = e.checkAdministers(groups[i])
		}
		return groups, err
	}
	if _, err := check(); err != nil {
		return err
	}
	if err := e.LockMemberships(); err != nil {
		return err
	}
	groups, err := check()
	if err != nil {
		return err
	}
	grantor, err := e.grantor(s.Grantor)
	if err != nil {
		return err
	}
	if grantor != e.Path.Role && !e.IsSuperuser() {
		return denied("must be superuser to set grantor")
	}
	for _, group := range groups {
		for _, name := range s.Members {
			member, err := e.findRole(name)
			if err == nil && s.Revoke {
				err = e.removeMember(group, member, s.Admin)
			} else if err == nil {
				err = e.addMember(group, member, catalog.Membership{Group: group.OID, Grantor: grantor, Admin: s.Admin})
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// grantor returns the role of a GRANTED BY, which may be absent.
func (e Env) grantor(name bind.RoleName) (types.OID, error) {
	if name == (bind.RoleName{}) {
		return e.Path.Role, nil
	}
	o, err := e.findRole(name)
	if err != nil {
		return 0, err
	}
	return o.OID, nil
}

func (e Env) checkAdministers(group *catalog.Object) error {
	switch {
	case group.Role.Superuser && !e.IsSuperuser():
		return denied("must be superuser to alter superusers")
	case !e.managesRoles() && !e.Administers(group.OID):
		return denied(`must have admin option on role "%s"`, group.Name)
	}
	return nil
}

// membership returns a position in a role's groups, or -1.
func membership(member *catalog.Object, group types.OID) int {
	return slices.IndexFunc(member.Role.Groups, func(m catalog.Membership) bool { return m.Group == group })
}

func unchecked(*catalog.Object) error { return nil }

func (e Env) addMember(group, member *catalog.Object, m catalog.Membership) error {
	switch {
	case group.OID == catalog.DatabaseOwner:
		return pgerror.New(pgerror.FeatureNotSupported, `role "%s" cannot have explicit members`, group.Name)
	case member.OID == catalog.DatabaseOwner:
		return pgerror.New(pgerror.FeatureNotSupported, `role "%s" cannot be a member of any role`, member.Name)
	case e.As(group.OID).BelongsTo(member.OID):
		return pgerror.New(pgerror.InvalidGrantOperation, `role "%s" is a member of role "%s"`, group.Name, member.Name)
	}
	return e.editRole(member, unchecked, func(o *catalog.Object) error {
		switch i := membership(o, group.OID); {
		case i < 0:
			o.Role.Groups = append(o.Role.Groups, m)
		case m.Admin && !o.Role.Groups[i].Admin:
			o.Role.Groups[i] = m
		default:
			e.Notice(notice(`role "%s" is already a member of role "%s"`, o.Name, group.Name))
		}
		return nil
	})
}

func (e Env) removeMember(group, member *catalog.Object, onlyAdmin bool) error {
	return e.editRole(member, unchecked, func(o *catalog.Object) error {
		switch i := membership(o, group.OID); {
		case i < 0:
			e.warn(pgerror.GeneralWarning, `role "%s" is not a member of role "%s"`, o.Name, group.Name)
		case onlyAdmin:
			o.Role.Groups[i].Admin = false
		default:
			o.Role.Groups = slices.Delete(o.Role.Groups, i, i+1)
		}
		return nil
	})
}

func (e Env) warn(code pgerror.Code, format string, args ...any) {
	e.Notice(pgerror.New(code, format, args...).WithSeverity(pgerror.Warning))
}
