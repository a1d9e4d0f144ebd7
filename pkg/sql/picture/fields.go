package picture

import (
	"strings"
	"time"
)

// slot is where reading keeps the value of a field. Zero means that it was not given.
type slot uint8

const (
	ignored slot = iota
	hours
	minutes
	seconds
	secondOfDay
	millis
	micros
	afternoon
	beforeChrist
	years
	centuries
	months
	dayOfMonth
	dayOfYear
	dayOfWeek
	weekOfMonth
	weekOfYear
	julianDay
	zoneHours
	zoneMinutes
	slots
)

// calendar is the way of counting days that a field belongs to.
type calendar uint8

const (
	anyCalendar calendar = iota
	gregorian
	isoWeeks
)

// field is a keyword of a date's template.
type field struct {
	name     string
	calendar calendar
	slot     slot
	value    func(m *Moment) int
	// width is the digits that a number is padded to, or the letters of a word.
	width int
	// words are what the values stand for, from first; nil for a number.
	words []string
	first int
	// needsDate is set if an interval has no such field.
	needsDate bool
}

func names(count, letters int, name func(int) string) (words []string) {
	for i := range count {
		words = append(words, name(i)[:min(letters, len(name(i)))])
	}
	return words
}

func monthName(i int) string { return time.Month(i + 1).String() }
func dayName(i int) string   { return time.Weekday(i).String() }

const longestName = len("September")

// fields has each keyword before those that are its prefixes.
var fields = func() (all []field) {
	number := func(name string, c calendar, s slot, width int, value func(*Moment) int) *field {
		all = append(all, field{name: name, calendar: c, slot: s, width: width, value: value})
		return &all[len(all)-1]
	}
	word := func(name string, c calendar, s slot, width, first int, words []string, value func(*Moment) int) {
		f := number(name, c, s, width, value)
		f.words, f.first, f.needsDate = words, first, s != afternoon && name != "RM"
	}
	for _, pair := range [][]string{{"A.M.", "P.M."}, {"AM", "PM"}} {
		for _, name := range pair {
			word(name, anyCalendar, afternoon, 0, 0, pair, func(m *Moment) int { return max(m.hour%24, 0) / 12 })
		}
	}
	for _, pair := range [][]string{{"A.D.", "B.C."}, {"AD", "BC"}} {
		for _, name := range pair {
			word(name, anyCalendar, beforeChrist, 0, 0, pair, func(m *Moment) int { return min(max(1-m.year, 0), 1) })
		}
	}
	month := func(m *Moment) int { return m.month }
	weekday := func(m *Moment) int { return int(m.date().Weekday()) + 1 }
	word("MONTH", gregorian, months, longestName, 1, names(12, longestName, monthName), month)
	word("MON", gregorian, months, 3, 1, names(12, 3, monthName), month)
	word("DAY", anyCalendar, dayOfWeek, longestName, 1, names(7, longestName, dayName), weekday)
	word("DY", anyCalendar, dayOfWeek, 3, 1, names(7, 3, dayName), weekday)
	word("RM", gregorian, months, 4, 1, strings.Fields("I II III IV V VI VII VIII IX X XI XII"), (*Moment).romanMonth)

	number("HH24", anyCalendar, hours, 2, func(m *Moment) int { return m.hour })
	number("HH12", anyCalendar, hours, 2, (*Moment).hourOfTwelve)
	number("HH", anyCalendar, hours, 2, (*Moment).hourOfTwelve)
	number("MI", anyCalendar, minutes, 2, func(m *Moment) int { return m.minute })
	for _, name := range []string{"SSSSS", "SSSS"} {
		number(name, anyCalendar, secondOfDay, 0, func(m *Moment) int { return m.hour*3600 + m.minute*60 + m.second })
	}
	number("SS", anyCalendar, seconds, 2, func(m *Moment) int { return m.second })
	number("MS", anyCalendar, millis, 3, func(m *Moment) int { return m.micro / 1000 })
	number("US", anyCalendar, micros, 6, func(m *Moment) int { return m.micro })
	for i, name := range strings.Fields("FF1 FF2 FF3 FF4 FF5 FF6") {
		number(name, anyCalendar, micros, i+1, func(m *Moment) int { return m.micro / pow10(5-i) })
	}

	number("MM", gregorian, months, 2, month)
	number("DDD", gregorian, dayOfYear, 3, (*Moment).dayOfYear)
	number("DD", gregorian, dayOfMonth, 2, func(m *Moment) int { return m.day })
	number("D", gregorian, dayOfWeek, 1, weekday).needsDate = true
	number("WW", gregorian, weekOfYear, 2, func(m *Moment) int { return (m.dayOfYear()-1)/7 + 1 })
	number("W", gregorian, weekOfMonth, 1, func(m *Moment) int { return (m.day-1)/7 + 1 })
	number("Q", anyCalendar, ignored, 1, func(m *Moment) int { return (m.month-1)/3 + 1 })
	number("CC", anyCalendar, centuries, 2, (*Moment).century)
	number("J", anyCalendar, julianDay, 1, func(m *Moment) int { return int(m.date().Unix()/secondsPerDay) + julianDayOf1970 })
	number("IDDD", isoWeeks, dayOfYear, 3, func(m *Moment) int { return 7*(m.isoWeek()-1) + m.isoWeekday() })
	number("ID", isoWeeks, dayOfWeek, 1, (*Moment).isoWeekday).needsDate = true
	number("IW", isoWeeks, weekOfYear, 2, (*Moment).isoWeek)
	number("Y,YYY", gregorian, years, 4, func(m *Moment) int { return m.shown(m.year) })
	for width := 4; width > 0; width-- {
		lastDigits := func(year int) int {
			if width < 4 {
				return year % pow10(width)
			}
			return year
		}
		number("YYYY"[:width], gregorian, years, width, func(m *Moment) int { return lastDigits(m.shown(m.year)) })
		number("IYYY"[:width], isoWeeks, years, width, func(m *Moment) int { return lastDigits(m.shown(m.isoYear())) })
	}

	number("TZH", anyCalendar, zoneHours, 2, nil).needsDate = true
	number("TZM", anyCalendar, zoneMinutes, 2, nil).needsDate = true
	number("TZ", anyCalendar, ignored, 0, nil).needsDate = true
	number("OF", anyCalendar, ignored, 2, nil).needsDate = true
	number("FX", anyCalendar, ignored, 0, nil)
	return all
}()

