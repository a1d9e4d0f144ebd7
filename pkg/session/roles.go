package session

// The SQL functions on roles and privileges.

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func denied(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InsufficientPrivilege, format, args...)
}

func (d definer) SessionRole() types.OID { return d.s.settings.Values().SessionUser.OID }

func (d definer) CheckSetting(a bind.Assignment) (string, error) {
	if a.Default {
		return d.s.settings.CheckDefault(a.Name, nil)
	}
	return d.s.settings.CheckDefault(a.Name, &a.Value)
}

func (f functions) User() string {
	user := f.settings.Values().CurrentUser()
	return cmp.Or(f.RoleName(user.OID), user.Name)
}

func (f functions) SessionUser() string {
	user := f.settings.Values().SessionUser
	return cmp.Or(f.RoleName(user.OID), user.Name)
}

func (f functions) RoleName(oid types.OID) string          { return new(f.reader()).RoleName(oid) }
func (f functions) RoleOID(name string) (types.OID, error) { return new(f.reader()).RoleOID(name) }

func (f functions) MayWatch(role types.OID) bool {
	names := f.reader()
	return names.HasRightsOf(role) || names.HasRightsOf(catalog.ReadAllStats)
}

const columnPrivileges = access.Select | access.Insert | access.Update | access.References

var inquiries = map[expr.InquirySort]struct {
	kind  catalog.Kind
	valid access.Privileges
}{
	expr.OfTable:     {catalog.Table, access.Tables.All()},
	expr.OfAnyColumn: {catalog.Table, columnPrivileges},
	expr.OfColumn:    {catalog.Table, columnPrivileges},
	expr.OfSequence:  {catalog.Sequence, access.Sequences.All()},
	expr.OfSchema:    {catalog.Schema, access.Schemas.All()},
	expr.OfDatabase:  {catalog.Database, access.Databases.All()},
	expr.OfType:      {catalog.Type, access.Types.All()},
	expr.OfRole:      {catalog.Role, 0},
}

func (f functions) Inquire(q expr.Inquiry) (_ types.Value, err error) {
	names := new(f.reader())
	role, sort := names.Path.Role, inquiries[q.Sort]
	switch r := q.Role; {
	case r == nil:
	case !r.ByName:
		role = types.OID(r.Number)
	case r.Name == "public" && q.Sort != expr.OfRole:
		role = access.Public
	default:
		if role, err = names.RoleOID(r.Name); err != nil {
			return types.Null, err
		}
	}
	o, err := findSubject(names, sort.kind, q.Object)
	if o == nil {
		return types.Null, err
	}
	if c := q.Column; c != nil && !slices.ContainsFunc(o.Columns(), func(column table.Column) bool {
		return c.ByName && c.Name == column.Name || !c.ByName && c.Number == int64(column.ID)
	}) {
		if c.ByName {
			err = pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, c.Name, o.Name)
		}
		return types.Null, err
	}
	has := false
	for word := range strings.SplitSeq(q.Privileges, ",") {
		word = strings.TrimSpace(word)
		answer, known := ask(names.As(role), o, sort.valid, strings.ToUpper(word))
		if !known {
			return types.Null, pgerror.New(pgerror.InvalidParameterValue, `unrecognized privilege type: "%s"`, word)
		}
		has = has || answer
	}
	return types.BoolValue(has), nil
}

func findSubject(names *catalog.Reader, kind catalog.Kind, s expr.Subject) (o *catalog.Object, err error) {
	space, name := kind.Space(), catalog.Name{Name: s.Name}
	if s.ByName && (space == catalog.Relations || space == catalog.Types) {
		if name, err = bind.ParseName(names, s.Name); err != nil {
			return nil, err
		}
	}
	if s.ByName {
		o, err = names.Find(space, name)
	} else if o = names.Get(types.OID(s.Number)); o != nil && o.Kind.Space() != space {
		o = nil
	}
	switch {
	case o != nil && kind == catalog.Sequence && o.Kind != kind:
		return nil, kind.Mismatch(o.Name)
	case o != nil || err != nil:
		return o, err
	case kind == catalog.Type && isBuiltInType(s):
		return &catalog.Object{Kind: kind, OID: catalog.SystemSchema, Owner: catalog.FirstSuperuser}, nil
	case !s.ByName:
		return nil, nil
	case space == catalog.Relations:
		return nil, name.Undefined()
	}
	return nil, kind.Missing(name.String())
}

func isBuiltInType(s expr.Subject) bool {
	if !s.ByName {
		_, known := types.KindOf(types.OID(s.Number))
		return known
	}
	_, err := types.Named(s.Name, nil)
	return err == nil
}

// ask answers for one privilege, such as SELECT WITH GRANT OPTION.
func ask(who *catalog.Reader, o *catalog.Object, valid access.Privileges, word string) (has, known bool) {
	word, option := strings.CutSuffix(word, " WITH GRANT OPTION")
	if o.Kind != catalog.Role {
		held, options := who.Rights(o)
		if option {
			held = options
		}
		return held&access.Named(word) != 0, valid&access.Named(word) != 0
	}
	switch word, admin := strings.CutSuffix(word, " WITH ADMIN OPTION"); {
	case word != "USAGE" && word != "MEMBER":
		return false, false
	case option || admin:
		return who.Administers(o.OID), true
	case word == "USAGE":
		return who.HasRightsOf(o.OID), true
	}
	return who.MayBecome(o.OID), true
}
