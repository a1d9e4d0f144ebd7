package types

import (
	"cmp"
	"time"
)

// Extract is EXTRACT, from a date, time, timestamp or interval. It
// returns a numeric, or NULL for a field that an infinity lacks. Only a
// timestamptz uses the zone.
func Extract(k Kind, u Unit, v Value, zone *time.Location) (Value, error) {
	if k == Interval {
		return extractFromInterval(u, DurationOf(v))
	}
	if k == Time || k == Timetz {
		return extractFromTime(k, u, v.Int)
	}
	if k == Date && (u < day || u.isOfZone()) {
		return Value{}, u.notSupported(k)
	}
	if k == Date && !isFiniteDate(v.Int) || !isFinite(v.Int) {
		if year <= u && u <= millennium || u >= isoYear { // the fields that only grow
			return infinity(cmp.Compare(v.Int, 0)), nil
		}
		return Null, nil
	}
	if k == Date {
		return IntValue(dateField(u, v.Int)), nil
	}

	var offset int64
	if k == Timestamptz {
		offset = offsetAt(v.Int, zone)
	} else if u.isOfZone() {
		return Value{}, u.notSupported(k)
	}
	w := wallClockAt(v.Int, offset)
	switch u {
	case microsecond, millisecond, second, minute, hour:
		return clockField(u, w.micros), nil
	case timezone, timezoneHour, timezoneMinute:
		return zoneField(u, offset), nil
	case epoch:
		return AddNumeric(microsAsSeconds(v.Int), IntValue(unixSecondsAtEpoch))
	case julian:
		fraction, err := DivNumeric(IntValue(w.micros), IntValue(microsPerDay))
		if err != nil {
			return Value{}, err
		}
		return AddNumeric(IntValue(dateField(u, w.date)), fraction)
	default:
		return IntValue(dateField(u, w.date)), nil
	}
}

// WholeField is Extract from a date, timestamp or timestamptz, in the usual case:
// a finite value, and a field of the calendar, the hour or the minute.
func WholeField(k Kind, u Unit, at int64, zone *time.Location) (field int64, ok bool) {
	switch {
	case u < minute || u.isOfZone() || u >= julian || !isFinite(at):
		return 0, false
	case k == Date:
		return dateField(u, at), u >= day && isFiniteDate(at)
	case u < day:
		return clockField(u, wallClockIn(at, zone).micros).Int, true
	}
	return dateField(u, wallClockIn(at, zone).date), true
}

// DatePart is date_part: Extract as a float8, with a date taken as its midnight.
func DatePart(k Kind, u Unit, v Value, zone *time.Location) (Value, error) {
	var err error
	if k == Date {
		if v.Int, err = DateToTimestamp(v.Int, time.UTC); err != nil {
			return Value{}, err
		}
		k = Timestamp
	}
	if k == Interval && u == epoch {
		d := DurationOf(v)
		seconds := float64(d.Micros) / microsPerSecond
		for _, part := range wholeSeconds(d) {
			seconds += float64(part)
		}
		return Value{Float: seconds}, nil
	}
	if v, err = Extract(k, u, v, zone); err != nil || v.Null {
		return v, err
	}
	if u == second || u == millisecond {
		// PostgreSQL rounds the fraction first, which can show in the last digit.
		fraction, size := v.Int%microsPerSecond, float64(units[u].micros)
		return Value{Float: float64(v.Int-fraction)/size + float64(fraction)/size}, nil
	}
	f, err := NumericToFloat(v, Float8)
	return Value{Float: f}, err
}

func microsAsSeconds(micros int64) Value { return Value{Int: micros, Scale: maxTimePrecision} }

func clockField(u Unit, micros int64) Value {
	switch u {
	case hour:
		return IntValue(micros / microsPerHour)
	case minute:
		return IntValue(micros / microsPerMinute % 60)
	case second:
		return microsAsSeconds(micros % microsPerMinute)
	case millisecond:
		return Value{Int: micros % microsPerMinute, Scale: 3}
	default:
		return IntValue(micros % microsPerMinute)
	}
}

func zoneField(u Unit, offset int64) Value {
	switch u {
	case timezoneHour:
		return IntValue(offset / 3600)
	case timezoneMinute:
		return IntValue(offset / 60 % 60)
	default:
		return IntValue(offset)
	}
}

func dateField(u Unit, date int64) int64 {
	c := civilOf(date)
	switch u {
	case day:
		return c.day
	case week:
		_, number := isoWeek(date)
		return number
	case month:
		return c.month
	case quarter:
		return (c.month + 2) / 3
	case decade:
		decades, _ := floorDiv(c.year, 10)
		return decades
	case year, century, millennium:
		return ordinal(c.year, units[u].months/12)
	case isoYear:
		y, _ := isoWeek(date)
		return ordinal(y, 1)
	case dayOfWeek:
		return isoWeekday(date) % 7
	case isoDayOfWeek:
		return isoWeekday(date)
	case dayOfYear:
		return date - civil{c.year, 1, 1}.date() + 1
	case julian:
		return date + julianDayAtEpoch
	default:
		return date*secondsPerDay + unixSecondsAtEpoch
	}
}

// ordinal numbers the periods of that many years from AD 1, skipping zero.
func ordinal(y, years int64) int64 {
	n, _ := floorDiv(y-1, years)
	if n >= 0 {
		n++
	}
	return n
}

func extractFromInterval(u Unit, d Duration) (Value, error) {
	months := int64(d.Months)
	switch u {
	case microsecond, millisecond, second, minute, hour:
		return clockField(u, d.Micros), nil
	case day:
		return IntValue(d.Days), nil
	case month:
		return IntValue(months % 12), nil
	case quarter:
		return IntValue(months%12/3 + 1), nil
	case year, decade, century, millennium:
		return IntValue(months / units[u].months), nil
	case epoch:
		seconds := wholeSeconds(d)
		return AddNumeric(microsAsSeconds(d.Micros), IntValue(seconds[0]+seconds[1]+seconds[2]))
	default:
		return Value{}, u.notSupported(Interval)
	}
}

// wholeSeconds returns the seconds in d's years, in its other months and in its days.
func wholeSeconds(d Duration) [3]int64 {
	const secondsPerYear = 365.25 * secondsPerDay
	months := int64(d.Months)
	return [...]int64{months / 12 * secondsPerYear, months % 12 * daysPerMonth * secondsPerDay, int64(d.Days) * secondsPerDay}
}
