package types

import (
	"time"

	"drupe/pkg/pgerror"
)

// Truncate is date_trunc, of a timestamp, timestamptz or interval. Only a
// timestamptz uses the zone.
func Truncate(k Kind, u Unit, v Value, zone *time.Location) (Value, error) {
	switch {
	case k != Interval:
		ts, err := TruncateTimestamp(k, u, v.Int, zone)
		return IntValue(ts), err
	case !u.isLength():
		return Value{}, u.cannotTruncate(k)
	case u == week:
		return Value{}, u.notSupported(k).WithDetail("Months usually have fractional weeks.")
	}
	return DurationOf(v).truncate(u).Value(), nil
}

// TruncateTimestamp is Truncate of a timestamp or timestamptz.
func TruncateTimestamp(k Kind, u Unit, ts int64, zone *time.Location) (int64, error) {
	switch {
	case !isFinite(ts):
		return ts, nil
	case !u.isLength():
		return 0, u.cannotTruncate(k)
	case k == Timestamp:
		zone = time.UTC
	}
	w := wallClockIn(ts, zone)
	if u < day {
		// The offset stays, so that an hour that a zone repeats is two hours.
		return ts - w.micros%units[u].micros, nil
	}
	return checkedTimestamp(wallClock{date: truncateDate(w.date, u)}.in(zone))
}

func (u Unit) cannotTruncate(k Kind) error {
	if u.isOfZone() {
		return u.notSupported(k)
	}
	return unitNotRecognized(k, u.name())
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

// Bin is date_bin: the start of the stride, counted from the origin, that holds ts.
func Bin(stride Duration, ts, origin int64) (int64, error) {
	width, widthFits := mulAdd(int64(stride.Days), microsPerDay, stride.Micros)
	elapsed, elapsedFits := sub(ts, origin)
	switch {
	case !isFinite(ts):
		return ts, nil
	case !isFinite(origin):
		return 0, timeOutOfRange("origin out of range")
	case stride.Months != 0:
		return 0, pgerror.New(pgerror.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	case widthFits && width <= 0:
		return 0, timeOutOfRange("stride must be greater than zero")
	case !widthFits || !elapsedFits:
		return 0, intervalOverflow()
	}
	_, excess := floorDiv(elapsed, width)
	return checkedTimestamp(sub(ts, excess))
}
