package types

import (
	"math"
	"math/bits"
)

// Pow10 holds the powers of ten that fit an int64.
var Pow10 = [...]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// The functions here report whether their result fits.

func add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

func sub(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (difference < a) == (b > 0)
}

func mul(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, hi == 0 && (lo <= math.MaxInt64 || lo == -math.MinInt64 && (a < 0) != (b < 0))
}

// mulAdd returns a*b + c.
func mulAdd(a, b, c int64) (int64, bool) {
	product, ok := mul(a, b)
	sum, fits := add(product, c)
	return sum, ok && fits
}

// shiftLeft returns n times 10^digits.
func shiftLeft(n int64, digits int) (int64, bool) {
	if digits == 0 {
		return n, true
	}
	if digits >= len(Pow10) {
		return 0, n == 0
	}
	return mul(n, Pow10[digits])
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// fitsKind reports whether n is in the range of an integer kind.
func fitsKind(n int64, k Kind) bool {
	switch k {
	case Int2:
		return n == int64(int16(n))
	case Int4:
		return fitsInt32(n)
	default:
		return true
	}
}

// floorDiv divides by a positive d, leaving a remainder that is not negative.
func floorDiv(n, d int64) (quotient, remainder int64) {
	quotient, remainder = n/d, n%d
	if remainder < 0 {
		return quotient - 1, remainder + d
	}
	return quotient, remainder
}