// isNumeric reports whether the field's text is digits.
func (f *field) isNumeric() bool { return f.words == nil && (f.value != nil || f.slot == zoneMinutes) }

// Date is a parsed template for dates, times and intervals. It serves one
// goroutine at a time.
type Date struct {
	parts  dateParts
	moment Moment // the one being written, which would otherwise be allocated
}

type dateParts []datePart

// datePart is a field or one literal character.
type datePart struct {
	*field
	spelled   string
	ordinal   string // TH as it was spelled, if it follows
	fill      bool   // FM: no padding
	translate bool   // TM: no padding of words
	quoted    bool
}

// ParseDate parses a template.
func ParseDate(template string) (*Date, error) {
	var d dateParts
	if err := checkLength(template); err != nil {
		return nil, err
	}
	for template != "" {
		p := datePart{fill: cutKeyword(&template, "FM") != ""}
		p.translate = !p.fill && cutKeyword(&template, "TM") != ""
		if p.cutField(&template) {
			if p.ordinal = cutKeyword(&template, "TH"); p.ordinal == "" {
				cutKeyword(&template, "SP") // which does nothing in PostgreSQL either
			}
			d = append(d, p)
			continue
		}
		chars, quoted, rest := cutLiteral(template)
		for _, char := range chars {
			d = append(d, datePart{spelled: char, quoted: quoted})
		}
		template = rest
	}
	return &Date{parts: d}, nil
}

var capitalised = map[string]string{"MONTH": "Month", "MON": "Mon", "DAY": "Day", "DY": "Dy"}

func (p *datePart) cutField(template *string) bool {
	for i := range fields {
		f := &fields[i]
		if *template == "" || (*template)[0]&^0x20 != f.name[0] {
			continue
		}
		if word := capitalised[f.name]; word != "" && strings.HasPrefix(*template, word) {
			p.spelled, *template = word, (*template)[len(word):]
		} else {
			p.spelled = cutKeyword(template, f.name)
		}
		if p.spelled != "" {
			p.field = f
			return true
		}
	}
	return false
}
