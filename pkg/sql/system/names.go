package system

// From names to OIDs and back: regclass and its kin, and format_type.

import (
	"cmp"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// object returns nil for one that is in another database too.
func (s *Source) object(oid types.OID) *catalog.Object {
	if o := s.Names.Get(oid); o != nil && !s.Names.IsForeign(o) {
		return o
	}
	return nil
}

// objectIn returns nil unless the object has a name in the space.
func (s *Source) objectIn(space catalog.Space, oid types.OID) *catalog.Object {
	if o := s.object(oid); o != nil && o.Kind.IsIn(space) {
		return o
	}
	return nil
}

func (s *Source) constrained(oid types.OID) *catalog.Object {
	if o := s.Names.Catalog.Constrained(s.Names.Tx, oid); o != nil && !s.Names.IsForeign(o) {
		return o
	}
	return nil
}

// Lookup implements expr.Catalog.
func (s *Source) Lookup(kind types.Kind, text string) (types.OID, error) {
	switch kind {
	case types.Regtype:
		return s.lookupType(text)
	case types.Regprocedure:
		return s.lookupOverload(text)
	}
	name, err := bind.ParseName(&s.Names, text)
	var o *catalog.Object
	switch {
	case err != nil:
	case kind == types.Regproc:
		return lookupProcedure(name, text)
	case kind == types.Regclass:
		if o, err = s.Names.Find(catalog.Relations, name); o == nil && err == nil {
			err = name.Undefined()
		}
	case name.Schema != "":
		err = pgerror.New(pgerror.InvalidName, "invalid name syntax")
	case kind == types.Regnamespace:
		if o = s.Names.Schema(name.Name); o == nil {
			err = catalog.Schema.Missing(name.Name)
		}
	default:
		if o = s.Names.In(catalog.Roles, 0, name.Name); o == nil {
			err = catalog.Role.Missing(name.Name)
		}
	}
	if err != nil {
		return 0, err
	}
	return o.OID, nil
}

// LookupDatabase implements expr.Catalog.
func (s *Source) LookupDatabase(name string) (types.OID, error) {
	if o := s.Names.In(catalog.Databases, 0, name); o != nil {
		return o.OID, nil
	}
	return 0, catalog.Database.Missing(name)
}

func (s *Source) lookupType(text string) (types.OID, error) {
	t, err := bind.ParseType(&s.Names, text)
	if err == nil {
		return t.OID(), nil
	}
	if name, invalid := bind.ParseName(&s.Names, text); invalid == nil { // it may be one that no value can have
		i := slices.IndexFunc(pseudoTypes, func(t expr.TypeRef) bool { return strings.Trim(t.Name, `"`) == name.Name })
		if i >= 0 && isBuiltIn(name) {
			return pseudoTypes[i].OID, nil
		}
		if o, _ := s.Names.Find(catalog.Types, name); o != nil {
			return o.OID, nil
		}
	}
	if pgerror.Is(err, pgerror.FeatureNotSupported) { // so that to_regtype tells a client that it is missing
		return 0, catalog.Type.Missing(text)
	}
	return 0, err
}

func isBuiltIn(n catalog.Name) bool { return n.Schema == "" || n.Schema == catalog.SystemSchemaName }

func noFunction(text string) error {
	return pgerror.New(pgerror.UndefinedFunction, `function "%s" does not exist`, text)
}

func lookupProcedure(name catalog.Name, text string) (types.OID, error) {
	switch oids := overloads()[name.Name]; {
	case len(oids) == 0 || !isBuiltIn(name):
		return 0, noFunction(text)
	case len(oids) > 1:
		return 0, pgerror.New(pgerror.AmbiguousFunction, `more than one function named "%s"`, text)
	default:
		return oids[0], nil
	}
}

// lookupOverload reads a string such as lower(text).
func (s *Source) lookupOverload(text string) (types.OID, error) {
	head, list, opens := strings.Cut(text, "(")
	list, closes := strings.CutSuffix(strings.TrimSpace(list), ")")
	if !opens || !closes {
		return 0, pgerror.New(pgerror.InvalidTextRepresentation, "expected a %s parenthesis", choose(opens, "right", "left"))
	}
	name, err := bind.ParseName(&s.Names, head)
	var args []types.OID
	for item := range strings.SplitSeq(list, ",") {
		if err == nil && strings.TrimSpace(list) != "" {
			args = append(args, 0)
			args[len(args)-1], err = s.lookupType(item)
		}
	}
	for _, oid := range overloads()[name.Name] {
		if err == nil && isBuiltIn(name) && slices.Equal(argumentOIDs(procedureAt(oid)), args) {
			return oid, nil
		}
	}
	return 0, cmp.Or(err, noFunction(text))
}

// Label implements expr.Catalog.
func (s *Source) Label(kind types.Kind, oid types.OID) string {
	switch kind {
	case types.Regtype:
		return s.typeName(oid, nil)
	case types.Regproc, types.Regprocedure:
		return procedureLabel(procedureAt(oid), kind == types.Regprocedure)
	case types.Regclass:
		if o := s.objectIn(catalog.Relations, oid); o != nil {
			return s.Names.ShortName(o).Quoted()
		}
	default:
		if o := s.objectIn(choose(kind == types.Regrole, catalog.Roles, catalog.Schemas), oid); o != nil {
			return parse.QuoteName(o.Name)
		}
	}
	return ""
}

func procedureLabel(r *expr.Routine, withArguments bool) string {
	switch {
	case r == nil:
		return ""
	case withArguments:
		names := make([]string, len(r.Args))
		for i, arg := range r.Args {
			names[i] = arg.Name
		}
		return parse.QuoteName(r.Name) + "(" + strings.Join(names, ",") + ")"
	}
	return catalog.Name{Schema: choose(len(overloads()[r.Name]) > 1, catalog.SystemSchemaName, ""), Name: r.Name}.Quoted()
}

// TypeName implements expr.Catalog.
func (s *Source) TypeName(oid types.OID, typmod *int32) string {
	return cmp.Or(s.typeName(oid, typmod), choose(oid == 0, "-", "???"))
}

var modifiedKinds = []types.Kind{
	types.Numeric, types.Varchar, types.Bpchar, types.Time, types.Timetz, types.Timestamp, types.Timestamptz, types.Interval,
}

func (s *Source) typeName(oid types.OID, typmod *int32) string {
	if k, known := types.KindOf(oid); known && oid != 0 {
		if typmod == nil || !slices.Contains(modifiedKinds, k.Element()) {
			return k.String()
		}
		return types.Type{Kind: k, Mod: max(*typmod+1, 0)}.String()
	}
	if i := slices.IndexFunc(pseudoTypes, func(t expr.TypeRef) bool { return t.OID == oid }); i >= 0 {
		return pseudoTypes[i].Name
	}
	element, isArray := types.SplitEnumOID(oid)
	if o := s.objectIn(catalog.Types, element); o != nil {
		return s.Names.ShortName(o).Quoted() + choose(isArray, "[]", "")
	}
	return ""
}

// IsVisible implements expr.Catalog.
func (s *Source) IsVisible(kind types.Kind, oid types.OID) (visible, exists bool) {
	o := s.objectIn(catalog.Relations, oid)
	if kind == types.Regtype {
		element, _ := types.SplitEnumOID(oid)
		o = s.objectIn(catalog.Types, element)
	}
	if o == nil || kind == types.Regproc {
		return true, s.Label(kind, oid) != ""
	}
	return s.Names.ShortName(o).Schema == "", true
}
