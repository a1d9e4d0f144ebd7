package types

import (
	"cmp"
	"math"
	"math/big"
)

// An inexact result gets at least minSignificant digits, and at most
// maxInexactScale of them after the point.
const (
	minSignificant  = 16
	maxInexactScale = 1000
)

// alignedInts returns the coefficients of a and b at one scale, if they fit.
func alignedInts(a, b Value) (x, y int64, scale int16, ok bool) {
	if !isScaled(a) || !isScaled(b) {
		return 0, 0, 0, false
	}
	if a.Scale < b.Scale {
		x, ok = shiftLeft(a.Int, int(b.Scale-a.Scale))
		return x, b.Int, b.Scale, ok
	}
	y, ok = shiftLeft(b.Int, int(a.Scale-b.Scale))
	return a.Int, y, a.Scale, ok
}

func compareNumerics(a, b Value) int {
	if x, y, _, ok := alignedInts(a, b); ok {
		return cmp.Compare(x, y)
	}
	if order := cmp.Compare(classOf(a), classOf(b)); order != 0 || isSpecial(a) {
		return order
	}
	if x, y, ok := alignedWides(&a, &b); ok && x.minus {
		return y.compareMagnitude(x)
	} else if ok {
		return x.compareMagnitude(y)
	}
	x, y, _ := aligned(decimalOf(a), decimalOf(b))
	return x.Cmp(y)
}

// AddNumeric returns a + b.
func AddNumeric(a, b Value) (Value, error) {
	if x, y, scale, ok := alignedInts(a, b); ok {
		if sum, ok := add(x, y); ok {
			return Value{Int: sum, Scale: scale}, nil
		}
	}
	if x, y, ok := alignedWides(&a, &b); ok {
		if sum, ok := x.plus(y); ok {
			return sum.value(nil), nil
		}
	}
	switch {
	case isSpecial(a) && isSpecial(b) && classOf(a) != classOf(b):
		return notANumber.value(), nil
	case isSpecial(a):
		return classOf(a).value(), nil
	case isSpecial(b):
		return classOf(b).value(), nil
	}
	x, y, scale := aligned(decimalOf(a), decimalOf(b))
	return decimal{x.Add(x, y), scale}.checked()
}

// SubNumeric returns a - b.
func SubNumeric(a, b Value) (Value, error) { return AddNumeric(a, NegNumeric(b)) }

// MulNumeric returns a * b.
func MulNumeric(a, b Value) (Value, error) {
	if isScaled(a) && isScaled(b) && a.Scale+b.Scale <= maxScale {
		if product, ok := mul(a.Int, b.Int); ok {
			return Value{Int: product, Scale: a.Scale + b.Scale}, nil
		}
	}
	if isScaled(a) {
		a, b = b, a
	}
	if x, ok := wideOf(&a); ok && isScaled(b) && x.scale+int(b.Scale) <= maxScale {
		x.minus, x.scale = x.minus != (b.Int < 0), x.scale+int(b.Scale)
		if product, ok := x.times(magnitude(b.Int)); ok {
			return product.value(nil), nil
		}
	}
	if isSpecial(a) || isSpecial(b) {
		if isNaN(a) || isNaN(b) || isZero(a) || isZero(b) {
			return notANumber.value(), nil
		}
		return infinity(signOf(a) * signOf(b)), nil
	}
	x, y := decimalOf(a), decimalOf(b)
	product := decimal{x.coefficient.Mul(x.coefficient, y.coefficient), x.scale + y.scale}
	return product.rescale(min(product.scale, maxScale), halfAway).checked()
}

// DivNumeric returns a / b.
func DivNumeric(a, b Value) (Value, error) {
	switch {
	case isNaN(a) || isNaN(b) || isInfinite(a) && isInfinite(b):
		return notANumber.value(), nil
	case isZero(b):
		return Value{}, divisionByZero()
	case isInfinite(a):
		return infinity(signOf(a) * signOf(b)), nil
	case isInfinite(b):
		return Value{}, nil
	}
	if isScaled(a) && isScaled(b) {
		if q, ok := (Scaled{a.Int, a.Scale}).Div(Scaled{b.Int, b.Scale}, nil); ok {
			return q, nil
		}
	}
	return decimalOf(a).over(decimalOf(b), quotientScale(leadOf(a), leadOf(b))).checked()
}

// lead is what decides the scale of a quotient: an operand's first base-10000
// digit, the weight of that, and its own scale.
type lead struct {
	group         uint16
	weight, scale int
}

func leadOf(v Value) lead {
	group, weight := leadingGroup(v)
	return lead{group, weight, scaleOf(v)}
}

func quotientScale(a, b lead) int {
	weight := a.weight - b.weight
	if a.group <= b.group {
		weight--
	}
	return inexactScale(weight*groupDigits, max(a.scale, b.scale))
}

// inexactScale returns the scale for a result near 10^exponent.
func inexactScale(exponent, inputScale int) int {
	return min(max(minSignificant-exponent, inputScale), maxInexactScale)
}

