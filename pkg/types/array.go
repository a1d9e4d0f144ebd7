package types

// An array's Bytes are the list of its elements, last subscript fastest, then
// the bounds of each dimension, then the number of dimensions. An empty array
// has no dimensions and no bytes.

import (
	"iter"
	"math"

	"drupe/pkg/pgerror"
)

// MaxDimensions is the most that an array may have.
const MaxDimensions = 6

// maxElements is as many as fit in MaxBytes if all are NULL.
const maxElements = MaxBytes / endSize

// Dimension is the range of one subscript.
type Dimension struct{ Lower, Len int32 }

// Upper returns the last subscript.
func (d Dimension) Upper() int32 { return d.Lower + d.Len - 1 }

// Array reads an array.
type Array struct {
	Element Kind
	// Rank counts the dimensions.
	Rank       int
	dimensions [MaxDimensions]Dimension
	elements   list
}

// ArrayOf opens a value of an array kind. NULL reads as empty.
func ArrayOf(k Kind, v Value) Array {
	a := Array{Element: k.Element()}
	if len(v.Bytes) == 0 {
		return a
	}
	b, n := v.Bytes[:len(v.Bytes)-1], 1
	a.Rank = int(v.Bytes[len(b)])
	for i := a.Rank - 1; i >= 0; i-- {
		d := &a.dimensions[i]
		b, d.Len = lastWord(b)
		b, d.Lower = lastWord(b)
		n *= int(d.Len)
	}
	a.elements = listOf(b, n)
	return a
}

// Dimensions returns the bounds of each dimension, outermost first.
func (a *Array) Dimensions() []Dimension { return a.dimensions[:a.Rank] }

// Len counts the elements in all dimensions.
func (a *Array) Len() int { return a.elements.len() }

// At returns element i of all, counting from zero.
func (a *Array) At(i int) Value { return a.elements.at(i, a.Element) }

// All gives the elements in order.
func (a Array) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; i < a.Len() && yield(a.At(i)); {
			i++
		}
	}
}

// AddElements appends all of an array's elements.
func (b *Builder) AddElements(a *Array) {
	for i := range a.Len() {
		b.Add(a.Element, a.At(i))
	}
}

// Array returns the array of the values that were added, which must be as many
// as the dimensions hold. With none given it has one, which starts at 1.
func (b *Builder) Array(dimensions ...Dimension) (Value, error) {
	switch {
	case b.Len() == 0:
		return Value{}, nil
	case b.Size() > MaxBytes:
		return Value{}, ArrayTooBig()
	case len(dimensions) == 0:
		dimensions = []Dimension{{1, int32(b.Len())}}
	}
	if _, err := CountElements(dimensions); err != nil {
		return Value{}, err
	}
	words := make([]int32, 0, 2*MaxDimensions)
	for _, d := range dimensions {
		words = append(words, d.Lower, d.Len)
	}
	b.data = b.seal(words...).Bytes
	b.data = append(b.data, byte(len(dimensions)))
	return Value{Bytes: b.data}, nil
}

// CountElements checks that an array can have the dimensions, and returns how
// many elements they hold.
func CountElements(dimensions []Dimension) (int, error) {
	if err := CheckRank(len(dimensions)); err != nil {
		return 0, err
	}
	n := min(1, len(dimensions))
	for _, d := range dimensions {
		if n *= int(d.Len); d.Len < 0 || n > maxElements {
			return 0, ArrayTooBig()
		}
		if int64(d.Lower)+int64(d.Len) > math.MaxInt32 {
			return 0, pgerror.New(pgerror.ProgramLimitExceeded, "array lower bound is too large: %d", d.Lower)
		}
	}
	return n, nil
}

// CheckRank refuses more dimensions than an array may have.
func CheckRank(rank int) error {
	if rank > MaxDimensions {
		return pgerror.New(pgerror.ProgramLimitExceeded,
			"number of array dimensions (%d) exceeds the maximum allowed (%d)", rank, MaxDimensions)
	}
	return nil
}

// ArrayTooBig is the error for an array beyond MaxBytes.
func ArrayTooBig() error {
	return pgerror.New(pgerror.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", MaxBytes)
}

// Map returns the array of the same shape whose elements, of kind to, f makes
// from those of a that are not NULL.
func (b *Builder) Map(a *Array, to Kind, f func(Value) (Value, error)) (_ Value, err error) {
	b.Reset()
	for i := range a.Len() {
		v := a.At(i)
		if !v.Null {
			if v, err = f(v); err != nil {
				return Value{}, err
			}
		}
		if b.Add(to, v); b.Size() > MaxBytes {
			break
		}
	}
	return b.Array(a.Dimensions()...)
}

func fitArray(t Type, array Value, explicit bool, scratch *[]byte) (Value, error) {
	a := ArrayOf(t.Kind, array)
	return new(Builder).Map(&a, a.Element, func(v Value) (Value, error) { return Fit(t.Element(), v, explicit, scratch) })
}
