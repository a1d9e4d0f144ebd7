package types

// How the decoder tells years, months and days apart.

import (
	"bytes"
	"math"
)

func (d *decoder) monthName(number int64) fault {
	given := monthPart
	if d.known&(monthPart|dayPart) == monthPart && !d.namedMonth && 1 <= d.civil.month && d.civil.month <= 31 {
		// In "8 January", the 8 was first taken for the month.
		d.civil.day, given = d.civil.month, dayPart
	}
	d.civil.month, d.namedMonth = number, true
	return d.learn(given)
}

// separatedDate reads a whole date such as 2024-01-02 or 2/jan/24. A month's
// name goes first, because it settles what the numbers mean.
func (d *decoder) separatedDate(text scanner) fault {
	for _, class := range [...]func(byte) bool{isLetter, isDigit} {
		for s := text; !s.done(); {
			piece := s.span(class)
			f := noFault
			switch word := keywords[string(piece)]; {
			case len(piece) == 0:
				s.advance(1)
			case isDigit(piece[0]):
				f = d.datePart(piece)
			case word.role == monthWord:
				d.civil.month, d.namedMonth = word.value, true
				f = d.learn(monthPart)
			default:
				f = badFormat
			}
			if f != noFault {
				return f
			}
		}
	}
	return badFormat.unless(d.known&^zonePart == dateParts)
}

func (d *decoder) number(s scanner) fault {
	point := bytes.IndexByte(s, '.')
	switch {
	case point >= 0 && d.known&dateParts == 0:
		return d.separatedDate(s) // 2024.002
	case point >= 0 || len(s) >= len("240102") && (d.known&dateParts == 0 || !d.has(clockPart)):
		return d.compact(s)
	}
	return d.datePart(s)
}

// datePart takes a number for the next part of the date that is missing.
func (d *decoder) datePart(digits scanner) fault {
	s := digits
	n, long := s.number(), len(digits) > 2
	if n > math.MaxInt32 {
		return fieldOverflow
	}
	var part parts
	switch known := d.known & dateParts; {
	case known == yearPart && len(digits) == 3 && 1 <= n && n <= 366:
		d.dayOfYear = n
		return d.learn(monthPart | dayPart)
	case known == 0 || known == monthPart && d.namedMonth:
		part = d.leadingPart(long)
	case known == yearPart || known == dayPart:
		part = monthPart
	case known == yearPart|monthPart && d.namedMonth && long && d.shortYear:
		// In "8 January 1999", the 8 was first taken for the year.
		d.civil.day, d.civil.year, d.shortYear = d.civil.year, n, false
		return d.learn(dayPart)
	case known == monthPart || known == yearPart|monthPart:
		part = dayPart
	case known == monthPart|dayPart:
		part = yearPart
	case known == dateParts:
		return d.compact(digits)
	default:
		return badFormat
	}
	switch part {
	case yearPart:
		d.civil.year, d.shortYear = n, !long
	case monthPart:
		d.civil.month = n
	default:
		d.civil.day = n
	}
	return d.learn(part)
}

// leadingPart says what the first number of a date is.
func (d *decoder) leadingPart(long bool) parts {
	d.orderNeeded = !long
	switch {
	case long || d.style.Order == YMD:
		return yearPart
	case d.namedMonth || d.style.Order == DMY:
		return dayPart
	}
	return monthPart
}

// compact reads parts that are run together: 20240102, 240102, 0304 or 030405.6.
func (d *decoder) compact(s scanner) fault {
	before := len(s)
	n := s.number()
	width, hasFraction := before-len(s), !s.done()
	switch {
	case !hasFraction && !d.has(dateParts) && width >= len("240102"):
		d.civil, d.shortYear = civil{min(n/10000, math.MaxInt32), n / 100 % 100, n % 100}, width == len("240102")
		d.orderNeeded = d.orderNeeded || d.shortYear // 030424 may as well be meant for April 2024
		return d.learn(dateParts)
	case width == len("0304"):
		n *= 100
	case width != len("030405"):
		return badFormat
	}
	d.clock = clock{n / 10000, n / 100 % 100, n%100*microsPerSecond + s.fractionMicros()}
	if !s.done() {
		return badFormat
	}
	return d.learn(clockPart)
}
