package picture

import (
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// numberReader gathers a number from text, one character for each place.
type numberReader struct {
	*Number
	in   input
	text []byte // a sign or a space, then the digits and the point

	digitsRead, fractionRead int
	pointRead                bool
}

// Read is to_number.
func (n *Number) Read(text []byte) (types.Value, error) {
	if n.roman || n.scientific {
		return types.Null, pgerror.New(pgerror.FeatureNotSupported, `"%s" not supported for input`,
			map[bool]string{true: "EEEE", false: "RN"}[n.scientific])
	}
	r := numberReader{Number: n, in: text, text: append(make([]byte, 0, 32), ' ')}
	for _, p := range n.parts {
		switch c := r.in.peek(); {
		case p.keyword == "":
			r.in.skip()
		case p.keyword == "0" || p.keyword == "9" || p.keyword == "." || p.keyword == "D":
			r.place(isDigit(p.keyword[0]))
		case (p.keyword == "," || p.keyword == "G") && c == ',' && !n.fill:
			r.in.skip()
		case c == '-' && (p.keyword == "MI" || p.keyword == "SG"), c == '+' && (p.keyword == "PL" || p.keyword == "SG"):
			r.takeSign()
		case p.keyword == "L" || p.keyword == "MI" || p.keyword == "PL" || p.keyword == "SG":
			r.skipDecoration()
		case p.keyword == "TH" && !n.point:
			r.skipDecoration()
			r.skipDecoration()
		}
	}
	v, err := types.Parse(types.Numeric.Type(), r.text, nil, nil)
	if err == nil {
		v, err = types.FitNumeric(v, n.whole+n.shift+r.fractionRead, r.fractionRead)
	}
	if err != nil || !n.shifts {
		return v, err
	}
	factor, err := types.PowerNumeric(types.IntValue(10), types.IntValue(-n.shift))
	if err != nil {
		return v, err
	}
	return types.MulNumeric(v, factor)
}

// skipDecoration passes a character that cannot belong to a number.
func (r *numberReader) skipDecoration() {
	if strings.IndexByte("0123456789.,+-", r.in.peek()) < 0 {
		r.in.skip()
	}
}

func isSign(c byte) bool { return c == '+' || c == '-' }

func (r *numberReader) takeSign() {
	if r.text[0] = r.in.peek(); r.text[0] == '<' {
		r.text[0] = '-'
	}
	r.in.skip()
}

func (r *numberReader) place(forDigit bool) {
	if r.in.peek() == ' ' {
		r.in.skip()
	}
	if c := r.in.peek(); forDigit && r.text[0] == ' ' && r.digitsRead == 0 && (isSign(c) || c == '<' && r.brackets) {
		r.takeSign()
	}
	c, kept := r.in.peek(), len(r.text)
	r.in.skip()
	switch {
	case isDigit(c) && r.pointRead && r.fractionRead == r.fraction:
		return
	case isDigit(c):
		if r.text, r.digitsRead = append(r.text, c), r.digitsRead+1; r.pointRead {
			r.fractionRead++
		}
	case c == '.' && r.point && !r.pointRead:
		r.text, r.pointRead = append(r.text, c), true
	}
	switch {
	case r.text[0] != ' ' || r.digitsRead == 0:
	case r.anchored && len(r.text) > kept && isSign(r.in.peek()):
		r.takeSign()
	case (r.plus || r.minus) && isSign(c):
		r.text[0] = c
	}
}
