package json

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Each of the letters, after a backslash, stands for one of the characters.
const escapeLetters, escapedCharacters = `"\bfnrt/`, "\"\\\b\f\n\r\t/"

// AppendString appends s as a JSON string.
func AppendString(dst, s []byte) []byte {
	dst = append(dst, '"')
	plain := 0
	for i, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(append(dst, s[plain:i]...), '\\'), i+1
		if at := strings.IndexByte(escapedCharacters, c); at >= 0 {
			dst = append(dst, escapeLetters[at])
		} else {
			dst = hex.AppendEncode(append(dst, "u00"...), s[i:i+1])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}

// appendUnquoted appends the characters of a valid string, given in its quotes.
func appendUnquoted(dst, quoted []byte) []byte {
	for rest := quoted[1 : len(quoted)-1]; ; {
		plain, escape, found := bytes.Cut(rest, []byte{'\\'})
		if dst = append(dst, plain...); !found {
			return dst
		}
		if escape[0] != 'u' {
			dst, rest = append(dst, escapedCharacters[strings.IndexByte(escapeLetters, escape[0])]), escape[1:]
			continue
		}
		r, _ := codeUnit(escape[1:])
		if rest = escape[len("uXXXX"):]; utf16.IsSurrogate(r) {
			low, _ := codeUnit(rest[len(`\u`):])
			r, rest = utf16.DecodeRune(r, low), rest[len(`\uXXXX`):]
		}
		dst = utf8.AppendRune(dst, r)
	}
}

// codeUnit reads four hexadecimal digits, and returns how many there were.
func codeUnit(b []byte) (r rune, digits int) {
	for ; digits < min(4, len(b)); digits++ {
		value := strings.IndexByte("0123456789abcdef", b[digits]|0x20)
		if value < 0 || b[digits] < '0' {
			break
		}
		r = r<<4 | rune(value)
	}
	return r, digits
}
