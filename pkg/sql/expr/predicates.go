package expr

import (
	"cmp"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var comparisons = []struct {
	name string
	Comparison
}{{"=", Equals}, {"<>", notEqual}, {"<", Less}, {"<=", LessOrEqual}, {">", Greater}, {">=", GreaterOrEqual}}

func (r *registry) declarePredicates() {
	ordered := slices.Concat(numberKinds, timeKinds, []types.Kind{
		types.Bool, types.Text, types.Bpchar, types.Name, types.Bytea, types.UUID, types.Interval, types.Oid, types.JSONB,
		types.Time, types.Timetz, types.Char, types.Enum,
	})
	for _, op := range comparisons {
		compare := func(c *call, a []types.Value) (types.Value, error) {
			return types.IntValue(op.test(c.kind(0), a[0], a[1])), nil
		}
		for _, k := range ordered {
			r.operator(op.name, signature{k, k}, types.Bool, compare).comparison = op.Comparison
		}
		for _, k := range []types.Kind{anyArray, types.Record} {
			f := r.operator(op.name, signature{k, k}, types.Bool, compare)
			f.comparison, f.compares = op.Comparison, op.Comparison
		}
		if op.Comparison == Equals || op.Comparison == notEqual {
			r.operator(op.name, signature{types.Xid, types.Xid}, types.Bool, compare).comparison = op.Comparison
			r.operator(op.name, signature{types.Xid, types.Int4}, types.Bool, compare)
		}
	}

	for _, t := range []struct {
		Test
		arg                     types.Kind
		ifNull, ifFalse, ifTrue int64
	}{
		{IsNull, anyKind, 1, 0, 0}, {IsNotNull, anyKind, 0, 1, 1},
		{IsUnknown, types.Bool, 1, 0, 0}, {IsNotUnknown, types.Bool, 0, 1, 1},
		{IsTrue, types.Bool, 0, 0, 1}, {IsNotTrue, types.Bool, 1, 1, 0},
		{IsFalse, types.Bool, 0, 1, 0}, {IsNotFalse, types.Bool, 1, 0, 1},
	} {
		f := r.add(asKeyword, string(t.Test), signature{t.arg}, types.Bool, test(t.ifNull, t.ifFalse, t.ifTrue)).onNulls()
		if t.ifFalse == t.ifTrue {
			f.with(nullTestKernel(t.ifNull))
		}
	}

	r.add(asKeyword, isDistinctFrom, nil, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
		return types.BoolValue(a[0].Null != a[1].Null || !a[0].Null && !c.equal(a)), nil
	}).onNulls()
	r.add(asSpecial, "NULLIF", nil, anyKind, func(c *call, a []types.Value) (types.Value, error) {
		if c.equal(a) {
			return types.Null, nil
		}
		return a[0], nil
	}).onNulls()
	r.add(asSpecial, "GREATEST", nil, anyKind, extreme(Greater)).onNulls()
	r.add(asSpecial, "LEAST", nil, anyKind, extreme(Less)).onNulls()
}

// test returns 1 if two values that are not NULL satisfy c, and otherwise 0.
func (c Comparison) test(kind types.Kind, a, b types.Value) int {
	return c.holds(cmp.Compare(types.Compare(kind, a, b), 0))
}

// equal reports whether the first two arguments are equal, and not NULL.
func (c *call) equal(a []types.Value) bool {
	return !a[0].Null && !a[1].Null && types.Compare(c.kind(1), a[0], a[1]) == 0
}

func test(ifNull, ifFalse, ifTrue int64) body {
	return func(_ *call, a []types.Value) (types.Value, error) {
		switch {
		case a[0].Null:
			return types.IntValue(ifNull), nil
		case a[0].Int == 0:
			return types.IntValue(ifFalse), nil
		default:
			return types.IntValue(ifTrue), nil
		}
	}
}

func nullTestKernel(ifNull int64) kernel {
	return func(_ *call, out *vector.Vector, args []*vector.Vector) bool {
		for i := range out.Ints {
			out.Ints[i] = int64(bit(!args[0].IsNull(i))) ^ ifNull
		}
		return true
	}
}

func extreme(keep Comparison) body {
	return func(c *call, args []types.Value) (types.Value, error) {
		best := types.Null
		for _, x := range args {
			if best.Null || !x.Null && keep.test(c.kind(0), x, best) != 0 {
				best = x
			}
		}
		return best, nil
	}
}
