package parse

import "strings"

// Mask returns a text on one line, without whatever could be a password: comments,
// string constants, and the name or number that follows the word PASSWORD. The
// text may be cut short or be no SQL. It stops soon after maxBytes.
func Mask(text string, maxBytes int) string {
	var out strings.Builder
	l := lexer{text: text}
	for previous, t := (token{}), l.next(); t.kind != endOfText; previous, t = t, l.next() {
		if t.start > previous.end && out.Len() > 0 {
			out.WriteByte(' ')
		}
		shown := l.spelling(t)
		if t.kind.isText() || l.spells(previous, "password") && t.kind.isBare() {
			shown = "'...'"
		}
		if out.Len()+len(shown) > maxBytes {
			return out.String() + "..."
		}
		out.WriteString(shown)
	}
	return out.String()
}

func (k tokenKind) isText() bool { return k == unterminated || plainString <= k && k <= otherString }

func (k tokenKind) isBare() bool {
	return k == word || k == quotedName || k == number || k == junkNumber
}
