package types

import (
	"strings"

	"drupe/pkg/pgerror"
)

// Unit is a length of time, or another field that can be extracted from a timestamp.
type Unit uint8

// The lengths of time come first, from short to long.
const (
	noUnit Unit = iota
	microsecond
	millisecond
	second
	minute
	hour
	day
	week
	month
	quarter
	year
	decade
	century
	millennium
	timezone
	timezoneHour
	timezoneMinute
	dayOfWeek
	isoDayOfWeek
	dayOfYear
	isoYear
	julian
	epoch
)

// units holds each unit's spellings, and its size in one part of an interval.
var units = [...]struct {
	names                string
	micros, days, months int64
}{
	microsecond:    {names: "microseconds us usec usecs usecond useconds", micros: 1},
	millisecond:    {names: "milliseconds ms msec msecs msecond mseconds", micros: microsPerMilli},
	second:         {names: "second s sec secs seconds", micros: microsPerSecond},
	minute:         {names: "minute m min mins minutes", micros: microsPerMinute},
	hour:           {names: "hour h hr hrs hours", micros: microsPerHour},
	day:            {names: "day d days", days: 1},
	week:           {names: "week w weeks", days: 7},
	month:          {names: "month mon mons months", months: 1},
	quarter:        {names: "quarter qtr", months: 3},
	year:           {names: "year y yr yrs years", months: 12},
	decade:         {names: "decade dec decs decades", months: 120},
	century:        {names: "century c cent centuries", months: 1200},
	millennium:     {names: "millennium mil mils millennia", months: 12000},
	timezone:       {names: "timezone"},
	timezoneHour:   {names: "timezone_hour"},
	timezoneMinute: {names: "timezone_minute"},
	dayOfWeek:      {names: "dow"},
	isoDayOfWeek:   {names: "isodow"},
	dayOfYear:      {names: "doy"},
	isoYear:        {names: "isoyear"},
	julian:         {names: "julian j jd"},
	epoch:          {names: "epoch"},
}

// significantLetters is how much of a unit's name PostgreSQL looks at.
const significantLetters = 10

var unitsByName = func() map[string]Unit {
	byName := map[string]Unit{}
	for u := range units {
		for name := range strings.FieldsSeq(units[u].names) {
			byName[name[:min(len(name), significantLetters)]] = Unit(u)
		}
	}
	return byName
}()

func lookUpUnit(name []byte) Unit {
	var buf [significantLetters]byte
	return unitsByName[string(appendLower(buf[:0], name[:min(len(name), significantLetters)]))]
}

// ParseUnit returns the unit with a name. The kind is for the error message.
func ParseUnit(k Kind, name []byte) (Unit, error) {
	u := lookUpUnit(name)
	if u == noUnit {
		return u, unitNotRecognized(k, string(appendLower(nil, name)))
	}
	return u, nil
}

func (u Unit) isLength() bool { return microsecond <= u && u <= millennium }

func (u Unit) isOfZone() bool { return timezone <= u && u <= timezoneMinute }

func (u Unit) name() string {
	name, _, _ := strings.Cut(units[u].names, " ")
	return name
}

func unitNotRecognized(k Kind, name string) error {
	return badParameter(`unit "%s" not recognized for type %s`, name, k)
}

func (u Unit) notSupported(k Kind) *pgerror.Error {
	return pgerror.New(pgerror.FeatureNotSupported, `unit "%s" not supported for type %s`, u.name(), k)
}
