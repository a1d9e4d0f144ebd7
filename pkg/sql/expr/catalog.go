package expr

import (
	"strings"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Catalog serves the functions that describe objects. Its texts are empty, which
// they give as NULL, for an OID that nothing has.
type Catalog interface {
	// Rows returns those of a relation in pg_catalog or information_schema.
	Rows(relation string) (*vector.Batch, error)
	// Lookup reads a name as a regclass or one of its kin, and Label is the reverse.
	Lookup(kind types.Kind, name string) (types.OID, error)
	Label(kind types.Kind, oid types.OID) string
	// IsVisible reports whether the name alone of a relation or a type would mean it.
	IsVisible(kind types.Kind, oid types.OID) (visible, exists bool)
	// TypeName takes a modifier that may be nil.
	TypeName(oid types.OID, typmod *int32) string
	// Comment takes the name of the catalog that has the object.
	Comment(catalog string, oid types.OID, column int) string
	// Definition takes the column of an index, or zero.
	Definition(what Definable, oid types.OID, column int, pretty bool) (string, error)
	// Expression reads a value of pg_attrdef.adbin or the like.
	Expression(tree string, pretty bool) (string, error)
	// Size returns a negative number if there is no such relation or database.
	Size(oid types.OID, of Extent) (int64, error)
	LookupDatabase(name string) (types.OID, error)
	// Keywords adds the rows of pg_get_keywords.
	Keywords(out *vector.Batch)
}

// Definable is what a function such as pg_get_viewdef writes out.
type Definable string

// These are the names of the functions, after pg_get_.
const (
	ViewText         Definable = "viewdef"
	IndexText        Definable = "indexdef"
	ConstraintText   Definable = "constraintdef"
	DistributionText Definable = "table_distributedby"
	ArgumentsText    Definable = "function_arguments"
	IdentityText     Definable = "function_identity_arguments"
	ResultText       Definable = "function_result"
)

// Extent says which parts of a relation a size covers.
type Extent uint8

// The extents.
const (
	OwnRows Extent = 1 << iota
	Indexes
)

func (c *call) catalog() Catalog { return c.env.Session.Catalog() }

func textOrNull(s string, err error) (types.Value, error) {
	if s == "" {
		return types.Null, err
	}
	return textResult(s, err)
}

func oidOf(v types.Value) types.OID { return types.OID(v.Int) }

// inspector declares a function that reads the catalog.
func (r *registry) inspector(name string, args signature, result types.Kind, b body) *function {
	f := r.function(name, args, result, b).is(Stable)
	f.inSession()
	return f
}

func (r *registry) declareCatalog() {
	const oid, text, name, integer = types.Oid, types.Text, types.Name, types.Int4
	r.inspector("format_type", signature{oid, integer}, text, func(c *call, a []types.Value) (types.Value, error) {
		var typmod *int32
		if a[0].Null {
			return types.Null, nil
		} else if !a[1].Null {
			typmod = new(int32(a[1].Int))
		}
		return types.TextValue(c.catalog().TypeName(oidOf(a[0]), typmod)), nil
	}).onNulls()
	r.function("pg_encoding_to_char", signature{integer}, name, func(_ *call, a []types.Value) (types.Value, error) {
		return types.TextValue(map[int64]string{0: "SQL_ASCII", UTF8Encoding: "UTF8"}[a[0].Int]), nil
	})
	r.add(asSpecial, nameByte, signature{name, integer}, types.Char, func(_ *call, a []types.Value) (types.Value, error) {
		if i := a[1].Int; i >= 0 && i < int64(len(a[0].Bytes)) {
			return types.Value{Int: int64(a[0].Bytes[i])}, nil
		}
		return types.Value{Null: a[1].Int < 0 || a[1].Int >= int64(name.Size())}, nil
	}).format = func(_ *Expr, args []string) string { return args[0] + "[" + args[1] + "]" }
	r.declareVisibility()
	r.declareComments()
	r.declareDefinitions()
	r.declareExtents()
	r.declareCatalogSets()
}

// nameByte is a subscript of a name, which counts as an array of "char" from zero.
const nameByte = "name byte"

// UTF8Encoding is the number of the only encoding that text is stored in.
const UTF8Encoding = 6

func (r *registry) declareVisibility() {
	for _, f := range []struct {
		what string
		kind types.Kind
	}{{"table", types.Regclass}, {"type", types.Regtype}, {"function", types.Regproc}} {
		r.inspector("pg_"+f.what+"_is_visible", signature{types.Oid}, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
			if visible, exists := c.catalog().IsVisible(f.kind, oidOf(a[0])); exists {
				return types.BoolValue(visible), nil
			}
			return types.Null, nil
		})
	}
	for _, what := range []string{"operator", "collation", "opclass", "opfamily", "conversion", "statistics_obj", "ts_config", "ts_dict", "ts_parser", "ts_template"} { // none of which can be defined
		r.function("pg_"+what+"_is_visible", signature{types.Oid}, types.Bool, func(*call, []types.Value) (types.Value, error) {
			return types.BoolValue(true), nil
		})
	}
	r.inspector("pg_my_temp_schema", nil, types.Oid, func(c *call, _ []types.Value) (types.Value, error) {
		oid, _ := c.catalog().Lookup(types.Regnamespace, "pg_temp") // zero if there is none
		return types.IntValue(oid), nil
	})
	r.inspector("pg_is_other_temp_schema", signature{types.Oid}, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
		own, _ := c.catalog().Lookup(types.Regnamespace, "pg_temp")
		return types.BoolValue(oidOf(a[0]) != own && strings.HasPrefix(c.catalog().Label(types.Regnamespace, oidOf(a[0])), "pg_temp_")), nil
	})
	// Nothing is ever replicated.
	never := func(*call, []types.Value) (types.Value, error) { return types.BoolValue(false), nil }
	r.function("pg_is_in_recovery", nil, types.Bool, never)
	r.function("pg_relation_is_publishable", signature{types.Regclass}, types.Bool, never)
}

