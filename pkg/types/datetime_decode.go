package types

// Dates and timestamps have no grammar. Each token is read by its shape and by
// which parts are known so far, and a part that is given twice is an error.

import (
	"bytes"
	"math"
)

// parts is a set of the things that the text of a timestamp can give.
type parts uint16

const (
	yearPart parts = 1 << iota
	monthPart
	dayPart
	clockPart
	zonePart
	weekdayPart
	meridiemPart
	eraPart
	constantPart // epoch or an infinity

	dateParts = yearPart | monthPart | dayPart
)

type decoder struct {
	style *Style
	known parts
	mark  role // timeMark or julianMark, if one applies to the next token

	moment
	civil     civil
	clock     clock
	dayOfYear int64
	meridiem  int64

	bc, epoch   bool
	computed    bool // civil was not spelled out, so has no era or short year
	shortYear   bool
	namedMonth  bool
	orderNeeded bool // the style's order decided what a number means
}

func decodeMoment(k Kind, text []byte, style *Style) (moment, error) {
	var t tokens
	if !t.split(text) {
		return moment{}, badFormat.report(k, string(text))
	}
	d := decoder{style: style}
	for i := range t.count {
		form, s := t.at(i)
		switch f := d.token(form, s); f {
		case noFault:
		case unknownZone:
			return moment{}, zoneNotRecognized(string(s))
		default:
			return moment{}, f.report(k, string(text))
		}
	}
	if f := d.finish(); f != noFault {
		return moment{}, f.report(k, string(text))
	}
	return d.moment, nil
}

func (d *decoder) has(p parts) bool { return d.known&p == p }

func (d *decoder) learn(p parts) fault {
	repeated := d.known&p != 0
	d.known |= p
	return badFormat.unless(!repeated)
}

func (d *decoder) token(form shape, s scanner) fault {
	mark := d.mark
	d.mark = noRole
	switch {
	case mark == julianMark && isDigit(s.peek()):
		return d.julianDay(s)
	case mark == julianMark || mark == timeMark && (form == wordShape || form == offsetShape):
		return badFormat
	case form == wordShape:
		return d.word(s)
	case form == offsetShape:
		return d.zoneOffset(s)
	case form == clockShape:
		return d.timeOfDay(s)
	case form == numberShape && mark == timeMark:
		return d.compact(s)
	case form == numberShape:
		return d.number(s)
	case !d.has(monthPart | dayPart):
		return d.separatedDate(s)
	case isLetter(s.peek()):
		return d.zoneName(s, unknownZone)
	}
	// What looks like a second date can only be a time and offset: 040506-08.
	minus := bytes.IndexByte(s, '-')
	if minus < 0 || d.has(clockPart) {
		return badFormat
	}
	if f := d.zoneOffset(s[minus:]); f != noFault {
		return f
	}
	return d.compact(s[:minus])
}

func (d *decoder) zoneOffset(s scanner) (f fault) {
	if d.offset, f = readOffset(s); f != noFault {
		return f
	}
	d.hasOffset = true
	return d.learn(zonePart)
}

func (d *decoder) zoneName(name []byte, ifUnknown fault) fault {
	if d.zone = findAbbreviationOrZone(name); d.zone == nil {
		return ifUnknown
	}
	return d.learn(zonePart)
}

func (d *decoder) timeOfDay(s scanner) (f fault) {
	if d.clock, f = readClock(s, false); f != noFault {
		return f
	}
	if micros, ok := d.clock.total(); !ok || micros > microsPerDay {
		return fieldOverflow
	}
	return d.learn(clockPart)
}

func (d *decoder) julianDay(s scanner) fault {
	days := s.number()
	if days > math.MaxInt32 {
		return fieldOverflow
	}
	given := dateParts
	d.setDate(days - julianDayAtEpoch)
	if s.peek() == '.' {
		d.clock, given = clock{micros: int64(s.fraction() * microsPerDay)}, given|clockPart
	}
	if !s.done() {
		if f := d.zoneOffset(s); f != noFault {
			return f
		}
	}
	return d.learn(given)
}

func (d *decoder) setDate(date int64) { d.civil, d.computed = civilOf(date), true }

func (d *decoder) word(s scanner) fault {
	switch word := keywords[string(s)]; word.role {
	case noiseWord:
		return noFault
	case monthWord:
		return d.monthName(word.value)
	case weekdayWord:
		return d.learn(weekdayPart)
	case meridiemWord:
		d.meridiem = word.value
		return d.learn(meridiemPart)
	case eraWord:
		d.bc = word.value == 1
		return d.learn(eraPart)
	case timeMark, julianMark:
		d.mark = word.role
		return badFormat.unless(word.role == julianMark || d.has(dateParts))
	case nowWord:
		d.offset, d.hasOffset = offsetAt(d.style.Now, d.style.zone()), true
		now := wallClockAt(d.style.Now, d.offset)
		d.setDate(now.date)
		d.clock = clock{micros: now.micros}
		return d.learn(dateParts | clockPart | zonePart)
	case dayWord:
		d.setDate(TimestampToDate(d.style.Now, d.style.zone()) + word.value)
		return d.learn(dateParts)
	case midnightWord:
		d.hasOffset = true
		return d.learn(clockPart | zonePart)
	case epochWord, infinityWord:
		d.epoch, d.infinite = word.role == epochWord, int(word.value)
		return d.learn(constantPart)
	default:
		return d.zoneName(s, badFormat)
	}
}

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

// finish checks the parts against each other, and completes the moment.
func (d *decoder) finish() fault {
	if d.style.Order == NoOrder && d.orderNeeded && d.has(dateParts) && (!d.namedMonth || d.shortYear) {
		return ambiguousOrder
	}
	if f := d.finishDate(); f != noFault {
		return f
	}
	if d.has(meridiemPart) {
		if d.clock.hours > 12 {
			return fieldOverflow
		}
		d.clock.hours = d.clock.hours%12 + d.meridiem
	}
	switch {
	case d.mark != noRole:
		return badFormat
	case d.epoch:
		d.moment = moment{wallClock: wallClock{date: -unixSecondsAtEpoch / secondsPerDay}, hasOffset: true}
	case d.has(dateParts):
		d.date = d.civil.date()
		d.micros, _ = d.clock.total() // the hours have at most two digits
	case d.infinite == 0:
		return badFormat
	}
	return noFault
}

func (d *decoder) finishDate() fault {
	c := &d.civil
	switch {
	case !d.has(yearPart) || d.computed:
	case d.shortYear && !d.bc:
		c.year = 1970 + (c.year+30)%100
	case c.year == 0:
		return fieldOverflow
	case d.bc:
		c.year = 1 - c.year
	}
	if d.dayOfYear != 0 {
		*c = civilOf(civil{c.year, 1, d.dayOfYear}.date())
	}
	if d.has(monthPart) && (c.month < 1 || c.month > 12) || d.has(dayPart) && (c.day < 1 || c.day > 31) {
		return monthOrDayOverflow
	}
	return fieldOverflow.unless(!d.has(dateParts) || c.exists())
}
