package parse

import (
	"strconv"
	"strings"

	"drupe/pkg/types"
)

const maxLiterals = 1024

// Lift replaces literals by $1, $2 and so on, so that statements that differ
// only in them can share a plan. Bound with the literals' kinds and run with
// their values, the template does what the text does, or else fails; the caller
// then falls back to the text, which gives the right error.
//
// It takes one INSERT ... VALUES, or one SELECT, UPDATE or DELETE on a single
// table, and lifts only from the rows, SET and WHERE: elsewhere a literal may be
// a column's number, decide its type, or have to match one in GROUP BY. Even
// there it lifts only operands and items of a row or an IN list, which rules
// out type modifiers and date '...'.
func Lift(text string) (template string, literals []Literal, ok bool) {
	l := lifter{lexer: lexer{text: text}}
	switch first := l.next(); {
	case first.kind == wordInsert:
		l.clause = inInsert
	case first.kind == wordSelect || l.spells(first, "delete"):
		l.clause = inTargets
	case l.spells(first, "update"):
		l.clause = inWhere
	default:
		return "", nil, false
	}
	if checkText(text) != nil || !l.run() || len(l.literals) == 0 {
		return "", nil, false
	}
	l.template.WriteString(text[l.copied:])
	return l.template.String(), l.literals, true
}

// clause is the part of the statement that the lifter is in.
type clause uint8

const (
	inInsert clause = iota
	inRows
	inTargets
	inFrom
	inWhere // or SET, or ON CONFLICT
	pastWhere
)

type lifter struct {
	lexer
	clause clause
	depth  int
	// lists has a bit for each open parenthesis, the innermost lowest. It is set
	// for a row or an IN list.
	lists uint64
	// last is the token before the current one, and beforeLast the one before it.
	last, beforeLast token

	template strings.Builder
	copied   int // how much of the text the template covers
	literals []Literal
}

// run reports whether the statement is a simple one.
func (l *lifter) run() bool {
	for len(l.literals) <= maxLiterals {
		t := l.next()
		if l.depth == 0 && !l.follow(t) {
			return false
		}
		switch t.kind {
		case endOfText, semicolon:
			return l.next().kind == endOfText
		case unterminated, junkNumber, parameter, wordSelect, wordOfRelation:
			return false
		case leftParen:
			l.lists <<= 1
			if l.last.kind == wordIn || l.clause == inRows && l.depth == 0 {
				l.lists |= 1
			}
			l.depth++
		case rightParen:
			l.lists >>= 1
			l.depth--
		case wordValues:
			if l.depth > 0 { // a subquery
				return false
			}
		case number, plainString, escapeString, dollarString:
			if l.clause == inRows || l.clause == inWhere {
				l.consider(t)
			}
		default:
		}
		l.beforeLast, l.last = l.last, t
	}
	return false
}

// follow tracks the clause through a token outside all parentheses, and reports
// whether a simple statement may have that token.
func (l *lifter) follow(t token) bool {
	switch kind := t.kind; {
	case kind == word && l.last.kind != dot && l.spells(t, "returning"):
		l.clause = pastWhere
	case l.clause == inRows && l.spells(t, "on"):
		l.clause = inWhere
	case l.clause == inInsert && kind == wordValues:
		l.clause = inRows
	case l.clause == inRows:
		return kind == leftParen || kind == comma || kind == semicolon || kind == endOfText
	case l.clause == inTargets && kind == wordFrom:
		l.clause = inFrom
	case l.clause == inFrom && kind == wordWhere:
		l.clause = inWhere
	case l.clause == inFrom:
		return kind != comma && kind != leftParen
	case l.clause == inWhere && kind == wordOfClause:
		l.clause = pastWhere
	}
	return true
}

// startsOperand reports whether a literal after the token is a value.
func (l *lifter) startsOperand(kind tokenKind) bool {
	switch kind {
	case operator, wordAnd, wordBetween, wordLike:
		return true
	case leftParen, comma:
		return l.lists&1 == 1
	default:
		return false
	}
}

// consider lifts the literal t if that is safe.
func (l *lifter) consider(t token) {
	afterMinus := l.last.kind == minus
	if !afterMinus && !l.startsOperand(l.last.kind) {
		return
	}
	ahead := l.lexer
	isCast := ahead.next().kind == typecast
	switch text := l.spelling(t); {
	case t.kind != number:
		// In '1'::interval hour, the type's fields say how to read the string.
		if value, ok := unquote(t.kind, text); ok && (!isCast || !l.spells(ahead.next(), "interval")) {
			l.replace(t.start, t.end, Literal{types.Unknown, value})
		}
	case !afterMinus:
		l.replace(t.start, t.end, Number(text))
	case l.startsOperand(l.beforeLast.kind) && l.last.end == t.start && !isCast:
		l.replace(l.last.start, t.end, Number(l.text[l.last.start:t.end]))
	default:
		// The minus may be a sign, and -2147483648 is narrower than its digits.
		if literal := Number(text); literal.Kind == types.Int4 {
			l.replace(t.start, t.end, literal)
		}
	}
}

func (l *lifter) replace(start, end int, literal Literal) {
	if l.literals == nil {
		l.literals = make([]Literal, 0, min(1+strings.Count(l.text[end:], ","), maxLiterals))
		l.template.Grow(min(len(l.text), 4096) + 2*cap(l.literals))
	}
	l.literals = append(l.literals, literal)
	l.template.WriteString(l.text[l.copied:start])
	l.copied = end
	if isWordByte(l.text[start-1]) {
		l.template.WriteByte(' ')
	}
	var digits [8]byte
	l.template.Write(strconv.AppendInt(append(digits[:0], '$'), int64(len(l.literals)), 10))
	if next := l.at(0); isWordByte(next) || next == '.' {
		l.template.WriteByte(' ')
	}
}
