package types

// int2vector and oidvector are arrays that only the catalog has, and that are
// written with spaces.

import (
	"bytes"
	"strconv"
)

// AsArray returns the array that a vector is. Any other kind gives itself.
func (k Kind) AsArray() Kind {
	switch k {
	case Int2Vector:
		return Int2.Array()
	case OidVector:
		return Oid.Array()
	}
	return k
}

// Vector is Array for one of those kinds.
func (b *Builder) Vector() (Value, error) { return b.Array(Dimension{0, int32(b.Len())}) }

func appendVector(dst []byte, a Array) []byte {
	for i := range a.Len() {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = strconv.AppendInt(dst, a.At(i).Int, 10)
	}
	return dst
}

func parseVector(element Kind, text []byte) (Value, error) {
	var b Builder
	for field := range bytes.FieldsSeq(text) {
		v, err := parseOid(field)
		if element == Int2 {
			v, err = parseInt(Int2, field)
		}
		if err != nil {
			return Value{}, err
		}
		b.Add(element, v)
	}
	return b.Vector()
}
