package expr

import (
	"math"
	"slices"
	"strconv"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// The casts that apply a modifier, which they take from their own type. They
// differ for a string that is too long.
const (
	fitOrFail    = "fit"
	fitByCutting = "fit by cutting"
)

func (r *registry) cast(from, to types.Kind, c Coercion, b body) *function {
	r.casts[[2]types.Kind{from, to}] = FuncID(len(r.entries))
	f := r.add(asCast, "", signature{from}, to, b)
	f.coercion = c
	return f
}

func (r *registry) relabel(from, to types.Kind, c Coercion) {
	r.cast(from, to, c, identity).relabels = true
}

func identity(_ *call, a []types.Value) (types.Value, error) { return a[0], nil }

// upward is the coercion between two kinds of a list that widens.
func upward(kinds []types.Kind, from, to types.Kind) Coercion {
	if slices.Index(kinds, from) < slices.Index(kinds, to) {
		return Implicit
	}
	return Assignment
}

func (r *registry) declareCasts() {
	r.add(asCast, fitOrFail, signature{anyKind}, anyKind, fit(false)).with(fitKernel)
	r.add(asCast, fitByCutting, signature{anyKind}, anyKind, fit(true)).with(fitKernel)
	for from := range types.Kinds {
		for to := range types.Kinds {
			switch fromString, toString := categoryOf(from) == stringCategory, categoryOf(to) == stringCategory; {
			case from == to:
				r.relabel(from, to, Implicit) // drops a modifier
			case to == types.Unknown:
			case fromString && toString:
				r.declareStringCast(from, to)
			case from == types.Bool && toString && to != types.Name:
				r.cast(from, to, Assignment, boolToText)
			case fromString || from == types.Unknown:
				r.cast(from, to, Explicit, input).is(styleDependence(to))
			case toString:
				r.cast(from, to, Assignment, output).is(styleDependence(from))
			case slices.Contains(numberKinds, from) && slices.Contains(numberKinds, to):
				r.declareNumberCast(from, to)
			case slices.Contains(timeKinds, from) && slices.Contains(timeKinds, to):
				r.cast(from, to, upward(timeKinds, from, to), castTime).is(max(zoneDependence(from), zoneDependence(to))).with(castTimeKernel)
			}
		}
	}
	r.relabel(types.Bool, types.Int4, Explicit)
	r.cast(types.Int4, types.Bool, Explicit, func(_ *call, a []types.Value) (types.Value, error) {
		return types.BoolValue(a[0].Int != 0), nil
	})
	for _, k := range integerKinds {
		r.cast(k, types.Oid, Implicit, intToOid)
	}
	r.relabel(types.Oid, types.Int8, Assignment)
	r.cast(types.Oid, types.Int4, Assignment, func(_ *call, a []types.Value) (types.Value, error) {
		return types.IntValue(int32(a[0].Int)), nil
	})
}

// styleDependence is the volatility of a kind's input and output.
func styleDependence(k types.Kind) Volatility {
	if k == types.Record || categoryOf(k) == timeCategory || k.Form() == types.Floats {
		return Stable
	}
	return Immutable
}

// zoneDependence is the volatility of calendar arithmetic on a kind.
func zoneDependence(k types.Kind) Volatility {
	if k == types.Timestamptz {
		return Stable
	}
	return Immutable
}

// zone returns the time zone in which values of a kind meet the calendar.
func (c *call) zone(k types.Kind) *time.Location {
	if k == types.Timestamptz {
		return c.env.Style.Zone
	}
	return time.UTC
}

func input(c *call, a []types.Value) (types.Value, error) {
	c.buf = c.buf[:0]
	return types.Parse(c.expr.Type, a[0].Bytes, &c.env.Style, &c.buf)
}

func output(c *call, a []types.Value) (types.Value, error) {
	c.buf = types.Append(c.buf[:0], c.kind(0), a[0], &c.env.Style)
	if c.expr.Type.Kind == types.Name {
		return types.Parse(c.expr.Type, c.buf, &c.env.Style, new([]byte))
	}
	return types.Value{Bytes: c.buf}, nil
}

func boolToText(c *call, a []types.Value) (types.Value, error) {
	return c.keep(strconv.AppendBool(c.buf[:0], a[0].Int != 0))
}

func fit(explicit bool) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		c.buf = c.buf[:0]
		return types.Fit(c.expr.Type, a[0], explicit, &c.buf)
	}
}

