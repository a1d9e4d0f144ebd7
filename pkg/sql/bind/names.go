package bind

// Names in the catalog. There are two schemas: tables are in public, and all
// that is built in is in pg_catalog, which is searched first.

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const (
	userSchema   = "public"
	systemSchema = "pg_catalog"
)

func checkSchema(schema string) *pgerror.Error {
	if schema == "" || schema == userSchema || schema == systemSchema {
		return nil
	}
	return pgerror.New(pgerror.InvalidSchemaName, `schema "%s" does not exist`, schema)
}

func crossDatabase(offset int32) error {
	return unsupported(offset, "a name qualified by a database")
}

// builtinName strips pg_catalog from the name of a function, operator, type or
// collation. A name in public keeps its schema, so that it matches nothing.
func builtinName(parts []*pg.Node, offset int32) (string, error) {
	name := lastWord(parts)
	if len(parts) == 1 {
		return name, nil
	}
	if len(parts) > 2 {
		return "", crossDatabase(offset)
	}
	schema := lastWord(parts[:1])
	if schema == systemSchema {
		return name, nil
	}
	if err := checkSchema(schema); err != nil {
		return "", err.At(int(offset))
	}
	return schema + "." + name, nil
}

// view returns the system view that r names, or nil.
func (b *binder) view(r *pg.RangeVar) *ViewSource {
	if r.Schemaname == "" || r.Schemaname == systemSchema {
		if view, ok := b.catalog.View(r.Relname); ok {
			return view
		}
	}
	return nil
}

func mayBeTable(r *pg.RangeVar) bool { return r.Schemaname == "" || r.Schemaname == userSchema }

// missingCatalogs are well-known relations of PostgreSQL that Drupe lacks.
var missingCatalogs = strings.Fields(`
	pg_am pg_attrdef pg_attribute pg_authid pg_class pg_collation pg_constraint pg_database pg_depend
	pg_description pg_enum pg_extension pg_index pg_indexes pg_inherits pg_namespace pg_proc pg_roles
	pg_sequence pg_sequences pg_settings pg_stat_user_tables pg_stats pg_tables pg_tablespace pg_trigger
	pg_type pg_user pg_views`)

func undefinedRelation(r *pg.RangeVar) *pgerror.Error {
	name := strings.TrimPrefix(r.Schemaname+"."+r.Relname, ".")
	if r.Schemaname == "information_schema" || (r.Schemaname == "" || r.Schemaname == systemSchema) && slices.Contains(missingCatalogs, r.Relname) {
		return pgerror.Unsupported("the system catalog %s", name)
	}
	return pgerror.New(pgerror.UndefinedTable, `relation "%s" does not exist`, name)
}

// relation returns either the table or the view that r names.
func (b *binder) relation(r *pg.RangeVar, access Access, offset int32) (*table.Descriptor, *ViewSource, error) {
	if r.Catalogname != "" {
		return nil, nil, crossDatabase(r.Location)
	}
	if view := b.view(r); view != nil {
		return nil, view, nil
	}
	if mayBeTable(r) {
		if t, err := b.catalog.Table(r.Relname, access); t != nil || err != nil {
			return t, nil, err
		}
	}
	return nil, nil, undefinedRelation(r).At(int(offset))
}

func namedType(n *pg.TypeName) (types.Type, error) {
	if err := refuse(
		feature{n.Setof, "SETOF", n.Location},
		feature{n.PctType, "%TYPE", n.Location},
	); err != nil {
		return types.Type{}, err
	}
	name, err := builtinName(n.Names, n.Location)
	if err != nil {
		return types.Type{}, err
	}
	mods := make([]int32, len(n.Typmods))
	for i, mod := range n.Typmods {
		if mods[i], err = typeModifier(mod); err != nil {
			return types.Type{}, locate(err, n.Location)
		}
	}
	t, err := types.Named(name, mods)
	if err == nil && len(n.ArrayBounds) > 0 {
		return arrayType(t, n.Location)
	}
	return t, locate(err, n.Location)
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
func checkCollation(c *pg.CollateClause, k types.Kind) error {
	switch k {
	case types.Unknown, types.Text, types.Varchar, types.Bpchar, types.Name:
	default:
		return errorAt(c.Location, pgerror.DatatypeMismatch, "collations are not supported by type %s", k)
	}
	name, err := builtinName(c.Collname, c.Location)
	if err == nil && !slices.Contains([]string{"C", "POSIX", "default", "ucs_basic"}, name) {
		return unsupported(c.Location, `collation "%s"`, name).WithHint(`Text sorts bytewise, as with COLLATE "C".`)
	}
	return err
}
