package parse

// Ways to cut the text of an expression out of its statement, and to read a name.

import (
	"strings"
)

// DefaultText returns the expression that follows a DEFAULT, which is the last
// one between two offsets. It stops at limit, if not at a comma or at the end
// of the list or statement.
func (s Statement) DefaultText(from, inside, limit int) string {
	l := lexer{text: s.text[:min(limit, len(s.text))], pos: from}
	start := l
	for t := l.next(); t.kind != endOfText && t.start < inside; t = l.next() {
		if l.spells(t, "default") {
			start = l
		}
	}
	return start.expression()
}

// CheckText is DefaultText for the CHECK constraint that starts at an offset.
func (s Statement) CheckText(offset int) string {
	l := lexer{text: s.text, pos: offset}
	for t := l.next(); t.kind != endOfText && t.kind != leftParen; {
		t = l.next()
	}
	return l.expression()
}

func (l *lexer) expression() string {
	var text strings.Builder
	for depth, end := 0, l.peek().start; ; end = l.pos {
		t := l.next()
		switch t.kind {
		case leftParen, leftBracket:
			depth++
		case rightParen, rightBracket:
			depth--
		default:
		}
		if t.kind == endOfText || depth < 0 || depth == 0 && t.kind == comma {
			return text.String()
		}
		if t.start > end {
			text.WriteByte(' ')
		}
		text.WriteString(l.spelling(t))
	}
}

// Names reads the names in a string such as public."T" or "$user", public. It
// returns nil if the text is no such list.
func Names(text, separator string) []string {
	var parts []string
	for {
		text = strings.TrimLeft(text, spaces)
		end := strings.IndexAny(text, separator+spaces)
		if end < 0 {
			end = len(text)
		}
		if l := (lexer{text: text}); l.at(0) == '"' {
			if l.next().kind != quotedName {
				return nil
			}
			end = l.pos
		}
		if end == 0 {
			return nil
		}
		parts = append(parts, identifier(text[:end]))
		if text = strings.TrimLeft(text[end:], spaces); text == "" {
			return parts
		}
		var more bool
		if text, more = strings.CutPrefix(text, separator); !more {
			return nil
		}
	}
}

const spaces = " \t\n\v\f\r"
