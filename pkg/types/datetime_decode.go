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

// finish checks the parts against each other, and completes the moment.
func (d *decoder) finish() fault {
	if d.style.Order == NoOrder && d.orderNeeded && d.has(dateParts) && (!d.namedMonth || d.shortYear) {
		return ambiguousOrder
	}
	if f := d.finishDate(); f != noFault {
		return f
	}
	if f := d.finishClock(); f != noFault {
		return f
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

func (d *decoder) finishClock() fault {
	if d.has(meridiemPart) {
		if d.clock.hours > 12 {
			return fieldOverflow
		}
		d.clock.hours = d.clock.hours%12 + d.meridiem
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
