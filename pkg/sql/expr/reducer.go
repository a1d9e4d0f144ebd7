package expr

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

func (r *registry) declareReducers() {
	for _, k := range slices.Concat(numberKinds, timeKinds, []types.Kind{types.Oid, types.Interval, types.Time, types.Timetz, types.Text, types.Bpchar, types.Enum, anyArray}) {
		r.aggregate("min", signature{k}, k, reducing(Less)).onParts(Less)
		r.aggregate("max", signature{k}, k, reducing(Greater)).onParts(Greater)
	}
	r.aggregate("bool_and", signature{types.Bool}, types.Bool, reducing(Less))
	r.aggregate("every", signature{types.Bool}, types.Bool, reducing(Less))
	r.aggregate("bool_or", signature{types.Bool}, types.Bool, reducing(Greater))
}

func reducing(keep Comparison) aggregation {
	return aggregation{states: resultAsState, accumulate: func(a *Aggregate) Accumulator {
		return &reducer{kind: a.Type.Kind, keep: keep}
	}}
}

// valueBytes is the size of a types.Value, apart from its bytes.
const valueBytes = 48

// reducer is sum, min or max: an aggregate whose state is its result so far.
//
// A group's result is in two parts, either of which may be absent. The machine
// part is one number, and takes in all that it can. The boxed part takes the
// rest: bytes, numerics at another scale, and sums that would overflow.
type reducer struct {
	kind types.Kind // of the result
	keep Comparison // Less for min, Greater for max, zero for sum

	present []bool // whether a group has a machine part
	ints    []int64
	floats  []float64
	scale   int16 // of ints, fixed by the first value
	scaled  bool

	boxed      []types.Value // no longer than the last group that needs it
	boxedBytes int
}

func (r *reducer) Size() int { return 9*len(r.present) + valueBytes*len(r.boxed) + r.boxedBytes }

func (r *reducer) Reset(*Env) {
	r.boxedBytes = 0
	r.present, r.ints, r.floats, r.boxed, r.scaled = r.present[:0], r.ints[:0], r.floats[:0], nil, false
}

func (r *reducer) Grow(groups int) {
	r.present = grown(r.present, groups)
	switch r.kind.Form() {
	case types.Ints:
		r.ints = grown(r.ints, groups)
	case types.Floats:
		r.floats = grown(r.floats, groups)
	}
}

func (r *reducer) Merge(groups []int32, rows int, states []*vector.Vector) error {
	return r.Add(groups, rows, states)
}

