package bind

// Names in the catalog. Functions, operators and collations are all built in.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

// RelationName reads the one, two or three parts of a name.
func RelationName(names *catalog.Reader, parts []string) (catalog.Name, error) {
	switch n := len(parts); {
	case n == 1:
		return catalog.Name{Name: parts[0]}, nil
	case n > 3:
		return catalog.Name{}, pgerror.New(pgerror.SyntaxError, "improper qualified name (too many dotted names): %s", strings.Join(parts, "."))
	case n == 3 && parts[0] != names.Database():
		return catalog.Name{}, pgerror.New(pgerror.FeatureNotSupported, "cross-database references are not implemented: %s", strings.Join(parts, "."))
	default:
		return catalog.Name{Schema: parts[n-2], Name: parts[n-1]}, nil
	}
}

// ParseName reads a string such as public."T".
func ParseName(names *catalog.Reader, text string) (catalog.Name, error) {
	parts := parse.Names(text, ".")
	if parts == nil {
		return catalog.Name{}, pgerror.New(pgerror.InvalidName, "invalid name syntax")
	}
	return RelationName(names, parts)
}

func (b *binder) nameOf(r *pg.RangeVar) (catalog.Name, error) {
	if r.Catalogname != "" && r.Catalogname != b.catalog.Database() {
		return catalog.Name{}, errorAt(r.Location, pgerror.FeatureNotSupported,
			`cross-database references are not implemented: "%s.%s.%s"`, r.Catalogname, r.Schemaname, r.Relname)
	}
	return catalog.Name{Schema: r.Schemaname, Name: r.Relname}, nil
}

// builtinName strips pg_catalog from the name of a function, operator or
// collation. A name in another schema keeps it, so that it matches nothing.
func (b *binder) builtinName(parts []*pg.Node, offset int32) (string, error) {
	if len(parts) == 1 {
		return lastWord(parts), nil
	}
	name, err := RelationName(b.catalog, words(parts))
	switch {
	case err != nil:
		return "", locate(err, offset)
	case name.Schema == catalog.SystemSchemaName:
		return name.Name, nil
	case b.catalog.Schema(name.Schema) == nil:
		return "", catalog.Schema.Missing(name.Schema).At(int(offset))
	}
	return name.String(), nil
}

// missingCatalogs are well-known relations of PostgreSQL that Drupe lacks.
var missingCatalogs = strings.Fields(`
	pg_stats pg_statistic pg_shdepend pg_stat_all_tables pg_stat_user_tables pg_stat_user_indexes pg_stat_database
	pg_stat_replication pg_replication_slots pg_timezone_names pg_timezone_abbrevs
	information_schema.routines information_schema.parameters information_schema.domains information_schema.element_types`)

func isMissingCatalog(n catalog.Name) bool {
	return slices.Contains(missingCatalogs, strings.TrimPrefix(n.String(), catalog.SystemSchemaName+"."))
}

// relation locks what r names. Errors point at the offset.
func (b *binder) relation(r *pg.RangeVar, mode lock.Mode, offset int32) (*catalog.Object, error) {
	if pin := b.pinAt(r.Location); pin != nil {
		return b.lockPinned(pin, mode)
	}
	name, err := b.nameOf(r)
	if err != nil {
		return nil, err
	}
	switch o, err := b.catalog.Lock(catalog.Relations, name, mode); {
	case o == nil && err == nil && isMissingCatalog(name):
		return nil, unsupported(offset, "the system catalog %s", name)
	case o == nil && (err == nil || offset != nowhere && pgerror.Is(err, pgerror.InvalidSchemaName)):
		return nil, name.Undefined().At(int(offset))
	case err != nil:
		return nil, err
	case o.Kind == catalog.Index:
		return nil, errorAt(offset, pgerror.WrongObjectType, `"%s" is an index`, o.Name)
	default:
		return o, nil
	}
}

