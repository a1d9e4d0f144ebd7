package parse

import "strings"

// lexer splits text into tokens without allocating.
//
// On any text that PostgreSQL's scanner accepts, the two must agree on where
// each token ends: what this one took for a string would escape the bound on
// nesting. Text that PostgreSQL's refuses may be split in any way.
type lexer struct {
	text     string
	pos      int
	previous tokenKind
	// signsEnd ends a run of + and - that was split off an operator.
	signsEnd int
	// rereadBytes is what PostgreSQL's scanner would read again: from each /* to
	// the end of the operator characters around it, which is runEnd.
	rereadBytes, runEnd int
}

func (l *lexer) next() token {
	closed := l.skipBlanks()
	start, kind := l.pos, unterminated
	if closed {
		kind = l.scan()
	}
	l.previous = kind
	return token{kind, start, l.pos}
}

func (l *lexer) peek() token {
	ahead := *l
	return ahead.next()
}

func (l *lexer) spelling(t token) string { return l.text[t.start:t.end] }

// spells reports whether t is the keyword.
func (l *lexer) spells(t token, keyword string) bool {
	return t.end-t.start == len(keyword) && strings.EqualFold(l.spelling(t), keyword)
}

// at returns the byte that far ahead, or zero past the end.
func (l *lexer) at(ahead int) byte {
	if i := l.pos + ahead; i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *lexer) skipWhile(in func(byte) bool) {
	for l.pos < len(l.text) && in(l.text[l.pos]) {
		l.pos++
	}
}

func (l *lexer) atPair(a, b byte) bool { return l.at(0) == a && l.at(1) == b }

// skipBlanks reports false if the text ends inside a comment.
func (l *lexer) skipBlanks() bool {
	for l.skipSpace(); l.atPair('/', '*'); l.skipSpace() {
		l.openComment()
		for depth := 1; depth > 0; {
			switch {
			case l.pos == len(l.text):
				return false
			case l.atPair('/', '*'):
				depth++
				l.openComment()
			case l.atPair('*', '/'):
				depth, l.pos = depth-1, l.pos+2
			default:
				l.pos++
			}
		}
	}
	return true
}

func (l *lexer) openComment() {
	l.pos += 2
	l.runEnd = max(l.runEnd, l.pos)
	for l.runEnd < len(l.text) && isOperator(l.text[l.runEnd]) {
		l.runEnd++
	}
	l.rereadBytes += l.runEnd - l.pos
}

// skipSpace skips white space and the comments that end with their line.
func (l *lexer) skipSpace() {
	for l.skipWhile(isSpace); l.atPair('-', '-'); l.skipWhile(isSpace) {
		l.skipWhile(func(c byte) bool { return c != '\n' && c != '\r' })
	}
}

var punctuation = [256]tokenKind{
	'(': leftParen, ')': rightParen, '[': leftBracket, ']': rightBracket,
	',': comma, ';': semicolon, '.': dot,
}

func (l *lexer) scan() tokenKind {
	switch c := l.at(0); {
	case l.pos == len(l.text):
		return endOfText
	case isLetter(c):
		return l.scanWord()
	case isDigit(c), c == '.' && isDigit(l.at(1)):
		return l.scanNumber()
	case punctuation[c] != endOfText:
		l.pos++
		return punctuation[c]
	case c == '\'':
		return l.scanString(plainString)
	case c == '"':
		return l.scanQuoted(quotedName)
	case c == '$':
		return l.scanDollar()
	case isOperator(c):
		return l.scanOperator()
	case l.atPair(':', ':'):
		l.pos += 2
		return typecast
	default:
		l.pos++
		return otherSymbol
	}
}

func (l *lexer) scanWord() tokenKind {
	switch first := toLower(l.at(0)); {
	case first == 'e' && l.at(1) == '\'':
		l.pos++
		return l.scanString(escapeString)
	case (first == 'b' || first == 'x') && l.at(1) == '\'':
		l.pos++
		return l.scanString(bitString)
	case first == 'n' && l.at(1) == '\'':
		l.pos++
		return l.scanString(otherString)
	case first == 'u' && l.at(1) == '&' && l.at(2) == '\'':
		l.pos += 2
		return l.scanString(otherString)
	}
	start := l.pos
	l.skipWhile(isWordByte)
	if l.previous == dot || l.previous == wordAs {
		return word // any keyword may be a label here
	}
	return classify(l.text[start:l.pos])
}

func (l *lexer) scanNumber() tokenKind {
	l.skipWhile(isDigit)
	if l.at(0) == '.' {
		l.pos++
		l.skipWhile(isDigit)
	}
	signed := l.at(1) == '+' || l.at(1) == '-'
	if toLower(l.at(0)) == 'e' && (isDigit(l.at(1)) || signed && isDigit(l.at(2))) {
		l.pos += 2
		l.skipWhile(isDigit)
	}
	if isLetter(l.at(0)) {
		l.skipWhile(isWordByte)
		return junkNumber
	}
	return number
}

// scanString takes in the parts on later lines that continue the string. The
// library, unlike PostgreSQL itself, allows no comment between them.
func (l *lexer) scanString(kind tokenKind) tokenKind {
	for whole := kind; ; whole = otherString {
		if l.scanQuoted(kind) == unterminated {
			return unterminated
		}
		end := l.pos
		l.skipWhile(isSpace)
		if l.at(0) != '\'' || !strings.ContainsAny(l.text[end:l.pos], "\n\r") {
			l.pos = end
			return whole
		}
	}
}

func (l *lexer) scanQuoted(kind tokenKind) tokenKind {
	quote := l.at(0)
	for l.pos++; l.pos < len(l.text); l.pos++ {
		switch c := l.text[l.pos]; {
		case c == '\\' && kind == escapeString, c == quote && l.at(1) == quote && kind != bitString:
			l.pos++
		case c == quote:
			l.pos++
			return kind
		}
	}
	l.pos = len(l.text)
	return unterminated
}

func (l *lexer) scanDollar() tokenKind {
	start := l.pos
	l.pos++
	if isDigit(l.at(0)) {
		l.skipWhile(isDigit)
		return parameter
	}
	l.skipWhile(func(c byte) bool { return isLetter(c) || isDigit(c) })
	if l.at(0) != '$' {
		return otherSymbol
	}
	l.pos++
	tag := l.text[start:l.pos]
	length := strings.Index(l.text[l.pos:], tag)
	if length < 0 {
		l.pos = len(l.text)
		return unterminated
	}
	l.pos += length + len(tag)
	return dollarString
}

// scanOperator splits =- in two, as SQL requires, but keeps ?- whole.
func (l *lexer) scanOperator() tokenKind {
	start := l.pos
	l.pos++
	if start >= l.signsEnd {
		for isOperator(l.at(0)) && !l.atPair('-', '-') && !l.atPair('/', '*') {
			l.pos++
		}
		if run := l.text[start:l.pos]; len(run) > 1 && !strings.ContainsAny(run, "~!@#^&|`?%") {
			l.signsEnd = l.pos
			l.pos = start + max(1, len(strings.TrimRight(run, "+-")))
		}
	}
	if l.text[start:l.pos] == "-" {
		return minus
	}
	return operator
}

func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '$' }
func isOperator(c byte) bool { return strings.IndexByte("+-*/<>=~!@#^&|`?%", c) >= 0 }
