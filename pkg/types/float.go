package types

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"strconv"
)

func bitSize(k Kind) int { return 8 * int(k.Size()) }

// sureDigits returns how many decimal digits survive a trip through a float.
func sureDigits(k Kind) int {
	if k == Float4 {
		return 6
	}
	return 15
}

func mantissaBits(k Kind) int {
	if k == Float4 {
		return 24
	}
	return 53
}

func parseFloat(k Kind, text []byte) (Value, error) {
	// Zero takes the long way, which keeps its sign.
	if n, scale, ok := parsePlainDecimal(text); ok && n != 0 {
		if f, ok := (Scaled{n, scale}).Float(k); ok {
			return Value{Float: f}, nil
		}
	}
	number := trimSpace(text)
	s := scanner(number)
	s.sign()
	if s.is("nan") {
		return Value{Float: math.NaN()}, nil
	}
	exponentMarks, suffix := "eE", ""
	if len(s) > 1 && s[0] == '0' && toLower(s[1]) == 'x' {
		if exponentMarks = "pP"; !bytes.ContainsAny(s, exponentMarks) {
			suffix = "p0" // optional in C, required in Go
		}
	}
	f, err := strconv.ParseFloat(string(number)+suffix, bitSize(k))
	if errors.Is(err, strconv.ErrSyntax) || bytes.IndexByte(number, '_') >= 0 {
		return Value{}, badSyntax(k, text)
	}
	if i := bytes.IndexAny(s, exponentMarks); f == 0 && i >= 0 {
		s = s[:i]
	}
	if underflow := f == 0 && len(bytes.Trim(s, "0.xX")) > 0; underflow || err != nil {
		if k == Float4 {
			number = text
		}
		return Value{}, numberOutOfRange(`"%s" is out of range for type %s`, string(number), k)
	}
	return Value{Float: f}, nil
}

func appendFloat(dst []byte, k Kind, f float64, extraDigits int) []byte {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case extraDigits <= 0:
		return strconv.AppendFloat(dst, f, 'g', max(sureDigits(k)+extraDigits, 1), 64)
	case f == 0 || size < float64(Pow10[sureDigits(k)]) && (size >= 1e-4 || k == Float4 && float32(size) == 1e-4):
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize(k))
	}
	// Go's shortest text may lie halfway between two floats, trusting the
	// reader to round to even. PostgreSQL adds digits instead.
	out := strconv.AppendFloat(dst, f, 'e', -1, bitSize(k))
	for decimals := 1; isHalfway(out[len(dst):], k); decimals++ {
		var buf [32]byte
		if longer := strconv.AppendFloat(buf[:0], f, 'e', decimals, 64); len(longer) > len(out)-len(dst) {
			out = append(out[:len(dst)], longer...)
		}
	}
	return out
}

// isHalfway reports whether text, in exponent form, is an integer that needs
// exactly one bit more than a float of the kind has.
func isHalfway(text []byte, k Kind) bool {
	mantissa, exponent, ok := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("e+"))
	if !ok {
		return false
	}
	n, scale, _ := parsePlainDecimal(mantissa)
	tens, _ := parsePlainInt(exponent)
	if tens < int64(scale) {
		return false
	}
	odd := uint64(n) >> bits.TrailingZeros64(uint64(n))
	for tens -= int64(scale); tens > 0 && odd < 1<<60; tens-- {
		odd *= 5
	}
	return bits.Len64(odd) == mantissaBits(k)+1
}

// compareFloats orders floats as SQL does: NaN is the greatest, and equals itself.
func compareFloats(a, b float64) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	case a == b || math.IsNaN(a) && math.IsNaN(b):
		return 0
	case math.IsNaN(a):
		return 1
	}
	return -1
}

// canonicalBits gives the two zeros one pattern, and all NaNs another.
func canonicalBits(f float64) uint64 {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return 0x7ff8 << 48
	}
	return math.Float64bits(f)
}
