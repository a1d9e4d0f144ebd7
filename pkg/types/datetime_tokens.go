package types

import (
	"math"
	"strings"

	"drupe/pkg/pgerror"
)

// fault is what is wrong with the text of a date, timestamp or interval.
type fault uint8

const (
	noFault fault = iota
	badFormat
	fieldOverflow
	monthOrDayOverflow // which another DateStyle might mend
	offsetOverflow
	ambiguousOrder
	unknownZone
)

// unless returns f unless the condition holds.
func (f fault) unless(condition bool) fault {
	if condition {
		return noFault
	}
	return f
}

func (f fault) report(k Kind, text string) error {
	switch {
	case f == badFormat:
		name := k.String()
		if k == Timestamp || k == Time {
			name = k.Name()
		}
		return pgerror.New(pgerror.InvalidDatetimeFormat, `invalid input syntax for type %s: "%s"`, name, text)
	case f == ambiguousOrder:
		return pgerror.New(pgerror.InvalidDatetimeFormat, `the order of day, month and year is ambiguous in "%s"`, text).
			WithHint("Write the date as YYYY-MM-DD, or set DateStyle to 'ISO, MDY', 'ISO, DMY' or 'ISO, YMD'.")
	case f == offsetOverflow:
		return pgerror.New(pgerror.InvalidTimeZoneDisplacement, `time zone displacement out of range: "%s"`, text)
	case k == Interval:
		return pgerror.New(pgerror.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	}
	err := timeOutOfRange(`date/time field value out of range: "%s"`, text)
	if f == monthOrDayOverflow {
		return err.WithHint(`Perhaps you need a different "datestyle" setting.`)
	}
	return err
}

// shape is what a token looks like, which is not always what it means.
type shape uint8

const (
	numberShape shape = iota // 12, 1.5, 20240102
	clockShape               // 03:04:05.6
	dateShape                // 2024-01-02, 2-jan-24, europe/paris
	offsetShape              // +05:30, -3
	wordShape                // january, -infinity
)

// token is a piece of the input, in lower case.
type token struct {
	shape      shape
	start, end uint16
}

// tokens is the input of a date, timestamp or interval, cut into pieces. It
// holds no pointer, so that it can stay on the stack.
type tokens struct {
	list  [25]token
	count int
	text  [256]byte
}

func (t *tokens) at(i int) (shape, scanner) {
	tok := t.list[i]
	return tok.shape, t.text[tok.start:tok.end]
}

// split cuts text into tokens, and reports whether it could. White space and
// stray punctuation only separate them.
func (t *tokens) split(text []byte) bool {
	used := 0
	for s := scanner(text); !s.done(); {
		c := s.peek()
		if c != '.' && c != '+' && c != '-' && !isAlnum(c) {
			if s.advance(1); !isSpace(c) && (c < '!' || c > '~') {
				return false
			}
			continue
		}
		from := s
		form, ok := scanToken(&s)
		start := used
		for _, c := range from[:len(from)-len(s)] {
			if used == len(t.text) {
				return false
			}
			if !isSpace(c) { // as may follow a sign
				t.text[used] = toLower(c)
				used++
			}
		}
		if !ok || t.count == len(t.list) {
			return false
		}
		t.list[t.count] = token{form, uint16(start), uint16(used)}
		t.count++
	}
	return true
}

// spanWith consumes the bytes that are in a class or among the extra ones.
func (s *scanner) spanWith(in func(byte) bool, extra string) {
	s.span(func(c byte) bool { return in(c) || strings.IndexByte(extra, c) >= 0 })
}

func isDateSeparator(c byte) bool { return c == '-' || c == '/' || c == '.' }

func scanToken(s *scanner) (shape, bool) {
	switch c := s.peek(); {
	case isDigit(c):
		return scanDigits(s), true
	case c == '.':
		s.fraction()
		return numberShape, true
	case isLetter(c):
		word := s.span(isLetter)
		if next := s.peek(); isDateSeparator(next) || (next == '+' || isDigit(next)) && !isKeyword(word) {
			s.spanWith(isAlnum, "+-/_.:")
			return dateShape, true
		}
		return wordShape, true
	}
	s.sign()
	if s.span(isSpace); isDigit(s.peek()) {
		s.spanWith(isDigit, ":.-")
		return offsetShape, true
	}
	return wordShape, len(s.span(isLetter)) > 0
}

func scanDigits(s *scanner) shape {
	s.span(isDigit)
	c := s.peek()
	if c == ':' {
		s.spanWith(isDigit, ":.")
		return clockShape
	}
	if !isDateSeparator(c) {
		return numberShape
	}
	s.advance(1)
	rest := isDigit
	if len(s.span(isDigit)) == 0 {
		rest = isAlnum
	} else if s.peek() != c {
		if c == '.' {
			return numberShape
		}
		return dateShape
	}
	s.span(func(next byte) bool { return rest(next) || next == c })
	return dateShape
}

// clock is a time of day or an amount of time. Its micros are within a minute,
// or a leap second.
type clock struct{ hours, minutes, micros int64 }

func (c clock) total() (int64, bool) {
	return mulAdd(c.hours, microsPerHour, c.minutes*microsPerMinute+c.micros)
}

// fractionMicros consumes the decimals of a second, if they come next.
func (s *scanner) fractionMicros() int64 {
	return int64(math.RoundToEven(s.fraction() * microsPerSecond))
}

// readClock reads H:M, H:M:S.F or M:S.F; with minutesFirst, two parts are always M:S.
func readClock(s scanner, minutesFirst bool) (clock, fault) {
	first := s.number()
	if !s.skip(':') {
		return clock{}, badFormat
	}
	hours, minutes, seconds := first, s.number(), int64(0)
	if s.skip(':') {
		seconds = s.number()
	} else if minutesFirst || s.peek() == '.' {
		hours, minutes, seconds = 0, first, minutes
	}
	fraction := s.fractionMicros()
	switch {
	case !s.done():
		return clock{}, badFormat
	case minutes >= 60 || seconds > 60:
		return clock{}, fieldOverflow
	}
	return clock{hours, minutes, seconds*microsPerSecond + fraction}, noFault
}
