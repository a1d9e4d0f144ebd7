package parse

import (
	"strconv"
	"strings"

	"drupe/pkg/types"
)

// Literal is a constant of the text.
type Literal struct {
	Kind types.Kind // Int4, Int8 or Numeric; Unknown for a string
	Text string     // with its sign, or without its quotes and escapes
}

// Number types a numeric constant, which may be signed, as PostgreSQL does.
func Number(text string) Literal {
	if !strings.ContainsAny(text, ".eE") {
		switch n, err := strconv.ParseInt(text, 10, 64); {
		case err == nil && n == int64(int32(n)):
			return Literal{types.Int4, text}
		case err == nil:
			return Literal{types.Int8, text}
		}
	}
	return Literal{types.Numeric, text}
}

// unquote returns the value of a string, unless it needs the full scanner.
func unquote(kind tokenKind, text string) (string, bool) {
	switch kind {
	case plainString:
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'"), true
	case dollarString:
		tag := strings.IndexByte(text[1:], '$') + 2
		return text[tag : len(text)-tag], true
	case escapeString:
		return unescape(text[2 : len(text)-1])
	default:
		return "", false
	}
}

// unescape knows the escapes that drivers write, and not the numeric ones.
func unescape(body string) (string, bool) {
	const escapes, meanings = `\'bfnrt`, "\\'\b\f\n\r\t"
	value := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == '\\' || c == '\'' {
			i++
			escape := strings.IndexByte(escapes, body[i])
			if escape < 0 {
				return "", false
			}
			c = meanings[escape]
		}
		value = append(value, c)
	}
	return string(value), true
}
