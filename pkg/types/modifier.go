package types

import (
	"fmt"
	"strings"

	"drupe/pkg/pgerror"
)

// Modifiers are packed as PostgreSQL packs them, because clients decode them.
const (
	modHeader           = 4 // added to a length, and to a numeric's precision and scale
	maxStringLength     = 10 << 20
	maxNumericPrecision = 1000
	maxTimePrecision    = 6
	anyPrecision        = 0xffff
)

// fieldMask is the set of fields that an interval type names, with the bits
// that the grammar uses.
type fieldMask int32

const (
	maskMonth  fieldMask = 1 << 1
	maskYear   fieldMask = 1 << 2
	maskDay    fieldMask = 1 << 3
	maskHour   fieldMask = 1 << 10
	maskMinute fieldMask = 1 << 11
	maskSecond fieldMask = 1 << 12
	maskAll    fieldMask = 0x7fff
)

// intervalRanges gives the spelling and the smallest unit of each valid mask.
var intervalRanges = map[fieldMask]struct {
	sql  string
	last Unit
}{
	maskAll:                            {"", second},
	maskYear:                           {" year", year},
	maskMonth:                          {" month", month},
	maskDay:                            {" day", day},
	maskHour:                           {" hour", hour},
	maskMinute:                         {" minute", minute},
	maskSecond:                         {" second", second},
	maskYear | maskMonth:               {" year to month", month},
	maskDay | maskHour:                 {" day to hour", hour},
	maskDay | maskHour | maskMinute:    {" day to minute", minute},
	maskHour | maskMinute:              {" hour to minute", minute},
	maskHour | maskMinute | maskSecond: {" hour to second", second},
	maskMinute | maskSecond:            {" minute to second", second},

	maskDay | maskHour | maskMinute | maskSecond: {" day to second", second},
}

func (t Type) length() int { return int(t.Typmod() - modHeader) }

func (t Type) precisionAndScale() (precision, scale int) {
	packed := t.Typmod() - modHeader
	return int(packed >> 16), int(packed << 21 >> 21) // the scale is 11 bits, signed
}

func (t Type) fieldsAndPrecision() (fieldMask, int) {
	if t.Mod == 0 {
		return maskAll, anyPrecision
	}
	return fieldMask(t.Typmod() >> 16), int(t.Typmod() & anyPrecision)
}

// String returns t as format_type does.
func (t Type) String() string {
	if t.Kind.IsArray() {
		return t.Element().String() + "[]"
	}
	if t.EnumOID() != 0 {
		return t.enumName()
	}
	if t.Mod == 0 {
		if t.Kind == Bpchar {
			return t.Kind.Name() // a bare "character" would mean character(1)
		}
		return t.Kind.String()
	}
	switch t.Kind {
	case Numeric:
		precision, scale := t.precisionAndScale()
		return fmt.Sprintf("numeric(%d,%d)", precision, scale)
	case Time, Timetz, Timestamp, Timestamptz:
		return strings.Replace(t.Kind.String(), " ", fmt.Sprintf("(%d) ", t.Typmod()), 1)
	case Interval:
		fields, precision := t.fieldsAndPrecision()
		if precision == anyPrecision {
			return "interval" + intervalRanges[fields].sql
		}
		return fmt.Sprintf("interval%s(%d)", intervalRanges[fields].sql, precision)
	default:
		return fmt.Sprintf("%s(%d)", t.Kind, t.length())
	}
}

func (k Kind) withModifiers(mods []int32) (Type, error) {
	if len(mods) == 0 {
		return k.Type(), nil
	}
	var typmod int32
	var err error
	switch k {
	case Varchar:
		typmod, err = lengthTypmod("varchar", mods)
	case Bpchar:
		typmod, err = lengthTypmod("char", mods)
	case Numeric:
		typmod, err = numericTypmod(mods)
	case Time:
		typmod, err = precisionTypmod("TIME(%d)", mods)
	case Timetz:
		typmod, err = precisionTypmod("TIME(%d) WITH TIME ZONE", mods)
	case Timestamp:
		typmod, err = precisionTypmod("TIMESTAMP(%d)", mods)
	case Timestamptz:
		typmod, err = precisionTypmod("TIMESTAMP(%d) WITH TIME ZONE", mods)
	case Interval:
		typmod, err = intervalTypmod(mods)
	default:
		err = pgerror.New(pgerror.SyntaxError, `type modifier is not allowed for type "%s"`, k.Name())
	}
	return Type{Kind: k, Mod: typmod + 1}, err
}

