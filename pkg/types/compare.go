package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"

	"drupe/pkg/json"
)

// Compare orders two values that are not NULL. Strings sort by their bytes,
// as in the C collation.
func Compare(k Kind, a, b Value) int {
	switch {
	case k == Numeric:
		return compareNumerics(a, b)
	case k == Bpchar:
		return bytes.Compare(trimBlanks(a.Bytes), trimBlanks(b.Bytes))
	case k == Interval:
		daysA, microsA := DurationOf(a).span()
		daysB, microsB := DurationOf(b).span()
		return cmp.Or(cmp.Compare(daysA, daysB), cmp.Compare(microsA, microsB))
	case k.Form() == Ints:
		return cmp.Compare(a.Int, b.Int)
	case k.Form() == Floats:
		return compareFloats(a.Float, b.Float)
	case k == JSONB:
		return json.Compare(a.Bytes, b.Bytes)
	case k.isComposite():
		return compareComposites(k, a, b)
	}
	return bytes.Compare(a.Bytes, b.Bytes)
}

// Bytewise reports whether k's values are strings that Compare takes as they are.
func (k Kind) Bytewise() bool {
	return k == Text || k == Varchar || k == Name || k == Bytea || k == UUID || k == Unknown || k == Enum
}

// FloatWord maps floats to integers with SQL's order: the two zeros are
// equal, and all NaNs are equal and greatest.
func FloatWord(f float64) uint64 {
	switch {
	case f < 0:
		return ^math.Float64bits(f)
	case f >= 0:
		return math.Float64bits(f) | 1<<63
	default:
		return math.MaxUint64
	}
}

// NumericAtScale returns the integer that stands for v at a scale, if one does exactly.
func NumericAtScale(v Value, scale int16) (int64, bool) {
	if !isScaled(v) || v.Scale > scale {
		v = reduce(v)
	}
	if !isScaled(v) || v.Scale > scale {
		return 0, false
	}
	return shiftLeft(v.Int, int(scale-v.Scale))
}

// AppendKey appends bytes that are equal exactly when Compare finds the values
// equal. No key is a prefix of another, so keys can be joined. They do not sort.
func AppendKey(dst []byte, k Kind, v Value) []byte {
	switch {
	case k == Numeric:
		v = reduce(v)
		if dst = appendCounted(dst, v.Bytes); isScaled(v) {
			dst = binary.AppendVarint(binary.AppendUvarint(dst, uint64(v.Scale)), v.Int)
		}
		return dst
	case k == Bpchar:
		return appendCounted(dst, trimBlanks(v.Bytes))
	case k == Interval:
		days, micros := DurationOf(v).span()
		return binary.AppendVarint(binary.AppendVarint(dst, days), micros)
	case k.Form() == Ints:
		return binary.LittleEndian.AppendUint64(dst, uint64(v.Int))
	case k.Form() == Floats:
		return binary.LittleEndian.AppendUint64(dst, canonicalBits(v.Float))
	case k == JSONB || k.isComposite():
		return AppendOrdered(dst, k, v)
	}
	return appendCounted(dst, v.Bytes)
}

func appendCounted(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

// reduce drops the zeros that end a numeric's fraction.
func reduce(v Value) Value {
	if isScaled(v) {
		for v.Scale > 0 && v.Int%10 == 0 {
			v.Int, v.Scale = v.Int/10, v.Scale-1
		}
		return v
	}
	if isSpecial(v) || scaleOf(v) == 0 {
		return v
	}
	d, digits := decimalOf(v), appendDigits(nil, v)
	zeros := min(len(digits)-len(bytes.TrimRight(digits, "0")), d.scale)
	return decimal{new(big.Int).Quo(d.coefficient, bigPow10(zeros)), d.scale - zeros}.value()
}
