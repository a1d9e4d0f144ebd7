package expr

// json_to_record and its kin take their columns from the query. A call has the
// name of each as one more argument.

import (
	"slices"
	"strings"

	"drupe/pkg/json"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const toRecord = "_to_record"

// NeedsColumns reports whether the call must be given a column definition list.
func (s SetCall) NeedsColumns() bool { return len(s.Args) == 1 && strings.Contains(s.Name(), toRecord) }

// WithColumns returns a call that NeedsColumns with them defined.
func (s SetCall) WithColumns(columns []types.Field) SetCall {
	s.Args, s.Columns = slices.Clip(s.Args), nil
	for _, c := range columns {
		s.Args, s.Columns = append(s.Args, NewConst(types.Text.Type(), types.TextValue(c.Name))), append(s.Columns, c.Type)
	}
	return s
}

func (f jsonForm[V]) records(c *call, a []types.Value, out *vector.Batch) error {
	if a[0].Null {
		return appendJSONRecord[V](c, nil, a[1:], out)
	}
	v, err := f.open(a[0].Bytes)
	name := c.expr.function().name
	switch single := strings.HasSuffix(name, toRecord); {
	case err != nil:
		return err
	case single && v.Type() == json.Object:
		return appendJSONRecord(c, v, a[1:], out)
	case single || v.Type() != json.Array:
		return wrongContainer(c, v.Type())
	}
	for _, object := range v.Members() {
		if object.Type() != json.Object {
			return badJSON("argument of %s must be an array of objects", name)
		}
		if err := appendJSONRecord(c, object, a[1:], out); err != nil {
			return err
		}
	}
	return nil
}

func appendJSONRecord[V json.Value[V]](c *call, object V, names []types.Value, out *vector.Batch) (err error) {
	for i, t := range c.columns {
		x, v := types.Null, follow(object, names[i])
		switch {
		case v == nil || v.Type() == json.Null:
		case !t.Kind.IsArray() || v.Type() == json.String:
			c.buf = appendInput(c.buf[:0], v, t.Kind)
			x, err = types.Parse(t, c.buf, &c.env.Style, nil)
		case v.Type() == json.Array:
			c.buf = appendArrayInput(c.buf[:0], v, t.Kind.Element(), rankOf(v))
			x, err = types.Parse(t, c.buf, &c.env.Style, nil)
		default:
			err = pgerror.New(pgerror.InvalidTextRepresentation, "expected JSON array").WithHint(`See the value of key "%s".`, names[i].Bytes)
		}
		if err != nil {
			return err
		}
		out.Columns[i].Append(x)
	}
	out.Rows++
	return nil
}

// appendInput appends v as the text from which a kind is read.
func appendInput[V json.Value[V]](dst []byte, v V, k types.Kind) []byte {
	if k == types.JSON || k == types.JSONB {
		return v.Append(dst)
	}
	return v.AppendText(dst)
}

// rankOf counts the dimensions of an array by its first element, up to one too many.
func rankOf[V json.Value[V]](v V) (rank int) {
	for ; v != nil && v.Type() == json.Array && rank <= types.MaxDimensions; v = v.Index(0) {
		rank++
	}
	return rank
}

func appendArrayInput[V json.Value[V]](dst []byte, v V, element types.Kind, rank int) []byte {
	switch {
	case v.Type() == json.Null:
		return append(dst, "NULL"...)
	case rank == 0 || v.Type() != json.Array:
		return types.QuoteElement(appendInput(dst, v, element), len(dst))
	}
	dst = append(dst, '{')
	start := len(dst)
	for _, member := range v.Members() {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = appendArrayInput(dst, member, element, rank-1)
	}
	return append(dst, '}')
}
