package copyfmt

import (
	"bytes"
	"strings"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// The control characters that the text format writes as a backslash and a letter.
const (
	controls       = "\b\f\n\r\t\v"
	controlLetters = "bfnrtv"
)

// unescape returns a field's value, and whether it had quotes or escapes.
func (s *splitter) unescape(field vector.Span) (value vector.Span, changed bool, err error) {
	text, start := s.bytes(field), len(s.buf)
	if !s.csv {
		if bytes.IndexByte(text, '\\') < 0 {
			return field, false, nil
		}
		s.buf = appendUnescaped(s.buf, text)
		return s.since(start), true, types.ValidateText(s.buf[start:])
	}
	first := bytes.IndexByte(text, s.quote)
	if first < 0 {
		return field, false, nil
	}
	if first == 0 && bytes.IndexByte(text[1:], s.quote) == len(text)-2 &&
		(s.escape == s.quote || bytes.IndexByte(text, s.escape) < 0) {
		return vector.Span{Off: field.Off + 1, Len: field.Len - 2}, true, nil
	}
	s.buf = s.appendUnquoted(s.buf, text)
	return s.since(start), true, nil
}

func (o *Options) appendUnquoted(dst, text []byte) []byte {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == o.escape && i+1 < len(text) && (text[i+1] == o.quote || text[i+1] == o.escape):
			i++
			dst = append(dst, text[i])
		case c == o.quote:
			quoted = !quoted
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func appendUnescaped(dst, text []byte) []byte {
	for {
		plain, rest, _ := bytes.Cut(text, []byte{'\\'})
		if dst = append(dst, plain...); len(rest) == 0 {
			return dst
		}
		c, size := escapedByte(rest)
		dst, text = append(dst, c), rest[size:]
	}
}

// escapedByte reads what follows a backslash.
func escapedByte(text []byte) (c byte, size int) {
	if c, n := leadingNumber(text, 8, 3); n > 0 {
		return c, n
	}
	if c, n := leadingNumber(text[1:], 16, 2); text[0] == 'x' && n > 0 {
		return c, 1 + n
	}
	if i := strings.IndexByte(controlLetters, text[0]); i >= 0 {
		return controls[i], 1
	}
	return text[0], 1
}

func leadingNumber(text []byte, base byte, maxDigits int) (value byte, digits int) {
	for _, c := range text[:min(len(text), maxDigits)] {
		if 'A' <= c && c <= 'F' {
			c += 'a' - 'A'
		}
		digit := strings.IndexByte("0123456789abcdef"[:base], c)
		if digit < 0 {
			break
		}
		value, digits = value*base+byte(digit), digits+1
	}
	return value, digits
}
