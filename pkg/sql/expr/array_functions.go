package expr

// These functions measure, search and take apart arrays.

import (
	"bytes"
	"sort"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareArrayFunctions() {
	const integer, text = types.Int4, types.Text
	r.function("cardinality", signature{anyArray}, integer, func(c *call, a []types.Value) (types.Value, error) {
		array := c.array(a, 0)
		return types.IntValue(array.Len()), nil
	})
	r.function("array_ndims", signature{anyArray}, integer, func(c *call, a []types.Value) (types.Value, error) {
		rank := c.array(a, 0).Rank
		return types.Value{Int: int64(rank), Null: rank == 0}, nil
	})
	r.function("array_dims", signature{anyArray}, text, func(c *call, a []types.Value) (types.Value, error) {
		array := c.array(a, 0)
		c.buf = array.AppendBounds(c.buf[:0])
		return types.Value{Bytes: c.buf, Null: array.Rank == 0}, nil
	})
	measure := func(name string, of func(types.Dimension) int32) {
		r.function(name, signature{anyArray, integer}, integer, func(c *call, a []types.Value) (types.Value, error) {
			d := c.dimension(a)
			return types.Value{Int: int64(of(d)), Null: d.Len == 0}, nil
		})
	}
	measure("array_length", func(d types.Dimension) int32 { return d.Len })
	measure("array_lower", func(d types.Dimension) int32 { return d.Lower })
	measure("array_upper", types.Dimension.Upper)
	r.function("trim_array", signature{anyArray, integer}, anyArray, trimArray)

	both := signature{anyArray, anyArray}
	r.operator("@>", both, types.Bool, matchElements(0, All)).onParts(Equals)
	r.operator("<@", both, types.Bool, matchElements(1, All)).onParts(Equals)
	r.operator("&&", both, types.Bool, matchElements(0, Any)).onParts(Equals)
	const element, array = anyCompatible, anyCompatibleArray
	r.function("width_bucket", signature{element, array}, integer, bucketAmong).onParts(Less)
	r.function("array_position", signature{array, element}, integer, findElements).onNulls().onParts(Equals)
	r.function("array_position", signature{array, element, integer}, integer, findElements).onNulls().onParts(Equals)
	r.function("array_positions", signature{array, element}, integer.Array(), findElements).onNulls().onParts(Equals)
	r.function("array_remove", signature{array, element}, array, replaceElements).onNulls().onParts(Equals)
	r.function("array_replace", signature{array, element, element}, array, replaceElements).onNulls().onParts(Equals)

	for _, texts := range []signature{{text}, {text, text}} {
		r.function("array_to_string", append(signature{anyArray}, texts...), text, arrayToString).onNulls().is(Stable)
		r.function("string_to_array", append(texts, text), text.Array(), stringToArray).onNulls()
		r.expanding("string_to_table", append(texts, text), text, func(_ *call, a []types.Value, out *vector.Batch) error {
			splitString(a, func(x types.Value) { out.AppendRow(x) })
			return nil
		}).onNulls()
	}
	r.expanding("unnest", signature{anyArray}, anyElement, func(c *call, a []types.Value, out *vector.Batch) error {
		for x := range c.array(a, 0).All() {
			out.AppendRow(x)
		}
		return nil
	})
	r.expanding("generate_subscripts", signature{anyArray, integer}, integer, generateSubscripts)
	r.expanding("generate_subscripts", signature{anyArray, integer, types.Bool}, integer, generateSubscripts)
}

// dimension returns the one that the first two arguments name, or else zeros.
func (c *call) dimension(a []types.Value) types.Dimension {
	if array, i := c.array(a, 0), int(a[1].Int); i >= 1 && i <= array.Rank {
		return array.Dimensions()[i-1]
	}
	return types.Dimension{}
}

func generateSubscripts(c *call, a []types.Value, out *vector.Batch) error {
	d := c.dimension(a)
	for i := range d.Len {
		if len(a) == 3 && a[2].Int != 0 {
			i = d.Len - 1 - i
		}
		out.AppendRow(types.IntValue(d.Lower + i))
	}
	return nil
}

func trimArray(c *call, a []types.Value) (types.Value, error) {
	array := c.array(a, 0)
	var d types.Dimension
	if array.Rank > 0 {
		d = array.Dimensions()[0]
	}
	if a[1].Int < 0 || a[1].Int > int64(d.Len) {
		return types.Null, pgerror.New(pgerror.ArraySubscriptError, "number of elements to trim must be between 0 and %d", d.Len)
	}
	return c.slice(&array, []types.Value{types.IntValue(d.Lower), types.IntValue(int64(d.Upper()) - a[1].Int)})
}

// matchElements tests whether the array at argument i has all, or any, of the
// other's elements. NULL matches nothing.
func matchElements(i int, q Quantifier) body {
	const fewElements = 16 // for which a search is quicker than making a set
	return func(c *call, a []types.Value) (types.Value, error) {
		whole, part := c.array(a, i), c.array(a, 1-i)
		has := func(x types.Value) bool { return nextEqual(&whole, 0, x) >= 0 }
		if min(whole.Len(), part.Len()) > fewElements {
			set := newValueSet(whole.Element, whole.Len())
			for x := range whole.All() {
				set.add(x)
			}
			has = set.has
		}
		for j := range part.Len() {
			if x := part.At(j); (!x.Null && has(x)) == (q == Any) {
				return types.BoolValue(q == Any), nil
			}
		}
		return types.BoolValue(q == All), nil
	}
}

func notDistinct(kind types.Kind, x, y types.Value) bool {
	return x.Null == y.Null && (x.Null || types.Compare(kind, x, y) == 0)
}

// nextEqual returns the first element from i on that is not distinct from x, or -1.
func nextEqual(array *types.Array, i int, x types.Value) int {
	for ; i < array.Len(); i++ {
		if notDistinct(array.Element, array.At(i), x) {
			return i
		}
	}
	return -1
}

// findElements is array_position, and with an array for its result array_positions.
func findElements(c *call, a []types.Value) (types.Value, error) {
	array, from := c.array(a, 0), 0
	lower := int(lowerBound(&array))
	switch {
	case a[0].Null:
		return types.Null, nil
	case array.Rank > 1:
		return types.Null, pgerror.New(pgerror.FeatureNotSupported, "searching for elements in multidimensional arrays is not supported")
	case len(a) == 3 && a[2].Null && (array.Rank == 0 || a[1].Null && nextEqual(&array, 0, a[1]) < 0):
		return types.Null, nil
	case len(a) == 3 && a[2].Null:
		return types.Null, nullNotAllowed("initial position must not be null")
	case len(a) == 3:
		from = max(0, int(a[2].Int)-lower)
	}
	i := nextEqual(&array, from, a[1])
	if !c.expr.Type.Kind.IsArray() {
		return types.Value{Int: int64(lower + i), Null: i < 0}, nil
	}
	b := c.builder()
	for ; i >= 0; i = nextEqual(&array, i+1, a[1]) {
		b.Add(types.Int4, types.IntValue(lower+i))
	}
	return b.Array()
}

// replaceElements is array_replace, and without a replacement array_remove.
func replaceElements(c *call, a []types.Value) (types.Value, error) {
	array, b := c.array(a, 0), c.builder()
	switch {
	case array.Rank == 0:
		return a[0], nil
	case array.Rank > 1 && len(a) == 2:
		return types.Null, pgerror.New(pgerror.FeatureNotSupported, "removing elements from multidimensional arrays is not supported")
	}
	for i := 0; i < array.Len() && b.Size() <= types.MaxBytes; i++ {
		switch x := array.At(i); {
		case !notDistinct(array.Element, x, a[1]):
			b.Add(array.Element, x)
		case len(a) == 3:
			b.Add(array.Element, a[2])
		default:
			array.Dimensions()[0].Len--
		}
	}
	return b.Array(array.Dimensions()...)
}

func arrayToString(c *call, a []types.Value) (types.Value, error) {
	if a[0].Null || a[1].Null {
		return types.Null, nil
	}
	array, out := c.array(a, 0), c.buf[:0]
	var separator []byte
	for i := range array.Len() {
		switch x := array.At(i); {
		case !x.Null:
			out = types.Append(append(out, separator...), array.Element, x, &c.env.Style)
		case len(a) == 3 && !a[2].Null:
			out = append(append(out, separator...), a[2].Bytes...)
		default:
			continue
		}
		if err := checkLength(int64(len(out))); err != nil {
			return types.Null, err
		}
		separator = a[1].Bytes
	}
	return c.keep(out)
}

func stringToArray(c *call, a []types.Value) (types.Value, error) {
	if a[0].Null {
		return types.Null, nil
	}
	b := c.builder()
	splitString(a, func(x types.Value) { b.Add(types.Text, x) })
	return b.Array()
}

// splitString cuts a string at a delimiter, or without one into characters. A
// third argument is the spelling of NULL.
func splitString(a []types.Value, add func(types.Value)) {
	for rest, more := a[0].Bytes, !a[0].Null && len(a[0].Bytes) > 0; more; {
		piece := rest
		switch {
		case a[1].Null:
			_, size := utf8.DecodeRune(rest)
			piece, rest, more = rest[:size], rest[size:], size < len(rest)
		case len(a[1].Bytes) == 0:
			more = false
		default:
			piece, rest, more = bytes.Cut(rest, a[1].Bytes)
		}
		add(types.Value{Bytes: piece, Null: len(a) == 3 && !a[2].Null && bytes.Equal(piece, a[2].Bytes)})
	}
}

// bucketAmong counts the thresholds, which ascend, that a value has reached.
func bucketAmong(c *call, a []types.Value) (types.Value, error) {
	thresholds := c.array(a, 1)
	switch {
	case thresholds.Rank > 1:
		return types.Null, subscriptError("thresholds must be one-dimensional array")
	case nextEqual(&thresholds, 0, types.Null) >= 0:
		return types.Null, nullNotAllowed("thresholds array must not contain NULLs")
	}
	return types.IntValue(sort.Search(thresholds.Len(), func(i int) bool { return types.Compare(thresholds.Element, thresholds.At(i), a[0]) > 0 })), nil
}
