package expr

// Functions that only the planner calls.

import (
	"sync/atomic"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	onlyRow   = "only_row"
	serial    = "row_serial"
	image     = "row_image"
	unchanged = "unchanged"
	elements  = "elements"
)

func (r *registry) declarePlanned() {
	r.add(asSpecial, elements, nil, anyKind, nil).is(Volatile)
	r.add(asSpecial, onlyRow, nil, anyKind, func(_ *call, a []types.Value) (types.Value, error) {
		if !a[0].Null && a[0].Int > 1 {
			return types.Null, pgerror.New(pgerror.CardinalityViolation, "more than one row returned by a subquery used as an expression")
		}
		return a[1], nil
	}).onNulls()
	r.add(asSpecial, serial, nil, types.Int8, func(c *call, _ []types.Value) (types.Value, error) {
		return types.IntValue(takeSerials(c, 1)), nil
	}).is(Volatile).with(func(c *call, out *vector.Vector, _ []*vector.Vector) bool {
		first := takeSerials(c, len(out.Ints))
		for i := range out.Ints {
			out.Ints[i] = first + int64(i)
		}
		return true
	})
	r.add(asSpecial, image, nil, types.Bytea, func(c *call, a []types.Value) (types.Value, error) {
		b := c.buf[:0]
		for _, v := range a {
			b = vector.AppendValue(b, v)
		}
		return c.keep(b)
	}).onNulls()
	r.add(asSpecial, unchanged, nil, types.Bool, func(_ *call, a []types.Value) (types.Value, error) {
		if !identical(a[0], a[1]) {
			return types.Null, pgerror.New(pgerror.SerializationFailure, "could not serialize access due to concurrent update").
				WithDetail("A column that the statement joins the row by has changed.")
		}
		return types.BoolValue(true), nil
	}).onNulls()
}

var lastSerial atomic.Int64

// takeSerials returns the first of n numbers, whose high bits name the node.
func takeSerials(c *call, n int) int64 {
	const counterBits = 52
	return int64(c.env.Content+1)<<counterBits + lastSerial.Add(int64(n)) - int64(n)
}

// OnlyRow returns the value of a scalar subquery that gave so many rows. Too many
// are an error only where the value is used, as in PostgreSQL.
func OnlyRow(rows, value *Expr) *Expr {
	return newCall(builtins.only(asSpecial, onlyRow), value.Type, rows, value)
}

// Elements stands, in a list of values, for all those of an array. It is never
// evaluated, and not fixed.
func Elements(array *Expr) *Expr {
	return newCall(builtins.only(asSpecial, elements), array.Type.Element(), array)
}

// AsElements is the inverse of Elements. It gives nil for anything else.
func AsElements(e *Expr) *Expr {
	if e.Op != Call || e.function().name != elements {
		return nil
	}
	return e.Args[0]
}

// Serial returns a bigint that differs for each row, on all nodes.
func Serial() *Expr { return newCall(builtins.only(asSpecial, serial), types.Int8.Type()) }

// IsSerial reports whether e is what Serial returns.
func IsSerial(e *Expr) bool { return e.Op == Call && e.function().name == serial }

// Image returns bytes that are equal just when the values, of any types, are the very same.
func Image(values ...*Expr) *Expr {
	return newCall(builtins.only(asSpecial, image), types.Bytea.Type(), values...)
}

// Unchanged is true if two values are the very same, and otherwise fails with 40001.
func Unchanged(now, before *Expr) *Expr {
	return newCall(builtins.only(asSpecial, unchanged), types.Bool.Type(), now, before)
}
