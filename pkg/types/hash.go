package types

// These hashes place rows on segments, so they can never change. Each but
// jsonb's equals PostgreSQL's function for the type on a little-endian machine;
// all rest on Bob Jenkins's lookup3.

import (
	"encoding/binary"
	"math"
	"math/bits"

	"drupe/pkg/json"
)

const hashSeed = 0x9e3779b9 + 3923095

// Hash returns the hash of a value that is not NULL. Equal values hash alike,
// also across the sizes of integer and of float.
func Hash(k Kind, v Value) uint32 {
	switch {
	case k == Numeric:
		return hashNumeric(v)
	case k == Bpchar:
		return hashBytes(trimBlanks(v.Bytes))
	case k == Interval:
		days, micros := DurationOf(v).span()
		return hashInt(days*microsPerDay + micros) // the low 64 bits of the span
	case k == Timetz:
		return hashTimetz(v.Int)
	case k == Char:
		return hashInt(int64(int8(v.Int)))
	case k.Form() == Ints:
		return hashInt(v.Int)
	case k == JSONB:
		return hashBytes(json.Binary(v.Bytes).AppendOrdered(nil))
	case k.isComposite():
		return hashComposite(k, v)
	case k.Form() == Bytes:
		return hashBytes(v.Bytes)
	case v.Float == 0:
		return 0
	}
	var buf [8]byte
	return hashBytes(binary.LittleEndian.AppendUint64(buf[:0], canonicalBits(v.Float)))
}

// HashInt is Hash for the integers, without the choice of a kind.
func HashInt(n int64) uint32 { return hashInt(n) }

// HashText is Hash for text and varchar.
func HashText(text []byte) uint32 { return hashBytes(text) }

// hashInt is Hash for most kinds that are held in Int.
func hashInt(n int64) uint32 {
	const start = hashSeed + 4
	// The high half counts only where it is more than the sign.
	return hashFinal(start+(uint32(n)^uint32(n>>32)^uint32(n>>63)), start, start)
}

func hashNumeric(v Value) uint32 {
	switch {
	case isSpecial(v):
		return 0
	case isZero(v):
		return math.MaxUint32
	}
	var groupBuf [6]uint16
	var byteBuf [12]byte
	groups, weight := appendGroups(groupBuf[:0], v)
	b := byteBuf[:0]
	for _, group := range groups {
		b = binary.LittleEndian.AppendUint16(b, group)
	}
	return hashBytes(b) ^ uint32(weight)
}

func littleEndian(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }

func hashBytes(key []byte) uint32 {
	a := hashSeed + uint32(len(key))
	b, c := a, a
	for ; len(key) >= 12; key = key[12:] {
		a, b, c = hashMix(a+littleEndian(key), b+littleEndian(key[4:]), c+littleEndian(key[8:]))
	}
	var tail [12]byte
	copy(tail[:], key)
	return hashFinal(a+littleEndian(tail[:]), b+littleEndian(tail[4:]), c+littleEndian(tail[8:])<<8)
}

func hashMix(a, b, c uint32) (_, _, _ uint32) {
	a, c = (a-c)^bits.RotateLeft32(c, 4), c+b
	b, a = (b-a)^bits.RotateLeft32(a, 6), a+c
	c, b = (c-b)^bits.RotateLeft32(b, 8), b+a
	a, c = (a-c)^bits.RotateLeft32(c, 16), c+b
	b, a = (b-a)^bits.RotateLeft32(a, 19), a+c
	c, b = (c-b)^bits.RotateLeft32(b, 4), b+a
	return a, b, c
}

func hashFinal(a, b, c uint32) uint32 {
	c = (c ^ b) - bits.RotateLeft32(b, 14)
	a = (a ^ c) - bits.RotateLeft32(c, 11)
	b = (b ^ a) - bits.RotateLeft32(a, 25)
	c = (c ^ b) - bits.RotateLeft32(b, 16)
	a = (a ^ c) - bits.RotateLeft32(c, 4)
	b = (b ^ a) - bits.RotateLeft32(a, 14)
	return (c ^ b) - bits.RotateLeft32(b, 24)
}
