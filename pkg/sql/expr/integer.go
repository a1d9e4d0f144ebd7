package expr

import (
	"math"
	"math/bits"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// An intOp returns its result, and a word that is not zero if that overflowed.
type intOp func(x, y int64) (result, overflow int64)

func add(x, y int64) (sum, overflow int64) {
	sum = x + y
	return sum, (x ^ sum) & (y ^ sum) >> 63
}

func subtract(x, y int64) (difference, overflow int64) {
	difference = x - y
	return difference, (x ^ y) & (x ^ difference) >> 63
}

func multiply(x, y int64) (product, overflow int64) {
	high, low := bits.Mul64(uint64(x), uint64(y))
	return int64(low), (int64(high) - x>>63&y - y>>63&x) ^ int64(low)>>63
}

func divide(x, y int64) (quotient, overflow int64) {
	return x / y, int64(bit(x == math.MinInt64) & bit(y == -1))
}

func remainder(x, y int64) (result, overflow int64) { return x % y, 0 }

// width returns the bits of a kind that is held in Int.
func width(k types.Kind) uint {
	switch k {
	case types.Int2:
		return 16
	case types.Int4:
		return 32
	default:
		return 64
	}
}

// wrap drops the bits of x that an integer kind has no room for.
func wrap(k types.Kind, x int64) int64 { return x << (64 - width(k)) >> (64 - width(k)) }

func checkedInt(k types.Kind, x, overflow int64) (types.Value, error) {
	if overflow != 0 || wrap(k, x) != x {
		return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, "%s out of range", k)
	}
	return types.IntValue(x), nil
}

// magnitude returns a number with as many bits as the longest of xs, sign aside.
func magnitude(xs []int64) (m int64) {
	for _, x := range xs {
		m |= x ^ x>>63
	}
	return m
}

func allFit(k types.Kind, xs []int64) bool { return width(k) == 64 || magnitude(xs)>>(width(k)-1) == 0 }

func errDivisionByZero() error { return pgerror.New(pgerror.DivisionByZero, "division by zero") }

func (r *registry) declareIntegers() {
	for _, k := range integerKinds {
		one, two := signature{k}, signature{k, k}
		r.operator("+", two, k, intBinary(add)).with(addKernel(1))
		r.operator("-", two, k, intBinary(subtract)).with(addKernel(-1))
		r.operator("*", two, k, intBinary(multiply)).with(multiplyKernel)
		r.operator("/", two, k, intDivision(divide)).with(divideKernel(false))
		r.operator("%", two, k, intDivision(remainder)).with(divideKernel(true))
		r.function("mod", two, k, intDivision(remainder)).with(divideKernel(true))

		r.operator("&", two, k, intBinary(func(x, y int64) (int64, int64) { return x & y, 0 }))
		r.operator("|", two, k, intBinary(func(x, y int64) (int64, int64) { return x | y, 0 }))
		r.operator("#", two, k, intBinary(func(x, y int64) (int64, int64) { return x ^ y, 0 }))
		counts := int64(max(width(k), 32) - 1) // as the processor masks them in PostgreSQL
		shift := signature{k, types.Int4}
		r.operator("<<", shift, k, intBinary(func(x, y int64) (int64, int64) { return wrap(k, x<<(y&counts)), 0 }))
		r.operator(">>", shift, k, intBinary(func(x, y int64) (int64, int64) { return x >> (y & counts), 0 }))

		abs := intUnary(absolute)
		r.operator("+", one, k, identity)
		r.operator("-", one, k, intUnary(func(x int64) (int64, int64) { return subtract(0, x) }))
		r.operator("~", one, k, intUnary(func(x int64) (int64, int64) { return ^x, 0 }))
		r.operator("@", one, k, abs)
		r.function("abs", one, k, abs)
	}
}

func intUnary(op func(x int64) (result, overflow int64)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		x, overflow := op(a[0].Int)
		return checkedInt(c.expr.Type.Kind, x, overflow)
	}
}

func intBinary(op intOp) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		x, overflow := op(a[0].Int, a[1].Int)
		return checkedInt(c.expr.Type.Kind, x, overflow)
	}
}

func intDivision(op intOp) body {
	checked := intBinary(op)
	return func(c *call, a []types.Value) (types.Value, error) {
		if a[1].Int == 0 {
			return types.Null, errDivisionByZero()
		}
		return checked(c, a)
	}
}

// addKernel adds integers or scaled numerics, the second times a sign.
func addKernel(sign int64) kernel {
	return func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
		xFactor, yFactor, ok := alignScales(args[0], args[1])
		if !ok {
			return false
		}
		out.Scale = max(args[0].Scale, args[1].Scale)
		return addInts(out.Ints, args[0].Ints, args[1].Ints, xFactor, yFactor*sign) && allFit(out.Kind, out.Ints)
	}
}

// addInts succeeds if every term has a bit to spare, so that no sum overflows.
func addInts(out, xs, ys []int64, xFactor, yFactor int64) bool {
	var large int64
	xs, ys = xs[:len(out)], ys[:len(out)]
	for i := range out {
		x, y := xs[i]*xFactor, ys[i]*yFactor
		large |= (x + 1<<62) | (y + 1<<62)
		out[i] = x + y
	}
	return large >= 0
}

// multiplyKernel multiplies integers or scaled numerics.
func multiplyKernel(_ *call, out *vector.Vector, args []*vector.Vector) bool {
	a, b := args[0], args[1]
	if a.Form != types.Ints || b.Form != types.Ints || max(a.Scale, b.Scale) > maxKernelScale {
		return false
	}
	out.Scale = a.Scale + b.Scale
	return multiplyInts(out.Ints, a.Ints, b.Ints) && allFit(out.Kind, out.Ints)
}

func multiplyInts(out, xs, ys []int64) bool {
	var overflows int64
	xs, ys = xs[:len(out)], ys[:len(out)]
	for i := range out {
		product, overflow := multiply(xs[i], ys[i])
		out[i], overflows = product, overflows|overflow
	}
	return overflows == 0
}

// divideKernel gives quotients or remainders, for positive divisors.
func divideKernel(wantRemainder bool) kernel {
	return func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
		xs, ys := args[0].Ints[:len(out.Ints)], args[1].Ints[:len(out.Ints)]
		for i, x := range xs {
			var quotient int64
			switch y := ys[i]; {
			case y <= 0:
				if !args[1].IsNull(i) {
					return false
				}
			case uint64(x|y) <= math.MaxUint32: // a narrow division is faster
				quotient = int64(uint32(x) / uint32(y))
			default:
				quotient = x / y
			}
			if wantRemainder {
				quotient = x - quotient*ys[i]
			}
			out.Ints[i] = quotient
		}
		return true
	}
}
