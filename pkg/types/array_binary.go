package types

// The protocol's binary array is in words of 32 bits: the number of dimensions,
// whether there are NULLs, the elements' type, each dimension's length and lower
// bound, and each element after its size.

import (
	"encoding/binary"

	"drupe/pkg/pgerror"
)

func appendBinaryArray(dst []byte, a Array, element OID) []byte {
	word := binary.BigEndian.AppendUint32
	hasNulls := len(dst) + 7
	dst = word(word(word(dst, uint32(a.Rank)), 0), uint32(element))
	for _, d := range a.Dimensions() {
		dst = word(word(dst, uint32(d.Len)), uint32(d.Lower))
	}
	for v := range a.All() {
		if dst = appendSized(dst, a.Element, v); v.Null {
			dst[hasNulls] = 1
		}
	}
	return dst
}

func badBinary(format string, args ...any) error {
	return pgerror.New(pgerror.InvalidBinaryRepresentation, format, args...)
}

// wordReader reads words until it fails, and then gives zeros.
type wordReader struct {
	rest []byte
	err  error
}

func (r *wordReader) word() (n int32) {
	if len(r.rest) < 4 {
		r.err = checkSize(r.rest, 4)
		return 0
	}
	n, r.rest = int32(binary.BigEndian.Uint32(r.rest)), r.rest[4:]
	return n
}

func (r *wordReader) arrayHeader(element Type) ([]Dimension, error) {
	rank, flags, oid := r.word(), r.word(), OID(r.word())
	switch {
	case r.err != nil:
		return nil, r.err
	case rank < 0:
		return nil, badBinary("invalid number of dimensions: %d", rank)
	case rank > MaxDimensions:
		return nil, CheckRank(int(rank))
	case flags&^1 != 0:
		return nil, badBinary("invalid array flags")
	case oid != element.OID():
		given, _ := KindOf(oid)
		return nil, pgerror.New(pgerror.DatatypeMismatch,
			"binary data has array element type %d (%s) instead of expected %d (%s)", oid, given, element.OID(), element.Kind)
	}
	dimensions := make([]Dimension, rank)
	for i := range dimensions {
		dimensions[i] = Dimension{Len: r.word(), Lower: r.word()}
	}
	return dimensions, r.err
}

func parseBinaryArray(element Type, data []byte) (Value, error) {
	r := wordReader{rest: data}
	dimensions, err := r.arrayHeader(element)
	if err != nil {
		return Value{}, err
	}
	n, err := CountElements(dimensions)
	if err != nil {
		return Value{}, err
	}
	var b Builder
	for i := range n {
		v, size := Null, int(r.word())
		switch {
		case r.err != nil:
			return Value{}, r.err
		case size < -1 || size > len(r.rest):
			return Value{}, badBinary("insufficient data left in message")
		case size >= 0:
			if v, err = ParseBinary(element, r.rest[:size]); pgerror.Is(err, pgerror.InvalidBinaryRepresentation) {
				return Value{}, badBinary("improper binary format in array element %d", i+1)
			}
			r.rest = r.rest[size:]
		}
		if err != nil {
			return Value{}, err
		}
		if b.Add(element.Kind, v); b.Size() > MaxBytes {
			return Value{}, ArrayTooBig()
		}
	}
	if err := checkSize(r.rest, 0); err != nil {
		return Value{}, err
	}
	return b.Array(dimensions...)
}
