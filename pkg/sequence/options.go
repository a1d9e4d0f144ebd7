package sequence

import (
	"cmp"
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Options are what CREATE SEQUENCE or ALTER SEQUENCE says. One that is not
// given is zero, and one that is given without a number is NULL.
type Options struct {
	Kind                                       types.Kind
	Start, Restart, Increment, Min, Max, Cache *types.Value
	Cycle                                      *bool
	Unlogged                                   *bool
}

var limits = map[types.Kind]int64{types.Int2: math.MaxInt16, types.Int4: math.MaxInt32, types.Int8: math.MaxInt64}

// Counts reports whether a sequence can be of a kind.
func Counts(k types.Kind) bool { return limits[k] != 0 }

// Configure applies options to a sequence that stands at d.Initial, or to a new
// one, which has no Kind yet. CACHE is only recorded: sessions share one counter.
func (d *Descriptor) Configure(o Options) error {
	isNew := d.Kind == types.Unknown
	if isNew {
		d.Kind, d.Increment, d.Cache = types.Int8, 1, 1
	}
	// A bound that was the old type's follows the type.
	followsMin, followsMax := d.Min == ^limits[d.Kind], d.Max == limits[d.Kind]
	d.Kind = cmp.Or(o.Kind, d.Kind)
	least, greatest := ^limits[d.Kind], limits[d.Kind]
	retyped := o.Kind != types.Unknown
	if o.Increment != nil {
		d.Increment = o.Increment.Int
	}
	if o.Cycle != nil {
		d.Cycle = *o.Cycle
	}
	usualMin, usualMax := int64(1), greatest
	if d.Increment < 0 {
		usualMin, usualMax = least, -1
	}
	if retyped && followsMin {
		d.Min, usualMin = least, least
	}
	if retyped && followsMax {
		d.Max, usualMax = greatest, greatest
	}
	set := func(field *int64, option *types.Value, usual int64) {
		if option != nil && !option.Null {
			*field = option.Int
		} else if option != nil || isNew {
			*field = usual
		}
	}
	set(&d.Min, o.Min, usualMin)
	set(&d.Max, o.Max, usualMax)
	if d.Increment < 0 {
		set(&d.Start, o.Start, d.Max)
	} else {
		set(&d.Start, o.Start, d.Min)
	}
	set(&d.Initial.Last, o.Restart, d.Start)
	d.Initial.Called = d.Initial.Called && o.Restart == nil
	set(&d.Cache, o.Cache, 1)
	return d.check()
}

func (d *Descriptor) check() error {
	invalid := func(format string, args ...any) error {
		return pgerror.New(pgerror.InvalidParameterValue, format, args...)
	}
	fitsType := func(what string, value int64) error {
		if value < ^limits[d.Kind] || value > limits[d.Kind] {
			return invalid("%s (%d) is out of range for sequence data type %s", what, value, d.Kind)
		}
		return nil
	}
	fitsBounds := func(what string, value int64) error {
		switch {
		case value < d.Min:
			return invalid("%s value (%d) cannot be less than MINVALUE (%d)", what, value, d.Min)
		case value > d.Max:
			return invalid("%s value (%d) cannot be greater than MAXVALUE (%d)", what, value, d.Max)
		}
		return nil
	}
	switch err := cmp.Or(fitsType("MAXVALUE", d.Max), fitsType("MINVALUE", d.Min)); {
	case d.Increment == 0:
		return invalid("INCREMENT must not be zero")
	case err != nil:
		return err
	case d.Min >= d.Max:
		return invalid("MINVALUE (%d) must be less than MAXVALUE (%d)", d.Min, d.Max)
	case d.Cache <= 0:
		return invalid("CACHE (%d) must be greater than zero", d.Cache)
	}
	return cmp.Or(fitsBounds("START", d.Start), fitsBounds("RESTART", d.Initial.Last))
}
