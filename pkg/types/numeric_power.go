package types

import (
	"math"
	"math/big"

	"drupe/pkg/pgerror"
)

const (
	// maxLogOfPower bounds the natural logarithm of a fractional power.
	maxLogOfPower = 6000
	// maxExactPowerBits bounds the integer powers that are computed in full
	// before they are rounded.
	maxExactPowerBits = 1 << 16
	guardBits         = 128
)

func badPower(message string) error {
	return pgerror.New(pgerror.InvalidArgumentForPower, "%s", message)
}

// PowerNumeric returns a raised to the power b.
func PowerNumeric(a, b Value) (Value, error) {
	one := IntValue(1)
	if isNaN(a) || isNaN(b) {
		if isZero(b) || compareNumerics(a, one) == 0 {
			return one, nil
		}
		return notANumber.value(), nil
	}
	whole, odd := parity(b)
	switch {
	case isZero(a) && signOf(b) < 0:
		return Value{}, badPower("zero raised to a negative power is undefined")
	case signOf(a) < 0 && !whole:
		return Value{}, badPower("a negative number raised to a non-integer power yields a complex result")
	}

	var result Value
	var err error
	base := AbsNumeric(a)
	if isSpecial(a) || isSpecial(b) {
		result = limitOfPower(base, b)
	} else if n, tooBig := NumericToInt(b, Int4); whole && tooBig == nil {
		result, err = integerPower(decimalOf(base), n)
	} else {
		result, err = realPower(decimalOf(base), decimalOf(b))
	}
	if signOf(a) < 0 && odd {
		result = NegNumeric(result)
	}
	return result, err
}

// parity counts an infinity as whole and even.
func parity(v Value) (whole, odd bool) {
	if isSpecial(v) {
		return true, false
	}
	d := decimalOf(v)
	q, rest := new(big.Int).QuoRem(d.coefficient, bigPow10(d.scale), new(big.Int))
	return rest.Sign() == 0, q.Bit(0) == 1
}

// limitOfPower handles an infinite exponent or base; the base is not negative.
func limitOfPower(base, exponent Value) Value {
	switch compareNumerics(base, IntValue(1)) * signOf(exponent) {
	case 0:
		return IntValue(1)
	case 1:
		return plusInfinity.value()
	default:
		return Value{}
	}
}

func integerPower(base decimal, n int64) (Value, error) {
	scale := inexactScale(0, base.scale)
	one := decimal{big.NewInt(1), 0}
	if n == 0 {
		return one.rescale(scale, halfAway).value(), nil
	}
	if base.coefficient.Sign() == 0 {
		return Value{Scale: int16(scale)}, nil
	}
	log, _ := base.ln(guardBits).Float64()
	digits := float64(n) * log / math.Ln10
	switch {
	case digits > maxWholeDigits+1:
		return Value{}, numericOverflow()
	case digits < float64(-scale-2):
		return Value{Scale: int16(scale)}, nil
	}

	count := int64(magnitude(n))
	if count*int64(base.coefficient.BitLen()) <= maxExactPowerBits {
		power := decimal{new(big.Int).Exp(base.coefficient, big.NewInt(count), nil), base.scale * int(count)}
		if n < 0 {
			return one.over(power, scale).checked()
		}
		return power.rescale(scale, halfAway).checked()
	}
	precision := bitsFor(int(digits) + scale)
	power, square := one.float(precision), base.float(precision)
	if n < 0 {
		square.Quo(power, square)
	}
	for ; count > 0; count >>= 1 {
		if count&1 == 1 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	return roundFloat(power, scale).checked()
}

// realPower computes exp(exponent * ln(base)).
func realPower(base, exponent decimal) (Value, error) {
	if base.coefficient.Sign() == 0 {
		return Value{Scale: minSignificant}, nil
	}
	estimate := estimateLogOfPower(base, exponent)
	switch {
	case estimate >= maxLogOfPower:
		return Value{}, numericOverflow()
	case estimate <= -maxLogOfPower:
		return Value{Scale: maxInexactScale}, nil
	}
	digits := int(estimate / math.Ln10)
	scale := inexactScale(digits, max(base.scale, exponent.scale))
	log := base.ln(bitsFor(digits + scale))
	return roundFloat(exp(log.Mul(log, exponent.float(log.Prec()))), scale).checked()
}

// estimateLogOfPower works to about eight digits, as PostgreSQL does, because
// the error decides the scale of a result that is a power of ten.
func estimateLogOfPower(base, exponent decimal) float64 {
	log := base.ln(guardBits)
	size, _ := new(big.Float).Abs(log).Float64()
	scale := maxScale
	if size > 0 {
		scale = 8 - int(math.Log10(size))
	}
	rough := roundFloat(log, scale).coefficient
	product := decimal{rough.Mul(rough, exponent.coefficient), scale + exponent.scale}
	estimate, _ := product.rescale(scale, halfAway).float(guardBits).Float64()
	return estimate
}

func bitsFor(digits int) uint { return uint(max(digits, 0))*10/3 + guardBits }

func (d decimal) float(precision uint) *big.Float {
	f := new(big.Float).SetPrec(precision).SetInt(d.coefficient)
	return f.Quo(f, new(big.Float).SetInt(bigPow10(d.scale)))
}

// roundFloat rounds f, which it overwrites, to the scale.
func roundFloat(f *big.Float, scale int) decimal {
	f.Mul(f, new(big.Float).SetInt(bigPow10(scale)))
	n, _ := f.Add(f, big.NewFloat(0.5*float64(f.Sign()))).Int(nil)
	return decimal{n, scale}
}

// ln returns the logarithm of a positive d. Square roots bring d near one,
// where ln(1+u) = 2 atanh(u/(2+u)) converges fast.
func (d decimal) ln(precision uint) *big.Float {
	// Subtracting in decimal keeps every digit of a d that is very near one.
	u := decimal{new(big.Int).Sub(d.coefficient, bigPow10(d.scale)), d.scale}.float(precision)
	doublings := 1
	for x := d.float(precision); u.Sign() != 0 && u.MantExp(nil) > -8; doublings++ {
		u.Sub(x.Sqrt(x), big.NewFloat(1))
	}
	z := u.Quo(u, new(big.Float).Add(u, big.NewFloat(2)))
	square, sum, term := new(big.Float).Mul(z, z), new(big.Float).Set(z), new(big.Float)
	for k := 3.0; !negligible(z, sum); k += 2 {
		sum.Add(sum, term.Quo(z.Mul(z, square), big.NewFloat(k)))
	}
	return sum.SetMantExp(sum, doublings)
}

// exp halves x until Taylor's series converges fast, then squares back.
func exp(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+8, 0)
	x.SetMantExp(x, -halvings)
	sum := new(big.Float).SetPrec(x.Prec()).SetInt64(1)
	term := new(big.Float).Set(sum)
	for k := 1.0; !negligible(term, sum); k++ {
		sum.Add(sum, term.Quo(term.Mul(term, x), big.NewFloat(k)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

func negligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < sum.MantExp(nil)-int(sum.Prec())
}
