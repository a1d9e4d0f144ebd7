package settings

// Who the user is. It is kept with the settings, since it changes and rolls back as they do.

import (
	"cmp"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// User is a role as it was when the session took it on. Checks ask the catalog.
type User struct {
	OID       types.OID
	Name      string
	Superuser bool
}

func userOf(o *catalog.Object) User { return User{o.OID, o.Name, o.Role.Superuser} }

// Identity is the roles that a session goes by.
type Identity struct {
	Login       User // who authenticated
	SessionUser User // who that is, or has become by SET SESSION AUTHORIZATION
	role        User // of SET ROLE, or zero
}

// CurrentUser returns the role whose rights count.
func (i Identity) CurrentUser() User { return cmp.Or(i.role, i.SessionUser) }

// For returns a node's values with the identity and the defaults of a role that has logged in.
func (v *Values) For(role *catalog.Object, names *catalog.Reader) *Values {
	v = v.clone()
	v.Login, v.SessionUser, v.catalog = userOf(role), userOf(role), func() *catalog.Reader { return names }
	for _, d := range role.Role.Settings {
		// One that is no longer valid must not keep the role out.
		if s, err := changeable(d.Name, anyTime); err == nil {
			if next := v.clone(); s.set(next, s.name, d.Value) == nil {
				v = next
			}
		}
	}
	return v
}

// SetCatalog says where the session finds roles. Call it straight after New.
func (s *Settings) SetCatalog(reader func() *catalog.Reader) { s.initial.catalog = reader }

// ResetIdentity undoes SET ROLE and SET SESSION AUTHORIZATION.
func (s *Settings) ResetIdentity() {
	s.session, s.current = s.session.clone(), s.current.clone()
	s.session.Identity, s.current.Identity = s.initial.Identity, s.initial.Identity
}

// CheckDefault returns the proper name of a setting that the current role may give
// a default, which is nil if it is to lose one.
func (s *Settings) CheckDefault(name string, value *string) (string, error) {
	found, err := s.current.permitted(name, anyTime)
	switch {
	case err != nil:
		return "", err
	case found.scope == inTransaction:
		_, err = changeable(name, atConnect)
	case value != nil:
		err = found.set(s.current.clone(), found.name, *value)
	}
	return found.name, err
}

// permitted is changeable, by the current role.
func (v *Values) permitted(name string, now scope) (*setting, error) {
	s, err := changeable(name, now)
	if err == nil && s.privileged && v.catalog != nil && !v.catalog().As(v.CurrentUser().OID).IsSuperuser() {
		return nil, pgerror.New(pgerror.InsufficientPrivilege, `permission denied to set parameter "%s"`, s.name)
	}
	return s, err
}

func (v *Values) findUser(name string) (User, error) {
	if v.catalog != nil {
		if o := v.catalog().Role(name); o != nil {
			return userOf(o), nil
		}
	}
	return User{}, pgerror.New(pgerror.InvalidParameterValue, `role "%s" does not exist`, name)
}

func sessionUser() field {
	return field{
		set: func(v *Values, _, name string) error {
			user, err := v.findUser(name)
			if err == nil && user.OID != v.Login.OID && !v.catalog().As(v.Login.OID).IsSuperuser() {
				err = pgerror.New(pgerror.InsufficientPrivilege, `permission denied to set session authorization "%s"`, name)
			}
			v.SessionUser, v.role = user, User{}
			return err
		},
		show: func(v *Values) string { return v.SessionUser.Name },
		copy: func(to, from *Values) { to.Identity = from.Identity },
	}
}

func currentRole() field {
	const none = "none"
	return field{
		set: func(v *Values, _, name string) (err error) {
			if v.role = (User{}); name == none {
				return nil
			}
			if v.role, err = v.findUser(name); err == nil && !v.catalog().As(v.SessionUser.OID).MayBecome(v.role.OID) {
				err = pgerror.New(pgerror.InsufficientPrivilege, `permission denied to set role "%s"`, name)
			}
			return err
		},
		show: func(v *Values) string { return cmp.Or(v.role.Name, none) },
		copy: func(to, from *Values) { to.role = from.role },
	}
}