func (r *registry) declareComments() {
	const oid, text = types.Oid, types.Text
	for _, name := range []string{"obj_description", "shobj_description"} {
		r.inspector(name, signature{oid, types.Name}, text, func(c *call, a []types.Value) (types.Value, error) {
			return textOrNull(c.catalog().Comment(string(a[1].Bytes), oidOf(a[0]), 0), nil)
		})
	}
	r.inspector("obj_description", signature{oid}, text, func(c *call, a []types.Value) (types.Value, error) {
		return textOrNull(c.catalog().Comment("", oidOf(a[0]), 0), nil)
	})
	r.inspector("col_description", signature{oid, types.Int4}, text, func(c *call, a []types.Value) (types.Value, error) {
		return textOrNull(c.catalog().Comment("pg_class", oidOf(a[0]), int(a[1].Int)), nil)
	})
}

func (r *registry) declareDefinitions() {
	const oid, text, flag = types.Oid, types.Text, types.Bool
	isPretty := func(c *call, a []types.Value) bool { return c.kind(len(a)-1) == flag && a[len(a)-1].Int != 0 }
	declare := func(what Definable, signatures ...signature) {
		for _, args := range signatures {
			r.inspector("pg_get_"+string(what), args, text, func(c *call, a []types.Value) (_ types.Value, err error) {
				object, column, pretty := oidOf(a[0]), 0, isPretty(c, a)
				switch {
				case args[0] == text:
					if object, err = c.catalog().Lookup(types.Regclass, string(a[0].Bytes)); err != nil {
						return types.Null, err
					}
				case len(args) == 3:
					column = int(a[1].Int)
				case len(args) == 2 && args[1] == types.Int4: // the width of a line, which implies pretty
					pretty = true
				}
				return textOrNull(c.catalog().Definition(what, object, column, pretty))
			})
		}
	}
	declare(ViewText, signature{oid}, signature{oid, flag}, signature{oid, types.Int4}, signature{text}, signature{text, flag})
	declare(IndexText, signature{oid}, signature{oid, types.Int4, flag})
	declare(ConstraintText, signature{oid}, signature{oid, flag})
	for _, what := range []Definable{DistributionText, ArgumentsText, IdentityText, ResultText} {
		declare(what, signature{oid})
	}
	for _, args := range []signature{{text, oid}, {text, oid, flag}} {
		r.inspector("pg_get_expr", args, text, func(c *call, a []types.Value) (types.Value, error) {
			return textOrNull(c.catalog().Expression(string(a[0].Bytes), isPretty(c, a)))
		})
	}
	// No object of these kinds can exist, so no OID is one's.
	none := func(*call, []types.Value) (types.Value, error) { return types.Null, nil }
	for _, what := range []string{"triggerdef", "ruledef"} {
		r.function("pg_get_"+what, signature{oid, flag}, text, none)
	}
	for _, what := range []string{"triggerdef", "ruledef", "partkeydef", "statisticsobjdef", "statisticsobjdef_columns", "functiondef", "function_sqlbody"} {
		r.function("pg_get_"+what, signature{oid}, text, none)
	}
	r.function("pg_tablespace_location", signature{oid}, text, func(*call, []types.Value) (types.Value, error) { return types.TextValue(""), nil })
}

