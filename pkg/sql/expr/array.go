package expr

// This file makes arrays: from values, from other arrays, and from rows.

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const arrayConstructor = "ARRAY"

func (r *registry) declareArrays() {
	const element, array = anyCompatible, anyCompatibleArray
	r.add(asSpecial, arrayConstructor, nil, anyKind, makeArray).onNulls().format = func(_ *Expr, args []string) string {
		return "ARRAY[" + strings.Join(args, ", ") + "]"
	}
	for _, f := range []struct {
		name string
		args signature
		body body
	}{
		{"array_append", signature{array, element}, extendArray(0)},
		{"array_prepend", signature{element, array}, extendArray(1)},
		{"array_cat", signature{array, array}, joinArrays},
	} {
		r.function(f.name, f.args, array, f.body).onNulls()
		r.operator("||", f.args, array, f.body).onNulls()
	}
	integers := types.Int4.Array()
	r.function("array_fill", signature{anyElement, integers}, anyArray, fillArray).onNulls()
	r.function("array_fill", signature{anyElement, integers, integers}, anyArray, fillArray).onNulls()
	r.fold("array_agg", signature{anyNonArray}, anyArray, fold{step: gather, finish: gathered}).onNulls()
	r.fold("array_agg", signature{anyArray}, anyArray, fold{step: gatherArray, finish: gathered}).onNulls()
	r.declareArrayFunctions()
	r.declareSubscripts()
}

// array opens argument i.
func (c *call) array(args []types.Value, i int) types.Array { return types.ArrayOf(c.kind(i), args[i]) }

func subscriptError(message string) *pgerror.Error {
	return pgerror.New(pgerror.ArraySubscriptError, "%s", message)
}

func nullNotAllowed(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.NullValueNotAllowed, format, args...)
}

// Array builds ARRAY[...], and casts the elements in place. If they are arrays,
// it has one more dimension. Unless it is Unknown, to is the type that the whole
// is being cast to, which applies to each element.
func (t *Typer) Array(to types.Type, elements ...*Expr) (_ *Expr, err error) {
	switch {
	case to.Kind != types.Unknown:
		each := to.Element()
		if slices.ContainsFunc(elements, func(e *Expr) bool { return e.Type.Kind.IsArray() }) {
			each = to
		}
		for i := 0; err == nil && i < len(elements); i++ {
			elements[i], err = t.Cast(elements[i], each, Explicit)
		}
	case len(elements) == 0:
		err = pgerror.New(pgerror.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
	default:
		if to, err = t.Unify(arrayConstructor, elements); err == nil && !to.Kind.HasArray() {
			err = noArrayOf(to.Kind)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(elements) == 0:
		return NewConst(to, types.Value{}), nil
	}
	return newCall(builtins.only(asSpecial, arrayConstructor), to.Array(), elements...), nil
}

func makeArray(c *call, args []types.Value) (types.Value, error) { return c.arrayOf(c.kind(0), args) }

// arrayOf returns the array of some values, which may be arrays of one shape.
func (c *call) arrayOf(kind types.Kind, values []types.Value) (types.Value, error) {
	b := c.builder()
	if !kind.IsArray() {
		for i := 0; i < len(values) && b.Size() <= types.MaxBytes; i++ {
			b.Add(kind, values[i])
		}
		return b.Array()
	}
	first := types.ArrayOf(kind, values[0])
	for i := 0; i < len(values) && b.Size() <= types.MaxBytes; i++ {
		array := types.ArrayOf(kind, values[i])
		if !slices.Equal(array.Dimensions(), first.Dimensions()) {
			return types.Null, subscriptError("multidimensional arrays must have array expressions with matching dimensions")
		}
		b.AddElements(&array)
	}
	return b.Array(append([]types.Dimension{{Lower: 1, Len: int32(len(values))}}, first.Dimensions()...)...)
}

// extendArray puts one element and the array at argument i together, in the
// order given. The lower bound stays.
func extendArray(i int) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		array, b := c.array(a, i), c.builder()
		if array.Rank > 1 {
			return types.Null, pgerror.New(pgerror.DataException, "argument must be empty or one-dimensional array")
		}
		for j, x := range a {
			if j == i {
				b.AddElements(&array)
			} else {
				b.Add(array.Element, x)
			}
		}
		return b.Array(types.Dimension{Lower: lowerBound(&array), Len: int32(b.Len())})
	}
}

