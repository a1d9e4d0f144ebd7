package expr

import (
	"slices"
	"strconv"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// The names of the entries. That of a test for NULL starts with the constructor's.
const (
	rowConstructor = "ROW"
	fieldSelection = "."
)

func (r *registry) declareRecords() {
	r.add(asSpecial, rowConstructor, nil, types.Record, makeRecord).onNulls()
	r.add(asSpecial, fieldSelection, nil, anyKind, selectField).format = func(e *Expr, args []string) string {
		if fields := e.Args[0].Type.Fields(); len(fields) > 0 {
			args[1] = fields[e.Args[1].Value.Int].Name
		}
		return "(" + args[0] + ")." + args[1]
	}
	for _, test := range []Test{IsNull, IsNotNull} {
		f := r.add(asKeyword, rowConstructor+string(test), signature{types.Record}, types.Bool, testFields(test == IsNull)).onNulls()
		f.format = func(_ *Expr, args []string) string { return "(" + args[0] + " " + string(test) + ")" }
	}
}

// Row builds a record. Without names, its fields are f1, f2 and so on.
func (t *Typer) Row(names []string, args []*Expr) (*Expr, error) {
	fields, typed := make([]types.Field, len(args)), make([]*Expr, len(args))
	for i, arg := range args {
		var err error
		if typed[i], err = t.orText(arg); err != nil {
			return nil, err
		}
		fields[i] = types.Field{Name: "f" + strconv.Itoa(i+1), Type: typed[i].Type}
		if names != nil {
			fields[i].Name = names[i]
		}
	}
	return newCall(builtins.only(asSpecial, rowConstructor), types.RecordOf(fields), typed...), nil
}

// orText makes e text if it has no type.
func (t *Typer) orText(e *Expr) (*Expr, error) {
	if e.Type.Kind != types.Unknown {
		return e, nil
	}
	return t.Cast(e, types.Text.Type(), Implicit)
}

func makeRecord(c *call, args []types.Value) (types.Value, error) {
	shape, b := state[types.Fields](c), c.builder()
	if shape.Len() == 0 {
		*shape = types.FieldsOf(types.TextValue(c.expr.Type.Shape))
	}
	for i, x := range args {
		b.AddField(shape.Name(i), c.kind(i), x)
	}
	return b.Record()
}

// Field builds (record).name.
func (t *Typer) Field(record *Expr, name string) (*Expr, error) {
	if record.Type.Kind != types.Record {
		return nil, pgerror.New(pgerror.WrongObjectType,
			"column notation .%s applied to type %s, which is not a composite type", name, record.Type.Kind)
	}
	i := slices.IndexFunc(record.Type.Fields(), func(f types.Field) bool { return f.Name == name })
	if i < 0 {
		return nil, pgerror.New(pgerror.UndefinedColumn, `could not identify column "%s" in record data type`, name)
	}
	return FieldsOf(record)[i], nil
}

// FieldsOf returns each of the fields that a record's type is known to have.
func FieldsOf(record *Expr) []*Expr {
	if record.Op == Call && record.function().name == rowConstructor {
		return record.Args
	}
	var fields []*Expr
	for i, f := range record.Type.Fields() {
		fields = append(fields, newCall(builtins.only(asSpecial, fieldSelection), f.Type, record, NewConst(types.Int4.Type(), types.IntValue(i))))
	}
	return fields
}

func selectField(c *call, a []types.Value) (types.Value, error) {
	if fields, i := types.FieldsOf(a[0]), int(a[1].Int); i < fields.Len() {
		if kind, x := fields.At(i); kind == c.expr.Type.Kind {
			return x, nil
		}
	}
	return types.Null, pgerror.New(pgerror.DatatypeMismatch, "attribute %d has wrong type", a[1].Int+1)
}

// testFields is IS NULL or IS NOT NULL, which hold for a record if they do for
// all its fields.
func testFields(null bool) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		fields, holds := types.FieldsOf(a[0]), null || !a[0].Null
		for i := range fields.Len() {
			_, x := fields.At(i)
			holds = holds && x.Null == null
		}
		return types.BoolValue(holds), nil
	}
}
