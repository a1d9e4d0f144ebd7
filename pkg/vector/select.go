package vector

import (
	"slices"

	"drupe/pkg/types"
)

// Selection lists row numbers. Where one is an argument, nil means every row.
type Selection []int32

// Count returns how many rows s selects out of all.
func (s Selection) Count(all int) int {
	if s == nil {
		return all
	}
	return len(s)
}

// Row returns the i-th selected row.
func (s Selection) Row(i int) int {
	if s == nil {
		return i
	}
	return int(s[i])
}

// Range returns the rows from one to just before another, in s's array if it has room.
func (s Selection) Range(from, to int) Selection {
	s = Sized(s, to-from)
	for i := range s {
		s[i] = int32(from + i)
	}
	return s
}

func appendSelected[T any](dst, src []T, sel Selection) []T {
	if sel == nil {
		return append(dst, src...)
	}
	n := len(dst)
	dst = slices.Grow(dst, len(sel))[:n+len(sel)]
	out := dst[n:][:len(sel)]
	for i, row := range sel {
		out[i] = src[row]
	}
	return dst
}

// Select sets v to the selected rows of src, whose bytes it borrows.
func (v *Vector) Select(src *Vector, sel Selection) {
	v.Reset(src.Kind)
	v.Form, v.Scale, v.scaled = src.Form, src.Scale, true
	switch src.Form {
	case types.Ints:
		v.Ints = appendSelected(v.Ints, src.Ints, sel)
	case types.Floats:
		v.Floats = appendSelected(v.Floats, src.Floats, sel)
	case types.Bytes:
		v.Spans = appendSelected(v.Spans, src.Spans, sel)
		v.Borrow(src.Data)
	}
	if len(src.Nulls) > 0 {
		v.Nulls = appendSelected(v.Nulls, src.Nulls, sel)
	}
}

// Slice makes v a view of src's values in [from, to), which is only to be read.
func (v *Vector) Slice(src *Vector, from, to int) {
	v.Kind, v.Form, v.Scale, v.Data = src.Kind, src.Form, src.Scale, src.Data
	v.Ints, v.Floats = part(src.Ints, from, to), part(src.Floats, from, to)
	v.Spans, v.Nulls = part(src.Spans, from, to), part(src.Nulls, from, to)
}

func part[T any](s []T, from, to int) []T {
	if len(s) == 0 {
		return nil
	}
	return s[from:to]
}

// Repeat sets v to n copies of x.
func (v *Vector) Repeat(kind types.Kind, x types.Value, n int) {
	v.Reset(kind)
	if n == 0 {
		return
	}
	v.Append(x)
	v.Ints, v.Floats = repeatFirst(v.Ints, n), repeatFirst(v.Floats, n)
	v.Spans, v.Nulls = repeatFirst(v.Spans, n), repeatFirst(v.Nulls, n)
}

func repeatFirst[T any](s []T, n int) []T {
	if len(s) == 0 {
		return s
	}
	s = slices.Grow(s, n-1)[:n]
	for i := range s {
		s[i] = s[0]
	}
	return s
}

// AppendRows adds copies of the selected rows of src, which has v's kind.
func (v *Vector) AppendRows(src *Vector, sel Selection) {
	before, n := v.Len(), sel.Count(src.Len())
	if n == 0 {
		return
	}
	if v.Form != src.Form || v.Kind == types.Numeric && v.Form == types.Ints && !v.adoptScale(src.Scale) {
		for i := range n {
			v.Append(src.Value(sel.Row(i)))
		}
		return
	}
	switch v.Form {
	case types.Ints:
		v.Ints = appendSelected(v.Ints, src.Ints, sel)
	case types.Floats:
		v.Floats = appendSelected(v.Floats, src.Floats, sel)
	case types.Bytes:
		v.Spans = appendSelected(v.Spans, src.Spans, sel)
		for i, s := range v.Spans[before:] {
			v.Spans[before+i].Off = uint32(len(v.Data))
			v.Data = append(v.Data, src.Data[s.Off:s.Off+s.Len]...)
		}
	}
	if len(src.Nulls) > 0 {
		v.Nulls = appendSelected(padNulls(v.Nulls, before), src.Nulls, sel)
	} else if len(v.Nulls) > 0 {
		v.Nulls = padNulls(v.Nulls, before+n)
	}
}

func padNulls(nulls []bool, n int) []bool {
	return append(nulls, make([]bool, n-len(nulls))...)
}
