package picture

// The digits of a number, before a template lays them out.

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"drupe/pkg/types"
)

// Append appends a number of kind k as the template shows it.
func (n *Number) Append(dst []byte, k types.Kind, v types.Value) ([]byte, error) {
	if n.scientific {
		return n.appendScientific(dst, k, v)
	}
	w := writer{Number: *n, out: dst}
	if n.roman {
		if err := w.romanize(k, v); err != nil {
			return nil, err
		}
		return w.write()
	}
	var buf [32]byte
	text, err := w.rounded(buf[:0], k, v)
	if err != nil {
		return nil, err
	}
	w.digits, w.negative = bytes.CutPrefix(text, []byte("-"))
	w.whole += n.shift
	before, _, _ := bytes.Cut(w.digits, []byte("."))
	if w.padding = w.whole - len(before); w.padding < 0 {
		w.digits, w.padding = appendOverflow(nil, w.whole, w.fraction), 0
	}
	return w.write()
}

func appendOverflow(dst []byte, whole, fraction int) []byte {
	return appendRepeated(append(appendRepeated(dst, '#', whole), '.'), '#', fraction)
}

// rounded appends the number with the template's fraction, which it shortens to
// the digits that a float is sure of.
func (w *writer) rounded(dst []byte, k types.Kind, v types.Value) (_ []byte, err error) {
	if k.Form() != types.Floats {
		if w.shift > 0 {
			v, err = timesPowerOfTen(v, w.shift)
		}
		if err == nil {
			v, err = types.RoundNumeric(v, w.fraction)
		}
		return types.Append(dst, types.Numeric, v, nil), err
	}
	f, sure := v.Float*math.Pow10(w.shift), 15
	if k == types.Float4 {
		f, sure = float64(float32(f)), 6
	}
	size := len(appendFixed(dst, math.Abs(f), 0))
	w.fraction = max(min(w.fraction, sure-size), 0)
	return appendFixed(dst, f, w.fraction), nil
}

func appendFixed(dst []byte, f float64, fraction int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return types.Append(dst, types.Float8, types.Value{Float: f}, &types.Style{})
	}
	return fmt.Appendf(dst, "%.*f", fraction, f)
}

func timesPowerOfTen(v types.Value, exponent int) (types.Value, error) {
	factor, err := types.Parse(types.Numeric.Type(), fmt.Appendf(nil, "1e%d", exponent), nil, nil)
	if err != nil {
		return v, err
	}
	return types.MulNumeric(v, factor)
}

func (n *Number) appendScientific(dst []byte, k types.Kind, v types.Value) ([]byte, error) {
	if k == types.Int4 {
		k, v.Float = types.Float8, float64(v.Int)
	}
	float := k.Form() == types.Floats
	if float && (math.IsNaN(v.Float) || math.IsInf(v.Float, 0)) || !float && !types.IsFiniteNumeric(v) {
		return appendOverflow(append(dst, ' '), n.whole, n.fraction+len("e+00")), nil
	}
	if float {
		return fmt.Appendf(dst, "% .*e", n.fraction, v.Float), nil
	}
	exponent := types.NumericExponent(v)
	v, err := timesPowerOfTen(v, -exponent)
	if err == nil {
		v, err = types.RoundNumeric(v, n.fraction)
	}
	if types.SignNumeric(v).Int >= 0 {
		dst = append(dst, ' ')
	}
	return fmt.Appendf(types.Append(dst, types.Numeric, v, nil), "e%+03d", exponent), err
}

const romanWidth = len("MMMDCCCLXXXVIII")

// romanize sets the digits to a Roman numeral.
func (w *writer) romanize(k types.Kind, v types.Value) (err error) {
	var n int64
	if k.Form() == types.Floats {
		n = int64(math.RoundToEven(v.Float))
	} else if n, err = types.NumericToInt(v, types.Int4); err != nil {
		return err
	}
	if n < 1 || n > 3999 {
		w.digits = appendRepeated(nil, '#', romanWidth)
		return nil
	}
	letters := strings.Fields("M CM D CD C XC L XL X IX V IV I")
	for i, value := range [...]int64{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		for ; n >= value; n -= value {
			w.digits = append(w.digits, letters[i]...)
		}
	}
	return nil
}
