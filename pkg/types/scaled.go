package types

import "cmp"

// Scaled is a numeric whose coefficient fits an int64. Unlike a Value, it stays in
// registers. Each method reports whether machine integers were enough.
type Scaled struct {
	Int   int64
	Scale int16
}

func (s Scaled) lead() lead {
	if s.Int == 0 {
		return lead{scale: int(s.Scale)}
	}
	// The last group may be short of digits, as the point must lie between two.
	missing := -int(s.Scale) & (groupDigits - 1)
	n, weight := magnitude(s.Int), -(int(s.Scale)+missing)/groupDigits
	if last := uint64(Pow10[groupDigits-missing]); n < last {
		n *= uint64(Pow10[missing])
	} else {
		n, weight = n/last, weight+1
	}
	for ; n >= 1e4; n /= 1e4 {
		weight++
	}
	return lead{uint16(n), weight, int(s.Scale)}
}

// Div returns s / d. A quotient of over 64 bits is put in buf, if that has room.
func (s Scaled) Div(d Scaled, buf []byte) (Value, bool) {
	scale := quotientScale(s.lead(), d.lead())
	n, ok := wide{0, magnitude(s.Int), s.Int < 0 != (d.Int < 0), int(s.Scale - d.Scale)}.extended(scale)
	if !ok || n.scale != scale || d.Int == 0 {
		return Value{}, false
	}
	return n.over(magnitude(d.Int)).value(buf), true
}

// Round returns the coefficient of RoundNumeric.
func (s Scaled) Round(scale int) (int64, bool) { return s.rescale(scale, halfAway) }

func (s Scaled) rescale(scale int, r rounding) (int64, bool) {
	n, kept := s.Int, int(s.Scale)
	switch dropped := kept - scale; {
	case dropped >= len(Pow10):
		return 0, false
	case dropped > 0:
		unit := Pow10[dropped]
		rest := n % unit
		n, kept = n/unit+r.step(cmp.Compare(rest, 0), 2*magnitude(rest) >= uint64(unit)), scale
	}
	return shiftLeft(n, max(scale, 0)-kept)
}

// Float converts s if its coefficient and power of ten are both exact floats of
// the kind, so that one division rounds correctly.
func (s Scaled) Float(to Kind) (float64, bool) {
	switch size := magnitude(s.Int); {
	case to == Float8 && size <= 1<<53 && int(s.Scale) < len(Pow10):
		return float64(s.Int) / float64(Pow10[s.Scale]), true
	case to == Float4 && size <= 1<<24 && s.Scale <= 10:
		return float64(float32(s.Int) / float32(Pow10[s.Scale])), true
	}
	return 0, false
}
