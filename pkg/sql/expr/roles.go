package expr

import (
	"drupe/pkg/access"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Roles serves the functions on roles and privileges.
type Roles interface {
	// User is the role whose rights count, and SessionUser the one before SET ROLE.
	User() string
	SessionUser() string
	// RoleName gives "" if there is no such role.
	RoleName(oid types.OID) string
	RoleOID(name string) (types.OID, error)
	// MayWatch reports whether the user may see what the sessions of a role are doing.
	MayWatch(role types.OID) bool
	// Inquire gives NULL if the object is given by an OID that nothing has.
	Inquire(Inquiry) (types.Value, error)
}

// Inquiry is a call of has_table_privilege or one of its kin.
type Inquiry struct {
	Sort         InquirySort
	Role, Column *Subject // nil if they are not given
	Object       Subject
	Privileges   string
}

// Subject is something that is given by its name, or else by its number.
type Subject struct {
	ByName bool
	Name   string
	Number int64
}

// InquirySort is the name of the function.
type InquirySort string

// The sorts.
const (
	OfTable     InquirySort = "has_table_privilege"
	OfAnyColumn InquirySort = "has_any_column_privilege"
	OfColumn    InquirySort = "has_column_privilege"
	OfSequence  InquirySort = "has_sequence_privilege"
	OfSchema    InquirySort = "has_schema_privilege"
	OfDatabase  InquirySort = "has_database_privilege"
	OfType      InquirySort = "has_type_privilege"
	OfRole      InquirySort = "pg_has_role"
)

func (r *registry) declareRoles() {
	const name, text, oid = types.Name, types.Text, types.Oid
	for _, sort := range []InquirySort{OfTable, OfAnyColumn, OfColumn, OfSequence, OfSchema, OfDatabase, OfType, OfRole} {
		subjects := []signature{{text}, {oid}}
		switch sort {
		case OfRole:
			subjects = []signature{{name}, {oid}}
		case OfColumn:
			subjects = []signature{{text, text}, {text, types.Int2}, {oid, text}, {oid, types.Int2}}
		default:
		}
		for _, role := range []signature{nil, {name}, {oid}} {
			for _, subject := range subjects {
				args := append(append(append(signature{}, role...), subject...), text)
				r.function(string(sort), args, types.Bool, inquire(sort, len(role))).is(Stable).inSession()
			}
		}
	}
	r.function("pg_get_userbyid", signature{oid}, name, func(c *call, a []types.Value) (types.Value, error) {
		if name := c.env.Session.RoleName(types.OID(a[0].Int)); name != "" {
			return types.TextValue(name), nil
		}
		return types.TextValue("unknown (OID=" + string(types.Append(nil, oid, a[0], nil)) + ")"), nil
	}).is(Stable).inSession()
	r.function("acldefault", signature{types.Char, oid}, text.Array(), defaultACL).is(Stable).inSession()
	r.expanding("aclexplode", signature{text.Array()}, types.Record, explodeACL,
		types.Field{Name: "grantor", Type: oid.Type()}, types.Field{Name: "grantee", Type: oid.Type()},
		types.Field{Name: "privilege_type", Type: text.Type()}, types.Field{Name: "is_grantable", Type: types.Bool.Type()},
	).is(Stable).inSession()
}

// inquire returns the body of a function whose object is at a position.
func inquire(sort InquirySort, at int) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		subject := func(i int) *Subject {
			return &Subject{c.kind(i) == types.Name || c.kind(i) == types.Text, string(a[i].Bytes), a[i].Int}
		}
		q := Inquiry{Sort: sort, Object: *subject(at), Privileges: string(a[len(a)-1].Bytes)}
		if at > 0 {
			q.Role = subject(0)
		}
		if sort == OfColumn {
			q.Column = subject(at + 1)
		}
		return c.env.Session.Inquire(q)
	}
}

func defaultACL(c *call, a []types.Value) (types.Value, error) {
	letter, b := string(types.Append(nil, types.Char, a[0], nil)), c.builder()
	class, known := map[string]access.Class{
		"r": access.Tables, "s": access.Sequences, "n": access.Schemas, "d": access.Databases, "T": access.Types, "f": access.Functions,
		"l": access.Types, "c": 0, // a language has the privileges of a type, and a column none
	}[letter]
	if !known {
		return types.Null, pgerror.Unsupported(`acldefault for objects of type "%s"`, letter)
	}
	for _, g := range class.Default(types.OID(a[1].Int)).Grants {
		b.Add(types.Text, types.TextValue(g.Text(c.env.Session.RoleName)))
	}
	return b.Array()
}

func explodeACL(c *call, a []types.Value, out *vector.Batch) error {
	for item := range types.ArrayOf(c.kind(0), a[0]).All() {
		g, err := access.ParseGrant(string(item.Bytes), c.env.Session.RoleOID)
		if err != nil {
			return err
		}
		for p := range g.Privileges.Each() {
			out.AppendRow(types.IntValue(g.Grantor), types.IntValue(g.Grantee), types.TextValue(p.Keyword()), types.BoolValue(g.Options&p != 0))
		}
	}
	return nil
}
