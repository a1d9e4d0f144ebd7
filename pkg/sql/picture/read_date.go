package picture

import (
	"bytes"
	"math"
	"strings"

	"drupe/pkg/pgerror"
)

// reading is what the fields of a text have said so far.
type reading struct {
	in    input
	given [slots]int

	calendar   calendar
	exact      bool // FX: white space is not skipped
	twelveHour bool
	yearDigits int
	precision  int // of the second, if a field sets it
	zoneSign   int
	// spare counts the characters that were skipped beyond the template's
	// separators. Each excuses one literal.
	spare int
}

func badDate(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.InvalidDatetimeFormat, format, args...)
}

// isSeparator reports whether c is white space or punctuation.
func isSeparator(c byte) bool {
	return isSpace(c) || ' ' < c && c <= '~' && !isDigit(c) && !isLower(c|0x20)
}

// scan reads until the text or the template ends.
func (d dateParts) scan(text []byte) (r reading, err error) {
	r.in = text
	for i := 0; i < len(d) && len(r.in) > 0; i++ {
		p := &d[i]
		if r.exact = r.exact || p.field != nil && p.name == "FX"; !r.exact && (p.field != nil || i == 0) {
			r.spare += r.in.skipSpaces()
		}
		switch {
		case p.field != nil:
			afterMinus := len(r.in) < len(text) && text[len(text)-len(r.in)-1] == '-'
			if err := r.field(p, d.endsNumber(i), afterMinus); err != nil {
				return r, err
			}
			if !r.exact {
				r.spare = r.in.skipSpaces()
			}
		case r.exact:
			r.in.skip()
		case !p.quoted && isSeparator(p.spelled[0]):
			if isSeparator(r.in.peek()) {
				r.in.skip()
			} else {
				r.spare--
			}
		case r.spare > 0:
			r.spare--
		default:
			r.in.skip()
		}
	}
	return r, nil
}

// endsNumber reports whether the number of part i may take all the digits that
// there are, rather than a fixed count.
func (d dateParts) endsNumber(i int) bool {
	switch {
	case d[i].fill || d[i].ordinal != "" || i == len(d)-1:
		return true
	case d[i+1].field != nil:
		return !d[i+1].isNumeric()
	}
	return !isDigit(d[i+1].spelled[0])
}

func (r *reading) field(p *datePart, greedy, afterMinus bool) (err error) {
	if p.calendar != anyCalendar {
		if r.calendar != anyCalendar && r.calendar != p.calendar {
			return badDate("invalid combination of date conventions").
				WithHint("Do not mix Gregorian and ISO week date conventions in a formatting template.")
		}
		r.calendar = p.calendar
	}
	switch p.name {
	case "FX":
		return nil
	case "TZ", "OF":
		return pgerror.New(pgerror.FeatureNotSupported, `formatting field "%s" is only supported in to_char`, p.spelled)
	case "TZH":
		c := r.in.peek()
		signed := c == '+' || c == '-' || c == ' '
		if r.zoneSign = 1; c == '-' || !signed && afterMinus && r.spare > 0 { // the sign passed for a separator
			r.zoneSign = -1
		}
		if signed {
			r.in.skip()
		}
	case "TZM":
		r.zoneSign |= 1
	}
	r.twelveHour = r.twelveHour || p.slot == afternoon || p.slot == hours && p.name != "HH24"
	if p.words != nil {
		return r.word(p)
	}
	if p.name == "Y,YYY" {
		err = r.yearWithComma(p)
	} else {
		err = r.number(p, greedy)
	}
	if p.ordinal != "" {
		r.in.skip()
		r.in.skip()
	}
	return err
}

func (r *reading) set(p *datePart, value int) error {
	if was := r.given[p.slot]; was != 0 && was != value && p.slot != ignored {
		return badDate(`conflicting values for "%s" field in formatting string`, p.spelled).
			WithDetail("This value contradicts a previous setting for the same field type.")
	}
	r.given[p.slot] = value
	return nil
}