// fitKernel passes on varchars that are short enough even if counted in bytes.
func fitKernel(c *call, out *vector.Vector, args []*vector.Vector) bool {
	const lengthWord = 4 // which PostgreSQL counts in the modifier
	limit := uint32(c.expr.Type.Typmod() - lengthWord)
	if out.Kind != types.Varchar || slices.ContainsFunc(args[0].Spans, func(s vector.Span) bool { return s.Len > limit }) {
		return false
	}
	out.Select(args[0], nil)
	return true
}

func (r *registry) declareStringCast(from, to types.Kind) {
	switch {
	case from == types.Bpchar:
		r.cast(from, to, Implicit, func(c *call, a []types.Value) (types.Value, error) {
			a[0].Bytes = trimPadding(a[0].Bytes)
			return input(c, a)
		})
	case to == types.Name:
		r.cast(from, to, Implicit, input)
	case from == types.Name && to != types.Text:
		r.relabel(from, to, Assignment)
	default:
		r.relabel(from, to, Implicit)
	}
}

func (r *registry) declareNumberCast(from, to types.Kind) {
	c := upward(numberKinds, from, to)
	switch {
	case c == Implicit && from.Form() == to.Form():
		r.relabel(from, to, c)
	case isInteger(from) && isInteger(to):
		r.cast(from, to, c, func(_ *call, a []types.Value) (types.Value, error) {
			return checkedInt(to, a[0].Int, 0)
		}).with(func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
			copy(out.Ints, args[0].Ints)
			return allFit(to, out.Ints)
		})
	case isInteger(from):
		r.cast(from, to, c, func(_ *call, a []types.Value) (types.Value, error) {
			return types.Value{Float: intToFloat(to, a[0].Int)}, nil
		}).with(func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
			for i, x := range args[0].Ints {
				out.Floats[i] = intToFloat(to, x)
			}
			return true
		})
	case from == types.Numeric && to.Form() == types.Floats:
		r.cast(from, to, c, castFraction).with(numericToFloatKernel)
	default:
		r.cast(from, to, c, castFraction)
	}
}

func intToFloat(to types.Kind, x int64) float64 {
	if to == types.Float4 {
		return float64(float32(x))
	}
	return float64(x)
}

// castFraction casts a numeric or a float to another kind of number.
func castFraction(c *call, a []types.Value) (x types.Value, err error) {
	switch from, to := c.kind(0), c.expr.Type.Kind; {
	case from == types.Numeric && isInteger(to):
		x.Int, err = types.NumericToInt(a[0], to)
	case from == types.Numeric:
		x.Float, err = types.NumericToFloat(a[0], to)
	case to == types.Numeric:
		x = types.FloatToNumeric(a[0].Float, from)
	case to == types.Float4:
		f := a[0].Float
		return checkedFloat(roundTo(to, f), math.IsInf(f, 0), f == 0)
	default:
		f := math.RoundToEven(a[0].Float)
		return checkedInt(to, int64(f), int64(1-bit(f >= math.MinInt64 && f < -math.MinInt64)))
	}
	return x, err
}

func intToOid(c *call, a []types.Value) (types.Value, error) {
	oid := types.IntValue(uint32(a[0].Int))
	if c.kind(0) == types.Int8 && oid.Int != a[0].Int {
		return oid, pgerror.New(pgerror.NumericValueOutOfRange, "OID out of range")
	}
	return oid, nil
}

func castTime(c *call, a []types.Value) (types.Value, error) {
	convert, zone := c.timeCast()
	return intResult(convert(a[0].Int, zone))
}

// timeCast returns how c converts between two of timeKinds, and in which zone.
func (c *call) timeCast() (func(int64, *time.Location) (int64, error), *time.Location) {
	switch from, to := c.kind(0), c.expr.Type.Kind; {
	case from == types.Date:
		return types.DateToTimestamp, c.zone(to)
	case to == types.Date:
		return func(ts int64, zone *time.Location) (int64, error) { return types.TimestampToDate(ts, zone), nil }, c.zone(from)
	case to == types.Timestamp:
		return types.ToLocal, c.zone(from)
	default:
		return types.FromLocal, c.zone(to)
	}
}
