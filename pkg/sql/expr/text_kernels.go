package expr

import (
	"drupe/pkg/json"
	"drupe/pkg/vector"
)

func joinKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	return build(out, args, func(dst []byte, row int) ([]byte, error) {
		return append(append(dst, args[0].Bytes(row)...), args[1].Bytes(row)...), nil
	})
}

func caseKernel(from byte) kernel {
	return func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
		return build(out, args, func(dst []byte, row int) ([]byte, error) { return appendCase(dst, args[0].Bytes(row), from), nil })
	}
}

func lengthKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	return measure(out, args[0], func(s []byte) (int64, error) { return c.count(s), nil })
}

func octetLengthKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	for i, span := range args[0].Spans {
		out.Ints[i] = int64(span.Len)
	}
	return true
}

// substringKernel serves a start and a length that all rows share.
func substringKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	start, startOK := shared(args[1])
	length, lengthOK := shared(args[len(args)-1])
	if len(args) == 2 {
		length.Int = toTheEnd
	}
	return startOK && lengthOK && length.Int >= 0 &&
		narrow(out, args[0], func(s []byte) (int, int) { return c.bounds(s, start.Int, length.Int) })
}

func leftKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	length, ok := shared(args[1])
	return ok && length.Int >= 0 && narrow(out, args[0], func(s []byte) (int, int) { return c.bounds(s, 1, length.Int) })
}

// regexpKernel serves a pattern that all rows share.
func regexpKernel(flags string, want bool) kernel {
	letters := []byte(flags)
	return func(c *call, out *vector.Vector, args []*vector.Vector) bool {
		pattern, ok := shared(args[1])
		if !ok {
			return false
		}
		search, err := c.search(nil, pattern.Bytes, letters)
		return err == nil && measure(out, args[0], func(s []byte) (int64, error) {
			search.Reset(c.env.Context, s)
			matched, err := search.Match()
			return int64(bit(matched == want)), err
		})
	}
}

// fieldKernel is -> of a jsonb and a key, or with asText ->>.
func fieldKernel(asText bool) kernel {
	return func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
		return build(out, args, func(dst []byte, row int) ([]byte, error) {
			switch v := json.Binary(args[0].Bytes(row)).Field(args[1].Bytes(row)); {
			case v == nil || asText && v.Type() == json.Null:
				out.SetNull(row)
			case asText && v.Type() == json.String:
				dst = append(dst, v.Scalar()...)
			case asText:
				dst = v.Append(dst)
			default:
				dst = append(dst, v...)
			}
			return dst, nil
		})
	}
}
