package expr

// These are the operators, functions and casts that only jsonb has.

import (
	"bytes"
	"slices"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareJSONB() {
	const jsonb, text, boolean = types.JSONB, types.Text, types.Bool
	texts, both := text.Array(), signature{jsonb, jsonb}
	for i, name := range []string{"@>", "<@"} {
		r.operator(name, both, boolean, func(c *call, a []types.Value) (types.Value, error) {
			found, err := json.Binary(a[i].Bytes).Contains(c.env.Context, a[1-i].Bytes)
			return types.BoolValue(found), err
		})
	}
	r.operator("?", signature{jsonb, text}, boolean, func(_ *call, a []types.Value) (types.Value, error) {
		return types.BoolValue(json.Binary(a[0].Bytes).Has(a[1].Bytes)), nil
	})
	r.operator("?|", signature{jsonb, texts}, boolean, hasKeys(Any))
	r.operator("?&", signature{jsonb, texts}, boolean, hasKeys(All))

	r.operator("||", both, jsonb, func(c *call, a []types.Value) (types.Value, error) {
		return c.keepJSONB(json.Concat(c.buf, a[0].Bytes, a[1].Bytes))
	})
	r.operator("-", signature{jsonb, text}, jsonb, func(c *call, a []types.Value) (types.Value, error) {
		return c.keepJSONB(json.Binary(a[0].Bytes).WithoutKeys(c.buf, func(key []byte) bool { return bytes.Equal(key, a[1].Bytes) }))
	})
	r.operator("-", signature{jsonb, texts}, jsonb, deleteKeys)
	r.operator("-", signature{jsonb, types.Int4}, jsonb, func(c *call, a []types.Value) (types.Value, error) {
		return c.keepJSONB(json.Binary(a[0].Bytes).WithoutIndex(c.buf, int(a[1].Int)))
	})
	r.operator("#-", signature{jsonb, texts}, jsonb, editJSONB(json.Delete, 0))
	edit, yes := signature{jsonb, texts, jsonb, boolean}, types.BoolValue(true)
	r.function("jsonb_set", edit, jsonb, editJSONB(json.Replace, json.Set)).
		named("jsonb_in", "path", "replacement", "create_if_missing").defaults = []types.Value{yes}
	r.function("jsonb_set_lax", append(edit, text), jsonb, setLax).onNulls().
		named("jsonb_in", "path", "replacement", "create_if_missing", "null_value_treatment").
		defaults = []types.Value{yes, types.TextValue("use_json_null")}
	r.function("jsonb_insert", edit, jsonb, editJSONB(json.InsertBefore, json.InsertAfter)).
		named("jsonb_in", "path", "replacement", "insert_after").defaults = []types.Value{types.BoolValue(false)}
	r.function("jsonb_pretty", signature{jsonb}, text, func(c *call, a []types.Value) (types.Value, error) {
		c.buf = json.Binary(a[0].Bytes).AppendIndented(c.buf[:0], types.MaxBytes)
		return types.Value{Bytes: c.buf}, checkJSONSize(c.buf)
	})
	r.subscript(jsonElement, func(c *call, a []types.Value) (types.Value, error) {
		v := json.Binary(a[0].Bytes)
		for _, step := range c.subscriptPath(a, 1) {
			v = follow(v, types.Value{Bytes: step})
		}
		return jsonPart(c, v, jsonb), nil
	}, assignJSONB)

	r.cast(types.JSON, jsonb, Assignment, input)
	r.cast(jsonb, types.JSON, Assignment, output)
	for _, to := range append([]types.Kind{boolean}, numberKinds...) {
		r.cast(jsonb, to, Explicit, castJSONB(r.casts[[2]types.Kind{types.Numeric, to}]))
	}
}

func (c *call) keepJSONB(b json.Binary, err error) (types.Value, error) {
	if err != nil {
		return types.Null, err
	}
	c.buf = b
	return types.Value{Bytes: b}, checkJSONSize(b)
}

func hasKeys(q Quantifier) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		keys := c.array(a, 1)
		has := json.Binary(a[0].Bytes).KeyTest(keys.Len())
		for key := range keys.All() {
			if !key.Null && has(key.Bytes) == (q == Any) {
				return types.BoolValue(q == Any), nil
			}
		}
		return types.BoolValue(q == All), nil
	}
}

func deleteKeys(c *call, a []types.Value) (types.Value, error) {
	keys := c.array(a, 1)
	if keys.Rank > 1 {
		return types.Null, wrongSubscripts()
	}
	doomed := make(map[string]bool, keys.Len())
	for key := range keys.All() {
		if !key.Null {
			doomed[string(key.Bytes)] = true
		}
	}
	return c.keepJSONB(json.Binary(a[0].Bytes).WithoutKeys(c.buf, func(key []byte) bool { return doomed[string(key)] }))
}

