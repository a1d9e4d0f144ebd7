package types

import (
	"math"
	"math/big"

	"drupe/pkg/pgerror"
)

// ExpNumeric returns e raised to the power v.
func ExpNumeric(v Value) (Value, error) {
	switch {
	case isSpecial(v) && classOf(v) == minusInfinity:
		return Value{}, nil
	case isSpecial(v):
		return v, nil
	}
	x := decimalOf(v)
	estimate, _ := x.float(guardBits).Float64()
	switch {
	case estimate >= maxLogOfPower:
		return Value{}, numericOverflow()
	case estimate <= -maxLogOfPower:
		return Value{Scale: maxInexactScale}, nil
	}
	digits := int(estimate / math.Ln10)
	scale := inexactScale(digits, x.scale)
	return roundFloat(exp(x.float(bitsFor(digits+scale))), scale).checked()
}

// CheckLogarithm refuses a number, given by its sign, that has no logarithm.
func CheckLogarithm(sign int) error {
	switch {
	case sign == 0:
		return pgerror.New(pgerror.InvalidArgumentForLog, "cannot take logarithm of zero")
	case sign < 0:
		return pgerror.New(pgerror.InvalidArgumentForLog, "cannot take logarithm of a negative number")
	}
	return nil
}

// LnNumeric returns the natural logarithm of v.
func LnNumeric(v Value) (Value, error) {
	if err := CheckLogarithm(signOf(v)); err != nil || isSpecial(v) {
		return v, err
	}
	scale := inexactScale(exponentOfLn(v), scaleOf(v))
	return roundFloat(decimalOf(v).ln(bitsFor(scale)), scale).checked()
}

// LogNumeric returns the logarithm of v to a base.
func LogNumeric(base, v Value) (Value, error) {
	if isNaN(base) || isNaN(v) {
		return notANumber.value(), nil
	}
	for _, x := range [...]Value{base, v} {
		if err := CheckLogarithm(signOf(x)); err != nil {
			return Value{}, err
		}
	}
	switch {
	case isSpecial(base) && isSpecial(v):
		return notANumber.value(), nil
	case isSpecial(base):
		return Value{}, nil
	case isSpecial(v):
		return v, nil
	case compareNumerics(base, IntValue(1)) == 0:
		return Value{}, divisionByZero()
	}
	digits := exponentOfLn(v) - exponentOfLn(base)
	scale := inexactScale(digits, max(scaleOf(base), scaleOf(v)))
	log := decimalOf(v).ln(bitsFor(digits + scale))
	return roundFloat(log.Quo(log, decimalOf(base).ln(log.Prec())), scale).checked()
}

// exponentOfLn estimates the decimal exponent of ln(v) as PostgreSQL does, since
// that decides the scale of a result.
func exponentOfLn(v Value) int {
	if compareNumerics(v, Value{Int: 9, Scale: 1}) >= 0 && compareNumerics(v, Value{Int: 11, Scale: 1}) <= 0 {
		excess, _ := SubNumeric(v, IntValue(1)) // which is small
		return NumericExponent(excess)
	}
	var buf [6]uint16
	groups, weight := appendGroups(buf[:0], v)
	leading := float64(groups[0])
	if len(groups) > 1 {
		leading, weight = leading*1e4+float64(groups[1]), weight-1
	}
	return int(math.Log10(math.Abs(math.Log(leading) + float64(weight*groupDigits)*math.Ln10)))
}

// Factorial returns n! as a numeric.
func Factorial(n int64) (Value, error) {
	const largest = 32177 // whose factorial still has at most maxWholeDigits
	switch {
	case n < 0:
		return Value{}, numberOutOfRange("factorial of a negative number is undefined")
	case n > largest:
		return Value{}, numericOverflow()
	}
	return decimal{new(big.Int).MulRange(1, n), 0}.checked()
}