// ModNumeric returns a % b, which has the sign of a.
func ModNumeric(a, b Value) (Value, error) {
	switch {
	case isNaN(a) || isNaN(b):
		return notANumber.value(), nil
	case isZero(b):
		return Value{}, divisionByZero()
	case isInfinite(a):
		return notANumber.value(), nil
	case isInfinite(b):
		return a, nil
	}
	if x, y, scale, ok := alignedInts(a, b); ok {
		return Value{Int: x % y, Scale: scale}, nil
	}
	x, y, scale := aligned(decimalOf(a), decimalOf(b))
	return decimal{x.Rem(x, y), scale}.value(), nil
}

// NegNumeric returns -v.
func NegNumeric(v Value) Value {
	switch {
	case isScaled(v) && v.Int != math.MinInt64:
		return Value{Int: -v.Int, Scale: v.Scale}
	case isNaN(v):
		return v
	case isInfinite(v):
		return infinity(-signOf(v))
	}
	d := decimalOf(v)
	d.coefficient.Neg(d.coefficient)
	return d.value()
}

// AbsNumeric returns |v|.
func AbsNumeric(v Value) Value {
	if signOf(v) < 0 {
		return NegNumeric(v)
	}
	return v
}

// SignNumeric returns -1, 0, 1 or NaN.
func SignNumeric(v Value) Value {
	if isNaN(v) {
		return v
	}
	return IntValue(signOf(v))
}

// RoundNumeric rounds v to the scale, which may be negative; halves go away from zero.
func RoundNumeric(v Value, scale int) (Value, error) { return rescale(v, scale, halfAway) }

// TruncNumeric cuts v off at the scale, which may be negative.
func TruncNumeric(v Value, scale int) (Value, error) { return rescale(v, scale, towardZero) }

// CeilNumeric returns the least integer that is not below v.
func CeilNumeric(v Value) (Value, error) { return rescale(v, 0, upward) }

// FloorNumeric returns the greatest integer that is not above v.
func FloorNumeric(v Value) (Value, error) { return rescale(v, 0, downward) }

func rescale(v Value, scale int, r rounding) (Value, error) {
	if isSpecial(v) {
		return v, nil
	}
	scale = min(max(scale, -maxWholeDigits-1), maxScale)
	if n, ok := (Scaled{v.Int, v.Scale}).rescale(scale, r); ok && isScaled(v) {
		return Value{Int: n, Scale: int16(max(scale, 0))}, nil
	}
	if w, ok := wideOf(&v); ok && r == halfAway && scale >= 0 {
		if w, ok = w.rounded(scale); ok {
			return w.value(nil), nil
		}
	}
	return decimalOf(v).rescale(scale, r).checked()
}

// FitNumeric rounds v to the scale, and refuses it if it then exceeds the precision.
func FitNumeric(v Value, precision, scale int) (Value, error) {
	const field = "A field with precision %d, scale %d "
	if isInfinite(v) {
		return Value{}, numberOutOfRange("numeric field overflow").
			WithDetail(field+"cannot hold an infinite value.", precision, scale)
	}
	v, err := rescale(v, scale, halfAway)
	if err != nil || isNaN(v) || isBelow(v, precision-scale) {
		return v, err
	}
	report := numberOutOfRange("numeric field overflow")
	if precision == scale {
		return Value{}, report.WithDetail(field+"must round to an absolute value less than 1.", precision, scale)
	}
	return Value{}, report.WithDetail(field+"must round to an absolute value less than 10^%d.", precision, scale, precision-scale)
}

// isBelow reports whether a finite |v| < 10^exponent.
func isBelow(v Value, exponent int) bool {
	if !isScaled(v) {
		return decimalOf(v).below(exponent)
	}
	digits := max(exponent+int(v.Scale), 0)
	if digits >= len(Pow10) {
		return true
	}
	return magnitude(v.Int) < uint64(Pow10[digits])
}

// SqrtNumeric returns the square root of v.
func SqrtNumeric(v Value) (Value, error) {
	if signOf(v) < 0 {
		return Value{}, badPower("cannot take square root of a negative number")
	}
	if isSpecial(v) {
		return v, nil
	}
	_, weight := leadingGroup(v)
	return sqrtAtScale(v, inexactScale((weight+1)*groupDigits/2-1, scaleOf(v))), nil
}

// Deviation returns the square root of a variance, to as many decimal places.
func Deviation(variance Value) Value {
	if isSpecial(variance) {
		return variance
	}
	return sqrtAtScale(variance, scaleOf(variance))
}

func sqrtAtScale(v Value, scale int) Value {
	// A truncated root with one digit to spare rounds correctly.
	square := decimalOf(v).rescale(2*(scale+1), towardZero)
	return decimal{new(big.Int).Sqrt(square.coefficient), scale + 1}.rescale(scale, halfAway).value()
}