func (r *reducer) Add(groups []int32, rows int, args []*vector.Vector) error {
	v := args[0]
	if rows == 0 {
		return nil
	}
	if v.Form == types.Ints && !r.scaled {
		r.scale, r.scaled = v.Scale, len(v.Nulls) == 0 || slices.Contains(v.Nulls, false)
	}
	switch {
	case v.Form == types.Floats:
		return r.addFloats(groups, v.Floats[:rows], v.Nulls)
	case v.Form == types.Ints && v.Scale == r.scale && r.keep == 0:
		return r.sumInts(groups, v.Ints[:rows], v.Nulls)
	case v.Form == types.Ints && v.Scale == r.scale:
		r.keepInts(groups, v.Ints[:rows], v.Nulls)
		return nil
	}
	for i := range rows {
		if err := r.box(groupOf(groups, i), v.Value(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reducer) sumInts(groups []int32, xs []int64, nulls []bool) error {
	if groups == nil && len(nulls) == 0 {
		if sum, ok := total(r.ints[0], xs); ok {
			r.ints[0], r.present[0] = sum, true
			return nil
		}
	}
	for done := 0; ; {
		if done = addToGroups(r.ints, r.present, groups, xs, nulls, done); done == len(xs) {
			return nil
		}
		g := groupOf(groups, done)
		if err := r.box(g, types.Value{Int: r.ints[g], Scale: r.scale}); err != nil {
			return err
		}
		r.ints[g] = 0
	}
}

// total adds xs to sum, unless that overflows on the way.
func total(sum int64, xs []int64) (int64, bool) {
	var overflow int64
	for _, x := range xs {
		next := sum + x
		overflow |= (sum ^ next) & (x ^ next)
		sum = next
	}
	return sum, overflow >= 0
}

// addToGroups adds xs[from:] to their sums, and returns the index of the first
// that would overflow, or len(xs). It calls nothing, to keep all in registers.
func addToGroups(sums []int64, present []bool, groups []int32, xs []int64, nulls []bool, from int) int {
	present = present[:len(sums)]
	for i := from; i < len(xs); i++ {
		if i < len(nulls) && nulls[i] {
			continue
		}
		g, x := groupOf(groups, i), xs[i]
		next := sums[g] + x
		if (sums[g]^next)&(x^next) < 0 {
			return i
		}
		sums[g], present[g] = next, true
	}
	return len(xs)
}

func (r *reducer) keepInts(groups []int32, xs []int64, nulls []bool) {
	best, present := r.ints, r.present
	reverse := -int64(bit(r.keep == Less)) // complementing reverses the order
	for i, x := range xs {
		if i < len(nulls) && nulls[i] {
			continue
		}
		if g := groupOf(groups, i); x^reverse > best[g]^reverse || !present[g] {
			best[g], present[g] = x, true
		}
	}
}

func (r *reducer) addFloats(groups []int32, xs []float64, nulls []bool) error {
	if groups == nil && len(nulls) == 0 && r.keep == 0 && r.kind == types.Float8 && r.present[0] {
		sum := r.floats[0]
		for _, x := range xs {
			sum += x
		}
		if isFinite(sum) {
			r.floats[0] = sum
			return nil
		}
	}
	for i, x := range xs {
		if i < len(nulls) && nulls[i] {
			continue
		}
		g := groupOf(groups, i)
		switch was := r.floats[g]; {
		case !r.present[g]:
			r.floats[g], r.present[g] = x, true
		case r.keep == 0:
			r.floats[g] = roundTo(r.kind, was+x)
			if !isFinite(r.floats[g]) && isFinite(was) && isFinite(x) {
				return errFloatOverflow()
			}
		case r.keep.holds(orderFloats(x, was)) != 0:
			r.floats[g] = x
		}
	}
	return nil
}

// box takes x into a group's boxed part.
func (r *reducer) box(g int32, x types.Value) error {
	for len(r.boxed) <= int(g) {
		r.boxed = append(r.boxed, types.Null)
	}
	if sum := &r.boxed[g]; r.keep == 0 && r.kind == types.Numeric && !sum.Null && !x.Null && types.AddInPlace(sum, &x) {
		return nil
	}
	was := r.boxed[g]
	x, err := r.combine(was, x)
	x.Bytes = append(was.Bytes[:0], x.Bytes...)
	r.boxed[g] = x
	r.boxedBytes += cap(x.Bytes) - cap(was.Bytes)
	return err
}

func (r *reducer) combine(a, b types.Value) (types.Value, error) {
	switch {
	case b.Null:
		return a, nil
	case a.Null:
		return b, nil
	case r.keep != 0:
		if r.keep.test(r.kind, a, b) != 0 {
			return a, nil
		}
		return b, nil
	case r.kind == types.Numeric:
		return types.AddNumeric(a, b)
	case r.kind == types.Interval:
		d, err := types.DurationOf(a).Add(types.DurationOf(b))
		return d.Value(), err
	default:
		sum, overflow := add(a.Int, b.Int)
		return checkedInt(r.kind, sum, overflow)
	}
}

func (r *reducer) result(g int) (types.Value, error) {
	x := types.Null
	switch {
	case !r.present[g]:
	case r.kind.Form() == types.Floats:
		x = types.Value{Float: r.floats[g]}
	default:
		x = types.Value{Int: r.ints[g], Scale: r.scale}
	}
	if g < len(r.boxed) {
		return r.combine(x, r.boxed[g])
	}
	return x, nil
}

func (r *reducer) States(from, to int, out []*vector.Vector) error {
	return r.Results(from, to, out[0])
}

func (r *reducer) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, r.kind, from, to, r.result)
}
