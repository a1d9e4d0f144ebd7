package types

import (
	"math"
	"time"
)

func (s *Style) zone() *time.Location {
	if s.Zone == nil {
		return time.UTC
	}
	return s.Zone
}

// moment is what the text of a date or timestamp says.
type moment struct {
	wallClock
	// If hasOffset is false, zone gives the offset; nil means the session's.
	hasOffset bool
	offset    int64
	zone      *time.Location
	infinite  int // the sign of an infinity, or zero
}

func readMoment(k Kind, text []byte, style *Style) (moment, error) {
	if m, ok := readISO(text); ok {
		return m, nil
	}
	return decodeMoment(k, text, style)
}

func parseDate(text []byte, style *Style, _ *[]byte) (Value, error) {
	m, err := readMoment(Date, text, style)
	switch {
	case err != nil:
		return Value{}, err
	case m.infinite < 0:
		return IntValue(math.MinInt32), nil
	case m.infinite > 0:
		return IntValue(math.MaxInt32), nil
	case !isValidDate(m.date):
		return Value{}, timeOutOfRange(`date out of range: "%s"`, string(text))
	}
	return IntValue(m.date), nil
}

func parseTimestamp(k Kind, text []byte, style *Style) (Value, error) {
	m, err := readMoment(k, text, style)
	var ts int64
	ok := true
	switch {
	case err != nil:
		return Value{}, err
	case m.infinite < 0:
		ts = math.MinInt64
	case m.infinite > 0:
		ts = math.MaxInt64
	case k == Timestamp:
		ts, ok = m.at(0)
	case m.hasOffset:
		ts, ok = m.at(m.offset)
	case m.zone != nil:
		ts, ok = m.in(m.zone)
	default:
		ts, ok = m.in(style.zone())
	}
	if !ok {
		return Value{}, timeOutOfRange(`timestamp out of range: "%s"`, string(text))
	}
	return IntValue(ts), nil
}

// readISO is the short cut for what programs write: 2024-01-02, then perhaps
// 03:04:05, up to six decimals and an offset. It leaves all else, and every
// error, to decodeMoment.
func readISO(b []byte) (m moment, ok bool) {
	if len(b) < len("2024-01-02") || b[4] != '-' || b[7] != '-' {
		return m, false
	}
	c := civil{100*twoDigits(b) + twoDigits(b[2:]), twoDigits(b[5:]), twoDigits(b[8:])}
	if c.year <= 0 || !c.exists() {
		return m, false
	}
	m.date = c.date()
	if b = b[len("2024-01-02"):]; len(b) == 0 {
		return m, true
	}

	if len(b) < len(" 03:04:05") || b[0] != ' ' && b[0] != 'T' || b[3] != ':' || b[6] != ':' {
		return m, false
	}
	hours, minutes, seconds := twoDigits(b[1:]), twoDigits(b[4:]), twoDigits(b[7:])
	if uint64(hours) >= 24 || uint64(minutes) >= 60 || uint64(seconds) >= 60 {
		return m, false
	}
	m.micros = hours*microsPerHour + minutes*microsPerMinute + seconds*microsPerSecond
	s := scanner(b[len(" 03:04:05"):])
	if s.skip('.') {
		for place := maxTimePrecision - 1; place >= 0 && isDigit(s.peek()); place-- {
			m.micros += int64(s[0]-'0') * Pow10[place]
			s.advance(1)
		}
	}

	if s.done() {
		return m, true
	}
	m.hasOffset = true
	if s.is("z") {
		return m, true
	}
	var trouble fault
	m.offset, trouble = readOffset(s)
	return m, trouble == noFault
}

// twoDigits returns a very negative number if b does not start with two digits.
func twoDigits(b []byte) int64 {
	if !isDigit(b[0]) || !isDigit(b[1]) {
		return math.MinInt32
	}
	return int64(b[0]-'0')*10 + int64(b[1]-'0')
}

const maxOffsetHours = 15

// readOffset reads +H, +HHMM or +H:M:S as seconds east of UTC.
func readOffset(s scanner) (int64, fault) {
	if len(s) < 2 || s[0] != '+' && s[0] != '-' || !isDigit(s[1]) {
		return 0, badFormat
	}
	compact := len(s) > len("+HH")
	sign, hours := s.sign(), s.number()
	var minutes, seconds int64
	if s.skip(':') {
		if minutes = s.number(); s.skip(':') {
			seconds = s.number()
		}
	} else if s.done() && compact {
		hours, minutes = hours/100, hours%100
	}
	switch {
	case hours > maxOffsetHours || minutes >= 60 || seconds >= 60:
		return 0, offsetOverflow
	case !s.done():
		return 0, badFormat
	}
	return sign * (hours*3600 + minutes*60 + seconds), noFault
}
