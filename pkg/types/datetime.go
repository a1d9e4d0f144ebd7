package types

// Arithmetic on dates and timestamps. Where a function takes a zone, time.UTC
// makes it work on timestamps without time zone.

import (
	"math"
	"time"
)

func dateOverflow() error { return timeOutOfRange("date out of range") }

func checkedTimestamp(ts int64, ok bool) (int64, error) {
	if !ok || !isValidTimestamp(ts) {
		return 0, timestampOverflow()
	}
	return ts, nil
}

// UnixToTimestamp returns the timestamptz that many seconds after 1970 began.
func UnixToTimestamp(seconds float64) (int64, error) {
	switch {
	case math.IsNaN(seconds):
		return 0, timeOutOfRange("timestamp cannot be NaN")
	case math.IsInf(seconds, -1):
		return math.MinInt64, nil
	case math.IsInf(seconds, 1):
		return math.MaxInt64, nil
	}
	ts, ok := roundToInt((seconds - unixSecondsAtEpoch) * microsPerSecond)
	if !ok || !isValidTimestamp(ts) {
		return 0, timeOutOfRange(`timestamp out of range: "%.6g"`, seconds)
	}
	return ts, nil
}

// roundToInt rounds halves to even, and reports whether the result fits.
func roundToInt(f float64) (int64, bool) {
	f = math.RoundToEven(f)
	return int64(f), math.MinInt64 <= f && f < -math.MinInt64
}

// AddDays returns date + days.
func AddDays(date, days int64) (int64, error) {
	switch {
	case !isFiniteDate(date):
		return date, nil
	case !isValidDate(date + days):
		return 0, dateOverflow()
	}
	return date + days, nil
}

// SubDates returns a - b in days.
func SubDates(a, b int64) (int64, error) {
	if !isFiniteDate(a) || !isFiniteDate(b) {
		return 0, timeOutOfRange("cannot subtract infinite dates")
	}
	return a - b, nil
}

// AddInterval returns ts + d. Months, then days, move the zone's calendar and
// keep its clock; the rest is elapsed time.
func AddInterval(ts int64, d Duration, zone *time.Location) (int64, error) {
	if !isFinite(ts) {
		return ts, nil
	}
	ok := true
	if d.Months != 0 {
		w := wallClockIn(ts, zone)
		w.date = civilOf(w.date).addMonths(int64(d.Months)).date()
		ts, ok = w.in(zone)
	}
	if ok && d.Days != 0 {
		w := wallClockIn(ts, zone)
		w.date += int64(d.Days)
		ts, ok = w.in(zone)
	}
	ts, fits := add(ts, d.Micros)
	return checkedTimestamp(ts, ok && fits)
}

// SubInterval returns ts - d.
func SubInterval(ts int64, d Duration, zone *time.Location) (int64, error) {
	d, err := d.Neg()
	if err != nil {
		return 0, err
	}
	return AddInterval(ts, d, zone)
}

// SubTimestamps returns a - b, in days of 24 hours and what is left.
func SubTimestamps(a, b int64) (Duration, error) {
	if !isFinite(a) || !isFinite(b) {
		return Duration{}, timeOutOfRange("cannot subtract infinite timestamps")
	}
	micros, ok := sub(a, b)
	return makeDuration(0, micros/microsPerDay, micros%microsPerDay, ok)
}

// Age returns a - b field by field, in years, months, days and time.
func Age(a, b int64, zone *time.Location) (Duration, error) {
	if !isFinite(a) || !isFinite(b) {
		return Duration{}, timestampOverflow()
	}
	sign := int64(1)
	if a < b {
		a, b, sign = b, a, -1
	}
	late, early := wallClockIn(a, zone), wallClockIn(b, zone)
	to, from := civilOf(late.date), civilOf(early.date)
	borrowed, micros := floorDiv(late.micros-early.micros, microsPerDay)
	months, days := (to.year-from.year)*12+to.month-from.month, to.day-from.day+borrowed
	for days < 0 {
		months, days = months-1, days+from.monthLength()
	}
	return makeDuration(sign*months, sign*days, sign*micros, true)
}

// DateToTimestamp returns the date's midnight in the zone.
func DateToTimestamp(date int64, zone *time.Location) (int64, error) {
	switch date {
	case math.MinInt32:
		return math.MinInt64, nil
	case math.MaxInt32:
		return math.MaxInt64, nil
	}
	ts, ok := wallClock{date: date}.in(zone)
	if !ok || date >= endTimestampDate {
		return 0, timeOutOfRange("date out of range for timestamp")
	}
	return ts, nil
}

// TimestampToDate returns the date in the zone at ts.
func TimestampToDate(ts int64, zone *time.Location) int64 {
	if !isFinite(ts) {
		return ts >> 32 // from one integer's extreme to the other's
	}
	return wallClockIn(ts, zone).date
}

// ToLocal returns the timestamp that the zone's clocks show at an instant.
func ToLocal(timestamptz int64, zone *time.Location) (int64, error) {
	if !isFinite(timestamptz) {
		return timestamptz, nil
	}
	return checkedTimestamp(wallClockIn(timestamptz, zone).at(0))
}

// FromLocal returns the instant at which the zone's clocks show a timestamp.
func FromLocal(timestamp int64, zone *time.Location) (int64, error) {
	if !isFinite(timestamp) {
		return timestamp, nil
	}
	return checkedTimestamp(wallClockAt(timestamp, 0).in(zone))
}
