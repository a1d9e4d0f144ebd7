package types

import (
	"math"
	"strconv"

	"drupe/pkg/pgerror"
)

// NumericToInt rounds v to an integer of the kind.
func NumericToInt(v Value, to Kind) (int64, error) {
	switch {
	case isNaN(v):
		return 0, pgerror.New(pgerror.FeatureNotSupported, "cannot convert NaN to %s", to)
	case isInfinite(v):
		return 0, pgerror.New(pgerror.FeatureNotSupported, "cannot convert infinity to %s", to)
	}
	v, err := rescale(v, 0, halfAway)
	if err != nil || !isScaled(v) || !fitsKind(v.Int, to) {
		return 0, numberOutOfRange("%s out of range", to)
	}
	return v.Int, nil
}

// NumericToFloat returns the nearest float of the kind.
func NumericToFloat(v Value, to Kind) (float64, error) {
	if isScaled(v) {
		if f, ok := (Scaled{v.Int, v.Scale}).Float(to); ok {
			return f, nil
		}
	}
	var buf [32]byte
	f, err := parseFloat(to, appendNumeric(buf[:0], v))
	return f.Float, err
}

// FloatToNumeric keeps the digits that a float of the kind is sure to hold.
func FloatToNumeric(f float64, from Kind) Value {
	switch {
	case math.IsNaN(f):
		return notANumber.value()
	case math.IsInf(f, 0):
		return infinity(int(math.Copysign(1, f)))
	}
	var buf [32]byte
	v, _ := parseNumeric(strconv.AppendFloat(buf[:0], f, 'g', sureDigits(from), 64)) // every float is in range
	return v
}