// word reads the longest of the field's words that comes next.
func (r *reading) word(p *datePart) error {
	value, size := 0, 0
	for i, word := range p.words {
		if size < len(word) && len(word) <= len(r.in) && strings.EqualFold(word, string(r.in[:len(word)])) {
			value, size = p.first+i, len(word)
		}
	}
	if size == 0 {
		shown := r.in
		if end := bytes.IndexAny(shown, " \t\n\v\f\r"); end >= 0 {
			shown = shown[:end]
		}
		return badDate(`invalid value "%s" for "%s"`, string(shown), p.spelled).
			WithDetail("The given value did not match any of the allowed values for this field.")
	}
	r.in = r.in[size:]
	return r.set(p, value)
}

// integer reads a signed number, which saturates. Its size is zero if there is none.
func integer(in input) (n, size int) {
	rest, sign := in, 1
	if rest.skipSpaces(); rest.peek() == '-' || rest.peek() == '+' {
		sign = ',' - int(rest.peek())
		rest.skip()
	}
	for ; isDigit(rest.peek()); size = len(in) - len(rest) {
		n, rest = min(10*n+int(rest[0]-'0'), math.MaxUint32), rest[1:]
	}
	return sign * n, size
}

func (r *reading) number(p *datePart, greedy bool) error {
	const hint = `If your source string is not fixed-width, try using the "FM" modifier.`
	width := p.width
	if p.slot == secondOfDay {
		width = len(p.name)
	}
	spaces := r.in.skipSpaces()
	head := r.in[:min(width, len(r.in))]
	n, size := integer(r.in)
	if !greedy {
		n, size = integer(head)
	}
	invalid := func() *pgerror.Error {
		return badDate(`invalid value "%s" for "%s"`, strings.ToValidUTF8(string(head), ""), p.spelled)
	}
	switch {
	case !greedy && len(head) < width:
		return badDate(`source string too short for "%s" formatting field`, p.spelled).
			WithDetail("Field requires %d characters, but only %d remain.", width, len(head)).WithHint(hint)
	case size == 0:
		return invalid().WithDetail("Value must be an integer.")
	case !greedy && size < width:
		return invalid().WithDetail("Field requires %d characters, but only %d could be parsed.", width, size).WithHint(hint)
	case n != int(int32(n)):
		return pgerror.New(pgerror.DatetimeFieldOverflow, `value for "%s" in source string is out of range`, p.spelled).
			WithDetail("Value must be in the range %d to %d.", math.MinInt32, math.MaxInt32)
	}
	r.in = r.in[size:]
	if err := r.set(p, n); err != nil {
		return err
	}
	r.given[p.slot] = r.complete(p, n, spaces+size)
	return nil
}

// complete returns what a number of so many characters stands for.
func (r *reading) complete(p *datePart, n, size int) int {
	switch {
	case p.slot == millis:
		return n * pow10(max(3-size, 0))
	case p.slot == micros:
		if p.name != "US" {
			r.precision = p.width
		}
		return n * pow10(max(6-size, 0))
	case p.name == "ID" && n >= 7:
		return 1
	case p.name == "ID":
		return n + 1
	case p.slot != years:
		return n
	}
	switch r.yearDigits = p.width; {
	case p.width == 4 || size >= 4:
		return n
	case n < 70 || 100 <= n && n < 520: // whichever year is nearest to 2020
		return n + 2000
	case n < 100:
		return n + 1900
	}
	return n + 1000
}

func (r *reading) yearWithComma(p *datePart) error {
	thousands, size := integer(r.in)
	rest, comma := bytes.CutPrefix(r.in[size:], []byte(","))
	units, digits := integer(rest[:min(len(rest), 3)])
	if size == 0 || !comma || digits == 0 {
		return badDate(`invalid input string for "Y,YYY"`)
	}
	r.in, r.yearDigits = rest[digits:], 4
	return r.set(p, 1000*thousands+units)
}
