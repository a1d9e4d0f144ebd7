package expr

import (
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareFloats() {
	for _, k := range floatKinds {
		for _, op := range []floatOp{'+', '-', '*', '/'} {
			r.operator(string(op), signature{k, k}, k, op.body).with(op.kernel)
		}
		r.operator("+", signature{k}, k, identity)
		r.operator("-", signature{k}, k, floatUnary(func(x float64) float64 { return -x }))
		r.operator("@", signature{k}, k, floatUnary(math.Abs))
		r.function("abs", signature{k}, k, floatUnary(math.Abs))
	}
	const k = types.Float8
	one, two := signature{k}, signature{k, k}
	r.operator("^", two, k, floatPower)
	r.function("power", two, k, floatPower)
	r.function("pow", two, k, floatPower)
	r.operator("|/", one, k, floatSqrt)
	r.function("sqrt", one, k, floatSqrt)
	r.function("round", one, k, floatUnary(math.RoundToEven))
	r.function("trunc", one, k, floatUnary(math.Trunc))
	r.function("ceil", one, k, floatUnary(math.Ceil))
	r.function("ceiling", one, k, floatUnary(math.Ceil))
	r.function("floor", one, k, floatUnary(math.Floor))
	r.function("sign", one, k, floatUnary(func(x float64) float64 { return float64(bit(x > 0) - bit(x < 0)) }))
}

// roundTo rounds x to the precision of a float kind.
func roundTo(k types.Kind, x float64) float64 {
	if k == types.Float4 {
		return float64(float32(x))
	}
	return x
}

func isFinite(x float64) bool { return !math.IsNaN(x * 0) }

func errFloatOverflow() error {
	return pgerror.New(pgerror.NumericValueOutOfRange, "value out of range: overflow")
}

// checkedFloat refuses an infinity or a zero that only rounding produced.
func checkedFloat(x float64, mayBeInfinite, mayBeZero bool) (types.Value, error) {
	switch {
	case math.IsInf(x, 0) && !mayBeInfinite:
		return types.Null, errFloatOverflow()
	case x == 0 && !mayBeZero:
		return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, "value out of range: underflow")
	default:
		return types.Value{Float: x}, nil
	}
}

func floatUnary(f func(float64) float64) body {
	return func(_ *call, a []types.Value) (types.Value, error) { return types.Value{Float: f(a[0].Float)}, nil }
}

// floatOp is one of + - * /.
type floatOp rune

func (op floatOp) body(c *call, a []types.Value) (types.Value, error) {
	k, x, y := c.expr.Type.Kind, a[0].Float, a[1].Float
	infinite := math.IsInf(x, 0) || math.IsInf(y, 0)
	switch op {
	case '+':
		return checkedFloat(roundTo(k, x+y), infinite, true)
	case '-':
		return checkedFloat(roundTo(k, x-y), infinite, true)
	case '*':
		return checkedFloat(roundTo(k, x*y), infinite, x == 0 || y == 0)
	default:
		if y == 0 && !math.IsNaN(x) {
			return types.Null, errDivisionByZero()
		}
		return checkedFloat(roundTo(k, x/y), infinite, x == 0 || infinite)
	}
}

// kernel succeeds if every result is finite, and none has underflowed.
func (op floatOp) kernel(_ *call, result *vector.Vector, args []*vector.Vector) bool {
	out := result.Floats
	xs, ys := args[0].Floats[:len(out)], args[1].Floats[:len(out)]
	switch op {
	case '+':
		for i := range out {
			out[i] = xs[i] + ys[i]
		}
	case '-':
		for i := range out {
			out[i] = xs[i] - ys[i]
		}
	case '*':
		for i := range out {
			out[i] = xs[i] * ys[i]
		}
	default:
		for i := range out {
			out[i] = xs[i] / ys[i]
		}
	}
	if result.Kind == types.Float4 {
		for i, x := range out {
			out[i] = roundTo(types.Float4, x)
		}
	}
	scales := op == '*' || op == '/'
	for i, x := range out {
		if !isFinite(x) || scales && x == 0 && xs[i] != 0 && ys[i] != 0 {
			if !args[0].IsNull(i) && !args[1].IsNull(i) {
				return false
			}
		}
	}
	return true
}

func errPower(message string) error {
	return pgerror.New(pgerror.InvalidArgumentForPower, "%s", message)
}

func floatSqrt(_ *call, a []types.Value) (types.Value, error) {
	if a[0].Float < 0 {
		return types.Null, errPower("cannot take square root of a negative number")
	}
	return types.Value{Float: math.Sqrt(a[0].Float)}, nil
}

func floatPower(_ *call, a []types.Value) (types.Value, error) {
	x, y := a[0].Float, a[1].Float
	switch {
	case x == 0 && y < 0:
		return types.Null, errPower("zero raised to a negative power is undefined")
	case x < 0 && math.Floor(y) < y:
		return types.Null, errPower("a negative number raised to a non-integer power yields a complex result")
	}
	infinite := math.IsInf(x, 0) || math.IsInf(y, 0)
	return checkedFloat(pow(x, y), infinite, x == 0 || infinite)
}