func (b *binder) namedType(n *pg.TypeName) (types.Type, error) {
	if err := refuse(
		feature{n.Setof, "SETOF", n.Location},
		feature{n.PctType, "%TYPE", n.Location},
	); err != nil {
		return types.Type{}, err
	}
	t, err := b.elementType(n)
	if err == nil && len(n.ArrayBounds) > 0 {
		return arrayType(t, n.Location)
	}
	return t, locate(err, n.Location)
}

func (b *binder) elementType(n *pg.TypeName) (_ types.Type, err error) {
	if pin := b.pinAt(n.Location); pin != nil && pin.Name != "" {
		return b.pinnedEnum(pin)
	}
	name, err := RelationName(b.catalog, words(n.Names))
	mods := make([]int32, len(n.Typmods))
	for i := 0; err == nil && i < len(mods); i++ {
		mods[i], err = typeModifier(n.Typmods[i])
	}
	if err != nil {
		return types.Type{}, err
	}
	if name.Schema == "" || name.Schema == catalog.SystemSchemaName {
		if t, err := types.Named(name.Name, mods); !pgerror.Is(err, pgerror.UndefinedObject) {
			return t, err
		}
	}
	t, err := b.definedType(name)
	if err == nil && len(mods) > 0 {
		err = pgerror.New(pgerror.SyntaxError, `type modifier is not allowed for type "%s"`, name)
	}
	b.pinType(n.Location, t)
	return t, err
}

// definedType finds an enum, or by a name such as _mood its array.
func (b *binder) definedType(name catalog.Name) (types.Type, error) {
	o, err := b.catalog.Lock(catalog.Types, name, lock.AccessShare)
	kind := types.Enum
	if element, isArray := strings.CutPrefix(name.Name, "_"); isArray && o == nil && err == nil {
		o, err = b.catalog.Lock(catalog.Types, catalog.Name{Schema: name.Schema, Name: element}, lock.AccessShare)
		kind = kind.Array()
	}
	switch {
	case o == nil:
		return types.Type{}, cmp.Or[error](err, catalog.Type.Missing(name.String()))
	case o.Kind != catalog.Type:
		return types.Type{}, pgerror.Unsupported("the row type of %s", o.Kind.WithArticle())
	}
	return b.catalog.Enum(o, kind), nil
}

func typeModifier(n *pg.Node) (int32, error) {
	text, ok := constantText(n.GetAConst())
	if fields := n.GetColumnRef().GetFields(); len(fields) == 1 {
		text, ok = lastWord(fields), true
	}
	if !ok {
		return 0, pgerror.New(pgerror.SyntaxError, "type modifiers must be simple constants or identifiers")
	}
	mod, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0, pgerror.New(pgerror.InvalidTextRepresentation, `invalid input syntax for type integer: "%s"`, text)
	}
	return int32(mod), nil
}

// checkCollation accepts the collation that all text has anyway.
func (b *binder) checkCollation(c *pg.CollateClause, k types.Kind) error {
	switch k {
	case types.Unknown, types.Text, types.Varchar, types.Bpchar, types.Name:
	default:
		return errorAt(c.Location, pgerror.DatatypeMismatch, "collations are not supported by type %s", k)
	}
	name, err := b.builtinName(c.Collname, c.Location)
	if err == nil && !slices.Contains([]string{"C", "POSIX", "default", "ucs_basic"}, name) {
		return unsupported(c.Location, `collation "%s"`, name).WithHint(`Text sorts bytewise, as with COLLATE "C".`)
	}
	return err
}

// ParseType reads a string such as varchar(10)[].
func ParseType(names *catalog.Reader, text string) (types.Type, error) {
	n, err := parseExpression("NULL::" + text)
	if cast := n.GetTypeCast(); err == nil && cast.GetArg().GetAConst() != nil {
		var t types.Type
		if t, err = (&binder{catalog: names}).namedType(cast.TypeName); err == nil {
			return t, nil
		}
	}
	return types.Type{}, inStored(cmp.Or[error](err, pgerror.New(pgerror.SyntaxError, `invalid type name "%s"`, text)), "")
}
