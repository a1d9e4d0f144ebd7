package types

import (
	"bytes"
	"encoding/hex"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

const uuidSize = 16

func hexDigit(c byte) (byte, bool) {
	if isDigit(c) {
		return c - '0', true
	}
	letter := toLower(c) - 'a'
	return letter + 10, letter < 6
}

func parseBytea(text []byte, _ *Style, scratch *[]byte) (Value, error) {
	if digits, ok := bytes.CutPrefix(text, []byte(`\x`)); ok {
		b, err := AppendFromHex(reuse(scratch, len(digits)/2), digits)
		return Value{Bytes: b}, err
	}
	if bytes.IndexByte(text, '\\') < 0 {
		return Value{Bytes: text}, nil
	}
	b, err := AppendFromEscapes(reuse(scratch, len(text)), text)
	return Value{Bytes: b}, err
}

// AppendFromEscapes appends the bytes of text in bytea's escape format.
func AppendFromEscapes(out, text []byte) ([]byte, error) {
	for len(text) > 0 {
		switch {
		case text[0] != '\\':
			out, text = append(out, text[0]), text[1:]
		case len(text) >= 2 && text[1] == '\\':
			out, text = append(out, '\\'), text[2:]
		case len(text) >= 4 && text[1]-'0' < 4 && text[2]-'0' < 8 && text[3]-'0' < 8:
			out, text = append(out, (text[1]-'0')<<6|(text[2]-'0')<<3|(text[3]-'0')), text[4:]
		default:
			return nil, pgerror.New(pgerror.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
	}
	return out, nil
}

// AppendFromHex appends the bytes of pairs of digits, which white space may separate.
func AppendFromHex(out, text []byte) ([]byte, error) {
	var high byte
	inPair := false
	for i, c := range text {
		digit, ok := hexDigit(c)
		switch {
		case ok && inPair:
			out, inPair = append(out, high<<4|digit), false
		case ok:
			high, inPair = digit, true
		case inPair || c != ' ' && c != '\n' && c != '\t' && c != '\r':
			r, _ := utf8.DecodeRune(text[i:])
			return nil, badParameter(`invalid hexadecimal digit: "%c"`, r)
		}
	}
	if inPair {
		return nil, badParameter("invalid hexadecimal data: odd number of digits")
	}
	return out, nil
}

// parseUUID allows braces, and a hyphen after any group of four digits.
func parseUUID(text []byte, _ *Style, scratch *[]byte) (Value, error) {
	s := scanner(text)
	braces := s.skip('{')
	out := reuse(scratch, uuidSize)
	for len(out) < uuidSize && len(s) >= 2 {
		high, highOK := hexDigit(s[0])
		low, lowOK := hexDigit(s[1])
		if !highOK || !lowOK {
			break
		}
		s.advance(2)
		if out = append(out, high<<4|low); len(out)%2 == 0 && len(out) < uuidSize {
			s.skip('-')
		}
	}
	if len(out) < uuidSize || braces && !s.skip('}') || !s.done() {
		return Value{}, badSyntax(UUID, text)
	}
	return Value{Bytes: out}, nil
}

func appendUUID(dst, b []byte) []byte {
	dst = hex.AppendEncode(dst, b[:4])
	for _, group := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
		dst = hex.AppendEncode(append(dst, '-'), group)
	}
	return dst
}
