package types

// A numeric is a coefficient and a scale. If the coefficient fits an int64,
// the Value holds it in Int and Scale, and never otherwise. Any other numeric
// is in Bytes: a class, and if it is finite, two bytes of scale and the
// coefficient's magnitude, both big-endian. This layout is stored on disk.

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
)

const (
	maxWholeDigits = 131072
	maxScale       = 16383
)

// class is the first byte of a numeric's Bytes. Classes sort as their values do.
type class uint8

const (
	minusInfinity class = iota
	negative
	positive
	plusInfinity
	notANumber
)

func (c class) value() Value { return Value{Bytes: []byte{byte(c)}} }

func infinity(sign int) Value {
	if sign < 0 {
		return minusInfinity.value()
	}
	return plusInfinity.value()
}

func isScaled(v Value) bool   { return len(v.Bytes) == 0 }
func isSpecial(v Value) bool  { return len(v.Bytes) == 1 }
func isNaN(v Value) bool      { return isSpecial(v) && classOf(v) == notANumber }
func isInfinite(v Value) bool { return isSpecial(v) && classOf(v) != notANumber }
func isZero(v Value) bool     { return isScaled(v) && v.Int == 0 }

func classOf(v Value) class {
	switch {
	case !isScaled(v):
		return class(v.Bytes[0])
	case v.Int < 0:
		return negative
	}
	return positive
}

func signOf(v Value) int {
	switch {
	case isZero(v):
		return 0
	case classOf(v) <= negative:
		return -1
	}
	return 1
}

// scaleOf returns the scale of a finite numeric.
func scaleOf(v Value) int {
	if isScaled(v) {
		return int(v.Scale)
	}
	return int(binary.BigEndian.Uint16(v.Bytes[1:]))
}

// appendDigits appends the magnitude of a finite numeric's coefficient.
func appendDigits(dst []byte, v Value) []byte {
	if isScaled(v) {
		return strconv.AppendUint(dst, magnitude(v.Int), 10)
	}
	return append(dst, new(big.Int).SetBytes(v.Bytes[3:]).Text(10)...)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// decimal is a finite number of any size. Its methods leave it unchanged.
type decimal struct {
	coefficient *big.Int
	scale       int
}

func decimalOf(v Value) decimal {
	if isScaled(v) {
		return decimal{big.NewInt(v.Int), int(v.Scale)}
	}
	n := new(big.Int).SetBytes(v.Bytes[3:])
	if classOf(v) == negative {
		n.Neg(n)
	}
	return decimal{n, scaleOf(v)}
}

// value encodes a decimal that is known to be within the limits.
func (d decimal) value() Value {
	if d.coefficient.IsInt64() {
		return Value{Int: d.coefficient.Int64(), Scale: int16(d.scale)}
	}
	b := make([]byte, 3+(d.coefficient.BitLen()+7)/8)
	b[0] = byte(positive)
	if d.coefficient.Sign() < 0 {
		b[0] = byte(negative)
	}
	binary.BigEndian.PutUint16(b[1:], uint16(d.scale))
	d.coefficient.FillBytes(b[3:])
	return Value{Bytes: b}
}

// checked encodes d unless it has too many digits.
func (d decimal) checked() (Value, error) {
	if d.scale > maxScale || !d.below(maxWholeDigits) {
		return Value{}, numericOverflow()
	}
	return d.value(), nil
}

func numericOverflow() error { return numberOutOfRange("value overflows numeric format") }

// below reports whether |d| < 10^exponent.
func (d decimal) below(exponent int) bool {
	digits := exponent + d.scale
	if float64(d.coefficient.BitLen()) < float64(digits)*(math.Ln10/math.Ln2)-1 {
		return true
	}
	return d.coefficient.CmpAbs(bigPow10(max(digits, 0))) < 0
}

func bigPow10(n int) *big.Int {
	if n < len(Pow10) {
		return big.NewInt(Pow10[n])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// rounding says where a number goes when it loses digits.
type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	upward
	downward
)

// step returns what to add to a truncated quotient, given the sign of the part
// that was cut off and whether that part is at least a half.
func (r rounding) step(sign int, half bool) int64 {
	if r == halfAway && half || r == upward && sign > 0 || r == downward && sign < 0 {
		return int64(sign)
	}
	return 0
}

func (r rounding) divide(n, d *big.Int) *big.Int {
	q, rest := new(big.Int).QuoRem(n, d, new(big.Int))
	sign := rest.Sign() * d.Sign()
	half := rest.Lsh(rest, 1).CmpAbs(d) >= 0
	return q.Add(q, rest.SetInt64(r.step(sign, half)))
}

// rescale returns d with the scale. A negative one rounds to tens, hundreds
// and so on, and gives a result of scale zero.
func (d decimal) rescale(scale int, r rounding) decimal {
	if scale < d.scale {
		d = decimal{r.divide(d.coefficient, bigPow10(d.scale-scale)), scale}
	}
	if scale = max(scale, 0); scale > d.scale {
		d = decimal{new(big.Int).Mul(d.coefficient, bigPow10(scale-d.scale)), scale}
	}
	return d
}

// over returns d/e, rounded to the scale.
func (d decimal) over(e decimal, scale int) decimal {
	n, m, _ := aligned(decimal{d.coefficient, d.scale - scale}, e)
	return decimal{halfAway.divide(n, m), scale}
}

// aligned returns the coefficients of d and e at one scale.
func aligned(d, e decimal) (x, y *big.Int, scale int) {
	scale = max(d.scale, e.scale)
	return d.rescale(scale, towardZero).coefficient, e.rescale(scale, towardZero).coefficient, scale
}

// groupDigits is the number of decimal digits in a digit of PostgreSQL's own
// representation, on which its hash, wire format and result scales depend.
const groupDigits = 4

// appendGroups appends a finite numeric's base-10000 digits, without leading
// or trailing zeros, to an empty slice. The first counts 10000^weight.
func appendGroups(groups []uint16, v Value) (_ []uint16, weight int) {
	if isZero(v) {
		return groups, 0
	}
	var buf [20]byte
	digits := appendDigits(buf[:0], v)
	exponent := len(digits) - scaleOf(v) - 1
	weight = exponent >> 2
	var group uint16
	for i, c := range digits {
		place := (exponent - i) & (groupDigits - 1)
		group += uint16(c-'0') * uint16(Pow10[place])
		if place == 0 || i == len(digits)-1 {
			groups, group = append(groups, group), 0
		}
	}
	for groups[len(groups)-1] == 0 {
		groups = groups[:len(groups)-1]
	}
	return groups, weight
}

// leadingGroup returns a finite numeric's first base-10000 digit and its weight.
func leadingGroup(v Value) (group uint16, weight int) {
	var buf [6]uint16
	groups, weight := appendGroups(buf[:0], v)
	if len(groups) == 0 {
		return 0, 0
	}
	return groups[0], weight
}
