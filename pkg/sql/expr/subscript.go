package expr

// A subscript is a call on the container, then for an assignment the new value,
// then each index or each pair of a slice's bounds.

import (
	"math"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Subscript is [Upper], or with Slice [Lower:Upper], where either may be nil.
type Subscript struct {
	Lower, Upper *Expr
	Slice        bool
}

// The names of the entries. That of an assignment adds "=".
const (
	arrayElement = "[]"
	arraySlice   = "[:]"
	jsonElement  = "jsonb[]"
)

// A bound that is left out lies beyond any integer.
const noLower, noUpper = math.MinInt64, math.MaxInt64

func (r *registry) declareSubscripts() {
	r.subscript(arrayElement, elementAt, assignElement)
	r.subscript(arraySlice, func(c *call, a []types.Value) (types.Value, error) {
		array := c.array(a, 0)
		return c.slice(&array, a[1:])
	}, assignSlice)
}

func (r *registry) subscript(name string, fetch, assign body) {
	brackets := func(e *Expr, args []string, from int) string {
		var b strings.Builder
		for i := from; i < len(args); i++ {
			if e.Args[i].Type.Kind == types.Int8 {
				args[i] = ""
			}
			switch {
			case name != arraySlice:
				b.WriteString("[" + args[i] + "]")
			case (i-from)%2 == 1:
				b.WriteString("[" + args[i-1] + ":" + args[i] + "]")
			}
		}
		if e.Args[0].Op != Column {
			return "(" + args[0] + ")" + b.String()
		}
		return args[0] + b.String()
	}
	r.add(asSpecial, name, nil, anyKind, fetch).format = func(e *Expr, args []string) string { return brackets(e, args, 1) }
	r.add(asSpecial, name+"=", nil, anyKind, assign).onNulls().format = func(e *Expr, args []string) string {
		return brackets(e, args, 2) + " := " + args[1]
	}
}

// Subscript builds container[...], for an array or a jsonb.
func (t *Typer) Subscript(container *Expr, subscripts []Subscript) (*Expr, error) {
	if container.Type.Kind == types.JSONB {
		return t.jsonSubscript(container, subscripts)
	}
	if container.Type.Kind == types.Name && len(subscripts) == 1 && !subscripts[0].Slice {
		return t.apply(builtins.only(asSpecial, nameByte), []*Expr{container, subscripts[0].Upper})
	}
	if container = asArray(container); !container.Type.Kind.IsArray() {
		return nil, argumentError{pgerror.New(pgerror.DatatypeMismatch,
			"cannot subscript type %s because it does not support subscripting", container.Type.Kind), container}
	}
	e := newCall(builtins.only(asSpecial, arrayElement), container.Type.Element(), container)
	sliced := slices.ContainsFunc(subscripts, func(s Subscript) bool { return s.Slice })
	if sliced {
		e.Func, e.Type = builtins.only(asSpecial, arraySlice), container.Type
	}
	var bounds []*Expr
	for _, s := range subscripts {
		switch {
		case s.Slice:
			bounds = append(bounds, s.Lower)
		case sliced:
			bounds = append(bounds, NewConst(types.Int4.Type(), types.IntValue(1)))
		}
		bounds = append(bounds, s.Upper)
	}
	for i, bound := range bounds {
		var err error
		switch {
		case bound == nil:
			bound = NewConst(types.Int8.Type(), types.IntValue([...]int64{noLower, noUpper}[i%2]))
		case !canCast(bound.Type.Kind, types.Int4, Assignment):
			err = argumentError{pgerror.New(pgerror.DatatypeMismatch, "array subscript must have type integer"), bound}
		default:
			bound, err = t.Cast(bound, types.Int4.Type(), Assignment)
		}
		if err != nil {
			return nil, err
		}
		e.Args = append(e.Args, bound)
	}
	return e, types.CheckRank(len(subscripts))
}

// Assign returns the container of place, which Subscript built, with a value of
// place's type put there.
func Assign(place, value *Expr) *Expr {
	id := builtins.only(asSpecial, place.function().name+"=")
	return newCall(id, place.Args[0].Type, slices.Insert(slices.Clone(place.Args), 1, value)...)
}

func elementAt(c *call, a []types.Value) (types.Value, error) {
	array, offset := c.array(a, 0), 0
	if array.Rank != len(a)-1 {
		return types.Null, nil
	}
	for i, d := range array.Dimensions() {
		at := a[1+i].Int - int64(d.Lower)
		if at < 0 || at >= int64(d.Len) {
			return types.Null, nil
		}
		offset = offset*int(d.Len) + int(at)
	}
	return array.At(offset), nil
}

// within reports whether element i of those that whole spans lies in part.
func within(whole, part []types.Dimension, i int) bool {
	for j, d := range slices.Backward(whole) {
		if at := d.Lower + int32(i%int(d.Len)); at < part[j].Lower || at > part[j].Upper() {
			return false
		}
		i /= int(d.Len)
	}
	return true
}

// slice returns the part of an array that lies within pairs of bounds.
func (c *call) slice(array *types.Array, bounds []types.Value) (types.Value, error) {
	if len(bounds) > 2*array.Rank {
		return types.Value{}, nil
	}
	var room [types.MaxDimensions]types.Dimension
	part := append(room[:0], array.Dimensions()...)
	for i, d := range part[:len(bounds)/2] {
		lower, upper := max(bounds[2*i].Int, int64(d.Lower)), min(bounds[2*i+1].Int, int64(d.Upper()))
		if lower > upper {
			return types.Value{}, nil
		}
		part[i] = types.Dimension{Lower: int32(lower), Len: int32(upper - lower + 1)}
	}
	// Only the rows that the first pair of bounds takes in need a look.
	outer := array.Dimensions()[0]
	b, stride := c.builder(), array.Len()/int(outer.Len)
	first := int(part[0].Lower-outer.Lower) * stride
	for i := first; i < first+int(part[0].Len)*stride; i++ {
		if within(array.Dimensions(), part, i) {
			b.Add(array.Element, array.At(i))
		}
	}
	for i := range part {
		part[i].Lower = 1
	}
	return b.Array(part...)
}

func wrongSubscripts() *pgerror.Error { return subscriptError("wrong number of array subscripts") }

func nullSubscript(what string) error {
	return nullNotAllowed("%s subscript in assignment must not be null", what)
}

func assignElement(c *call, a []types.Value) (types.Value, error) {
	array := c.array(a, 0)
	c.row = c.row[:0]
	for _, index := range a[2:] {
		c.row = append(c.row, index, index)
	}
	switch {
	case slices.ContainsFunc(c.row, isNull):
		return types.Null, nullSubscript("array")
	case array.Rank != 0 && array.Rank != len(a)-2:
		return types.Null, wrongSubscripts()
	}
	return c.overwrite(&array, c.row, 1, func(int) types.Value { return a[1] })
}

func assignSlice(c *call, a []types.Value) (types.Value, error) {
	array, source := c.array(a, 0), c.array(a, 1)
	switch {
	case slices.ContainsFunc(a[2:], isNull):
		return types.Null, nullSubscript("array")
	case a[1].Null:
		return types.Value{Bytes: a[0].Bytes}, nil
	case array.Rank != 0 && len(a)-2 > 2*array.Rank:
		return types.Null, wrongSubscripts()
	}
	return c.overwrite(&array, a[2:], source.Len(), source.At)
}

// overwrite returns an array with the part within pairs of bounds taken from
// the first of n values. Only an array of one dimension or none can grow.
func (c *call) overwrite(array *types.Array, bounds []types.Value, n int, source func(int) types.Value) (types.Value, error) {
	old := array.Dimensions()
	part, err := assignedPart(old, bounds)
	if err != nil {
		return types.Null, err
	}
	whole := old
	switch array.Rank {
	case 0:
		whole = part
	case 1:
		whole = []types.Dimension{dimension(int64(min(old[0].Lower, part[0].Lower)), int64(max(old[0].Upper(), part[0].Upper())))}
	}
	total, err := types.CountElements(whole)
	if err != nil {
		return types.Null, err
	}
	if needed, _ := types.CountElements(part); n < needed {
		return types.Null, subscriptError("source array too small")
	}
	b, kept, taken := c.builder(), 0, 0
	for i := range total {
		x := types.Null
		if array.Rank > 0 && within(whole, old, i) {
			x, kept = array.At(kept), kept+1
		}
		if within(whole, part, i) {
			x, taken = source(taken), taken+1
		}
		b.Add(array.Element, x)
	}
	return b.Array(whole...)
}

func dimension(lower, upper int64) types.Dimension {
	return types.Dimension{Lower: int32(lower), Len: int32(min(upper-lower+1, math.MaxInt32))}
}

func assignedPart(old []types.Dimension, bounds []types.Value) ([]types.Dimension, error) {
	part := grown(slices.Clone(old), len(bounds)/2)
	for i, d := range part[:len(bounds)/2] {
		lower, upper := bounds[2*i].Int, bounds[2*i+1].Int
		if len(old) == 0 && (lower == noLower || upper == noUpper) {
			return nil, subscriptError("array slice subscript must provide both boundaries").
				WithDetail("When assigning to a slice of an empty array value, slice boundaries must be fully specified.")
		}
		if lower == noLower {
			lower = int64(d.Lower)
		}
		if upper == noUpper {
			upper = int64(d.Upper())
		}
		switch {
		case lower > upper:
			return nil, subscriptError("upper bound cannot be less than lower bound")
		case len(old) > 1 && (lower < int64(d.Lower) || upper > int64(d.Upper())):
			return nil, subscriptError("array subscript out of range")
		}
		part[i] = dimension(lower, upper)
	}
	_, err := types.CountElements(part)
	return part, err
}
