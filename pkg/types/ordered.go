package types

// These encodings are stored on disk, as the keys of indexes.

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"drupe/pkg/json"
)

// AppendOrdered appends bytes that sort as Compare sorts a value that is not
// NULL, and are equal exactly when it finds values equal. None is a prefix of
// another, so they can be joined, and inverted to sort the other way. The sizes
// of integer share an encoding, as do the sizes of float.
func AppendOrdered(dst []byte, k Kind, v Value) []byte {
	switch {
	case k == Numeric:
		return appendOrderedNumeric(dst, v)
	case k == Bpchar:
		return appendOrderedBytes(dst, trimBlanks(v.Bytes))
	case k == UUID:
		return append(dst, v.Bytes...)
	case k == Interval:
		days, micros := DurationOf(v).span()
		return appendOrderedInt(appendOrderedInt(dst, days), micros)
	case k.Form() == Ints:
		return appendOrderedInt(dst, v.Int)
	case k.Form() == Floats:
		// Flip the sign, and all else too if it was set.
		b := canonicalBits(v.Float)
		return binary.BigEndian.AppendUint64(dst, b^(uint64(int64(b)>>63)|1<<63))
	case k == JSONB:
		return json.Binary(v.Bytes).AppendOrdered(dst)
	case k.isComposite():
		return appendOrderedComposite(dst, k, v)
	}
	return appendOrderedBytes(dst, v.Bytes)
}

// appendOrderedInt appends a byte that tells the sign and the size, and then
// the bytes of n that are more than its sign.
func appendOrderedInt(dst []byte, n int64) []byte {
	sign := n >> 63
	size := (bits.Len64(uint64(n^sign)) + 7) / 8
	var buf [8]byte
	binary.BigEndian.PutUint64(buf[:], uint64(n))
	return append(append(dst, byte(0x80+size)^byte(sign)), buf[8-size:]...)
}

// appendOrderedBytes spells a zero byte 00 ff, and the end 00 01.
func appendOrderedBytes(dst, b []byte) []byte {
	for {
		before, after, found := bytes.Cut(b, []byte{0})
		if dst = append(dst, before...); !found {
			return append(dst, 0, 1)
		}
		dst, b = append(dst, 0, 0xff), after
	}
}

// appendOrderedNumeric appends twice the class, with zero between the signs.
// The magnitude follows, inverted if negative: the place of the first digit,
// the digits in pairs as bytes from 1 to 100, and a zero byte.
func appendOrderedNumeric(dst []byte, v Value) []byte {
	if isZero(v) {
		return append(dst, 2*byte(positive)-1)
	}
	if dst = append(dst, 2*byte(classOf(v))); isSpecial(v) {
		return dst
	}
	var buf [20]byte
	digits, start := appendDigits(buf[:0], v), len(dst)
	dst = appendOrderedInt(dst, int64(len(digits)-scaleOf(v)))
	if digits = bytes.TrimRight(digits, "0"); len(digits)%2 == 1 {
		digits = append(digits, '0')
	}
	for ; len(digits) > 0; digits = digits[2:] {
		dst = append(dst, 1+10*(digits[0]-'0')+digits[1]-'0')
	}
	if dst = append(dst, 0); classOf(v) == negative {
		for i := start; i < len(dst); i++ {
			dst[i] = ^dst[i]
		}
	}
	return dst
}
