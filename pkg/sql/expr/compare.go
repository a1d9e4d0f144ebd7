package expr

// Each loop here writes every position to the selection and advances only past
// those that pass, so that no branch depends on the data.

import (
	"bytes"
	"math"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// holds returns 1 if c accepts an order of -1, 0 or 1, and otherwise 0.
func (c Comparison) holds(order int) int { return int(c>>(uint(order+1)&3)) & 1 }

// compare returns the positions at which the first two arguments, given as a
// and b, satisfy op. A position with a NULL may or may not be among them.
func (v *Evaluator) compare(op Comparison, a, b *vector.Vector) vector.Selection {
	v.selected = vector.Sized(v.selected, a.Len())
	out, constant := v.selected, false
	if v.expr.Op == Call {
		if constant = v.args[0].uniform || v.args[1].uniform; !v.args[1].uniform {
			op, a, b = op.Flip(), b, a
		}
	}
	switch {
	case a.Form == types.Ints && b.Form == types.Ints:
		if a.Scale >= b.Scale && constant {
			if x, ok := scaleUp(b.Ints[0], a.Scale-b.Scale); ok {
				return selectByConstant(out, op, a.Ints, x)
			}
		}
		if xFactor, yFactor, ok := alignScales(a, b); ok {
			return selectInts(out, op, a.Ints, b.Ints, xFactor, yFactor)
		}
	case a.Form == types.Floats && constant && !math.IsNaN(b.Floats[0]):
		return selectByFloat(out, op, a.Floats, b.Floats[0])
	case a.Form == types.Floats:
		return selectFloats(out, op, a.Floats, b.Floats)
	case a.Kind.Bytewise() || a.Kind == types.Bpchar:
		if constant && a.Kind != types.Bpchar && (op == Equals || op == notEqual) {
			return selectByString(out, op, a, b.Bytes(0))
		}
		return selectBytes(out, op, a, b)
	}
	n := 0
	for i := range out {
		if !a.IsNull(i) && !b.IsNull(i) {
			out[n] = int32(i)
			n += op.test(a.Kind, a.Value(i), b.Value(i))
		}
	}
	return out[:n]
}

// selectByConstant treats every comparison as a test for a range.
func selectByConstant(out vector.Selection, op Comparison, xs []int64, y int64) vector.Selection {
	if op == Less && y == math.MinInt64 || op == Greater && y == math.MaxInt64 {
		return out[:0]
	}
	low, high := y+int64(bit(op&Equals == 0)), y-int64(bit(op&Equals == 0))
	switch op &^ Equals {
	case Less:
		low = math.MinInt64
	case Greater:
		high = math.MaxInt64
	}
	return selectRange(out, xs, low, uint64(high-low))
}

// selectRange selects the xs from low to low+width, wrapping around at the end
// of the integers.
func selectRange(out vector.Selection, xs []int64, low int64, width uint64) vector.Selection {
	n := 0
	for i, x := range xs {
		out[n] = int32(i)
		n += bit(uint64(x-low) <= width)
	}
	return out[:n]
}

func selectInts(out vector.Selection, op Comparison, xs, ys []int64, xFactor, yFactor int64) vector.Selection {
	n, ys := 0, ys[:len(xs)]
	for i, x := range xs {
		x, y := x*xFactor, ys[i]*yFactor
		out[n] = int32(i)
		n += op.holds(bit(x > y) - bit(x < y))
	}
	return out[:n]
}

// selectByFloat tests for a range that has no NaN. A comparison that accepts
// greater values accepts NaN too, and is the negation of such a test.
func selectByFloat(out vector.Selection, op Comparison, xs []float64, y float64) vector.Selection {
	negate := bit(op&Greater != 0)
	if negate != 0 {
		op ^= Less | Equals | Greater
	}
	n, less, equal := 0, bit(op&Less != 0), bit(op&Equals != 0)
	for i, x := range xs {
		out[n] = int32(i)
		n += (bit(x < y)&less | bit(x == y)&equal) ^ negate
	}
	return out[:n]
}

func selectFloats(out vector.Selection, op Comparison, xs, ys []float64) vector.Selection {
	n, ys := 0, ys[:len(xs)]
	for i, x := range xs {
		out[n] = int32(i)
		n += op.holds(orderFloats(x, ys[i]))
	}
	return out[:n]
}

// orderFloats puts NaN above every number, and equal to itself.
func orderFloats(x, y float64) int {
	return bit(x > y) - bit(x < y) + bit(math.IsNaN(x)) - bit(math.IsNaN(y))
}

func selectByString(out vector.Selection, op Comparison, a *vector.Vector, y []byte) vector.Selection {
	n, wanted, negate := 0, newNeedle(y), bit(op == notEqual)
	for i, span := range a.Spans {
		out[n] = int32(i)
		n += wanted.at(a.Data, int(span.Off))&bit(int(span.Len) == len(y)) ^ negate
	}
	return out[:n]
}

func selectBytes(out vector.Selection, op Comparison, a, b *vector.Vector) vector.Selection {
	n, padded := 0, a.Kind == types.Bpchar
	for i := range a.Spans {
		x, y := a.Bytes(i), b.Bytes(i)
		if padded {
			x, y = trimPadding(x), trimPadding(y)
		}
		out[n] = int32(i)
		n += op.holds(bytes.Compare(x, y))
	}
	return out[:n]
}

func trimPadding(s []byte) []byte {
	for len(s) > 0 && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	return s
}
