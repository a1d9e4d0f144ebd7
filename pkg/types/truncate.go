package types

import "time"

// Truncate is date_trunc, of a timestamp, timestamptz or interval. Only a
// timestamptz uses the zone.
func Truncate(k Kind, u Unit, v Value, zone *time.Location) (Value, error) {
	switch {
	case k != Interval && !isFinite(v.Int):
		return v, nil
	case u.isOfZone():
		return Value{}, u.notSupported(k)
	case !u.isLength():
		return Value{}, unitNotRecognized(k, u.name())
	case k == Interval && u == week:
		return Value{}, u.notSupported(k).WithDetail("Months usually have fractional weeks.")
	case k == Interval:
		return DurationOf(v).truncate(u).Value(), nil
	case k == Timestamp:
		zone = time.UTC
	}
	w := wallClockIn(v.Int, zone)
	if u < day {
		// The offset stays, so that an hour that a zone repeats is two hours.
		return IntValue(v.Int - w.micros%units[u].micros), nil
	}
	ts, err := checkedTimestamp(wallClock{date: truncateDate(w.date, u)}.in(zone))
	return IntValue(ts), err
}

func truncateDate(date int64, u Unit) int64 {
	if u == day {
		return date
	}
	if u == week {
		return date - isoWeekday(date) + 1
	}
	c := civilOf(date)
	months := 12*c.year + c.month - 1
	if u >= century {
		months -= 12 // centuries and millennia start with year 1
	}
	_, excess := floorDiv(months, units[u].months)
	c.day = 1
	return c.addMonths(-excess).date()
}
