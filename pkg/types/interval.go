package types

import (
	"encoding/binary"
	"math"
	"strconv"
)

// Duration is an interval. Its three parts are kept apart because months and
// days vary in length.
type Duration struct {
	Micros       int64
	Days, Months int32
}

const intervalSize = 16

// DurationOf returns the parts of an interval.
func DurationOf(v Value) Duration {
	return Duration{
		Micros: int64(binary.BigEndian.Uint64(v.Bytes)),
		Days:   int32(binary.BigEndian.Uint32(v.Bytes[8:])),
		Months: int32(binary.BigEndian.Uint32(v.Bytes[12:])),
	}
}

// Value returns d as an interval.
func (d Duration) Value() Value { return Value{Bytes: d.Append(make([]byte, 0, intervalSize))} }

// Append appends the Bytes of d's Value.
func (d Duration) Append(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint64(dst, uint64(d.Micros))
	dst = binary.BigEndian.AppendUint32(dst, uint32(d.Days))
	return binary.BigEndian.AppendUint32(dst, uint32(d.Months))
}

// makeDuration fails if a part is out of range, or if ok says that one was.
func makeDuration(months, days, micros int64, ok bool) (Duration, error) {
	if !ok || !fitsInt32(months) || !fitsInt32(days) {
		return Duration{}, intervalOverflow()
	}
	return Duration{Micros: micros, Days: int32(days), Months: int32(months)}, nil
}

// span returns the length by which intervals are compared.
func (d Duration) span() (days, micros int64) {
	days, micros = floorDiv(d.Micros, microsPerDay)
	return days + int64(d.Days) + int64(d.Months)*daysPerMonth, micros
}

// Add returns d + e.
func (d Duration) Add(e Duration) (Duration, error) {
	micros, ok := add(d.Micros, e.Micros)
	return makeDuration(int64(d.Months)+int64(e.Months), int64(d.Days)+int64(e.Days), micros, ok)
}

// Sub returns d - e.
func (d Duration) Sub(e Duration) (Duration, error) {
	micros, ok := sub(d.Micros, e.Micros)
	return makeDuration(int64(d.Months)-int64(e.Months), int64(d.Days)-int64(e.Days), micros, ok)
}

// Neg returns -d.
func (d Duration) Neg() (Duration, error) { return Duration{}.Sub(d) }

// Mul returns d * f.
func (d Duration) Mul(f float64) (Duration, error) {
	return cascade(float64(d.Months)*f, float64(d.Days)*f, float64(d.Micros)*f)
}

// Div returns d / f.
func (d Duration) Div(f float64) (Duration, error) {
	if f == 0 {
		return Duration{}, divisionByZero()
	}
	return cascade(float64(d.Months)/f, float64(d.Days)/f, float64(d.Micros)/f)
}

// cascade passes the fraction of each part down to the next. It rounds to a
// millionth on the way, so that a third of a month is exactly ten days.
func cascade(months, days, micros float64) (Duration, error) {
	round := func(f float64) float64 { return math.RoundToEven(f*1e6) / 1e6 }
	wholeMonths, monthFraction := math.Modf(months)
	wholeDays, dayFraction := math.Modf(days)
	spilled := round(monthFraction * daysPerMonth)
	seconds := round((dayFraction + spilled - math.Trunc(spilled)) * secondsPerDay)
	carried := math.Trunc(seconds / secondsPerDay)
	seconds -= carried * secondsPerDay

	m, monthsFit := roundToInt(wholeMonths)
	d, daysFit := roundToInt(wholeDays + carried + math.Trunc(spilled))
	u, microsFit := roundToInt(micros + float64(seconds*microsPerSecond))
	return makeDuration(m, d, u, monthsFit && daysFit && microsFit)
}

// fitInterval drops what is finer than t's last field, and rounds to its precision.
func fitInterval(t Type, d Duration, scratch *[]byte) (Value, error) {
	fields, precision := t.fieldsAndPrecision()
	if last := intervalRanges[fields].last; last != second {
		d = d.truncate(last)
	}
	if precision != anyPrecision {
		var ok bool
		if d.Micros, ok = roundMicros(d.Micros, precision); !ok {
			return Value{}, intervalOverflow()
		}
	}
	return Value{Bytes: d.Append(reuse(scratch, intervalSize))}, nil
}

// truncate drops what is finer than a unit of time other than the week.
func (d Duration) truncate(u Unit) Duration {
	if months := int32(units[u].months); months != 0 {
		return Duration{Months: d.Months - d.Months%months}
	}
	if u == day {
		d.Micros = 0
		return d
	}
	d.Micros -= d.Micros % units[u].micros
	return d
}

// appendInterval writes IntervalStyle postgres, in which a positive part shows
// its sign after a negative one.
func appendInterval(dst []byte, d Duration) []byte {
	start, afterNegative := len(dst), false
	begin := func(n int64) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		if n < 0 {
			dst = append(dst, '-')
		} else if afterNegative {
			dst = append(dst, '+')
		}
		afterNegative = n < 0
	}
	labels := [...]string{" year", " mon", " day"}
	for i, n := range [...]int64{int64(d.Months / 12), int64(d.Months % 12), int64(d.Days)} {
		if n == 0 {
			continue
		}
		begin(n)
		if dst = append(strconv.AppendUint(dst, magnitude(n), 10), labels[i]...); n != 1 {
			dst = append(dst, 's')
		}
	}
	if d.Micros != 0 || len(dst) == start {
		begin(d.Micros)
		dst = appendClock(dst, magnitude(d.Micros))
	}
	return dst
}
