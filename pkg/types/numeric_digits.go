package types

// Whole-number arithmetic on numerics, and what there is to know of their digits.

import "math/big"

// IsFiniteNumeric reports whether v is neither NaN nor an infinity.
func IsFiniteNumeric(v Value) bool { return !isSpecial(v) }

// NumericExponent returns the power of ten of a finite numeric's first digit, or zero for zero.
func NumericExponent(v Value) int {
	if isZero(v) {
		return 0
	}
	var buf [20]byte
	return len(appendDigits(buf[:0], v)) - scaleOf(v) - 1
}

// NumericScale returns the digits after the point, or NULL if v is not finite.
func NumericScale(v Value) Value {
	if isSpecial(v) {
		return Null
	}
	return IntValue(scaleOf(v))
}

// TrimScale drops the zeros that end v's fraction.
func TrimScale(v Value) Value { return reduce(v) }

// QuotientNumeric returns a / b, cut off at the point.
func QuotientNumeric(a, b Value) (Value, error) {
	if isSpecial(a) || isSpecial(b) || isZero(b) {
		return DivNumeric(a, b)
	}
	x, y, _ := aligned(decimalOf(a), decimalOf(b))
	return decimal{x.Quo(x, y), 0}.checked()
}

// GCDNumeric returns the greatest common divisor.
func GCDNumeric(a, b Value) (Value, error) {
	if isSpecial(a) || isSpecial(b) {
		return notANumber.value(), nil
	}
	x, y, scale := aligned(decimalOf(a), decimalOf(b))
	return decimal{new(big.Int).GCD(nil, nil, x, y), scale}.checked()
}

// LCMNumeric returns the least common multiple.
func LCMNumeric(a, b Value) (Value, error) {
	if isSpecial(a) || isSpecial(b) {
		return notANumber.value(), nil
	}
	x, y, scale := aligned(decimalOf(a), decimalOf(b))
	if x.Sign() != 0 {
		x.Quo(x, new(big.Int).GCD(nil, nil, x, y))
	}
	return decimal{x.Abs(x.Mul(x, y)), scale}.checked()
}
