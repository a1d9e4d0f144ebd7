package picture

import (
	"strconv"

	"drupe/pkg/pgerror"
)

// Append appends a moment as the template shows it.
func (d *Date) Append(dst []byte, moment Moment) ([]byte, error) {
	d.moment = moment
	m := &d.moment
	for i := range d.parts {
		switch p := &d.parts[i]; {
		case p.field == nil:
			dst = append(dst, p.spelled...)
		case p.needsDate && m.interval:
			return nil, pgerror.New(pgerror.InvalidDatetimeFormat, "invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		case p.value == nil:
			dst = p.appendZone(dst, m)
		case p.words != nil:
			dst = p.appendWord(dst, p.value(m))
		case p.name != "Q" || m.month != 0:
			if dst = p.appendNumber(dst, m); p.ordinal != "" {
				dst = appendLike(dst, ordinalSuffix(dst), p.ordinal)
			}
		}
	}
	return dst, nil
}

func (p *datePart) appendWord(dst []byte, value int) []byte {
	if value < p.first {
		return dst
	}
	word := p.words[value-p.first]
	if dst = appendLike(dst, word, p.spelled); p.fill || p.translate && p.name != "RM" {
		return dst
	}
	return appendRepeated(dst, ' ', p.width-len(word))
}

func (p *datePart) appendNumber(dst []byte, m *Moment) []byte {
	n, width := p.value(m), p.width
	switch {
	case p.name == "Y,YYY":
		return appendPadded(append(appendPadded(dst, n/1000, 0), ','), n%1000, 3)
	case p.slot == millis || p.slot == micros:
	case p.fill:
		width = 0
	case p.slot == hours && m.hour < 0, p.slot == years && m.shown(m.year) < 0,
		n < 0 && (p.slot == minutes || p.slot == seconds || p.slot == months || p.slot == centuries):
		width++ // only for these does a sign not take the place of a digit
	}
	return appendPadded(dst, n, width)
}

// appendPadded appends n with zeros up to the width, which counts the sign.
func appendPadded(dst []byte, n, width int) []byte {
	if n < 0 {
		dst, n, width = append(dst, '-'), -n, width-1
	}
	for ; width > 1 && n < pow10(width-1); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

func (p *datePart) appendZone(dst []byte, m *Moment) []byte {
	sign, offset := byte('+'), m.offset
	if offset < 0 {
		sign, offset = '-', -offset
	}
	switch p.name {
	case "TZ":
		return appendLike(dst, m.zone, p.spelled)
	case "TZH":
		return appendPadded(append(dst, sign), offset/3600, 2)
	case "TZM":
		return appendPadded(dst, offset/60%60, 2)
	case "OF":
		width := p.width
		if p.fill {
			width = 0
		}
		if dst = appendPadded(append(dst, sign), offset/3600, width); offset%3600 != 0 {
			dst = appendPadded(append(dst, ':'), offset/60%60, 2)
		}
	}
	return dst
}
