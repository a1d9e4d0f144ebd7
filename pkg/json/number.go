package json

// A Binary keeps a number as it was written, so 1e99999 stays small. It is
// printed and compared as the numeric that it stands for.

import (
	"bytes"
	"encoding/binary"
	"slices"

	"drupe/pkg/pgerror"
)

// The most digits that a numeric has before its point and after it, and the most
// that the exponents of one document may add.
const maxWholeDigits, maxScale, maxZeros = 131072, 16383, 64 << 20

// decimal is 0.digits times ten to the power of point.
type decimal struct {
	negative     bool
	digits       []byte // which neither start nor end with a zero
	point, scale int
}

func decimalOf(buf, literal []byte) (d decimal) {
	literal, d.negative = bytes.CutPrefix(literal, []byte{'-'})
	exponent := 0
	if i := bytes.IndexAny(literal, "eE"); i >= 0 {
		for _, c := range bytes.TrimLeft(literal[i+1:], "+-") {
			exponent = min(exponent*10+int(c-'0'), 1<<30)
		}
		if literal[i+1] == '-' {
			exponent = -exponent
		}
		literal = literal[:i]
	}
	whole, fraction, _ := bytes.Cut(literal, []byte{'.'})
	digits := bytes.TrimLeft(append(append(buf, whole...), fraction...), "0")
	d.digits, d.scale = bytes.TrimRight(digits, "0"), max(0, len(fraction)-exponent)
	if d.point = len(digits) - len(fraction) + exponent; len(digits) == 0 {
		d.negative, d.point = false, 0
	}
	return d
}

// isPlain reports whether a literal is evidently spelled as it is printed.
func isPlain(literal []byte) bool {
	return !bytes.HasPrefix(literal, []byte("-0")) && bytes.IndexByte(literal, 'e') < 0 && bytes.IndexByte(literal, 'E') < 0
}

// isNatural reports whether a literal is all digits. JSON allows it no leading zero.
func isNatural(literal []byte) bool {
	return !slices.ContainsFunc(literal, func(c byte) bool { return c-'0' > 9 })
}

func checkNumber(literal []byte, zeros *int) error {
	if len(literal) <= maxScale && isPlain(literal) {
		return nil
	}
	d := decimalOf(make([]byte, 0, 32), literal)
	if d.point > maxWholeDigits || d.scale > maxScale {
		return pgerror.New(pgerror.NumericValueOutOfRange, "value overflows numeric format")
	}
	if *zeros += max(0, d.point+d.scale-len(literal)); *zeros > maxZeros {
		return pgerror.New(pgerror.ProgramLimitExceeded, "the numbers of one jsonb value have too many digits")
	}
	return nil
}

func appendNumber(dst, literal []byte) []byte {
	if isPlain(literal) {
		return append(dst, literal...)
	}
	d := decimalOf(make([]byte, 0, 32), literal)
	if d.negative {
		dst = append(dst, '-')
	}
	for i := min(0, d.point-1); i < d.point+d.scale; i++ {
		if i == d.point {
			dst = append(dst, '.')
		}
		if i >= 0 && i < len(d.digits) {
			dst = append(dst, d.digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}

// appendOrderedNumber appends the sign, and then the magnitude, inverted if the
// number is negative.
func appendOrderedNumber(dst, literal []byte) []byte {
	const negative, zero, positive = 0, 1, 2
	d, start := decimalOf(make([]byte, 0, 32), literal), len(dst)
	if len(d.digits) == 0 {
		return append(dst, zero)
	}
	dst = binary.BigEndian.AppendUint32(append(dst, positive), uint32(d.point)^1<<31)
	if dst = append(append(dst, d.digits...), 0); d.negative {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
		dst[start] = negative
	}
	return dst
}
