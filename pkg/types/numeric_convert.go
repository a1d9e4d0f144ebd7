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
		if f, ok := exactFloat(v, to); ok {
			return f, nil
		}
	}
	var buf [32]byte
	f, err := parseFloat(to, appendNumeric(buf[:0], v))
	return f.Float, err
}

// exactFloat converts a scaled numeric whose coefficient and power of ten are
// both exact floats, so that one division rounds correctly.
func exactFloat(v Value, to Kind) (float64, bool) {
	switch size := magnitude(v.Int); {
	case to == Float8 && size <= 1<<53 && int(v.Scale) < len(Pow10):
		return float64(v.Int) / float64(Pow10[v.Scale]), true
	case to == Float4 && size <= 1<<24 && v.Scale <= 10:
		return float64(float32(v.Int) / float32(Pow10[v.Scale])), true
	}
	return 0, false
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
