package expr

// The loops from which kernels are made. Each passes over NULLs, and gives up at
// the first row that its function fails on.

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// shared returns the value that all rows of an argument have, unless it is NULL.
func shared(v *vector.Vector) (x types.Value, ok bool) {
	return v.Value(0), len(v.Nulls) == 0 && allEqual(v.Spans) && allEqual(v.Ints) && len(v.Floats) <= 1
}

func allEqual[T comparable](s []T) bool {
	return !slices.ContainsFunc(s, func(x T) bool { return x != s[0] })
}

// mapInts is for an argument and a result in the Ints form.
func mapInts(out, in *vector.Vector, f func(int64) (int64, error)) bool {
	var err error
	for i := 0; i < len(in.Ints) && err == nil; i++ {
		if !in.IsNull(i) {
			out.Ints[i], err = f(in.Ints[i])
		}
	}
	return err == nil
}

// measure is for a string argument and a result in the Ints form.
func measure(out, in *vector.Vector, f func(s []byte) (int64, error)) bool {
	var err error
	for i := 0; i < len(in.Spans) && err == nil; i++ {
		if !in.IsNull(i) {
			out.Ints[i], err = f(in.Bytes(i))
		}
	}
	return err == nil
}

// narrow is for a result that is a part of its argument, whose bytes it shares.
func narrow(out, in *vector.Vector, bounds func(s []byte) (start, end int)) bool {
	out.Borrow(in.Data)
	for i, span := range in.Spans {
		if !in.IsNull(i) {
			start, end := bounds(in.Bytes(i))
			out.Spans[i] = vector.Span{Off: span.Off + uint32(start), Len: uint32(end - start)}
		}
	}
	return true
}

// build is for a result that is appended row by row. It leaves large values to the
// body, which charges for them.
func build(out *vector.Vector, args []*vector.Vector, appendRow func(dst []byte, row int) ([]byte, error)) bool {
	for _, arg := range args {
		if len(arg.Data) > ampleBytes {
			return false
		}
		addNulls(out, arg)
	}
	var err error
	for i := range out.Spans {
		if start := len(out.Data); !out.IsNull(i) {
			if out.Data, err = appendRow(out.Data, i); err != nil || len(out.Data) > ampleBytes {
				return false
			}
			out.Spans[i] = vector.Span{Off: uint32(start), Len: uint32(len(out.Data) - start)}
		}
	}
	return true
}
