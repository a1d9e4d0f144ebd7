package types

import "unicode/utf8"

// parseChar keeps the first byte, or the one that a backslash and three octal digits give.
func parseChar(text []byte, _ *Style, _ *[]byte) (Value, error) {
	if len(text) == 4 && text[0] == '\\' && text[1]-'0' < 8 && text[2]-'0' < 8 && text[3]-'0' < 8 {
		return Value{Int: int64((text[1]-'0')<<6 | (text[2]-'0')<<3 | (text[3] - '0'))}, nil
	}
	s := scanner(text)
	return Value{Int: int64(s.peek())}, nil
}

func appendChar(dst []byte, c byte) []byte {
	switch {
	case c == 0:
		return dst
	case c >= utf8.RuneSelf:
		return AppendOctalEscape(dst, c)
	}
	return append(dst, c)
}

// AppendOctalEscape appends a backslash and the three octal digits of c.
func AppendOctalEscape(dst []byte, c byte) []byte {
	return append(dst, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
}
