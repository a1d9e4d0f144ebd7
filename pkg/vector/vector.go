// Package vector holds batches of rows column by column, and encodes columns
// for pages and for the network.
package vector

import (
	"bytes"
	"encoding/binary"
	"slices"

	"drupe/pkg/types"
)

// Span locates one value in a vector's Data.
type Span struct{ Off, Len uint32 }

// Vector is a column of values of one kind. Form says which slice holds them.
//
// A numeric vector is scaled (Ints, all with the one Scale) until it is given
// a value that does not fit; then it is wide (Bytes), and is read by Value.
//
// The slot of a NULL holds any number, or any span within Data.
type Vector struct {
	Kind  types.Kind
	Form  types.Form
	Scale int16

	Ints   []int64
	Floats []float64
	// Spans may overlap and come in any order, so selecting rows and decoding
	// a dictionary copy no bytes.
	Spans []Span
	Data  []byte
	// Nulls is empty if no value is NULL, and otherwise has a flag for each.
	Nulls []bool

	borrowed bool   // Data is someone else's
	spare    []byte // the vector's own buffer, while Data is borrowed
	scaled   bool   // a value has fixed Scale
}

// New returns an empty vector.
func New(kind types.Kind) *Vector { return &Vector{Kind: kind, Form: kind.Form()} }

// Reset empties v and keeps its buffers.
func (v *Vector) Reset(kind types.Kind) {
	if v.borrowed {
		v.Data, v.spare, v.borrowed = v.spare, nil, false
	}
	v.Kind, v.Form, v.Scale, v.scaled = kind, kind.Form(), 0, false
	v.Ints, v.Floats, v.Spans = v.Ints[:0], v.Floats[:0], v.Spans[:0]
	v.Data, v.Nulls = v.Data[:0], v.Nulls[:0]
}

// Resize resets v to n values that are not NULL, for the caller to fill in.
// Numbers start arbitrary and spans empty.
func (v *Vector) Resize(kind types.Kind, n int) {
	v.Reset(kind)
	v.setLen(n)
	clear(v.Spans)
}

func (v *Vector) setLen(n int) {
	v.scaled = n > 0
	switch v.Form {
	case types.Ints:
		v.Ints = Sized(v.Ints, n)
	case types.Floats:
		v.Floats = Sized(v.Floats, n)
	case types.Bytes:
		v.Spans = Sized(v.Spans, n)
	}
}

// Sized returns a slice of n arbitrary elements, in s's array if it has room.
func Sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Borrow points v's spans at data, which must not change while v is in use.
func (v *Vector) Borrow(data []byte) {
	if !v.borrowed {
		v.spare, v.borrowed = v.Data, true
	}
	v.Data = slices.Clip(data)
}

// Len returns the number of values.
func (v *Vector) Len() int { return len(v.Ints) + len(v.Floats) + len(v.Spans) }

// Size returns roughly the bytes that v's values take.
func (v *Vector) Size() int { return 8*v.Len() + len(v.Data) }

// IsNull reports whether value i is NULL.
func (v *Vector) IsNull(i int) bool { return len(v.Nulls) > 0 && v.Nulls[i] }

// SetNull makes value i NULL.
func (v *Vector) SetNull(i int) {
	if len(v.Nulls) == 0 {
		v.Nulls = Sized(v.Nulls, v.Len())
		clear(v.Nulls)
	}
	v.Nulls[i] = true
}

// Bytes returns value i of a vector in the Bytes form, without copying it.
func (v *Vector) Bytes(i int) []byte {
	s := v.Spans[i]
	return v.Data[s.Off : s.Off+s.Len : s.Off+s.Len]
}

// Value returns value i. Its bytes are v's.
func (v *Vector) Value(i int) types.Value {
	switch {
	case v.IsNull(i):
		return types.Null
	case v.Form == types.Ints:
		return types.Value{Int: v.Ints[i], Scale: v.Scale}
	case v.Form == types.Floats:
		return types.Value{Float: v.Floats[i]}
	case v.Kind == types.Numeric:
		return fromWide(v.Bytes(i))
	default:
		return types.Value{Bytes: v.Bytes(i)}
	}
}

