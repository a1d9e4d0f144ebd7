package session

import (
	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/types"
)

// LogIn returns the settings of a client that has proved who it is, if its role may
// connect to a database.
func (h *Host) LogIn(defaults *settings.Values, database types.OID, params map[string]string) (*settings.Settings, error) {
	names := &catalog.Reader{Catalog: h.Catalog, Path: catalog.Path{Database: database}}
	role := names.Role(params["user"])
	switch {
	case role == nil || !role.Role.Login:
		return nil, pgerror.New(pgerror.InvalidAuthorizationSpecification, `role "%s" is not permitted to log in`, params["user"])
	case !names.As(role.OID).Can(names.Get(database), access.Connect):
		return nil, denied(`permission denied for database "%s"`, params["database"]).WithDetail("User does not have CONNECT privilege.")
	}
	own := defaults.For(role, names)
	own.Database = database
	return settings.New(own, params)
}

// CheckRoom refuses a session that is beyond its role's limit, or would take a place
// that is kept for superusers. It is for the function that Registry.Open calls.
func (h *Host) CheckRoom(v *settings.Values) error {
	if v.Login.Superuser {
		return nil
	}
	if h.Sessions.limit-len(h.Sessions.sessions) <= v.ReservedConnections {
		return pgerror.New(pgerror.TooManyConnections, "remaining connection slots are reserved for non-replication superuser connections")
	}
	limit, count := (&catalog.Reader{Catalog: h.Catalog}).Attributes(v.Login.OID).ConnectionLimit, int32(0)
	for _, s := range h.Sessions.sessions {
		if s.login == v.Login.OID {
			count++
		}
	}
	if limit >= 0 && count >= limit {
		return pgerror.New(pgerror.TooManyConnections, `too many connections for role "%s"`, v.Login.Name)
	}
	return nil
}
