package picture

import (
	"time"

	"drupe/pkg/types"
)

const (
	secondsPerDay   = 86400
	julianDayOf1970 = 2440588
)

func pow10(n int) int { return int(types.Pow10[n]) }

// Moment is a timestamp or an interval, field by field. Year zero is 1 BC.
type Moment struct {
	year, month, day, hour, minute, second, micro int

	interval bool
	zone     string
	offset   int // seconds east of UTC
}

// At returns what clocks show at t. Without a zone, it has no abbreviation.
func At(t time.Time, zoned bool) Moment {
	year, month, day := t.Date()
	m := Moment{year: year, month: int(month), day: day, micro: t.Nanosecond() / 1000}
	if m.hour, m.minute, m.second = t.Clock(); zoned {
		m.zone, m.offset = t.Zone()
	}
	return m
}

// Lasting returns the fields of an interval.
func Lasting(d types.Duration) Moment {
	s := int(d.Micros / 1e6)
	return Moment{
		year: int(d.Months / 12), month: int(d.Months % 12), day: int(d.Days),
		hour: s / 3600, minute: s / 60 % 60, second: s % 60, micro: int(d.Micros % 1e6), interval: true,
	}
}

func (m *Moment) date() time.Time {
	return time.Date(m.year, time.Month(m.month), m.day, 0, 0, 0, 0, time.UTC)
}

func (m *Moment) setDate(t time.Time) { m.year, m.month, m.day = t.Year(), int(t.Month()), t.Day() }

// shown returns a year as it is written, which for 1 BC is 1.
func (m *Moment) shown(year int) int {
	if year <= 0 && !m.interval {
		return 1 - year
	}
	return year
}

func (m *Moment) hourOfTwelve() int {
	if m.hour%12 == 0 {
		return 12
	}
	return m.hour % 12
}

func (m *Moment) dayOfYear() int {
	if m.interval {
		return (12*m.year+m.month)*30 + m.day
	}
	return m.date().YearDay()
}

func (m *Moment) century() int {
	switch {
	case m.interval:
		return m.year / 100
	case m.year > 0:
		return (m.year-1)/100 + 1
	}
	return m.year/100 - 1
}

// romanMonth counts the months of a negative interval back from December. It
// gives zero if there are none.
func (m *Moment) romanMonth() int {
	switch {
	case m.month < 0:
		return 13 + m.month
	case m.month == 0 && m.year < 0:
		return 1
	case m.month == 0 && m.year > 0:
		return 12
	}
	return m.month
}

func (m *Moment) isoWeekday() int { return (int(m.date().Weekday())+6)%7 + 1 }

func (m *Moment) isoWeek() int {
	_, week := m.date().ISOWeek()
	return week
}

func (m *Moment) isoYear() int {
	year, _ := m.date().ISOWeek()
	return year
}

// setISODay sets the date to a day, counted from 1, of the ISO year m.year.
func (m *Moment) setISODay(day int) {
	m.month, m.day = 1, 4 // which is always in the first week
	m.day += day - m.isoWeekday()
	m.setDate(m.date())
}
