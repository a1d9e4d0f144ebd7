package types

import (
	"bytes"
	"math"
	"strconv"
)

// tally adds up the amounts in the text of an interval.
type tally struct {
	years, months, days, micros int64
	overflow                    bool
}

func parseInterval(t Type, text []byte, scratch *[]byte) (Value, error) {
	fields, _ := t.fieldsAndPrecision()
	var sum tally
	f := sum.readWords(text, fields)
	if f == badFormat {
		sum = tally{}
		f = sum.readISO(text)
	}
	if sum.overflow {
		f = fieldOverflow
	}
	if f != noFault {
		return Value{}, f.report(Interval, string(text))
	}
	d, err := makeDuration(12*sum.years+sum.months, sum.days, sum.micros, true)
	if err != nil {
		return Value{}, err
	}
	return fitInterval(t, d, scratch)
}

// bump adds n*size to one of t's parts.
func (t *tally) bump(part *int64, n, size int64) {
	sum, ok := mulAdd(n, size, *part)
	*part = sum
	t.overflow = t.overflow || !ok || part != &t.micros && (!fitsInt32(n) || !fitsInt32(sum))
}

// add counts whole+fraction of a unit of time. A fraction of a year is rounded
// to months; any other spills down as far as it must.
func (t *tally) add(u Unit, whole int64, fraction float64) {
	size := units[u]
	switch {
	case size.months >= 12:
		t.bump(&t.years, whole, size.months/12)
		t.bump(&t.months, int64(math.RoundToEven(fraction*float64(size.months/12)*12)), 1)
	case u == month:
		t.bump(&t.months, whole, 1)
		t.addDays(fraction * daysPerMonth)
	case size.days != 0:
		t.bump(&t.days, whole, size.days)
		t.addDays(fraction * float64(size.days))
	default:
		t.bump(&t.micros, whole, size.micros)
		t.addMicros(fraction * float64(size.micros))
	}
}

func (t *tally) addDays(days float64) {
	whole, fraction := math.Modf(days)
	t.bump(&t.days, int64(whole), 1)
	t.addMicros(fraction * microsPerDay)
}

// addMicros rounds halves toward zero.
func (t *tally) addMicros(micros float64) {
	whole, fraction := math.Modf(micros)
	t.bump(&t.micros, int64(whole+math.RoundToEven(fraction)), 1)
}

// unitSet is a set of units of time.
type unitSet uint32

const (
	secondUnits unitSet = 1<<microsecond | 1<<millisecond | 1<<second
	clockUnits          = secondUnits | 1<<minute | 1<<hour
)

// readWords reads PostgreSQL's own form and the SQL standard's. It goes from
// right to left, so that it meets each unit before its number.
func (t *tally) readWords(text []byte, fields fieldMask) fault {
	var list tokens
	if !list.split(text) {
		return badFormat
	}
	var seen unitSet
	unit, ago := intervalRanges[fields].last, false
	for i := list.count - 1; i >= 0; i-- {
		var given unitSet
		var f fault
		switch form, s := list.at(i); {
		case form == wordShape && s.is("ago"):
			unit, ago = noUnit, true
		case form == wordShape:
			unit = lookUpUnit(s)
			f = badFormat.unless(unit != noUnit && unit <= timezoneMinute)
		case bytes.IndexByte(s, ':') >= 0:
			f = t.readClock(s, fields)
			if f != noFault && form != clockShape {
				f = badFormat
			}
			unit, given = day, clockUnits
		default:
			given, f = t.readAmount(s, &unit)
		}
		if f != noFault || t.overflow {
			return f
		}
		if seen&given != 0 {
			return badFormat
		}
		seen |= given
	}
	if ago {
		before := *t
		*t = tally{}
		t.bump(&t.micros, before.micros, -1)
		t.bump(&t.years, before.years, -1)
		t.bump(&t.months, before.months, -1)
		t.bump(&t.days, before.days, -1)
	}
	return badFormat.unless(seen != 0)
}

func (t *tally) readClock(s scanner, fields fieldMask) fault {
	sign := s.sign()
	c, f := readClock(s, fields == maskMinute|maskSecond)
	micros, ok := c.total()
	if !ok {
		return fieldOverflow
	}
	t.bump(&t.micros, micros, sign)
	return f
}

// readAmount reads a number of the unit, or years-months. It leaves in *unit
// what a bare number to the left would count.
func (t *tally) readAmount(s scanner, unit *Unit) (unitSet, fault) {
	sign := s.sign()
	whole, ok := s.signed(sign)
	var fraction float64
	if ok && s.skip('-') {
		months := s.number()
		whole, ok = mulAdd(whole, 12, sign*months)
		ok, *unit = ok && months < 12, month
	} else {
		fraction = float64(sign) * s.fraction()
	}
	switch {
	case !ok:
		return 0, fieldOverflow
	case !s.done() || !unit.isLength() || *unit == quarter:
		return 0, badFormat
	}
	t.add(*unit, whole, fraction)
	given := unitSet(1) << *unit
	if *unit == second && fraction != 0 {
		given = secondUnits
	}
	if *unit == hour {
		*unit = day
	}
	return given, noFault
}

// isoHalf describes what comes before, or after, the T of an ISO 8601 interval.
type isoHalf struct {
	designators  string
	units        []Unit // for each designator; the first three are also positional
	separator    byte
	compactWidth int
}

var (
	isoDate = isoHalf{"YMDW", []Unit{year, month, day, week}, '-', len("00010203")}
	isoTime = isoHalf{"HMS", []Unit{hour, minute, second}, ':', len("040506")}
)

// readISO reads P1Y2M3DT4H5M6S, P0001-02-03T04:05:06 or P00010203T040506.
func (t *tally) readISO(text []byte) fault {
	text, ok := bytes.CutPrefix(text, []byte("P"))
	if !ok || len(text) == 0 {
		return badFormat
	}
	before, after, _ := bytes.Cut(text, []byte("T"))
	if f := t.readISOHalf(before, &isoDate); f != noFault {
		return f
	}
	return t.readISOHalf(after, &isoTime)
}

func (t *tally) readISOHalf(s scanner, half *isoHalf) fault {
	positional := !s.done() && !isLetter(s[len(s)-1])
	for i := 0; !s.done(); i++ {
		whole, fraction, width, f := readISONumber(&s)
		if f != noFault {
			return f
		}
		if positional && i == 0 && s.done() && width == half.compactWidth {
			t.add(half.units[0], whole/10000, 0)
			t.add(half.units[1], whole/100%100, 0)
			t.add(half.units[2], whole%100, fraction)
			break
		}
		place := i
		if positional {
			if !s.done() && (i == 2 || !s.skip(half.separator) || s.done()) {
				return badFormat
			}
		} else if place = bytes.IndexByte([]byte(half.designators), s.peek()); place < 0 {
			return badFormat
		} else {
			s.advance(1)
		}
		t.add(half.units[place], whole, fraction)
	}
	return noFault
}

// readISONumber also returns how many digits come before the point.
func readISONumber(s *scanner) (whole int64, fraction float64, width int, f fault) {
	from := *s
	s.skip('-')
	width = len(s.span(isDigit))
	if s.fraction(); s.skip('e') || s.skip('E') {
		s.sign()
		s.span(isDigit)
	}
	n, err := strconv.ParseFloat(string(from[:len(from)-len(*s)]), 64)
	if err != nil {
		return 0, 0, 0, badFormat
	}
	integer, fraction := math.Modf(n)
	return int64(integer), fraction, width, fieldOverflow.unless(math.Abs(n) <= 1e15)
}