// editJSONB takes a value, a path, and perhaps a new value and a flag that picks
// the action.
func editJSONB(usual, flagged json.Action) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		e, path := state[json.Edit](c), c.array(a, 1)
		if path.Rank > 1 {
			return types.Null, wrongSubscripts()
		}
		e.Action, e.Path = usual, e.Path[:0]
		for i := range path.Len() {
			e.Path = append(e.Path, path.At(i).Bytes)
		}
		if len(a) > 2 {
			e.Value = a[2].Bytes
		}
		if len(a) > 3 && a[3].Int != 0 {
			e.Action = flagged
		}
		return c.keepJSONB(e.Apply(c.buf, a[0].Bytes))
	}
}

// setLax is jsonb_set, with a last argument that says what a NULL replacement means.
func setLax(c *call, a []types.Value) (types.Value, error) {
	switch treatment := string(a[4].Bytes); {
	case a[0].Null || a[1].Null || a[3].Null:
		return types.Null, nil
	case !a[2].Null && !a[4].Null:
	case treatment == "use_json_null":
		a[2] = types.Value{Bytes: jsonNull}
	case treatment == "delete_key":
		return editJSONB(json.Delete, 0)(c, a[:2])
	case treatment == "return_target":
		return a[0], nil
	case treatment == "raise_exception":
		return types.Null, nullNotAllowed("JSON value must not be null")
	default:
		return types.Null, badJSON(`null_value_treatment must be "delete_key", "return_target", "use_json_null", or "raise_exception"`)
	}
	return editJSONB(json.Replace, json.Set)(c, a)
}

func (t *Typer) jsonSubscript(container *Expr, subscripts []Subscript) (*Expr, error) {
	e := newCall(builtins.only(asSpecial, jsonElement), container.Type, container)
	for _, s := range subscripts {
		if s.Slice {
			return nil, pgerror.New(pgerror.DatatypeMismatch, "jsonb subscript does not support slices")
		}
		from, to := s.Upper.Type.Kind, types.Text
		switch {
		case canCast(from, to, Implicit):
		case canCast(from, types.Int4, Implicit):
			to = types.Int4
		default:
			return nil, argumentError{pgerror.New(pgerror.DatatypeMismatch, "subscript type %s is not supported", from).
				WithHint("jsonb subscript must be coercible to either integer or text."), s.Upper}
		}
		step, err := t.Cast(s.Upper, to.Type(), Implicit)
		if err != nil {
			return nil, err
		}
		e.Args = append(e.Args, step)
	}
	return e, nil
}

// subscriptPath returns the arguments from i on as text.
func (c *call) subscriptPath(a []types.Value, i int) [][]byte {
	path := state[[][]byte](c)
	*path = grown(*path, len(a)-i)
	for j, step := range a[i:] {
		(*path)[j] = types.Append(slices.Grow((*path)[j][:0], 1), c.kind(i+j), step, nil) // never nil
	}
	return *path
}

var jsonNull = json.Binary{byte(json.Null)}

func assignJSONB(c *call, a []types.Value) (types.Value, error) {
	if slices.ContainsFunc(a[2:], isNull) {
		return types.Null, nullSubscript("jsonb")
	}
	e, v := json.Edit{Action: json.Assign, Path: c.subscriptPath(a, 2), Value: a[1].Bytes}, json.Binary(a[0].Bytes)
	if a[1].Null {
		e.Value = jsonNull
	}
	switch {
	case a[0].Null && c.kind(2) == types.Int4:
		v = json.Empty(json.Array)
	case a[0].Null:
		v = json.Empty(json.Object)
	}
	return c.keepJSONB(e.Apply(c.buf, v))
}

// castJSONB casts to a boolean, or to a number by way of a cast from numeric.
func castJSONB(fromNumeric FuncID) body {
	return func(c *call, a []types.Value) (x types.Value, err error) {
		v, to := json.Binary(a[0].Bytes), c.expr.Type
		switch got := v.Type(); {
		case got == json.Boolean && to.Kind == types.Bool:
			return types.Parse(to, v.Scalar(), nil, nil)
		case got == json.Number && to.Kind == types.Bool:
			return x, badJSON("cannot cast jsonb numeric to type %s", to.Kind)
		case got != json.Number || to.Kind == types.Bool:
			return x, badJSON("cannot cast jsonb %s to type %s", got, to.Kind)
		}
		if a[0], err = types.Parse(types.Numeric.Type(), v.Scalar(), nil, nil); err != nil {
			return x, err
		}
		inner := c.innerCall(fromNumeric, to, types.Numeric.Type())
		return inner.expr.function().body(inner, a)
	}
}
