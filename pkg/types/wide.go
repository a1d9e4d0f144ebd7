package types

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// wide is a finite numeric with a magnitude of up to 128 bits. A quotient has 16
// digits or more, so it often outgrows an int64, and this spares it big.Int. Each
// function reports whether 128 bits were enough.
type wide struct {
	hi, lo uint64
	minus  bool
	scale  int
}

// WideBytes is the most room that a numeric of 128 bits takes.
const WideBytes = 3 + 16

func wideOf(v *Value) (w wide, ok bool) {
	switch n := len(v.Bytes); {
	case n == 0:
		return wide{0, magnitude(v.Int), v.Int < 0, int(v.Scale)}, true
	case n == 1 || n > WideBytes:
		return w, false
	default: // it has at least eight bytes, or it would be in Int
		for _, b := range v.Bytes[3 : n-8] {
			w.hi = w.hi<<8 | uint64(b)
		}
		return wide{w.hi, binary.BigEndian.Uint64(v.Bytes[n-8:]), class(v.Bytes[0]) == negative, int(binary.BigEndian.Uint16(v.Bytes[1:]))}, true
	}
}

// value encodes w, in buf if it needs bytes and they have room there.
func (w wide) value(buf []byte) Value {
	switch {
	case w.hi == 0 && w.minus && w.lo <= -math.MinInt64:
		return Value{Int: int64(-w.lo), Scale: int16(w.scale)}
	case w.hi == 0 && w.lo <= math.MaxInt64:
		return Value{Int: int64(w.lo), Scale: int16(w.scale)}
	}
	buf = slices.Grow(buf[:0], WideBytes)[:WideBytes]
	binary.BigEndian.PutUint64(buf[3:], w.hi)
	binary.BigEndian.PutUint64(buf[11:], w.lo)
	buf = buf[bits.LeadingZeros64(w.hi)/8:]
	if buf[0] = byte(positive); w.minus {
		buf[0] = byte(negative)
	}
	binary.BigEndian.PutUint16(buf[1:], uint16(w.scale))
	return Value{Bytes: buf}
}

func (w wide) times(n uint64) (wide, bool) {
	carry, lo := bits.Mul64(w.lo, n)
	lost, hi := bits.Mul64(w.hi, n)
	hi, carry = bits.Add64(hi, carry, 0)
	return wide{hi, lo, w.minus, w.scale}, lost|carry == 0
}

// over divides the magnitude by n, and rounds halves away from zero.
func (w wide) over(n uint64) wide {
	var hi, rest uint64 = 0, w.hi
	if w.hi >= n {
		hi, rest = w.hi/n, w.hi%n
	}
	lo, rest := bits.Div64(rest, w.lo, n)
	lo, carry := bits.Add64(lo, uint64(halfAway.step(1, rest >= n-rest)), 0)
	return wide{hi + carry, lo, w.minus, w.scale}
}

// extended returns w with a scale that is not below its own.
func (w wide) extended(scale int) (_ wide, ok bool) {
	for ok = true; ok && w.scale < scale; {
		digits := min(scale-w.scale, len(Pow10)-1)
		w, ok = w.times(uint64(Pow10[digits]))
		w.scale += digits
	}
	return w, ok
}

// rounded returns w with a scale that is not negative.
func (w wide) rounded(scale int) (wide, bool) {
	dropped := w.scale - scale
	if dropped <= 0 {
		return w.extended(scale)
	}
	// Only the first of the dropped digits matters, so the others may be cut off.
	for ; dropped >= len(Pow10); dropped -= len(Pow10) - 1 {
		const unit = 1e18
		w.lo, _ = bits.Div64(w.hi%unit, w.lo, unit)
		w.hi /= unit
	}
	w.scale = scale
	return w.over(uint64(Pow10[dropped])), true
}

// alignedWides returns a and b at one scale.
func alignedWides(a, b *Value) (x, y wide, ok bool) {
	x, xFits := wideOf(a)
	y, yFits := wideOf(b)
	if x.scale < y.scale {
		x, ok = x.extended(y.scale)
	} else {
		y, ok = y.extended(x.scale)
	}
	return x, y, ok && xFits && yFits
}

func (w wide) compareMagnitude(x wide) int {
	return cmp.Or(cmp.Compare(w.hi, x.hi), cmp.Compare(w.lo, x.lo))
}

// plus needs x at w's scale.
func (w wide) plus(x wide) (wide, bool) {
	var carry uint64
	if w.minus == x.minus {
		w.lo, carry = bits.Add64(w.lo, x.lo, 0)
		w.hi, carry = bits.Add64(w.hi, x.hi, carry)
		return w, carry == 0
	}
	if w.compareMagnitude(x) < 0 {
		w, x = x, w
	}
	w.lo, carry = bits.Sub64(w.lo, x.lo, 0)
	w.hi -= x.hi + carry
	return w, true
}

// AddInPlace adds x to a numeric that owns its bytes, if those are enough.
func AddInPlace(sum, x *Value) bool {
	a, b, ok := alignedWides(sum, x)
	total, fits := a.plus(b)
	var buf [WideBytes]byte
	v := total.value(buf[:])
	if !ok || !fits || len(v.Bytes) > cap(sum.Bytes) {
		return false
	}
	sum.Int, sum.Scale, sum.Bytes = v.Int, v.Scale, append(sum.Bytes[:0], v.Bytes...)
	return true
}
