package expr

import (
	"math"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Reach is one bound of a RANGE frame: a limit at some distance from the current
// row's key. No value that it is given is NULL.
type Reach struct {
	Key      types.Kind
	Offset   types.Value // of the type that FrameOffset gives it
	Subtract bool
	Upper    bool // it covers the values up to the limit, not those from it on
	Zone     *time.Location

	limit types.Value
	past  int // 1 or -1 if the limit is above or below all values
}

// Anchor sets the limit for a row with this key.
func (r *Reach) Anchor(key types.Value) (err error) {
	var valid bool
	r.past = 0
	switch r.Key {
	case types.Int2, types.Int4, types.Int8:
		valid = r.Offset.Int >= 0
		r.limit.Int = r.shift(key.Int, r.Offset.Int)
	case types.Time:
		micros := types.DurationOf(r.Offset).Micros
		valid, r.limit.Int = micros >= 0, r.shift(key.Int, micros)
	case types.Timetz:
		const spanOfAllZones = int64(72 * time.Hour / time.Microsecond)
		micros := types.DurationOf(r.Offset).Micros
		at, zone := types.SplitZonedTime(key.Int)
		valid, r.limit.Int = micros >= 0, types.ZonedTime(r.shift(at, min(micros, spanOfAllZones)), zone)
	case types.Float4, types.Float8:
		valid = r.Offset.Float >= 0
		r.anchorFloat(key.Float)
	case types.Numeric:
		valid = types.Compare(r.Key, r.Offset, types.IntValue(0)) >= 0 && types.Compare(r.Key, r.Offset, numericNaN) != 0
		err = r.anchorNumeric(key)
	default:
		valid = types.Compare(types.Interval, r.Offset, noTime) >= 0
		err = r.anchorInterval(key)
	}
	if !valid {
		return pgerror.New(pgerror.InvalidPrecedingOrFollowingSize, "invalid preceding or following size in window function")
	}
	return err
}

var (
	noTime     = types.Duration{}.Value()
	numericNaN = types.FloatToNumeric(math.NaN(), types.Float8)
)

func (r *Reach) sign() int { return 1 - 2*bit(r.Subtract) }

func (r *Reach) shift(n, by int64) int64 {
	sum, overflow := add(n, by*int64(r.sign()))
	if overflow != 0 {
		r.past = r.sign()
	}
	return sum
}

// everything is the limit that covers all numbers. It stands for the difference
// of two infinities.
func (r *Reach) everything() float64 { return math.Inf(2*bit(r.Upper) - 1) }

func (r *Reach) anchorFloat(key float64) {
	if r.limit.Float = key + float64(r.sign())*r.Offset.Float; math.IsNaN(r.limit.Float) && !math.IsNaN(key) {
		r.limit.Float = r.everything()
	}
}

func (r *Reach) anchorNumeric(key types.Value) (err error) {
	by := r.Offset
	if r.Subtract {
		by = types.NegNumeric(by)
	}
	r.limit, err = types.AddNumeric(key, by)
	if identical(r.limit, numericNaN) && !identical(key, numericNaN) {
		r.limit = types.FloatToNumeric(r.everything(), types.Float8)
	}
	return err
}

func (r *Reach) anchorInterval(key types.Value) (err error) {
	by := types.DurationOf(r.Offset)
	if r.Subtract {
		if by, err = by.Neg(); err != nil {
			return err
		}
	}
	zone := time.UTC
	switch r.Key {
	case types.Interval:
		by, err = types.DurationOf(key).Add(by)
		r.limit.Bytes = by.Append(r.limit.Bytes[:0])
		return err
	case types.Timestamptz:
		zone = r.Zone
	case types.Date:
		if key.Int, err = types.DateToTimestamp(key.Int, time.UTC); err != nil {
			return err
		}
	}
	r.limit.Int, err = types.AddInterval(key.Int, by, zone)
	return err
}

// Covers reports whether a key lies on the frame's side of the limit.
func (r *Reach) Covers(key types.Value) bool {
	if r.Key == types.Date {
		var err error
		if key.Int, err = types.DateToTimestamp(key.Int, time.UTC); err != nil {
			key.Int = math.MaxInt64 - 1 // after every finite timestamp
		}
	}
	order := -r.past
	if order == 0 {
		order = types.Compare(r.Key, key, r.limit)
	}
	return order == 0 || order < 0 == r.Upper
}
