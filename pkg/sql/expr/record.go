package expr

import (
	"strconv"

	"drupe/pkg/types"
)

const rowConstructor = "ROW"

func (r *registry) declareRecords() {
	r.add(asSpecial, rowConstructor, nil, types.Record, makeRecord).onNulls()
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
