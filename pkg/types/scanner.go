package types

import (
	"math"
	"strconv"
)

// Input syntax knows only ASCII's classes of character.

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isSpace(c byte) bool  { return c == ' ' || c-'\t' <= '\r'-'\t' }

func toLower(c byte) byte {
	if isLetter(c) {
		return c | 0x20
	}
	return c
}

func appendLower(dst, text []byte) []byte {
	for _, c := range text {
		dst = append(dst, toLower(c))
	}
	return dst
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// scanner is the input that is still to be read.
type scanner []byte

func (s *scanner) done() bool { return len(*s) == 0 }

// peek returns the next byte, or zero at the end.
func (s *scanner) peek() byte {
	if s.done() {
		return 0
	}
	return (*s)[0]
}

// advance moves on by n bytes.
func (s *scanner) advance(n int) { *s = (*s)[n:] }

// skip consumes c if it comes next.
func (s *scanner) skip(c byte) bool {
	if s.done() || (*s)[0] != c {
		return false
	}
	s.advance(1)
	return true
}

// span consumes the bytes that are in a class.
func (s *scanner) span(in func(byte) bool) []byte {
	text, n := *s, 0
	for n < len(text) && in(text[n]) {
		n++
	}
	s.advance(n)
	return text[:n]
}

// is reports whether what remains is the lower-case word, in any case.
func (s *scanner) is(word string) bool {
	if len(*s) != len(word) {
		return false
	}
	for i, c := range *s {
		if toLower(c) != word[i] {
			return false
		}
	}
	return true
}

// sign consumes an optional sign, and returns 1 or -1.
func (s *scanner) sign() int64 {
	if s.skip('-') {
		return -1
	}
	s.skip('+')
	return 1
}

// unsigned consumes any digits. A number that is too large saturates.
func (s *scanner) unsigned() uint64 {
	var n uint64
	for _, c := range s.span(isDigit) {
		if n >= math.MaxUint64/10 {
			return math.MaxUint64
		}
		n = n*10 + uint64(c-'0')
	}
	return n
}

// number is unsigned for a field whose range is far smaller than an int64's.
func (s *scanner) number() int64 { return int64(min(s.unsigned(), math.MaxInt64)) }

// signed consumes any digits, applies the sign, and reports whether the result fits.
func (s *scanner) signed(sign int64) (int64, bool) {
	n := s.unsigned()
	return sign * int64(n), n <= math.MaxInt64 || sign < 0 && n == -math.MinInt64
}

// fraction consumes a point and its digits, if they come next.
func (s *scanner) fraction() float64 {
	text := *s
	if !s.skip('.') {
		return 0
	}
	f, _ := strconv.ParseFloat(string(text[:1+len(s.span(isDigit))]), 64) // a lone point gives zero
	return f
}

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

// appendPadded appends a number that is not negative, with leading zeros up to the width.
func appendPadded(dst []byte, n int64, width int) []byte {
	if n >= Pow10[width] {
		return strconv.AppendInt(dst, n, 10)
	}
	dst = appendRepeated(dst, '0', width)
	for i := len(dst) - 1; n > 0; i, n = i-1, n/10 {
		dst[i] = byte('0' + n%10)
	}
	return dst
}
