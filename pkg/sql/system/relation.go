// Package system is pg_catalog and information_schema: relations that are derived
// from the catalog when they are read, and the functions that describe its objects.
//
// relations.txt has the columns of each. Its rows are structs, whose fields are
// named after those columns that vary. One for which nothing gives rows has none,
// because Drupe lacks what it would list.
package system

import (
	"cmp"
	_ "embed"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

//go:embed relations.txt
var declarations string

type relation struct {
	catalog.Object
	otherwise []types.Value // for each column that a row does not give
}

// relations is in the order of its declarations.
var relations = declare(declarations)

func relationNamed(name string) *relation {
	if i := slices.IndexFunc(relations, func(r *relation) bool { return r.Name == name }); i >= 0 {
		return relations[i]
	}
	return nil
}

// Install adds the relations to a node's catalog.
func Install(c *catalog.Catalog) {
	for _, r := range relations {
		c.AddBuiltIn(r.Object)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// standIns take the place of the types that only these relations have.
var standIns = map[string]string{
	"_aclitem": "_text", "anyarray": "_text", "pg_node_tree": "text", "pg_lsn": "text",
	"sql_identifier": "name", "character_data": "varchar", "yes_or_no": "varchar", "cardinal_number": "int4", "time_stamp": "timestamptz",
}

func declare(text string) (list []*relation) {
	for _, paragraph := range strings.Split(text, "\n\n")[1:] {
		words := strings.Fields(paragraph)
		r := &relation{Object: catalog.Object{Kind: catalog.View, Parent: catalog.SystemSchema, Name: words[0], View: &catalog.ViewDefinition{}}}
		if name, found := strings.CutPrefix(r.Name, catalog.InformationSchemaName+"."); found {
			r.Parent, r.Name = catalog.InformationSchema, name
		}
		if r.View.AsTable, words = words[1] == "table", words[2:]; r.View.AsTable {
			r.OID, words = types.OID(must(strconv.Atoi(words[0]))), words[1:]
		}
		r.View.Secret = slices.Contains(secretRelations, r.Name)
		columns := make([]bind.Column, len(words))
		for i, word := range words {
			columns[i] = r.declareColumn(word)
		}
		r.View.Columns, list = bind.Numbered(columns), append(list, r)
	}
	return list
}

func (r *relation) declareColumn(word string) bind.Column {
	word, text, hasValue := strings.Cut(word, "=")
	word, nullable := strings.CutSuffix(word, "?")
	name, typeName, _ := strings.Cut(word, ":")
	t, value := must(types.Named(cmp.Or(standIns[typeName], typeName), nil)), types.Value{Null: nullable || !r.View.AsTable}
	switch {
	case hasValue:
		value = must(types.Parse(t, []byte(text), nil, nil))
	case t.Kind.IsReference() && !value.Null:
		value = types.RegclassValue(0, "")
	}
	r.otherwise = append(r.otherwise, value)
	return bind.Column{Name: name, Type: t}
}

// filler gives the rows of a relation.
type filler func(*Source, *relation) (*vector.Batch, error)

// rowsOf makes a filler of a function that gives each row to add. A nil pointer or
// slice in one is NULL.
func rowsOf[Row any](each func(s *Source, add func(Row))) filler {
	return func(s *Source, r *relation) (*vector.Batch, error) {
		var rows []Row
		if each(s, func(row Row) { rows = append(rows, row) }); s.err != nil {
			return nil, s.err
		}
		fields := map[string][]int{}
		for _, f := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
			if !f.Anonymous {
				fields[strings.ToLower(f.Name)] = f.Index
			}
		}
		out, all := &vector.Batch{Rows: len(rows)}, reflect.ValueOf(rows)
		for i, c := range r.View.Columns {
			column, name := vector.New(c.Type.Kind), strings.ReplaceAll(c.Name, "_", "")
			field := fields[name]
			for row := range rows {
				if field == nil {
					column.Append(r.otherwise[i])
				} else {
					column.Append(valueOf(c.Type.Kind, all.Index(row).FieldByIndex(field)))
				}
			}
			out.Columns = append(out.Columns, column)
			delete(fields, name)
		}
		for name := range fields {
			return nil, fmt.Errorf("%s has no column %s", r.Name, name)
		}
		return out, nil
	}
}

// reference is a value of regproc or one of its kin.
type reference struct {
	oid  types.OID
	name string
}

func valueOf(k types.Kind, v reflect.Value) types.Value {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice && k.IsArray()) && v.IsNil():
		return types.Null
	case kind == reflect.Pointer:
		return valueOf(k, v.Elem())
	case kind == reflect.Slice:
		var b types.Builder
		for i := range v.Len() {
			b.Add(k.AsArray().Element(), valueOf(k.AsArray().Element(), v.Index(i)))
		}
		if k.IsArray() {
			return must(b.Array())
		}
		return must(b.Vector())
	case kind == reflect.Struct:
		return types.RegclassValue(types.OID(v.Field(0).Uint()), v.Field(1).String())
	case kind == reflect.String:
		return types.TextValue(v.String())
	case kind == reflect.Bool && k != types.Bool:
		return types.TextValue(choose(v.Bool(), "YES", "NO"))
	case kind == reflect.Bool:
		return types.BoolValue(v.Bool())
	case v.CanFloat():
		return types.Value{Float: float64(float32(v.Float()))}
	case v.CanUint():
		return types.IntValue(v.Uint())
	case k == types.Varchar:
		return types.TextValue(strconv.FormatInt(v.Int(), 10))
	default:
		return types.IntValue(v.Int())
	}
}

func choose[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// orNull makes NULL of a zero.
func orNull[T comparable](value T) *T {
	var zero T
	return choose(value == zero, nil, &value)
}
