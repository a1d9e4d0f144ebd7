package json

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"drupe/pkg/pgerror"
)

// lexer cuts text into tokens, and words the errors as PostgreSQL does.
type lexer struct {
	text       []byte
	start, end int // of the current token, which is empty at the end of the text
	// decodes is set if each \u must stand for a character that text can hold.
	decodes bool
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isDigit(c byte) bool { return c-'0' <= 9 }

func isWordByte(c byte) bool {
	return isDigit(c) || (c|0x20)-'a' < 26 || c == '_' || c >= utf8.RuneSelf
}

func (l *lexer) token() []byte { return l.text[l.start:l.end] }

// at returns byte i, or zero past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// skip extends the token over some bytes, and reports whether there were any.
func (l *lexer) skip(in func(byte) bool) bool {
	from := l.end
	for in(l.at(l.end)) {
		l.end++
	}
	return l.end > from
}

func (l *lexer) skipOne(of string) bool {
	found := strings.IndexByte(of, l.at(l.end)) >= 0
	if found {
		l.end++
	}
	return found
}

func (l *lexer) next() error {
	l.skip(isSpace)
	l.start = l.end
	switch c := l.at(l.end); {
	case l.end == len(l.text):
		return nil
	case c == '"':
		return l.string()
	case c == '-' || isDigit(c):
		if valid := l.number(); !l.skip(isWordByte) && valid {
			return nil
		}
	case l.skipOne("{}[],:"):
		return nil
	case !l.skip(isWordByte):
		l.end++
	case string(l.token()) == "true" || string(l.token()) == "false" || string(l.token()) == "null":
		return nil
	}
	return l.invalidToken()
}

func (l *lexer) number() bool {
	l.skipOne("-")
	valid := l.skipOne("0") || l.skip(isDigit)
	if l.skipOne(".") {
		valid = l.skip(isDigit) && valid
	}
	if l.skipOne("eE") {
		l.skipOne("+-")
		valid = l.skip(isDigit) && valid
	}
	return valid
}

const lowMustFollowHigh = "Unicode low surrogate must follow a high surrogate."

func (l *lexer) string() error {
	afterHigh := false // a surrogate
	for l.end++; l.end < len(l.text); {
		c := l.text[l.end]
		if c < ' ' {
			return l.invalid("Character with value 0x%02x must be escaped.", c)
		}
		l.end++
		switch {
		case c == '\\' && l.end == len(l.text):
		case c == '\\' && l.skipOne("u"):
			var err error
			if afterHigh, err = l.unicodeEscape(afterHigh); err != nil {
				return err
			}
		case afterHigh:
			return l.invalid(lowMustFollowHigh)
		case c == '"':
			return nil
		case c == '\\' && !l.skipOne(escapeLetters):
			return l.invalid(`Escape sequence "\%s" is invalid.`, l.takeCharacter())
		}
	}
	return l.invalidToken()
}

func (l *lexer) takeCharacter() []byte {
	_, size := utf8.DecodeRune(l.text[l.end:])
	l.end += size
	return l.text[l.end-size : l.end]
}

// unicodeEscape reads the digits after \u.
func (l *lexer) unicodeEscape(afterHigh bool) (high bool, err error) {
	r, digits := codeUnit(l.text[l.end:])
	l.end += digits
	high, low := r>>10 == 0xd800>>10, r>>10 == 0xdc00>>10
	switch {
	case digits < 4 && l.end == len(l.text):
		return false, l.invalidToken()
	case digits < 4:
		l.takeCharacter()
		return false, l.invalid(`"\u" must be followed by four hexadecimal digits.`)
	case !l.decodes:
		return false, nil
	case high && afterHigh:
		return false, l.invalid("Unicode high surrogate must not follow a high surrogate.")
	case low != afterHigh:
		return false, l.invalid(lowMustFollowHigh)
	case r == 0:
		e := l.invalid(`\u0000 cannot be converted to text.`)
		e.Code, e.Message = pgerror.UntranslatableCharacter, "unsupported Unicode escape sequence"
		return false, e
	}
	return high, nil
}

func (l *lexer) invalidToken() error { return l.invalid(`Token "%s" is invalid.`, l.token()) }

func (l *lexer) expected(what string) error {
	if l.start == len(l.text) {
		return l.invalid("The input string ended unexpectedly.")
	}
	return l.invalid(`Expected %s, but found "%s".`, what, l.token())
}

// invalid returns an error that quotes the line up to the end of the token.
func (l *lexer) invalid(detail string, args ...any) *pgerror.Error {
	const quotedBytes, ellipsis = 49, "..."
	line := bytes.LastIndexByte(l.text[:l.start], '\n') + 1
	from, before, after := max(line, l.end-quotedBytes), ellipsis, ""
	for from < l.end && !utf8.RuneStart(l.text[from]) {
		from++
	}
	if from-line <= len(ellipsis) {
		from, before = line, ""
	}
	if c := l.at(l.end); c != 0 && c != '\n' && c != '\r' {
		after = ellipsis
	}
	e := pgerror.New(pgerror.InvalidTextRepresentation, "invalid input syntax for type json").WithDetail(detail, args...)
	e.Where = fmt.Sprintf("JSON data, line %d: %s%s%s", 1+bytes.Count(l.text[:line], []byte{'\n'}), before, l.text[from:l.end], after)
	return e
}
