package settings

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"drupe/pkg/pgerror"
)

// unit has a size in nanoseconds or in bytes, which is how Values holds amounts.
type unit struct {
	name string
	size int64
}

// measure is what a number counts. An amount is a whole number of base units,
// and a bare number and the limits of a setting are in them.
type measure struct {
	base  unit
	units []unit // ascending
}

var (
	timeUnits = []unit{
		{"us", int64(time.Microsecond)}, {"ms", int64(time.Millisecond)}, {"s", int64(time.Second)},
		{"min", int64(time.Minute)}, {"h", int64(time.Hour)}, {"d", int64(24 * time.Hour)},
	}
	byteUnits = []unit{{"B", 1}, {"kB", 1 << 10}, {"MB", 1 << 20}, {"GB", 1 << 30}, {"TB", 1 << 40}}

	count        = measure{base: unit{size: 1}}
	milliseconds = measure{timeUnits[1], timeUnits}
	seconds      = measure{timeUnits[2], timeUnits}
	blocks       = measure{unit{"8kB", 8 << 10}, byteUnits}
	kilobytes    = measure{byteUnits[1], byteUnits}
	megabytes    = measure{byteUnits[2], byteUnits}
)

type signed interface{ ~int | ~int32 | ~int64 }

func integer[T signed](at func(*Values) *T, m measure, least, most int64) field {
	return stored(at, integers[T](m, least, most))
}

func integers[T signed](m measure, least, most int64) syntax[T] {
	return syntax[T]{
		domain: domain{kind: "integer", measure: &m, least: least, most: most},
		parse: func(name, text string) (T, error) {
			n, err := m.parse(name, text)
			if err == nil && (n < least || n > most) {
				amount := strings.TrimSpace(strconv.FormatInt(n, 10) + " " + m.base.name)
				err = pgerror.New(pgerror.InvalidParameterValue,
					`%s is outside the valid range for parameter "%s" (%d .. %d)`, amount, name, least, most)
			}
			return T(n * m.base.size), err
		},
		format: func(amount T) string { return m.format(int64(amount)) },
	}
}

var numberWithUnit = regexp.MustCompile(`^\s*([-+]?(?:0[xX][[:xdigit:]]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))\s*(.*?)\s*$`)

// parse returns an amount in base units.
func (m measure) parse(name, text string) (int64, error) {
	match := numberWithUnit.FindStringSubmatch(text)
	if match == nil || match[2] != "" && m.units == nil {
		return 0, invalidValue(name, text)
	}
	whole, err := strconv.ParseInt(match[1], 0, 64) // as in C, 010 is eight
	amount := float64(whole)
	if err != nil {
		if amount, err = strconv.ParseFloat(match[1], 64); err != nil {
			return 0, invalidValue(name, text)
		}
	}
	if match[2] != "" {
		i := slices.IndexFunc(m.units, func(u unit) bool { return u.name == match[2] })
		if i < 0 {
			return 0, invalidValue(name, text).WithHint("Valid units for this parameter are %s.", m.unitNames())
		}
		amount *= float64(m.units[i].size)
		if i > 0 { // a fraction is rounded to the next smaller unit
			smaller := float64(m.units[i-1].size)
			amount = math.RoundToEven(amount/smaller) * smaller
		}
		amount /= float64(m.base.size)
	}
	if amount = math.RoundToEven(amount); amount < math.MinInt32 || amount > math.MaxInt32 {
		return 0, invalidValue(name, text).WithHint("Value exceeds integer range.")
	}
	return int64(amount), nil
}

// format uses the largest unit that divides the amount.
func (m measure) format(amount int64) string {
	for _, u := range slices.Backward(m.units) {
		if amount > 0 && amount%u.size == 0 {
			return strconv.FormatInt(amount/u.size, 10) + u.name
		}
	}
	return strconv.FormatInt(amount/m.base.size, 10)
}

func (m measure) unitNames() string {
	names := make([]string, len(m.units))
	for i, u := range m.units {
		names[i] = strconv.Quote(u.name)
	}
	names[len(names)-1] = "and " + names[len(names)-1]
	return strings.Join(names, ", ")
}
