package parse

// A password is found by tokens and not by the grammar, since a statement with a
// mistake in it must not give one away either.

import (
	"strings"

	"drupe/pkg/pgerror"
)

// passwordStart returns the offset from which a text may hold a password, or -1. That
// is after the word PASSWORD or at the first string in a CREATE or ALTER of a role,
// and at a string after that word anywhere. It looks only at the statement that has
// an offset, unless that is negative.
func passwordStart(text string, within int) int {
	var (
		l           = lexer{text: text}
		last        token
		ofRole      bool
		start, seen = -1, 0
	)
	for t := l.next(); t.kind != endOfText; last, t = t, l.next() {
		isString := t.kind == unterminated || plainString <= t.kind && t.kind <= otherString
		switch seen++; {
		case t.kind == semicolon && within >= 0 && t.end > within:
			return start
		case t.kind == semicolon && within >= 0:
			start, seen, ofRole = -1, 0, false
		case start >= 0:
		case t.kind == semicolon:
			seen, ofRole = 0, false
		case seen == 2 && (last.kind == wordCreate || last.kind == wordAlter):
			ofRole = l.spells(t, "role") || l.spells(t, "user") || l.spells(t, "group")
		case ofRole && isString, l.spells(last, "password") && (ofRole || isString):
			start = t.start
		}
	}
	return start
}

// HidePassword returns a text that others may see. It ends where a password may start.
func HidePassword(text string) string {
	if start := passwordStart(text, -1); start >= 0 {
		return text[:start] + "'********'"
	}
	return text
}

// hidePasswordIn keeps a syntax error from quoting or pointing at a password.
func hidePasswordIn(err error, text string) error {
	e := pgerror.From(err)
	if e.Position == 0 {
		return err
	}
	start := passwordStart(text, e.Position-1)
	if start < 0 {
		return err
	}
	if e.Position > start {
		e.Message, _, _ = strings.Cut(strings.ReplaceAll(e.Message, " at or near", ""), ` "`)
	}
	e.Position = 0 // or psql would print the line
	return e
}
