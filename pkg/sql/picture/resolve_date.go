package picture

import (
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// ReadDate is to_date.
func (d *Date) ReadDate(text []byte) (int64, error) {
	m, _, err := d.read(text)
	if err != nil {
		return 0, err
	}
	date, ok := types.DateOf(m.date())
	if !ok {
		return 0, pgerror.New(pgerror.DatetimeFieldOverflow, `date out of range: "%s"`, text)
	}
	return date, nil
}

// ReadTimestamp is to_timestamp. The zone serves unless the text has an offset.
func (d *Date) ReadTimestamp(text []byte, zone *time.Location) (int64, error) {
	m, r, err := d.read(text)
	if err != nil {
		return 0, err
	}
	if r.zoneSign != 0 {
		zone = time.FixedZone("", m.offset)
	}
	if r.precision != 0 {
		unit := pow10(6 - r.precision)
		m.micro = (m.micro + unit/2) / unit * unit
	}
	date, _ := types.DateOf(m.date())
	return types.TimestampAt(date, int64((m.hour*3600+m.minute*60+m.second)*1e6+m.micro), zone)
}

func (d *Date) read(text []byte) (Moment, reading, error) {
	r, err := d.parts.scan(text)
	m := Moment{month: 1, day: 1}
	if err == nil {
		err = r.setClock(&m)
	}
	if err == nil {
		r.setYear(&m)
		err = r.setDay(&m)
	}
	if err != nil {
		return m, r, err
	}
	within := func(n, limit int) bool { return 0 <= n && n < limit }
	g := &r.given
	// Without a year, a day past the month's end runs into the next.
	exists := m.date().Day() == m.day || g[years] == 0 && g[centuries] == 0 && g[julianDay] == 0
	switch {
	case !within(m.month-1, 12) || !within(m.day-1, 31) || !exists ||
		!within(m.hour, 24) || !within(m.minute, 60) || !within(m.second, 60) || !within(m.micro, 1e6):
		err = pgerror.New(pgerror.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, text)
	case !within(g[zoneHours], 16) || !within(g[zoneMinutes], 60):
		err = pgerror.New(pgerror.InvalidTimeZoneDisplacement, `time zone displacement out of range: "%s"`, text)
	}
	m.offset = r.zoneSign * (g[zoneHours]*3600 + g[zoneMinutes]*60)
	return m, r, err
}

// override sets a field to what the text gave for it, if anything.
func override(field *int, given int) {
	if given != 0 {
		*field = given
	}
}

func (r *reading) setClock(m *Moment) error {
	g := &r.given
	m.hour, m.minute, m.second = g[secondOfDay]/3600, g[secondOfDay]/60%60, g[secondOfDay]%60
	override(&m.hour, g[hours])
	override(&m.minute, g[minutes])
	override(&m.second, g[seconds])
	if m.micro = 1000*g[millis] + g[micros]; !r.twelveHour {
		return nil
	}
	if m.hour < 1 || m.hour > 12 {
		return badDate(`hour "%d" is invalid for the 12-hour clock`, m.hour).
			WithHint("Use the 24-hour clock, or give an hour between 1 and 12.")
	}
	m.hour = m.hour%12 + 12*g[afternoon]
	return nil
}

func (r *reading) setYear(m *Moment) {
	era := 1 - 2*r.given[beforeChrist]
	year, century := r.given[years], era*r.given[centuries]
	switch inCentury := (year%100+99)%100 + 1; {
	case century == 0 || year != 0 && r.yearDigits > 2:
		m.year = era * year
	case year == 0 && century > 0:
		m.year = 100*century - 99
	case year == 0:
		m.year = 100 * century
	case century > 0:
		m.year = 100*(century-1) + inCentury
	default:
		m.year = 100*(century+1) - inCentury
	}
	if m.year < 0 {
		m.year++
	}
}

func (r *reading) setDay(m *Moment) error {
	g := &r.given
	if g[julianDay] != 0 {
		m.setDate(time.Unix(int64(g[julianDay]-julianDayOf1970)*secondsPerDay, 0).UTC())
	}
	switch week := g[weekOfYear]; {
	case week == 0:
	case r.calendar != isoWeeks:
		g[dayOfYear] = 7*week - 6
	case g[dayOfWeek] == 0:
		m.setISODay(7*week - 6)
	case g[dayOfWeek] <= 1: // Sunday
		m.setISODay(7 * week)
	default:
		m.setISODay(7*(week-1) + g[dayOfWeek] - 1)
	}
	if g[weekOfMonth] != 0 {
		g[dayOfMonth] = 7*g[weekOfMonth] - 6
	}
	override(&m.day, g[dayOfMonth])
	override(&m.month, g[months])

	switch day := g[dayOfYear]; {
	case day == 0 || m.month > 1 && m.day > 1:
	case m.year == 0 && g[beforeChrist] == 0:
		return badDate("cannot calculate day of year without year information")
	case r.calendar == isoWeeks:
		m.setISODay(day)
	default:
		found := Moment{year: m.year, month: 1, day: day}
		if found.setDate(found.date()); found.year != m.year {
			found.month, found.day = 0, 0 // which are out of range
		}
		if m.month <= 1 {
			m.month = found.month
		}
		if m.day <= 1 {
			m.day = found.day
		}
	}
	return nil
}
