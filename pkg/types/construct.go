package types

// Dates, times and intervals from their fields.

import "time"

// DateOf returns the date of a midnight in UTC, and whether it is in range.
func DateOf(midnight time.Time) (int64, bool) {
	date := (midnight.Unix() - unixSecondsAtEpoch) / secondsPerDay
	return date, isValidDate(date)
}

// TimeOf returns a timestamp that is finite, in UTC.
func TimeOf(ts int64) time.Time {
	seconds, micros := floorDiv(ts, microsPerSecond)
	return time.Unix(seconds+unixSecondsAtEpoch, micros*1000).UTC()
}

// TimestampAt returns the instant at which the zone's clocks show a date and a time.
func TimestampAt(date, micros int64, zone *time.Location) (int64, error) {
	return checkedTimestamp(wallClock{date, micros}.in(zone))
}

// MakeDate returns a date; negative years are BC.
func MakeDate(year, month, day int64) (int64, error) {
	c := civil{year, month, day}
	if year < 0 {
		c.year++
	}
	if year == 0 || !c.exists() {
		return 0, timeOutOfRange("date field value out of range: %d-%02d-%02d", c.year, month, day)
	}
	if !isValidDate(c.date()) {
		return 0, timeOutOfRange("date out of range: %d-%02d-%02d", c.year, month, day)
	}
	return c.date(), nil
}

// MakeTime returns a time. It allows a leap second, and 24:00.
func MakeTime(hours, minutes int64, seconds float64) (int64, error) {
	micros, ok := roundToInt(seconds * microsPerSecond)
	total := hours*microsPerHour + minutes*microsPerMinute + micros
	if !ok || uint64(hours) > 24 || uint64(minutes) >= 60 || uint64(micros) > microsPerMinute || total > microsPerDay {
		return 0, timeOutOfRange("time field value out of range: %d:%02d:%02s", hours, minutes, appendFloat(nil, Float4, seconds, 0))
	}
	return total, nil
}

// MakeInterval returns an interval of months, days, minutes and seconds.
func MakeInterval(months, days, minutes int64, seconds float64) (Duration, error) {
	micros, ok := roundToInt(seconds * microsPerSecond)
	micros, fits := mulAdd(minutes, microsPerMinute, micros)
	return makeDuration(months, days, micros, ok && fits)
}

// IsFinite reports whether a date, timestamp or interval is not an infinity.
func IsFinite(k Kind, v Value) bool {
	if k == Date {
		return isFiniteDate(v.Int)
	}
	return k == Interval || isFinite(v.Int)
}

// ZoneOrOffset is like ZoneNamed, but reads a bare offset as a timestamp's text does.
func ZoneOrOffset(name string) (*time.Location, error) {
	switch offset, f := readOffset(scanner(name)); {
	case name != "" && isDigit(name[0]):
		return nil, badParameter(`invalid input syntax for type numeric time zone: "%s"`, name).
			WithHint(`Numeric time zones must have "-" or "+" as first character.`)
	case f == offsetOverflow:
		return nil, badParameter(`numeric time zone "%s" out of range`, name)
	case f == noFault:
		return time.FixedZone("", int(offset)), nil
	}
	return ZoneNamed(name)
}
