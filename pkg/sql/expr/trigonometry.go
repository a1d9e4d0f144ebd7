package expr

import (
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

const radiansPerDegree = math.Pi / 180

func (r *registry) declareTrigonometry() {
	const k, finite = types.Float8, math.MaxFloat64
	// Each function is defined from low to high, and for NaN.
	declare := func(name string, f func(float64) float64, low, high float64) {
		r.function(name, signature{k}, k, func(_ *call, a []types.Value) (types.Value, error) {
			switch x := a[0].Float; {
			case math.IsNaN(x):
				return a[0], nil
			case x < low || x > high:
				return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, "input is out of range")
			default:
				return types.Value{Float: f(x)}, nil
			}
		})
	}
	inf := math.Inf(1)
	declare("sin", sin, -finite, finite)
	declare("cos", cos, -finite, finite)
	declare("tan", tan, -finite, finite)
	declare("cot", func(x float64) float64 { return 1 / tan(x) }, -finite, finite)
	declare("asin", asin, -1, 1)
	declare("acos", acos, -1, 1)
	declare("atan", atan, -inf, inf)
	declare("sind", sind, -finite, finite)
	declare("cosd", cosd, -finite, finite)
	declare("tand", func(x float64) float64 { return unsignedZero(sind(x) / cosd(x)) }, -finite, finite)
	declare("cotd", func(x float64) float64 { return unsignedZero(cosd(x) / sind(x)) }, -finite, finite)
	declare("asind", asind, -1, 1)
	declare("acosd", acosd, -1, 1)
	declare("atand", func(x float64) float64 { return atan(x) / atan(1) * 45 }, -inf, inf)
	declare("sinh", sinh, -inf, inf)
	declare("cosh", cosh, -inf, inf)
	declare("tanh", tanh, -inf, inf)
	declare("asinh", asinh, -inf, inf)
	declare("acosh", acosh, 1, inf)
	declare("atanh", atanh, -1, 1)

	r.function("atan2", signature{k, k}, k, func(_ *call, a []types.Value) (types.Value, error) {
		return types.Value{Float: atan2(a[0].Float, a[1].Float)}, nil
	})
	r.function("atan2d", signature{k, k}, k, func(_ *call, a []types.Value) (types.Value, error) {
		return types.Value{Float: atan2(a[0].Float, a[1].Float) / atan(1) * 45}, nil
	})
	r.function("pi", nil, k, func(*call, []types.Value) (types.Value, error) { return types.Value{Float: math.Pi}, nil })
	r.function("degrees", signature{k}, k, floatScaling(func(x float64) float64 { return x / radiansPerDegree }))
	r.function("radians", signature{k}, k, floatScaling(func(x float64) float64 { return x * radiansPerDegree }))
}

// floatScaling adapts a function that gives zero and the infinities only for themselves.
func floatScaling(f func(float64) float64) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		x := a[0].Float
		return checkedFloat(f(x), math.IsInf(x, 0), x == 0)
	}
}

func unsignedZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

// The functions in degrees are exact wherever the result is 0, 0.5 or 1, since
// each range is scaled by its value at its own end.

func sindTo30(x float64) float64 { return sin(x*radiansPerDegree) / sin(degrees30) / 2 }
func cosdTo60(x float64) float64 { return 1 - (1-cos(x*radiansPerDegree))/(1-cos(2*degrees30))/2 }

const degrees30 = 30 * float64(radiansPerDegree)

// firstQuadrant reflects an angle into it, and gives the signs of its sine and cosine.
func firstQuadrant(x float64) (angle, sine, cosine float64) {
	angle, sine, cosine = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sine = -angle, -sine
	}
	if angle > 180 {
		angle, sine = 360-angle, -sine
	}
	if angle > 90 {
		angle, cosine = 180-angle, -cosine
	}
	return angle, sine, cosine
}

func sind(x float64) float64 {
	x, sign, _ := firstQuadrant(x)
	if x <= 30 {
		return sign * sindTo30(x)
	}
	return sign * cosdTo60(90-x)
}

func cosd(x float64) float64 {
	x, _, sign := firstQuadrant(x)
	if x <= 60 {
		return sign * cosdTo60(x)
	}
	return sign * sindTo30(90-x)
}

func asind(x float64) float64 {
	switch {
	case x < 0:
		return -asind(-x)
	case x <= 0.5:
		return asin(x) / asin(0.5) * 30
	}
	return 90 - acosd(x)
}

func acosd(x float64) float64 {
	if x <= 0.5 {
		return 90 - asind(x)
	}
	return float64(acos(x) / acos(0.5) * 60)
}
