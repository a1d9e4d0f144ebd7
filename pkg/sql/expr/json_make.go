package expr

// These functions make JSON from SQL's values. Each writes text, spaced as
// PostgreSQL spaces it, and its twin for jsonb parses that.

import (
	"bytes"
	"slices"
	"strconv"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// jsonMaker appends the JSON of a function's result.
type jsonMaker func(c *call, dst []byte, args []types.Value) ([]byte, error)

func (r *registry) declareJSONMakers() {
	declare := func(name string, args signature, result types.Kind, write jsonMaker) *function {
		return r.function(name, args, result, func(c *call, a []types.Value) (_ types.Value, err error) {
			if c.buf, err = write(c, c.buf[:0], a); err != nil {
				return types.Null, err
			}
			return c.jsonResult()
		}).is(Stable)
	}
	texts := types.Text.Array()
	for _, k := range []types.Kind{types.JSON, types.JSONB} {
		name := k.Name()
		declare("to_"+name, signature{anyElement}, k, toJSON)
		for _, args := range []signature{{}, {anyKind}} {
			declare(name+"_build_array", args, k, buildArray).onNulls().variadic = len(args) > 0
			declare(name+"_build_object", args, k, buildObject).onNulls().variadic = len(args) > 0
		}
		declare(name+"_object", signature{texts}, k, objectOfPairs).is(Immutable)
		declare(name+"_object", signature{texts, texts}, k, objectOfArrays).is(Immutable)
		r.fold(name+"_agg", signature{anyElement}, k, fold{step: addElement, finish: enclose("[", "]")}).onNulls()
		r.fold(name+"_object_agg", signature{anyKind, anyKind}, k, fold{step: addMember, finish: enclose("{ ", " }")}).onNulls()
	}
	for _, pretty := range []signature{{}, {types.Bool}} {
		declare("row_to_json", append(signature{types.Record}, pretty...), types.JSON, toJSON)
		declare("array_to_json", append(signature{anyArray}, pretty...), types.JSON, toJSON)
	}
}

func checkJSONSize(b []byte) error {
	if len(b) > types.MaxBytes {
		return pgerror.New(pgerror.ProgramLimitExceeded, "JSON size exceeds the maximum allowed (%d)", types.MaxBytes)
	}
	return nil
}

// jsonResult returns the JSON in c.buf as the call's result.
func (c *call) jsonResult() (types.Value, error) {
	if err := checkJSONSize(c.buf); err != nil || c.expr.Type.Kind == types.JSON {
		return types.Value{Bytes: c.buf}, err
	}
	return types.Parse(c.expr.Type, c.buf, nil, state[[]byte](c))
}

func toJSON(c *call, dst []byte, a []types.Value) ([]byte, error) {
	if len(a) == 2 && a[1].Int != 0 {
		return c.appendJSON(dst, c.kind(0), a[0], ",\n "), nil
	}
	return c.appendJSON(dst, c.kind(0), a[0], ","), nil
}

// appendJSON puts comma between the members of an array or record.
func (c *call) appendJSON(dst []byte, k types.Kind, x types.Value, comma string) []byte {
	switch {
	case x.Null:
		return append(dst, "null"...)
	case k == types.Bool:
		return strconv.AppendBool(dst, x.Int != 0)
	case k == types.JSON || k == types.JSONB:
		return types.Append(dst, k, x, nil)
	case k == types.Record:
		return c.appendJSONObject(dst, types.FieldsOf(x), comma)
	case k.IsArray():
		return c.appendJSONArray(dst, types.ArrayOf(k, x), comma)
	}
	start := len(dst)
	dst = types.Append(dst, k, x, &c.env.Style)
	if slices.Contains(numberKinds, k) && dst[len(dst)-1] <= '9' { // unlike NaN and Infinity
		return dst
	}
	if k == types.Timestamp || k == types.Timestamptz {
		dst = isoTimestamp(dst, start, k)
	}
	return quoteJSON(dst, start)
}

// quoteJSON makes dst[start:] a JSON string.
func quoteJSON(dst []byte, start int) []byte {
	end := len(dst)
	dst = json.AppendString(dst, dst[start:])
	return append(dst[:start], dst[end:]...)
}

// isoTimestamp gives the timestamp at dst[start:] a T, and its zone minutes.
func isoTimestamp(dst []byte, start int, k types.Kind) []byte {
	space := bytes.IndexByte(dst[start:], ' ')
	if space < 0 { // infinity
		return dst
	}
	dst[start+space] = 'T'
	if end := len(bytes.TrimSuffix(dst, []byte(" BC"))); k == types.Timestamptz && dst[end-len("+00")] != ':' {
		return slices.Insert(dst, end, ':', '0', '0')
	}
	return dst
}

func (c *call) appendJSONObject(dst []byte, fields types.Fields, comma string) []byte {
	dst = append(dst, '{')
	for i := range fields.Len() {
		if i > 0 {
			dst = append(dst, comma...)
		}
		k, x := fields.At(i)
		dst = c.appendJSON(append(json.AppendString(dst, fields.Name(i)), ':'), k, x, ",")
	}
	return append(dst, '}')
}

func (c *call) appendJSONArray(dst []byte, array types.Array, comma string) []byte {
	const opening, closing = "[[[[[[", "]]]]]]"
	if array.Rank == 0 {
		return append(dst, "[]"...)
	}
	for i := range array.Len() {
		n := array.Boundaries(i)
		switch {
		case i > 0 && n == array.Rank-1:
			dst = append(append(dst, closing[:n]...), comma...)
		case i > 0:
			dst = append(append(dst, closing[:n]...), ',')
		}
		dst = c.appendJSON(append(dst, opening[:n]...), array.Element, array.At(i), ",")
	}
	return append(dst, closing[:array.Rank]...)
}

// separate appends a comma if there is more in dst than its first n bytes.
func separate(dst []byte, n int) []byte {
	if len(dst) > n {
		return append(dst, ", "...)
	}
	return dst
}

func buildArray(c *call, dst []byte, a []types.Value) ([]byte, error) {
	dst = append(dst, '[')
	for i, x := range a {
		dst = c.appendJSON(separate(dst, 1), c.kind(i), x, ",")
	}
	return append(dst, ']'), nil
}

// appendMember appends arguments i and i+1 as a key and a value.
func (c *call) appendMember(dst []byte, a []types.Value, i int) ([]byte, error) {
	k, start := c.kind(i), len(dst)
	if k.IsArray() || k == types.Record || k == types.JSON || k == types.JSONB {
		return nil, badJSON("key value must be scalar, not array, composite, or json")
	}
	if dst = c.appendJSON(dst, k, a[i], ""); dst[start] != '"' {
		dst = quoteJSON(dst, start)
	}
	return c.appendJSON(append(dst, " : "...), c.kind(i+1), a[i+1], ","), nil
}

func buildObject(c *call, dst []byte, a []types.Value) (_ []byte, err error) {
	if len(a)%2 == 1 {
		return nil, badJSON("argument list must have even number of elements").
			WithHint("The arguments of %s() must consist of alternating keys and values.", c.expr.function().name)
	}
	dst = append(dst, '{')
	for i := 0; i < len(a); i += 2 {
		switch {
		case a[i].Null && c.expr.Type.Kind == types.JSON:
			return nil, badJSON("argument %d cannot be null", i+1).WithHint("Object keys should be text.")
		case a[i].Null:
			return nil, badJSON("argument %d: key must not be null", i+1)
		}
		if dst, err = c.appendMember(separate(dst, 1), a, i); err != nil {
			return nil, err
		}
	}
	return append(dst, '}'), nil
}

// appendTextObject appends an object of n members that are strings.
func (c *call) appendTextObject(dst []byte, n int, member func(i int) (key, value types.Value)) ([]byte, error) {
	dst = append(dst, '{')
	for i := range n {
		key, value := member(i)
		if key.Null {
			return nil, nullNotAllowed("null value not allowed for object key")
		}
		dst = c.appendJSON(append(json.AppendString(separate(dst, 1), key.Bytes), " : "...), types.Text, value, "")
	}
	return append(dst, '}'), nil
}

func objectOfPairs(c *call, dst []byte, a []types.Value) ([]byte, error) {
	pairs := c.array(a, 0)
	switch {
	case pairs.Rank > 2:
		return nil, wrongSubscripts()
	case pairs.Rank == 2 && pairs.Dimensions()[1].Len != 2:
		return nil, subscriptError("array must have two columns")
	case pairs.Len()%2 == 1:
		return nil, subscriptError("array must have even number of elements")
	}
	return c.appendTextObject(dst, pairs.Len()/2, func(i int) (_, _ types.Value) { return pairs.At(2 * i), pairs.At(2*i + 1) })
}

func objectOfArrays(c *call, dst []byte, a []types.Value) ([]byte, error) {
	keys, values := c.array(a, 0), c.array(a, 1)
	switch {
	case keys.Rank > 1 || keys.Rank != values.Rank:
		return nil, wrongSubscripts()
	case keys.Len() != values.Len():
		return nil, subscriptError("mismatched array dimensions")
	}
	return c.appendTextObject(dst, keys.Len(), func(i int) (_, _ types.Value) { return keys.At(i), values.At(i) })
}

func addElement(c *call, state []byte, a []types.Value) ([]byte, error) {
	k := c.kind(0)
	if state = separate(state, 0); len(state) > 0 && !a[0].Null && (k.IsArray() || k == types.Record) {
		state = append(state, "\n "...)
	}
	return c.appendJSON(state, k, a[0], ","), nil
}

func addMember(c *call, state []byte, a []types.Value) ([]byte, error) {
	if a[0].Null {
		return nil, badJSON("field name must not be null")
	}
	return c.appendMember(separate(state, 0), a, 0)
}

func enclose(before, after string) func(*call, []byte) (types.Value, error) {
	return func(c *call, state []byte) (types.Value, error) {
		c.buf = append(append(append(c.buf[:0], before...), state...), after...)
		return c.jsonResult()
	}
}
