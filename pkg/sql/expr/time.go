package expr

import (
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

func (r *registry) declareTimes() {
	const date, timestamp, timestamptz, interval = types.Date, types.Timestamp, types.Timestamptz, types.Interval
	const text, integer = types.Text, types.Int4

	r.commutative("+", date, integer, date, Immutable, addDays(1))
	r.operator("-", signature{date, integer}, date, addDays(-1))
	r.operator("-", signature{date, date}, integer, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.SubDates(a[0].Int, a[1].Int))
	})
	for _, k := range timeKinds {
		result := max(k, timestamp)
		plus := r.commutative("+", k, interval, result, zoneDependence(k), shift(k, types.AddInterval))
		minus := r.operator("-", signature{k, interval}, result, shift(k, types.SubInterval)).is(zoneDependence(k))
		if k != date {
			plus.with(shiftKernel(types.AddInterval))
			minus.with(shiftKernel(types.SubInterval))
		}
	}
	for _, k := range []types.Kind{timestamp, timestamptz} {
		r.operator("-", signature{k, k}, interval, func(c *call, a []types.Value) (types.Value, error) {
			return c.duration(types.SubTimestamps(a[0].Int, a[1].Int))
		})
		r.function("age", signature{k, k}, interval, func(c *call, a []types.Value) (types.Value, error) {
			return c.duration(types.Age(a[0].Int, a[1].Int, c.zone(k)))
		}).is(zoneDependence(k))
	}

	r.operator("+", signature{interval, interval}, interval, addDurations(types.Duration.Add))
	r.operator("-", signature{interval, interval}, interval, addDurations(types.Duration.Sub))
	r.commutative("*", interval, types.Float8, interval, Immutable, scaleDuration(types.Duration.Mul))
	r.operator("/", signature{interval, types.Float8}, interval, scaleDuration(types.Duration.Div))
	r.operator("-", signature{interval}, interval, func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(types.DurationOf(a[0]).Neg())
	})

	for _, k := range []types.Kind{timestamp, timestamptz} {
		r.function("extract", signature{text, k}, types.Numeric, byUnit(k, types.Extract)).is(zoneDependence(k)).with(extractKernel)
		r.function("date_part", signature{text, k}, types.Float8, byUnit(k, types.DatePart)).is(zoneDependence(k)).with(extractKernel)
		r.function("date_trunc", signature{text, k}, k, byUnit(k, types.Truncate)).is(zoneDependence(k)).with(truncateKernel)
	}
	r.function("extract", signature{text, date}, types.Numeric, byUnit(date, types.Extract)).with(extractKernel)
	r.function("date_part", signature{text, date}, types.Float8, datePartOfDate)
	r.function("extract", signature{text, interval}, types.Numeric, byUnit(interval, types.Extract))
	r.function("date_part", signature{text, interval}, types.Float8, byUnit(interval, types.DatePart))
	r.function("date_trunc", signature{text, interval}, interval, byUnit(interval, types.Truncate))
	for _, zone := range []types.Kind{text, interval} {
		r.function("timezone", signature{zone, timestamptz}, timestamp, atTimeZone(types.ToLocal))
		r.function("timezone", signature{zone, timestamp}, timestamptz, atTimeZone(types.FromLocal))
	}
	r.function("to_timestamp", signature{types.Float8}, timestamptz, func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.UnixToTimestamp(a[0].Float))
	})
}

// commutative declares an operator on two kinds in both orders. The body gets
// its arguments in the order given here, whose entry it returns.
func (r *registry) commutative(name string, x, y, result types.Kind, v Volatility, b body) *function {
	f := r.operator(name, signature{x, y}, result, b).is(v)
	r.operator(name, signature{y, x}, result, func(c *call, a []types.Value) (types.Value, error) {
		a[0], a[1] = a[1], a[0]
		return b(c, a)
	}).is(v)
	return f
}

func intResult(n int64, err error) (types.Value, error) { return types.IntValue(n), err }

func (c *call) duration(d types.Duration, err error) (types.Value, error) {
	c.buf = d.Append(c.buf[:0])
	return types.Value{Bytes: c.buf}, err
}

func addDays(sign int64) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		return intResult(types.AddDays(a[0].Int, sign*a[1].Int))
	}
}

// shift moves a value of a date or time kind by an interval.
func shift(k types.Kind, move func(int64, types.Duration, *time.Location) (int64, error)) body {
	return func(c *call, a []types.Value) (_ types.Value, err error) {
		at := a[0].Int
		if k == types.Date {
			if at, err = types.DateToTimestamp(at, time.UTC); err != nil {
				return types.Null, err
			}
		}
		return intResult(move(at, types.DurationOf(a[1]), c.zone(k)))
	}
}

func addDurations(op func(d, e types.Duration) (types.Duration, error)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(op(types.DurationOf(a[0]), types.DurationOf(a[1])))
	}
}

func scaleDuration(op func(types.Duration, float64) (types.Duration, error)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		return c.duration(op(types.DurationOf(a[0]), a[1].Float))
	}
}

// byUnit adapts a function of a field's name and a value of kind k.
func byUnit(k types.Kind, f func(types.Kind, types.Unit, types.Value, *time.Location) (types.Value, error)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		unit, err := remember(c, a[0].Bytes, func(name string) (types.Unit, error) { return types.ParseUnit(k, []byte(name)) })
		if err != nil {
			return types.Null, err
		}
		return f(k, unit, a[1], c.zone(k))
	}
}

var datePartOfTimestamp = byUnit(types.Timestamp, types.DatePart)

// datePartOfDate, unlike extract, takes a date for its midnight.
func datePartOfDate(c *call, a []types.Value) (_ types.Value, err error) {
	if a[1].Int, err = types.DateToTimestamp(a[1].Int, time.UTC); err != nil {
		return types.Null, err
	}
	return datePartOfTimestamp(c, a)
}

func atTimeZone(convert func(int64, *time.Location) (int64, error)) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		if !types.IsFinite(types.Timestamp, a[1]) {
			return a[1], nil
		}
		zone, err := c.zoneArgument(a[0])
		if err != nil {
			return types.Null, err
		}
		return intResult(convert(a[1].Int, zone))
	}
}

// zoneArgument reads the first argument, a name or an interval, as a zone.
func (c *call) zoneArgument(x types.Value) (*time.Location, error) {
	return remember(c, x.Bytes, func(name string) (*time.Location, error) {
		if c.kind(0) == types.Interval {
			return offsetZone(x)
		}
		return types.ZoneNamed(name)
	})
}

func offsetZone(interval types.Value) (*time.Location, error) {
	d := types.DurationOf(interval)
	if d.Months != 0 || d.Days != 0 {
		return nil, pgerror.New(pgerror.InvalidParameterValue, `interval time zone "%s" must not include months or days`,
			constText(NewConst(types.Interval.Type(), interval)))
	}
	return time.FixedZone("", int(d.Micros/1e6)), nil
}