// Load sets *x to Value(i), and is quicker in a loop since it copies no whole Value.
func (v *Vector) Load(i int, x *types.Value) {
	*x = types.Value{}
	switch {
	case v.IsNull(i):
		x.Null = true
	case v.Form == types.Ints:
		x.Int, x.Scale = v.Ints[i], v.Scale
	case v.Form == types.Bytes && v.Kind != types.Numeric:
		x.Bytes = v.Bytes(i)
	default:
		*x = v.Value(i)
	}
}

// Identical reports whether value i of v, which is not in the Floats form, has the
// same bits as value j of a vector with its form and scale.
func (v *Vector) Identical(i int, other *Vector, j int) bool {
	switch {
	case v.IsNull(i) || other.IsNull(j):
		return v.IsNull(i) == other.IsNull(j)
	case v.Form == types.Ints:
		return v.Ints[i] == other.Ints[j]
	default:
		return bytes.Equal(v.Bytes(i), other.Bytes(j))
	}
}

// Append adds a copy of x.
func (v *Vector) Append(x types.Value) {
	switch {
	case x.Null:
		v.AppendNull()
	case v.Kind == types.Numeric:
		v.appendNumeric(x)
	case v.Form == types.Ints:
		v.AppendInt(x.Int)
	case v.Form == types.Floats:
		v.Floats = append(v.Floats, x.Float)
		v.appendNotNull()
	default:
		v.AppendBytes(x.Bytes)
	}
}

// AppendInt adds a value to a vector in the Ints form.
func (v *Vector) AppendInt(n int64) {
	v.Ints = append(v.Ints, n)
	v.appendNotNull()
}

// AppendBytes adds a copy of b to a vector in the Bytes form.
func (v *Vector) AppendBytes(b []byte) {
	v.Spans = append(v.Spans, Span{uint32(len(v.Data)), uint32(len(b))})
	v.Data = append(v.Data, b...)
	v.appendNotNull()
}

// AppendNull adds a NULL.
func (v *Vector) AppendNull() {
	switch v.Form {
	case types.Ints:
		v.Ints = append(v.Ints, 0)
	case types.Floats:
		v.Floats = append(v.Floats, 0)
	case types.Bytes:
		v.Spans = append(v.Spans, Span{})
	}
	v.appendNotNull()
	v.SetNull(v.Len() - 1)
}

func (v *Vector) appendNotNull() {
	if len(v.Nulls) > 0 {
		v.Nulls = append(v.Nulls, false)
	}
}

func (v *Vector) appendNumeric(x types.Value) {
	if v.Form == types.Ints {
		if len(x.Bytes) == 0 && v.adoptScale(x.Scale) {
			v.AppendInt(x.Int)
			return
		}
		v.widen()
	}
	v.appendWide(x)
	v.appendNotNull()
}

// adoptScale reports whether v can take integers at the scale.
func (v *Vector) adoptScale(scale int16) bool {
	if !v.scaled {
		v.Scale, v.scaled = scale, true
	}
	return v.Scale == scale
}

func (v *Vector) widen() {
	for _, n := range v.Ints {
		v.appendWide(types.Value{Int: n, Scale: v.Scale})
	}
	v.Form, v.Scale, v.Ints = types.Bytes, 0, v.Ints[:0]
}

// A wide slot is a tag, then either a scale and an integer or a big value.
const (
	wideScaled = iota
	wideBig
)

func (v *Vector) appendWide(x types.Value) {
	off := len(v.Data)
	if len(x.Bytes) > 0 {
		v.Data = append(append(v.Data, wideBig), x.Bytes...)
	} else {
		v.Data = binary.AppendUvarint(append(v.Data, wideScaled), uint64(x.Scale))
		v.Data = binary.AppendVarint(v.Data, x.Int)
	}
	v.Spans = append(v.Spans, Span{uint32(off), uint32(len(v.Data) - off)})
}

func isWide(b []byte) bool {
	d := NewDecoder(b)
	if d.Byte() != wideBig {
		d.Uint()
	}
	return d.Len() > 0
}

func fromWide(b []byte) types.Value {
	if b[0] == wideBig {
		return types.Value{Bytes: b[1:]}
	}
	scale, n := binary.Uvarint(b[1:])
	coefficient, _ := binary.Varint(b[1+n:])
	return types.Value{Int: coefficient, Scale: int16(scale)}
}
