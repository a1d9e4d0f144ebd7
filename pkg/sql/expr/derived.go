package expr

// Some entries of the table follow from others: a cast gives the cast of its
// arrays, and a variadic function gives the form that takes an array instead.

import (
	"maps"
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// derive comes after all else is declared.
func (r *registry) derive() {
	for _, id := range slices.Sorted(maps.Values(r.casts)) {
		r.deriveArrayCast(id)
	}
	for id, f := range r.entries {
		switch {
		case f.variadic && f.syntax == asFunction:
			r.deriveSpread(FuncID(id))
		case f.syntax == asOperator && len(f.args) == 2 && f.result == types.Bool:
			r.deriveQuantified(FuncID(id))
		}
	}
}

// like gives f the properties of the entry that it applies.
func (f *function) like(inner *function) *function {
	f.volatility, f.session = inner.volatility, inner.session
	return f
}

// innerCall returns the call of an entry that c's body makes on values of some
// types.
func (c *call) innerCall(id FuncID, result types.Type, args ...types.Type) *call {
	if c.inner == nil || len(c.inner.expr.Args) != len(args) {
		c.inner = &call{expr: newCall(id, result)}
		for i, t := range args {
			c.inner.expr.Args = append(c.inner.expr.Args, NewColumn(i, t))
		}
	}
	c.inner.env = c.env
	return c.inner
}

func (r *registry) deriveArrayCast(id FuncID) {
	f := r.entries[id]
	from, to := f.args[0], f.result
	if from.IsArray() || to.IsArray() {
		return
	}
	switch {
	case !from.HasArray() || !to.HasArray():
	case f.relabels && (from == to || to != types.Numeric):
		r.relabel(from.Array(), to.Array(), f.coercion)
	default:
		r.cast(from.Array(), to.Array(), f.coercion, castElements(id)).like(f)
	}
	if to.HasArray() && (categoryOf(from) == stringCategory || from == types.Unknown) {
		r.cast(from, to.Array(), Explicit, inputArray(id)).like(f)
	}
	if from.HasArray() && categoryOf(to) == stringCategory {
		r.cast(from.Array(), to, Assignment, output).is(styleDependence(from))
	}
}

// elementCast returns the cast of one value that c applies to each element.
func (c *call) elementCast(id FuncID) func(types.Value) (types.Value, error) {
	inner := c.innerCall(id, c.expr.Type.Element(), c.expr.Args[0].Type.Element())
	return func(x types.Value) (types.Value, error) {
		inner.row = append(inner.row[:0], x)
		return inner.expr.function().body(inner, inner.row)
	}
}

func castElements(id FuncID) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		array := c.array(a, 0)
		return c.builder().Map(&array, c.expr.Type.Kind.Element(), c.elementCast(id))
	}
}

func inputArray(id FuncID) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		cast := c.elementCast(id)
		return types.ParseArray(a[0].Bytes, c.expr.Type.Kind.Element(), func(text []byte) (types.Value, error) {
			return cast(types.Value{Bytes: text})
		})
	}
}

func (r *registry) deriveSpread(id FuncID) {
	f := r.entries[id]
	args, last := slices.Clone(f.args), len(f.args)-1
	if args[last] != anyKind {
		args[last] = args[last].Array()
	}
	r.add(asSpread, f.name, args, f.result, func(c *call, a []types.Value) (types.Value, error) {
		if a[last].Null && f.name != "format" { // which takes it for an empty array
			return types.Null, nil
		}
		array, kinds := c.array(a, last), state[[]types.Type](c)
		*kinds, c.row = (*kinds)[:0], append(c.row[:0], a[:last]...)
		for _, arg := range c.expr.Args[:last] {
			*kinds = append(*kinds, arg.Type)
		}
		for i := range array.Len() {
			*kinds, c.row = append(*kinds, c.expr.Args[last].Type.Element()), append(c.row, array.At(i))
		}
		if !f.takesNulls && slices.ContainsFunc(c.row, isNull) {
			return types.Null, nil
		}
		return f.body(c.innerCall(id, c.expr.Type, *kinds...), c.row)
	}).like(f).onNulls()
}

// Variadic applies a function whose last argument is marked VARIADIC.
func (t *Typer) Variadic(name string, args ...*Expr) (*Expr, error) {
	if builtins.overloads[overloadKey{asSpread, name}] == nil {
		return t.Function(name, args...)
	}
	id, err := resolveFunction(asSpread, name, signatureOf(args))
	if err != nil {
		return nil, err
	}
	e, err := t.apply(id, args)
	if last := len(args) - 1; err == nil && !e.Args[last].Type.Kind.IsArray() {
		return nil, argumentError{pgerror.New(pgerror.DatatypeMismatch, "VARIADIC argument must be an array"), args[last]}
	}
	return e, err
}
