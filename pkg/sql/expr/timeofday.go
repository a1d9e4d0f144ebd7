package expr

import (
	"drupe/pkg/types"
)

func (r *registry) declareTimesOfDay() {
	const clock, zoned, interval, text = types.Time, types.Timetz, types.Interval, types.Text

	r.cast(clock, zoned, Implicit, func(c *call, a []types.Value) (types.Value, error) {
		return types.IntValue(types.TimeToday(a[0].Int, &c.env.Style)), nil
	}).is(Stable)
	r.cast(zoned, clock, Assignment, func(_ *call, a []types.Value) (types.Value, error) {
		micros, _ := types.SplitZonedTime(a[0].Int)
		return types.IntValue(micros), nil
	})
	r.cast(types.Timestamp, clock, Assignment, timeOfDay)
	r.cast(types.Timestamptz, clock, Assignment, timeOfDay).is(Stable)
	r.cast(types.Timestamptz, zoned, Assignment, timeOfDay).is(Stable)
	r.cast(clock, interval, Implicit, func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(types.Duration{Micros: a[0].Int}, nil)
	})
	r.cast(interval, clock, Assignment, func(_ *call, a []types.Value) (types.Value, error) {
		return types.IntValue(types.AddToTime(0, types.DurationOf(a[0]).Micros)), nil
	})

	r.operator("-", signature{clock, clock}, interval, func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(types.Duration{Micros: a[0].Int - a[1].Int}, nil)
	})
	r.commutative("+", types.Date, clock, types.Timestamp, Immutable, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.DateAtTime(a[0].Int, types.ZonedTime(a[1].Int, 0)))
	})
	r.commutative("+", types.Date, zoned, types.Timestamptz, Immutable, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.DateAtTime(a[0].Int, a[1].Int))
	})
	for _, k := range []types.Kind{clock, zoned} {
		r.commutative("+", k, interval, k, Immutable, turnClock(k, 1))
		r.operator("-", signature{k, interval}, k, turnClock(k, -1))
		r.function("extract", signature{text, k}, types.Numeric, byUnit(k, types.Extract))
		r.function("date_part", signature{text, k}, types.Float8, byUnit(k, types.DatePart))
	}
	r.function("timezone", signature{text, zoned}, zoned, timeInZone).is(Stable)
	r.function("timezone", signature{interval, zoned}, zoned, timeInZone)
}

func timeOfDay(c *call, a []types.Value) (types.Value, error) {
	n, finite := types.TimeOfDay(a[0].Int, c.zone(c.kind(0)))
	if c.expr.Type.Kind == types.Time {
		n, _ = types.SplitZonedTime(n)
	}
	return types.Value{Int: n, Null: !finite}, nil
}

// turnClock adds an interval's time, times a sign, to a time or a timetz.
func turnClock(k types.Kind, sign int64) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		by := sign * types.AddToTime(0, types.DurationOf(a[1]).Micros)
		if k == types.Time {
			return types.IntValue(types.AddToTime(a[0].Int, by)), nil
		}
		micros, offset := types.SplitZonedTime(a[0].Int)
		return types.IntValue(types.ZonedTime(types.AddToTime(micros, by), offset)), nil
	}
}

func timeInZone(c *call, a []types.Value) (types.Value, error) {
	zone, err := c.zoneArgument(a[0])
	if err != nil {
		return types.Null, err
	}
	return intResult(types.TimeInZone(a[1].Int, c.env.Style.Now, zone))
}
