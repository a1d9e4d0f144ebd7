package expr

// Functions that make, tidy and compare dates and periods.

import (
	"cmp"
	"slices"

	"drupe/pkg/types"
)

func (r *registry) declareConstructors() {
	const integer, float = types.Int4, types.Float8
	date, clock := signature{integer, integer, integer}, signature{integer, integer, float}
	both, names := slices.Concat(date, clock), []string{"year", "month", "mday", "hour", "min", "sec", "timezone"}

	r.function("make_date", date, types.Date, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.MakeDate(a[0].Int, a[1].Int, a[2].Int))
	}).named("year", "month", "day")
	r.function("make_time", clock, types.Time, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.MakeTime(a[0].Int, a[1].Int, a[2].Float))
	}).named(names[3:6]...)
	r.function("make_timestamp", both, types.Timestamp, makeTimestamp).named(names[:6]...)
	r.function("make_timestamptz", both, types.Timestamptz, makeTimestamp).is(Stable).named(names[:6]...)
	r.function("make_timestamptz", slices.Concat(both, signature{types.Text}), types.Timestamptz, makeTimestamp).is(Stable).named(names...)
	r.function("make_interval", slices.Concat(signature{integer}, both), types.Interval, func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(types.MakeInterval(12*a[0].Int+a[1].Int, 7*a[2].Int+a[3].Int, 60*a[4].Int+a[5].Int, a[6].Float))
	}).named("years", "months", "weeks", "days", "hours", "mins", "secs").defaults = make([]types.Value, 7)
}

func makeTimestamp(c *call, a []types.Value) (types.Value, error) {
	date, dateErr := types.MakeDate(a[0].Int, a[1].Int, a[2].Int)
	micros, timeErr := types.MakeTime(a[3].Int, a[4].Int, a[5].Float)
	zone, err := c.zone(c.expr.Type.Kind), cmp.Or(dateErr, timeErr)
	if len(a) == 7 && err == nil {
		zone, err = remember(c, a[6].Bytes, types.ZoneOrOffset)
	}
	if err != nil {
		return types.Null, err
	}
	return intResult(types.TimestampAt(date, micros, zone))
}

func (r *registry) declarePeriods() {
	const interval = types.Interval
	justify := func(name string, f func(types.Duration) (types.Duration, error)) {
		r.function(name, signature{interval}, interval, func(c *call, a []types.Value) (types.Value, error) {
			return c.duration(f(types.DurationOf(a[0])))
		})
	}
	justify("justify_hours", types.Duration.JustifyHours)
	justify("justify_days", types.Duration.JustifyDays)
	justify("justify_interval", types.Duration.Justify)

	for _, k := range []types.Kind{types.Date, types.Timestamp, types.Timestamptz, interval} {
		r.function("isfinite", signature{k}, types.Bool, func(_ *call, a []types.Value) (types.Value, error) {
			return types.BoolValue(types.IsFinite(k, a[0])), nil
		})
	}
	for _, k := range []types.Kind{types.Timestamp, types.Timestamptz} {
		r.function("date_bin", signature{interval, k, k}, k, func(_ *call, a []types.Value) (types.Value, error) {
			return intResult(types.Bin(types.DurationOf(a[0]), a[1].Int, a[2].Int))
		})
		r.function("age", signature{k}, interval, ageToday).is(Stable)
	}
	r.function("date_trunc", signature{types.Text, types.Timestamptz, types.Text}, types.Timestamptz, truncateInZone).is(Stable)

	r.function("overlaps", slices.Repeat(signature{types.Timetz}, 4), types.Bool, overlaps(nil)).onNulls()
	for _, k := range []types.Kind{types.Time, types.Timestamp, types.Timestamptz} {
		add := shift(k, types.AddInterval)
		if k == types.Time {
			add = turnClock(k, 1)
		}
		r.function("overlaps", signature{k, k, k, k}, types.Bool, overlaps(nil)).onNulls()
		for _, ends := range []signature{{k, interval}, {interval, k}, {interval, interval}} {
			r.function("overlaps", signature{k, ends[0], k, ends[1]}, types.Bool, overlaps(add)).onNulls().is(zoneDependence(k))
		}
	}
}

func ageToday(c *call, a []types.Value) (types.Value, error) {
	zone := c.zone(c.kind(0))
	midnight, err := types.DateToTimestamp(types.TimestampToDate(c.env.Style.Now, c.env.Style.Zone), zone)
	if err != nil {
		return types.Null, err
	}
	return c.duration(types.Age(midnight, a[0].Int, zone))
}

func truncateInZone(c *call, a []types.Value) (types.Value, error) {
	if !types.IsFinite(types.Timestamptz, a[1]) {
		return a[1], nil
	}
	zone, zoneErr := remember(c, a[2].Bytes, types.ZoneNamed)
	unit, unitErr := types.ParseUnit(types.Timestamptz, a[0].Bytes)
	if err := cmp.Or(zoneErr, unitErr); err != nil {
		return types.Null, err
	}
	return types.Truncate(types.Timestamptz, unit, a[1], zone)
}

// overlaps compares two periods, each given by its ends or, with add, by one end
// and its length. A period holds its start but not its end, unless they are one.
func overlaps(add body) body {
	return func(c *call, a []types.Value) (_ types.Value, err error) {
		for i := 0; i < len(a); i += 2 {
			start, end := &a[i], &a[i+1]
			if c.kind(i+1) == types.Interval {
				if end.Null = end.Null || start.Null; !end.Null {
					if *end, err = add(c, a[i:]); err != nil {
						return types.Null, err
					}
				}
			}
			if start.Null || !end.Null && end.Int < start.Int {
				*start, *end = *end, *start
			}
		}
		early, late := a[:2], a[2:]
		if late[0].Int < early[0].Int {
			early, late = late, early
		}
		switch {
		case early[0].Null || late[0].Null || early[1].Null:
			return types.Null, nil
		case early[0].Int < late[0].Int && late[0].Int < early[1].Int:
			return types.BoolValue(true), nil
		case late[1].Null:
			return types.Null, nil
		}
		return types.BoolValue(early[0].Int == late[0].Int), nil
	}
}
