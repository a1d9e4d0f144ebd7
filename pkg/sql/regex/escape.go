package regex

import (
	"strconv"
	"strings"
	"unicode"
)

var (
	escapedChars   = map[rune]rune{'a': '\a', 'b': '\b', 'B': '\\', 'e': 0x1b, 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v'}
	escapedClasses = map[rune]string{'d': "digit", 's': "space", 'w': "word"}
)

// escape reads what follows a backslash. The node is nil if that is one character.
func (p *parser) escape() (*node, rune) {
	switch {
	case p.rest == "":
		return p.fail(badEscape), 0
	case !p.sees("alnum"):
		return nil, p.next()
	case p.sees("digit"):
		return p.numberEscape()
	}
	letter := p.next()
	class := classes[escapedClasses[unicode.ToLower(letter)]]
	switch {
	case escapedChars[letter] != 0:
		return nil, escapedChars[letter]
	case constraints[letter] != nil:
		return &node{op: constraint, holds: constraints[letter]}, 0
	case class != nil && unicode.IsUpper(letter):
		return &node{set: class.complement()}, 0
	case class != nil:
		return &node{set: class}, 0
	case letter == 'c' && p.rest != "":
		return nil, p.next() & 0x1f
	case letter == 'u':
		return nil, p.digits(16, 4, 4)
	case letter == 'U':
		return nil, p.digits(16, 8, 8)
	case letter == 'x':
		return nil, p.digits(16, 1, 255)
	}
	return p.fail(badEscape), 0
}

// numberEscape reads a back reference or, failing such a group, an octal number.
func (p *parser) numberEscape() (*node, rune) {
	after := strings.TrimLeft(p.rest, "0123456789")
	digits := p.rest[:len(p.rest)-len(after)]
	if group, _ := strconv.Atoi(digits); digits[0] != '0' && (len(digits) == 1 || group < len(p.groups)) {
		if p.rest = after; group >= len(p.groups) || p.groups[group] == nil || p.looking {
			return p.fail(badReference), 0
		}
		return &node{op: reference, group: group, subs: []*node{p.groups[group]}, traits: backReference}, 0
	}
	if digits[0] > '3' { // a third digit would not fit a byte
		return nil, p.digits(8, 1, 2)
	}
	return nil, p.digits(8, 1, 3)
}

func (p *parser) digits(base, least, most int) rune {
	n := 0
	for n < min(most, len(p.rest)) && strings.ContainsRune("0123456789abcdef"[:base], unicode.ToLower(rune(p.rest[n]))) {
		n++
	}
	code, err := strconv.ParseInt(p.rest[:n], base, 32)
	if p.rest = p.rest[n:]; n < least || err != nil || code > maxChar {
		p.fail(badEscape)
	}
	return rune(code)
}
