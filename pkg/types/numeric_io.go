package types

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"

	"drupe/pkg/pgerror"
)

// parsePlainDecimal reads the common spelling: perhaps a minus, then digits
// with perhaps a point, few enough that they cannot overflow.
func parsePlainDecimal(text []byte) (n int64, scale int16, ok bool) {
	minus := len(text) > 0 && text[0] == '-'
	if minus {
		text = text[1:]
	}
	if len(text) == 0 || len(text) >= len(Pow10) {
		return 0, 0, false
	}
	point := false
	for i, c := range text {
		switch {
		case isDigit(c):
			n = n*10 + int64(c-'0')
		case c == '.' && !point && len(text) > 1:
			point, scale = true, int16(len(text)-1-i)
		default:
			return 0, 0, false
		}
	}
	if minus {
		n = -n
	}
	return n, scale, true
}

func parseNumeric(text []byte) (Value, error) {
	if n, scale, ok := parsePlainDecimal(text); ok {
		return Value{Int: n, Scale: scale}, nil
	}
	s := scanner(trimSpace(text))
	if s.is("nan") {
		return notANumber.value(), nil
	}
	sign := s.sign()
	if s.is("infinity") || s.is("inf") {
		return infinity(int(sign)), nil
	}
	whole := s.span(isDigit)
	var fraction []byte
	if s.skip('.') {
		fraction = s.span(isDigit)
	}
	if len(whole)+len(fraction) == 0 {
		return Value{}, badSyntax(Numeric, text)
	}
	var exponent int64
	if s.skip('e') || s.skip('E') {
		s.span(isSpace)
		exponentSign := s.sign()
		if !isDigit(s.peek()) {
			return Value{}, badSyntax(Numeric, text)
		}
		if exponent = s.number(); exponent >= math.MaxInt32/2 {
			return Value{}, numericOverflow()
		}
		exponent *= exponentSign
	}
	if !s.done() {
		return Value{}, badSyntax(Numeric, text)
	}
	var buf [40]byte
	return numericFromDigits(sign, append(append(buf[:0], whole...), fraction...), len(fraction)-int(exponent))
}

// numericFromDigits takes any scale, and checks the limits before doing work
// in proportion to it.
func numericFromDigits(sign int64, digits []byte, scale int) (Value, error) {
	digits = bytes.TrimLeft(digits, "0")
	switch {
	case scale > maxScale || len(digits) > 0 && len(digits)-scale > maxWholeDigits:
		return Value{}, numericOverflow()
	case len(digits) == 0:
		return Value{Scale: int16(max(scale, 0))}, nil
	}
	if n, _, ok := parsePlainDecimal(digits); ok {
		if n, ok = shiftLeft(n, max(-scale, 0)); ok {
			return Value{Int: sign * n, Scale: int16(max(scale, 0))}, nil
		}
	}
	n, _ := new(big.Int).SetString(string(digits), 10)
	if sign < 0 {
		n.Neg(n)
	}
	return decimal{n, scale}.rescale(max(scale, 0), halfAway).value(), nil
}

func appendNumeric(dst []byte, v Value) []byte {
	switch classOf(v) {
	case notANumber:
		return append(dst, "NaN"...)
	case plusInfinity:
		return append(dst, "Infinity"...)
	case minusInfinity:
		return append(dst, "-Infinity"...)
	case negative:
		dst = append(dst, '-')
	default:
	}
	var buf [20]byte
	digits, scale := appendDigits(buf[:0], v), scaleOf(v)
	switch whole := len(digits) - scale; {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	default:
		return append(appendRepeated(append(dst, "0."...), '0', -whole), digits...)
	}
}

// wireSigns holds the sign word of the binary format, which is a count of
// base-10000 digits, a weight, a sign, a scale and the digits, 16 bits each.
var wireSigns = [...]uint16{
	positive: 0, negative: 0x4000, notANumber: 0xc000, plusInfinity: 0xd000, minusInfinity: 0xf000,
}

const wireHeaderSize = 8

func appendBinaryNumeric(dst []byte, v Value) []byte {
	var buf [6]uint16
	groups, weight, scale := buf[:0], 0, 0
	if !isSpecial(v) {
		groups, weight = appendGroups(groups, v)
		scale = scaleOf(v)
	} else if isInfinite(v) {
		scale = 32 // which means nothing, but is what PostgreSQL sends
	}
	for _, word := range [...]uint16{uint16(len(groups)), uint16(weight), wireSigns[classOf(v)], uint16(scale)} {
		dst = binary.BigEndian.AppendUint16(dst, word)
	}
	for _, group := range groups {
		dst = binary.BigEndian.AppendUint16(dst, group)
	}
	return dst
}

// shortBinaryNumeric reads the coefficient of a small finite value that has the scale.
func shortBinaryNumeric(b []byte, scale int) (n int64, ok bool) {
	const maxGroups = 4
	word := func(i int) int { return int(binary.BigEndian.Uint16(b[2*i:])) }
	count := (len(b) - wireHeaderSize) / 2
	if len(b) < wireHeaderSize || len(b)%2 != 0 || count > maxGroups || word(0) != count ||
		word(2)&^int(wireSigns[negative]) != 0 || word(3) != scale || scale > maxScale {
		return 0, false
	}
	for i := range count {
		group := int64(word(wireHeaderSize/2 + i))
		if n = n*Pow10[groupDigits] + group; group >= Pow10[groupDigits] {
			return 0, false
		}
	}
	if word(2) != 0 {
		n = -n
	}
	shift := scale - (count-int(int16(word(1)))-1)*groupDigits
	if shift >= 0 {
		return shiftLeft(n, shift)
	}
	return n / Pow10[min(-shift, len(Pow10)-1)], true
}

func parseBinaryNumeric(b []byte) (Value, error) {
	if len(b) < wireHeaderSize {
		return Value{}, checkSize(b, wireHeaderSize)
	}
	word := func(i int) uint16 { return binary.BigEndian.Uint16(b[2*i:]) }
	count, weight, signWord, scale := int(word(0)), int(int16(word(1))), word(2), int(word(3))
	if err := checkSize(b, wireHeaderSize+2*count); err != nil {
		return Value{}, err
	}
	sign := int64(1)
	switch signWord {
	case wireSigns[positive]:
	case wireSigns[negative]:
		sign = -1
	case wireSigns[notANumber]:
		return notANumber.value(), nil
	case wireSigns[plusInfinity]:
		return plusInfinity.value(), nil
	case wireSigns[minusInfinity]:
		return minusInfinity.value(), nil
	default:
		return Value{}, badBinaryNumeric("sign")
	}
	if scale > maxScale {
		return Value{}, badBinaryNumeric("scale")
	}
	var buf [40]byte
	digits := buf[:0]
	for i := range count {
		group := int64(word(wireHeaderSize/2 + i))
		if group >= Pow10[groupDigits] {
			return Value{}, badBinaryNumeric("digit")
		}
		digits = appendPadded(digits, group, groupDigits)
	}
	hidden := max((count-weight-1)*groupDigits-scale, 0)
	v, err := numericFromDigits(sign, digits[:max(len(digits)-hidden, 0)], (count-weight-1)*groupDigits-hidden)
	if err != nil {
		return Value{}, err
	}
	return rescale(v, scale, towardZero)
}

func badBinaryNumeric(part string) error {
	return pgerror.New(pgerror.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}
