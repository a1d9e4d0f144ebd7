package expr

// These functions look into JSON. Each is written once for json and jsonb.

import (
	"context"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// jsonForm is json or jsonb.
type jsonForm[V json.Value[V]] struct {
	kind types.Kind
	open func([]byte) (V, error)
}

func (r *registry) declareJSON() {
	jsonForm[json.Text]{types.JSON, json.Open}.declare(r)
	jsonForm[json.Binary]{types.JSONB, func(b []byte) (json.Binary, error) { return b, nil }}.declare(r)
	r.declareJSONMakers()
	r.declareJSONB()
}

// finder returns the part of a value that some more arguments name, or nil.
type finder[V any] func(c *call, v V, args []types.Value) V

func (f jsonForm[V]) declare(r *registry) {
	const text = types.Text
	k, name := f.kind, f.kind.Name()
	for _, as := range []struct {
		kind         types.Kind
		arrow, words string
	}{{k, ">", ""}, {text, ">>", "_text"}} {
		field := r.operator("-"+as.arrow, signature{k, text}, as.kind, f.extract(func(_ *call, v V, a []types.Value) V { return v.Field(a[1].Bytes) }))
		if k == types.JSONB {
			field.with(fieldKernel(as.kind == text))
		}
		r.operator("-"+as.arrow, signature{k, types.Int4}, as.kind, f.extract(elementOf[V]))
		r.operator("#"+as.arrow, signature{k, text.Array()}, as.kind, f.extract(followArray[V]))
		r.function(name+"_extract_path"+as.words, signature{k, text}, as.kind, f.extract(followArguments[V])).variadic = true

		value := types.Field{Name: "value", Type: as.kind.Type()}
		r.expanding(name+"_each"+as.words, signature{k}, types.Record, f.members(json.Object), types.Field{Name: "key", Type: text.Type()}, value)
		r.expanding(name+"_array_elements"+as.words, signature{k}, as.kind, f.members(json.Array), value)
	}
	r.expanding(name+"_object_keys", signature{k}, text, f.members(json.Object))
	r.expanding(name+toRecord, signature{k}, types.Record, f.records).onNulls()
	r.expanding(name+toRecord+"set", signature{k}, types.Record, f.records)
	r.function(name+"_typeof", signature{k}, text, func(c *call, a []types.Value) (types.Value, error) {
		v, _ := f.open(a[0].Bytes) // whose strings do not matter
		return c.keep(append(c.buf[:0], v.Type().String()...))
	})
	r.function(name+"_array_length", signature{k}, types.Int4, func(_ *call, a []types.Value) (types.Value, error) {
		switch v, _ := f.open(a[0].Bytes); v.Type() {
		case json.Array:
			return types.IntValue(v.Len()), nil
		case json.Object:
			return types.Null, badJSON("cannot get array length of a non-array")
		}
		return types.Null, badJSON("cannot get array length of a scalar")
	})
	r.function(name+"_strip_nulls", signature{k}, k, func(c *call, a []types.Value) (types.Value, error) {
		v, err := f.open(a[0].Bytes)
		if err != nil {
			return types.Null, err
		}
		return c.keep(v.AppendWithoutNulls(c.buf[:0]))
	})
}

func badJSON(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidParameterValue, format, args...)
}

// jsonPart returns v, which may be nil, as text or in its own form.
func jsonPart[V json.Value[V]](c *call, v V, as types.Kind) types.Value {
	switch {
	case v == nil || as == types.Text && v.Type() == json.Null:
		return types.Null
	case as == types.Text:
		c.buf = v.AppendText(c.buf[:0])
		return types.Value{Bytes: c.buf}
	}
	return types.Value{Bytes: v}
}

func (f jsonForm[V]) extract(find finder[V]) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		v, err := f.open(a[0].Bytes)
		if err != nil {
			return types.Null, err
		}
		part := find(c, v, a)
		return jsonPart(c, part, c.expr.Type.Kind), stopsAt(c, v)
	}
}

func elementOf[V json.Value[V]](c *call, v V, a []types.Value) V {
	// To PostgreSQL, a jsonb that is a scalar is an array of one.
	if c.kind(0) == types.JSONB && v.Type().IsScalar() && (a[1].Int == 0 || a[1].Int == -1) {
		return v
	}
	return v.Index(int(a[1].Int))
}

// stopsAt returns the reason, if any, not to go on with v. Each step into json reads all of it.
func stopsAt[V json.Value[V]](c *call, v V) error {
	const large = 1 << 16
	if len(v) < large {
		return nil
	}
	return context.Cause(c.env.Context)
}

// follow takes one step of a path from v, which may be nil.
func follow[V json.Value[V]](v V, step types.Value) V {
	switch {
	case v == nil || step.Null:
		return nil
	case v.Type() != json.Array:
		return v.Field(step.Bytes)
	}
	if i, ok := json.ParseIndex(step.Bytes); ok {
		return v.Index(i)
	}
	return nil
}

func followArray[V json.Value[V]](c *call, v V, a []types.Value) V {
	for path, i := c.array(a, 1), 0; i < path.Len() && stopsAt(c, v) == nil; i++ {
		v = follow(v, path.At(i))
	}
	return v
}

func followArguments[V json.Value[V]](c *call, v V, a []types.Value) V {
	for _, step := range a[1:] {
		if stopsAt(c, v) != nil {
			break
		}
		v = follow(v, step)
	}
	return v
}

// members gives a row for each member of a container: an object's key, and the
// value if a column is left for it.
func (f jsonForm[V]) members(want json.Type) expansion {
	return func(c *call, a []types.Value, out *vector.Batch) error {
		v, err := f.open(a[0].Bytes)
		if err != nil {
			return err
		}
		if v.Type() != want {
			return wrongContainer(c, v.Type())
		}
		for key, member := range v.Members() {
			if want == json.Object {
				out.AppendRow(types.Value{Bytes: key}, jsonPart(c, member, c.columns[len(c.columns)-1].Kind))
			} else {
				out.AppendRow(jsonPart(c, member, c.columns[0].Kind))
			}
		}
		return nil
	}
}

// wrongContainer words the error as each function of PostgreSQL does.
func wrongContainer(c *call, got json.Type) error {
	name, what := c.expr.function().name, "a scalar"
	if !got.IsScalar() {
		what = "an " + got.String()
	}
	switch name {
	case "json_each", "json_each_text":
		if got == json.Array {
			return badJSON("cannot deconstruct an array as an object")
		}
		return badJSON("cannot deconstruct a scalar")
	case "jsonb_each", "jsonb_each_text":
		what = "a non-object"
	case "jsonb_array_elements", "jsonb_array_elements_text":
		return badJSON("cannot extract elements from %s", what)
	case "json_array_elements", "json_array_elements_text":
		if got == json.Object {
			what = "a non-array"
		}
	case "json_to_record", "jsonb_to_record":
		name = "populate_composite"
	case "jsonb_to_recordset":
		what = "a non-array"
	}
	return badJSON("cannot call %s on %s", name, what)
}
