package types

// Arrays and records keep their values in a list: the values end to end, then
// for each the offset at which it ends, with a flag for NULL. So any one is read
// without looking at the others. This format is stored on disk.

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	endSize  = 4
	nullFlag = 1 << 31
)

type list struct{ data, ends []byte }

// listOf reads a list of n values that fills b.
func listOf(b []byte, n int) list {
	return list{b[:len(b)-n*endSize], b[len(b)-n*endSize:]}
}

func (l list) len() int { return len(l.ends) / endSize }

func (l list) at(i int, k Kind) Value {
	start, end := uint32(0), littleEndian(l.ends[i*endSize:])
	if end&nullFlag != 0 {
		return Null
	}
	if i > 0 {
		start = littleEndian(l.ends[(i-1)*endSize:]) &^ nullFlag
	}
	b := l.data[start:end:end]
	switch form := k.Form(); {
	case k == Numeric && b[0] == bigNumeric:
		return Value{Bytes: b[1:]}
	case k == Numeric:
		return Value{Scale: int16(binary.LittleEndian.Uint16(b[1:])), Int: shortInt(b[3:])}
	case form == Ints:
		return Value{Int: shortInt(b)}
	case form == Floats:
		return Value{Float: math.Float64frombits(binary.LittleEndian.Uint64(b))}
	}
	return Value{Bytes: b}
}

// The first byte of a numeric in a list.
const (
	scaledNumeric = iota
	bigNumeric
)

// appendShortInt appends the bytes of n that are more than its sign.
func appendShortInt(dst []byte, n int64) []byte {
	size := bits.Len64(uint64(n^n>>63))/8 + 1
	return binary.LittleEndian.AppendUint64(dst, uint64(n))[:len(dst)+size]
}

func shortInt(b []byte) int64 {
	n := int64(int8(b[len(b)-1]))
	for i := len(b) - 2; i >= 0; i-- {
		n = n<<8 | int64(b[i])
	}
	return n
}

// Builder makes an array or a record from its values. What it has made lasts
// until it is reset.
type Builder struct{ list }

// Reset empties b and keeps its buffers.
func (b *Builder) Reset() { b.data, b.ends = b.data[:0], b.ends[:0] }

// Len counts the values that were added.
func (b *Builder) Len() int { return b.len() }

// Size returns the bytes that the values take.
func (b *Builder) Size() int { return len(b.data) + len(b.ends) }

// Add appends a copy of a value.
func (b *Builder) Add(k Kind, v Value) {
	var flag uint32
	switch form := k.Form(); {
	case v.Null:
		flag = nullFlag
	case k == Numeric && !isScaled(v):
		b.data = append(append(b.data, bigNumeric), v.Bytes...)
	case k == Numeric:
		b.data = appendShortInt(binary.LittleEndian.AppendUint16(append(b.data, scaledNumeric), uint16(v.Scale)), v.Int)
	case form == Ints:
		b.data = appendShortInt(b.data, v.Int)
	case form == Floats:
		b.data = binary.LittleEndian.AppendUint64(b.data, math.Float64bits(v.Float))
	default:
		b.data = append(b.data, v.Bytes...)
	}
	b.ends = binary.LittleEndian.AppendUint32(b.ends, uint32(len(b.data))|flag)
}

// seal returns the list followed by some words.
func (b *Builder) seal(words ...int32) Value {
	b.data = append(b.data, b.ends...)
	for _, word := range words {
		b.data = binary.LittleEndian.AppendUint32(b.data, uint32(word))
	}
	return Value{Bytes: b.data}
}

// lastWord takes a word off the end of b.
func lastWord(b []byte) (rest []byte, word int32) {
	return b[:len(b)-4], int32(littleEndian(b[len(b)-4:]))
}
