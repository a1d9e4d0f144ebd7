package types

import (
	"bytes"
	"time"
)

// parseTime reads a time or a timetz. A date may come first, and serves only to
// find a zone's offset.
func parseTime(k Kind, text []byte, style *Style) (Value, error) {
	var t tokens
	if !t.split(text) {
		return Value{}, badFormat.report(k, string(text))
	}
	d, needsDate := decoder{style: style}, false
	for i := range t.count {
		form, s := t.at(i)
		dateFirst := i == 0 && t.count > 1 && (t.list[t.count-1].shape == dateShape || t.list[1].shape == clockShape)
		switch f := d.timeToken(form, s, dateFirst); f {
		case noFault:
		case unknownZone:
			return Value{}, zoneNotRecognized(string(s))
		default:
			return Value{}, f.report(k, string(text))
		}
		if _, abbreviated := changingAbbreviations[string(s)]; isLetter(s.peek()) && d.zone != nil && !abbreviated {
			needsDate = hasChanged(d.zone)
		}
	}
	if f := d.finishTime(needsDate); f != noFault {
		return Value{}, f.report(k, string(text))
	}
	return joinTime(k, d.micros, d.offset), nil
}

// hasChanged reports whether a zone has had more than one offset.
func hasChanged(zone *time.Location) bool {
	start, end := time.Unix(0, 0).In(zone).ZoneBounds()
	return !start.IsZero() || !end.IsZero()
}

func (d *decoder) timeToken(form shape, s scanner, dateFirst bool) fault {
	switch word := keywords[string(s)].role; {
	case d.mark != noRole || form == clockShape || form == offsetShape:
		return d.token(form, s)
	case word == timeMark:
		d.mark = word
		return noFault
	case word == monthWord || word == weekdayWord || word == dayWord || word == epochWord || word == infinityWord:
		return badFormat
	case form == wordShape:
		return d.word(s)
	case dateFirst && (form == dateShape || bytes.IndexByte(s, '.') >= 0):
		return d.separatedDate(s)
	}
	// Anything else is read as if it followed a date.
	missing := dateParts &^ d.known
	d.known |= missing
	f := d.token(form, s)
	d.known &^= missing
	return f
}

func (d *decoder) finishTime(needsDate bool) fault {
	if f := d.finishDate(); f != noFault {
		return f
	}
	if f := d.finishClock(); f != noFault {
		return f
	}
	d.micros, _ = d.clock.total() // the hours have at most two digits
	switch {
	case d.clock.minutes >= 60 || d.clock.micros > microsPerMinute || d.micros > microsPerDay:
		return fieldOverflow
	case !d.has(clockPart) || d.mark != noRole || needsDate && !d.has(dateParts):
		return badFormat
	case d.hasOffset:
		return noFault
	case d.has(dateParts):
		d.date = d.civil.date()
	default:
		d.date = TimestampToDate(d.style.Now, d.style.zone())
	}
	if d.zone == nil {
		d.zone = d.style.zone()
	}
	d.offset = d.offsetIn(d.zone)
	return noFault
}
