package types

import (
	"math"
	"time"
)

const (
	microsPerMilli  = 1000
	microsPerSecond = 1000 * microsPerMilli
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
	microsPerDay    = 24 * microsPerHour
	secondsPerDay   = microsPerDay / microsPerSecond
	daysPerMonth    = 30 // where an interval's months must be counted in days

	unixSecondsAtEpoch = unixMicrosAtEpoch / microsPerSecond
	julianDayAtEpoch   = 2451545
)

// Finite values start at Julian day zero and stop short of the ends. The
// extremes of each integer stand for the infinities.
const (
	firstDate        = -julianDayAtEpoch
	endDate          = 2145031949 // 5874898-01-01
	endTimestampDate = 106751983  // 294277-01-01
)

func isFiniteDate(date int64) bool { return date != math.MinInt32 && date != math.MaxInt32 }
func isValidDate(date int64) bool  { return firstDate <= date && date < endDate }
func isFinite(ts int64) bool       { return ts != math.MinInt64 && ts != math.MaxInt64 }

func isValidTimestamp(ts int64) bool {
	return firstDate*microsPerDay <= ts && ts < endTimestampDate*microsPerDay
}

// civil is a day of the proleptic Gregorian calendar. Year zero is 1 BC.
type civil struct{ year, month, day int64 }

// Conversions count years from March, which puts the leap day last, in eras
// of 400 years. One such era starts 60 days after the epoch.
const (
	daysPerEra = 146097
	eraYear    = 2000
	eraDate    = 60
)

func civilOf(date int64) civil {
	era, days := floorDiv(date-eraDate, daysPerEra)
	years := (days - days/1460 + days/36524 - days/(daysPerEra-1)) / 365
	days -= 365*years + years/4 - years/100
	months := (5*days + 2) / 153
	c := civil{eraYear + 400*era + years, months + 3, days - (153*months+2)/5 + 1}
	if c.month > 12 {
		c.year, c.month = c.year+1, c.month-12
	}
	return c
}

// date lets the day run past the end of the month.
func (c civil) date() int64 {
	if c.month < 3 {
		c.year, c.month = c.year-1, c.month+12
	}
	era, years := floorDiv(c.year-eraYear, 400)
	return eraDate + era*daysPerEra + 365*years + years/4 - years/100 + (153*(c.month-3)+2)/5 + c.day - 1
}

var monthLengths = [...]int64{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (c civil) monthLength() int64 {
	if c.month == 2 && c.year%4 == 0 && (c.year%100 != 0 || c.year%400 == 0) {
		return 29
	}
	return monthLengths[c.month]
}

func (c civil) exists() bool {
	return 1 <= c.month && c.month <= 12 && 1 <= c.day && c.day <= c.monthLength()
}

// addMonths moves a day that the new month lacks to its last.
func (c civil) addMonths(n int64) civil {
	years, months := floorDiv(c.month-1+n, 12)
	c.year, c.month = c.year+years, months+1
	c.day = min(c.day, c.monthLength())
	return c
}

// isoWeekday counts from Monday, which is 1.
func isoWeekday(date int64) int64 {
	_, sinceMonday := floorDiv(date+julianDayAtEpoch, 7)
	return sinceMonday + 1
}

// isoWeek relies on a week belonging to the year of its Thursday.
func isoWeek(date int64) (isoYear, number int64) {
	thursday := date + 4 - isoWeekday(date)
	isoYear = civilOf(thursday).year
	return isoYear, (thursday-civil{isoYear, 1, 1}.date())/7 + 1
}

// wallClock is what a calendar and a clock show in some zone.
type wallClock struct{ date, micros int64 }

// wallClockAt reads a finite timestamp at an offset, in seconds east of UTC.
func wallClockAt(ts, offset int64) wallClock {
	date, micros := floorDiv(ts+offset*microsPerSecond, microsPerDay)
	return wallClock{date, micros}
}

func wallClockIn(ts int64, zone *time.Location) wallClock {
	return wallClockAt(ts, offsetAt(ts, zone))
}

// at returns the instant when clocks at the offset show w, and whether it is in range.
func (w wallClock) at(offset int64) (int64, bool) {
	ts, ok := mulAdd(w.date, microsPerDay, w.micros-offset*microsPerSecond)
	return ts, ok && isValidTimestamp(ts)
}

// in returns the instant when the zone's clocks show w, and whether it is in range.
func (w wallClock) in(zone *time.Location) (int64, bool) { return w.at(w.offsetIn(zone)) }

// offsetIn reads a time that a change of offset skips with the offset before
// the change, and one that it repeats with the offset after.
func (w wallClock) offsetIn(zone *time.Location) int64 {
	if zone == time.UTC {
		return 0
	}
	seconds := w.date*secondsPerDay + w.micros/microsPerSecond
	before, after := offsetAtSecond(seconds-secondsPerDay, zone), offsetAtSecond(seconds+secondsPerDay, zone)
	if before != after && offsetAtSecond(seconds-after, zone) == after {
		return after
	}
	return before
}

// offsetAt returns the zone's seconds east of UTC at a finite timestamp.
func offsetAt(ts int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return 0
	}
	seconds, _ := floorDiv(ts, microsPerSecond)
	return offsetAtSecond(seconds, zone)
}

func offsetAtSecond(seconds int64, zone *time.Location) int64 {
	_, offset := time.Unix(seconds+unixSecondsAtEpoch, 0).In(zone).Zone()
	return int64(offset)
}

// roundMicros keeps that many digits of a second; halves go away from zero.
func roundMicros(micros int64, digits int) (int64, bool) {
	unit := Pow10[maxTimePrecision-digits]
	half := unit / 2
	if micros < 0 {
		half = -half
	}
	micros, ok := add(micros, half)
	return micros / unit * unit, ok
}
