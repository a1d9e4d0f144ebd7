package picture

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// Number is a parsed template for numbers.
type Number struct {
	parts []numberPart
	// whole and fraction count the digits on each side of the point, and shift those after V.
	whole, fraction, shift int
	// firstZero and lastZero are the places of the 0s among the digits. The
	// first is negative if there is none before the point.
	firstZero, lastZero int
	// signPlace is the number of digits before an S, or negative if it follows them all.
	signPlace int

	point, shifts, fill, blank, roman, scientific bool
	anchored, minus, plus, brackets               bool // S, MI, PL and PR; SG is MI and PL
}

// numberPart is a keyword, in upper case, or one literal character.
type numberPart struct{ keyword, spelled string }

var numberKeywords = strings.Fields(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V")

func badTemplate(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.SyntaxError, format, args...)
}

// ParseNumber parses a template.
func ParseNumber(template string) (*Number, error) {
	n := &Number{firstZero: -1, signPlace: -1}
	if err := checkLength(template); err != nil {
		return nil, err
	}
	for template != "" {
		var p numberPart
		if i := slices.IndexFunc(numberKeywords, func(k string) bool {
			p.spelled = cutKeyword(&template, k)
			return p.spelled != ""
		}); i >= 0 {
			p.keyword = numberKeywords[i]
			if err := n.add(p.keyword); err != nil {
				return nil, err
			}
			n.parts = append(n.parts, p)
			continue
		}
		chars, _, rest := cutLiteral(template)
		for _, char := range chars {
			n.parts = append(n.parts, numberPart{spelled: char})
		}
		template = rest
	}
	return n, nil
}

func (n *Number) add(keyword string) error {
	if err := n.check(keyword); err != nil {
		return err
	}
	switch keyword {
	case "0", "9":
		n.addDigit(keyword == "0")
	case ".", "D":
		n.point = true
	case "S":
		if n.anchored = true; !n.point {
			n.signPlace = n.whole
		}
	case "MI", "PL", "SG":
		n.minus, n.plus = n.minus || keyword != "PL", n.plus || keyword != "MI"
	case "PR":
		n.brackets = true
	case "B":
		n.blank = n.blank || n.whole+n.fraction == 0
	case "FM":
		n.fill = true
	case "RN":
		n.roman = true
	case "V":
		n.shifts = true
	case "EEEE":
		n.scientific = true
	}
	return nil
}

func (n *Number) addDigit(zero bool) {
	switch {
	case n.shifts && !zero:
		n.shift++
	case n.point:
		n.fraction++
	default:
		if zero && n.firstZero < 0 {
			n.firstZero = n.whole
		}
		n.whole++
	}
	if zero {
		n.lastZero = n.whole + n.fraction
	}
}

// check refuses a keyword that does not go with those before it.
func (n *Number) check(keyword string) error {
	signed, point := n.minus || n.plus || n.brackets || n.anchored, keyword == "." || keyword == "D"
	switch {
	case n.scientific && keyword == "EEEE", n.anchored && keyword == "S":
		return badTemplate(`cannot use "%s" twice`, keyword)
	case n.scientific:
		return badTemplate(`"EEEE" must be the last pattern used`)
	case n.brackets && (keyword == "0" || keyword == "9"):
		return badTemplate(`"%s" must be ahead of "PR"`, keyword)
	case point && n.point:
		return badTemplate("multiple decimal points")
	case point && n.shifts, keyword == "V" && n.point:
		return badTemplate(`cannot use "V" and decimal point together`)
	case keyword == "S" && signed:
		return badTemplate(`cannot use "S" and "PL"/"MI"/"SG"/"PR" together`)
	case n.anchored && (keyword == "MI" || keyword == "PL" || keyword == "SG"):
		return badTemplate(`cannot use "S" and "%s" together`, keyword)
	case keyword == "PR" && (n.minus || n.plus || n.anchored):
		return badTemplate(`cannot use "PR" and "S"/"PL"/"MI"/"SG" together`)
	case keyword == "EEEE" && (signed || n.blank || n.fill || n.roman || n.shifts):
		return badTemplate(`"EEEE" is incompatible with other formats`).
			WithDetail(`"EEEE" may only be used together with digit and decimal point patterns.`)
	}
	return nil
}