func (r *registry) declareExtents() {
	size := func(c *call, oid types.OID, of Extent) (types.Value, error) {
		bytes, err := c.catalog().Size(oid, of)
		if bytes < 0 {
			return types.Null, err
		}
		return types.IntValue(bytes), err
	}
	for _, f := range []struct {
		name string
		of   Extent
	}{{"relation", OwnRows}, {"table", OwnRows}, {"indexes", Indexes}, {"total_relation", OwnRows | Indexes}} {
		r.inspector("pg_"+f.name+"_size", signature{types.Regclass}, types.Int8, func(c *call, a []types.Value) (types.Value, error) {
			return size(c, types.RegclassOID(a[0]), f.of)
		}).is(Volatile)
	}
	r.inspector("pg_database_size", signature{types.Oid}, types.Int8, func(c *call, a []types.Value) (types.Value, error) {
		return size(c, oidOf(a[0]), OwnRows|Indexes)
	}).is(Volatile)
	r.inspector("pg_database_size", signature{types.Name}, types.Int8, func(c *call, a []types.Value) (types.Value, error) {
		oid, err := c.catalog().LookupDatabase(string(a[0].Bytes))
		if err != nil {
			return types.Null, err
		}
		return size(c, oid, OwnRows|Indexes)
	}).is(Volatile)
}

// ExpandArray is the one function of information_schema, which drivers call.
const ExpandArray = "information_schema._pg_expandarray"

func (r *registry) declareCatalogSets() {
	field := func(name string, k types.Kind) types.Field { return types.Field{Name: name, Type: k.Type()} }
	for _, k := range []types.Kind{types.Int2, types.Int4, types.Oid, types.Text} {
		r.expanding(ExpandArray, signature{k.Array()}, types.Record, func(c *call, a []types.Value, out *vector.Batch) error {
			array := c.array(a, 0)
			for i := range array.Len() {
				out.AppendRow(array.At(i), types.IntValue(i+1))
			}
			return nil
		}, field("x", k), field("n", types.Int4))
	}
	r.expanding("pg_options_to_table", signature{types.Text.Array()}, types.Record, func(c *call, a []types.Value, out *vector.Batch) error {
		for option := range c.array(a, 0).All() {
			name, value, hasValue := strings.Cut(string(option.Bytes), "=")
			out.AppendRow(types.TextValue(name), types.Value{Bytes: []byte(value), Null: !hasValue})
		}
		return nil
	}, field("option_name", types.Text), field("option_value", types.Text))
	r.expanding("pg_get_keywords", nil, types.Record, func(c *call, _ []types.Value, out *vector.Batch) error {
		c.catalog().Keywords(out)
		return nil
	}, field("word", types.Text), field("catcode", types.Char), field("barelabel", types.Bool),
		field("catdesc", types.Text), field("baredesc", types.Text)).is(Stable).inSession()
	// No table is a partition.
	r.expanding("pg_partition_ancestors", signature{types.Regclass}, types.Regclass,
		func(*call, []types.Value, *vector.Batch) error { return nil }, field("relid", types.Regclass))
}