func lengthTypmod(name string, mods []int32) (int32, error) {
	switch {
	case len(mods) != 1:
		return 0, badParameter("invalid type modifier")
	case mods[0] < 1:
		return 0, badParameter("length for type %s must be at least 1", name)
	case mods[0] > maxStringLength:
		return 0, badParameter("length for type %s cannot exceed %d", name, maxStringLength)
	}
	return mods[0] + modHeader, nil
}

func numericTypmod(mods []int32) (int32, error) {
	precision, scale := mods[0], int32(0)
	if len(mods) == 2 {
		scale = mods[1]
	}
	switch {
	case len(mods) > 2:
		return 0, badParameter("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxNumericPrecision:
		return 0, badParameter("NUMERIC precision %d must be between 1 and %d", precision, maxNumericPrecision)
	case scale < -maxNumericPrecision || scale > maxNumericPrecision:
		return 0, badParameter("NUMERIC scale %d must be between %d and %d", scale, -maxNumericPrecision, maxNumericPrecision)
	}
	return (precision<<16 | scale&0x7ff) + modHeader, nil
}

func precisionTypmod(format string, mods []int32) (int32, error) {
	switch {
	case len(mods) != 1:
		return 0, badParameter("invalid type modifier")
	case mods[0] < 0:
		return 0, badParameter(format+" precision must not be negative", mods[0])
	}
	return min(mods[0], maxTimePrecision), nil
}

func intervalTypmod(mods []int32) (int32, error) {
	fields := fieldMask(mods[0])
	if _, ok := intervalRanges[fields]; !ok || len(mods) > 2 {
		return 0, badParameter("invalid INTERVAL type modifier")
	}
	if len(mods) == 2 {
		precision, err := precisionTypmod("INTERVAL(%d)", mods[1:])
		return mods[0]<<16 | precision, err
	}
	if fields == maskAll {
		return -1, nil
	}
	return mods[0]<<16 | anyPrecision, nil
}

// Widens reports whether every value of one type is stored, ordered and hashed
// the same after a cast to another.
func Widens(from, to Type, style *Style) bool {
	both := func(a, b Kind) bool { return (from.Kind == a || from.Kind == b) && (to.Kind == a || to.Kind == b) }
	switch {
	case from.Kind != to.Kind && !both(Text, Varchar) && (!both(Timestamp, Timestamptz) || style.Zone.String() != "UTC"):
		return false
	case to.Mod == 0 || to.Mod == from.Mod:
		return true
	case from.Mod == 0 || to.Mod < from.Mod:
		return false
	case to.Kind.IsArray():
		return Widens(from.Element(), to.Element(), style)
	case to.Kind == Numeric:
		_, fromScale := from.precisionAndScale()
		_, toScale := to.precisionAndScale()
		return fromScale == toScale
	case to.Kind == Interval:
		fromFields, _ := from.fieldsAndPrecision()
		toFields, _ := to.fieldsAndPrecision()
		return fromFields == toFields
	}
	return to.Kind != Bpchar // which would get more padding
}

// Length returns the most characters that a string of type t may have, if it says.
func (t Type) Length() (n int, given bool) {
	return t.length(), t.Mod != 0 && (t.Kind == Varchar || t.Kind == Bpchar)
}

// Digits returns the precision and the scale that a numeric's modifier gives, or
// for a time the digits after the point as its scale.
func (t Type) Digits() (precision, scale int) {
	switch fraction := int(t.Typmod() & anyPrecision); {
	case t.Kind == Numeric:
		return t.precisionAndScale()
	case fraction == anyPrecision:
		return 0, maxTimePrecision
	default:
		return 0, fraction
	}
}
