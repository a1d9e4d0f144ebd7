package expr

import (
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareMaths() {
	const float, numeric, integer = types.Float8, types.Numeric, types.Int4
	one, two := signature{numeric}, signature{numeric, numeric}

	r.function("exp", one, numeric, monadic(types.ExpNumeric))
	r.function("exp", signature{float}, float, func(_ *call, a []types.Value) (types.Value, error) {
		infinite := math.IsInf(a[0].Float, 0)
		return checkedFloat(exp(a[0].Float), infinite, infinite)
	})
	r.function("ln", one, numeric, monadic(types.LnNumeric))
	r.function("ln", signature{float}, float, logarithm(ln))
	r.function("log", two, numeric, dyadic(types.LogNumeric))
	for _, name := range []string{"log", "log10"} {
		r.function(name, signature{float}, float, logarithm(log10))
		r.function(name, one, numeric, monadic(func(x types.Value) (types.Value, error) {
			return types.LogNumeric(types.IntValue(10), x)
		}))
	}
	r.function("cbrt", signature{float}, float, floatUnary(cbrt))
	r.operator("||/", signature{float}, float, floatUnary(cbrt))

	r.function("div", two, numeric, dyadic(types.QuotientNumeric))
	r.function("gcd", two, numeric, dyadic(types.GCDNumeric))
	r.function("lcm", two, numeric, dyadic(types.LCMNumeric))
	for _, k := range []types.Kind{integer, types.Int8} {
		r.function("gcd", signature{k, k}, k, intBinary(gcd))
		r.function("lcm", signature{k, k}, k, intBinary(lcm))
	}
	r.function("factorial", signature{types.Int8}, numeric, monadic(func(n types.Value) (types.Value, error) {
		return types.Factorial(n.Int)
	}))

	r.function("scale", one, integer, infallible(types.NumericScale))
	r.function("trim_scale", one, numeric, infallible(types.TrimScale))
	r.function("min_scale", one, integer, infallible(func(x types.Value) types.Value {
		return types.NumericScale(types.TrimScale(x))
	}))
	for _, k := range []types.Kind{float, numeric} {
		r.function("width_bucket", signature{k, k, k, integer}, integer, widthBucket)
	}
}

func logarithm(log func(float64) float64) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		return types.Value{Float: log(a[0].Float)}, types.CheckLogarithm(orderFloats(a[0].Float, 0))
	}
}

func absolute(x int64) (result, overflow int64) { return multiply(x, x>>63|1) }

func gcd(x, y int64) (result, overflow int64) {
	for y != 0 {
		x, y = y, x%y
	}
	return absolute(x)
}

func lcm(x, y int64) (result, overflow int64) {
	if x == 0 || y == 0 {
		return 0, 0
	}
	divisor, _ := gcd(x, y) // if this overflows, so does the result
	product, overflow := multiply(x/divisor, y)
	result, negationOverflow := absolute(product)
	return result, overflow | negationOverflow
}

func widthBucket(c *call, a []types.Value) (types.Value, error) {
	k, x, first, last, count := c.kind(0), a[0], a[1], a[2], a[3].Int
	refuse := func(message string) (types.Value, error) {
		return types.Null, pgerror.New(pgerror.InvalidArgumentForWidthBucket, "%s", message)
	}
	isNaN := func(v types.Value) bool {
		return math.IsNaN(v.Float) || k == types.Numeric && !types.IsFiniteNumeric(types.SignNumeric(v))
	}
	isBound := func(v types.Value) bool { return isFinite(v.Float) && types.IsFiniteNumeric(v) }
	direction := types.Compare(k, last, first)
	switch {
	case count <= 0:
		return refuse("count must be greater than zero")
	case isNaN(x) || isNaN(first) || isNaN(last):
		return refuse("operand, lower bound, and upper bound cannot be NaN")
	case !isBound(first) || !isBound(last):
		return refuse("lower and upper bounds must be finite")
	case direction == 0:
		return refuse("lower bound cannot equal upper bound")
	case types.Compare(k, x, first)*direction < 0:
		return types.IntValue(0), nil
	case types.Compare(k, x, last)*direction >= 0:
		return checkedInt(types.Int4, count+1, 0)
	case k == types.Numeric:
		return numericBucket(x, first, last, count)
	}
	// Halves keep the differences from overflowing.
	offset, width := x.Float/2-first.Float/2, last.Float/2-first.Float/2
	below := float64(count) * offset / width
	if !isFinite(below) {
		below = float64(count) * (offset / width)
	}
	return types.IntValue(min(int64(below), count-1) + 1), nil
}

func numericBucket(x, first, last types.Value, count int64) (types.Value, error) {
	width, err := types.SubNumeric(last, first)
	if err != nil {
		return types.Null, err
	}
	x, _ = types.SubNumeric(x, first) // which is less than the width
	if x, err = types.MulNumeric(x, types.IntValue(count)); err == nil {
		x, err = types.QuotientNumeric(x, width)
	}
	return types.IntValue(x.Int + 1), err
}
