package picture

import (
	"bytes"

	"drupe/pkg/pgerror"
)

// writer lays the digits of one number over the places of a template, which are
// its 9s, 0s and point.
type writer struct {
	Number
	out []byte

	digits   []byte // with the point, without the sign
	negative bool
	padding  int // the places before the first digit

	place, next int  // the current place, and the digit for it
	lastPlace   int  // after which a closing sign goes
	lastKept    int  // under FM, the last of the digits that shows; otherwise negative
	signed      bool // the sign is written, or is not to be written with the digits
	inDigits    bool // the last place showed a digit
}

func (w *writer) write() ([]byte, error) {
	w.plan()
	for _, p := range w.parts {
		switch p.keyword {
		case "":
			w.out = append(w.out, p.spelled...)
		case "0", "9", ".", "D":
			if !w.roman && !w.writePlace(p.keyword == "0") {
				return w.out, nil
			}
		case ",", "G":
			w.writeIf(w.inDigits, ',')
		case "L":
			w.out = append(w.out, ' ') // the C locale has no currency
		case "MI":
			w.writeIf(w.negative, '-')
		case "PL":
			w.writeIf(!w.negative && !w.roman, '+')
		case "SG":
			w.writeSign("+-")
		case "RN":
			if !w.fill {
				w.out = appendRepeated(w.out, ' ', romanWidth-len(w.digits))
			}
			w.out = appendLike(w.out, string(w.digits), p.spelled)
		case "TH":
			if w.roman || w.negative || w.point || w.digits[0] == '#' {
				continue
			}
			if !isDigit(w.digits[len(w.digits)-1]) {
				return nil, pgerror.New(pgerror.InvalidTextRepresentation, `"%s" is not a number`, string(w.digits))
			}
			w.out = appendLike(w.out, ordinalSuffix(w.digits), p.spelled)
		}
	}
	return w.out, nil
}

func (w *writer) plan() {
	if w.plus || w.minus {
		w.signed = w.minus
	} else {
		w.signed = w.fill && !w.negative && !w.anchored
		w.brackets = w.brackets && !w.signed
	}
	if w.signPlace == w.whole {
		w.signPlace = -1
	}
	if w.lastPlace = w.whole + w.fraction - 1; w.point {
		w.lastPlace++
	}
	if w.signed && w.padding == 0 {
		w.lastPlace--
	}
	if w.lastKept = -1; w.fill && w.point && bytes.IndexByte(w.digits, '.') >= 0 {
		w.lastKept = max(len(bytes.TrimRight(w.digits, "0"))-1, min(len(w.digits)-1, w.lastZero-w.padding))
	}
}

// writeIf writes c, or else a space unless FM forbids it.
func (w *writer) writeIf(condition bool, c byte) {
	if condition {
		w.out = append(w.out, c)
	} else if !w.fill {
		w.out = append(w.out, ' ')
	}
}

// writeSign writes one of two characters.
func (w *writer) writeSign(plusMinus string) {
	if w.negative {
		plusMinus = plusMinus[1:]
	}
	w.out = append(w.out, plusMinus[0])
}

// writePlace reports false if the digits have run out, which ends the text.
func (w *writer) writePlace(zero bool) bool {
	zeroed := w.firstZero >= 0 && w.firstZero <= w.place
	// The zero of 0.5 is left out, unless FM would leave only the point.
	loneZero := w.firstZero < 0 && w.next == 0 && w.digits[0] == '0' && w.fraction > 0
	endsAtPoint := w.lastKept >= 0 && w.digits[w.lastKept] == '.'
	if !w.signed && (w.place >= w.padding || zeroed) && (!loneZero || endsAtPoint) {
		w.writeOpeningSign()
	}

	w.inDigits = false
	switch {
	case w.place < w.padding:
		w.inDigits = zeroed
		w.writeIf(zeroed, '0')
	case w.next < len(w.digits) && w.digits[w.next] == '.':
		w.out = append(w.out, '.')
	case w.lastKept >= 0 && w.next > w.lastKept && !zero:
	case loneZero:
		w.writeIf(endsAtPoint, '0')
	case w.next == len(w.digits):
		return false
	default:
		w.out, w.inDigits = append(w.out, w.digits[w.next]), true
	}
	if w.place >= w.padding {
		w.next = min(w.next+1, len(w.digits))
	}

	if w.place == w.lastPlace && w.next != w.lastKept {
		if w.brackets && w.signed {
			w.writeSign(" >")
		} else if w.anchored && w.signPlace < 0 {
			w.writeSign("+-")
		}
	}
	w.place++
	return true
}

func (w *writer) writeOpeningSign() {
	switch {
	case w.anchored && w.signPlace < 0:
		return
	case w.anchored:
		w.writeSign("+-")
	case w.brackets:
		w.writeSign(" <")
	default:
		w.writeIf(w.negative, '-')
	}
	w.signed = true
}