// lowerBound returns where the first dimension starts, or would.
func lowerBound(array *types.Array) int32 {
	if array.Rank == 0 {
		return 1
	}
	return array.Dimensions()[0].Lower
}

func joinArrays(c *call, a []types.Value) (types.Value, error) {
	x, y := c.array(a, 0), c.array(a, 1)
	switch {
	case a[0].Null || x.Rank == 0 && !a[1].Null:
		return a[1], nil
	case y.Rank == 0:
		return a[0], nil
	}
	incompatible := func(detail string, args ...any) (types.Value, error) {
		return types.Null, subscriptError("cannot concatenate incompatible arrays").WithDetail(detail, args...)
	}
	outer, inner := x.Dimensions(), y.Dimensions()
	if x.Rank < y.Rank {
		outer, inner = inner, outer
	}
	switch len(outer) - len(inner) {
	case 0:
		if !slices.Equal(outer[1:], inner[1:]) {
			return incompatible("Arrays with differing element dimensions are not compatible for concatenation.")
		}
		outer[0].Len += inner[0].Len
	case 1:
		if !slices.Equal(outer[1:], inner) {
			return incompatible("Arrays with differing dimensions are not compatible for concatenation.")
		}
		outer[0].Len++
	default:
		return incompatible("Arrays of %d and %d dimensions are not compatible for concatenation.", x.Rank, y.Rank)
	}
	b := c.builder()
	b.AddElements(&x)
	b.AddElements(&y)
	return b.Array(outer...)
}

func fillArray(c *call, a []types.Value) (types.Value, error) {
	var dimensions []types.Dimension
	for arg := 1; arg < len(a); arg++ {
		given := c.array(a, arg)
		switch {
		case a[arg].Null || a[len(a)-1].Null:
			return types.Null, nullNotAllowed("dimension array or low bound array cannot be null")
		case given.Rank > 1:
			return types.Null, wrongSubscripts().WithDetail("Dimension array must be one dimensional.")
		case nextEqual(&given, 0, types.Null) >= 0:
			return types.Null, nullNotAllowed("dimension values cannot be null")
		case arg == 2 && given.Len() != len(dimensions):
			return types.Null, wrongSubscripts().WithDetail("Low bound array has different size than dimensions array.")
		}
		for i := range given.Len() {
			if n := int32(given.At(i).Int); arg == 1 {
				dimensions = append(dimensions, types.Dimension{Lower: 1, Len: n})
			} else {
				dimensions[i].Lower = n
			}
		}
	}
	n, err := types.CountElements(dimensions)
	if err != nil {
		return types.Null, err
	}
	b := c.builder()
	for range n {
		if b.Add(c.kind(0), a[0]); b.Size()/b.Len()*n > types.MaxBytes {
			return types.Null, types.ArrayTooBig()
		}
	}
	return b.Array(dimensions...)
}

// gather keeps a group's values, as gathered reads them.
func gather(_ *call, state []byte, a []types.Value) ([]byte, error) {
	return vector.AppendValue(state, a[0]), nil
}

func gatherArray(c *call, state []byte, a []types.Value) ([]byte, error) {
	array, first := c.array(a, 0), c.array(a, 0)
	if len(state) > 0 {
		d := vector.NewDecoder(state)
		first = types.ArrayOf(c.kind(0), d.Value())
	}
	switch {
	case a[0].Null:
		return nil, nullNotAllowed("cannot accumulate null arrays")
	case first.Rank == 0:
		return nil, subscriptError("cannot accumulate empty arrays")
	case !slices.Equal(array.Dimensions(), first.Dimensions()):
		return nil, subscriptError("cannot accumulate arrays of different dimensionality")
	}
	return gather(c, state, a)
}

func gathered(c *call, state []byte) (types.Value, error) {
	c.row = c.row[:0]
	for d := vector.NewDecoder(state); d.Len() > 0; {
		c.row = append(c.row, d.Value())
	}
	return c.arrayOf(c.kind(0), c.row)
}
