package expr

import (
	"cmp"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var counting = aggregation{states: resultAsState, accumulate: func(*Aggregate) Accumulator { return &counter{} }}

func (r *registry) declareSums() {
	r.aggregate("count", nil, types.Int8, counting).ofNothingIs(types.IntValue(0))
	r.aggregate("count", signature{anyKind}, types.Int8, counting).ofNothingIs(types.IntValue(0))
	averaging := aggregation{
		states:     func(a *Aggregate) []types.Type { return []types.Type{a.Type, types.Int8.Type()} },
		accumulate: func(a *Aggregate) Accumulator { return &averager{sums: reducer{kind: a.Type.Kind}} },
	}
	for _, k := range []struct{ arg, sum, avg types.Kind }{
		{types.Int2, types.Int8, types.Numeric},
		{types.Int4, types.Int8, types.Numeric},
		{types.Int8, types.Numeric, types.Numeric},
		{types.Numeric, types.Numeric, types.Numeric},
		{types.Float4, types.Float4, types.Float8},
		{types.Float8, types.Float8, types.Float8},
		{types.Interval, types.Interval, types.Interval},
	} {
		r.aggregate("sum", signature{k.arg}, k.sum, reducing(0))
		r.aggregate("avg", signature{k.arg}, k.avg, averaging)
	}
}

// counter is count.
type counter struct{ counts []int64 }

func (c *counter) Reset(*Env)      { c.counts = c.counts[:0] }
func (c *counter) Size() int       { return 8 * len(c.counts) }
func (c *counter) Grow(groups int) { c.counts = grown(c.counts, groups) }

func (c *counter) Add(groups []int32, rows int, args []*vector.Vector) error {
	counts := c.counts
	switch {
	case len(args) > 0 && len(args[0].Nulls) > 0:
		for i, null := range args[0].Nulls[:rows] {
			counts[groupOf(groups, i)] += int64(bit(!null))
		}
	case groups != nil:
		for _, g := range groups[:rows] {
			counts[g]++
		}
	case rows > 0:
		counts[0] += int64(rows)
	}
	return nil
}

func (c *counter) Merge(groups []int32, rows int, states []*vector.Vector) error {
	for i, n := range states[0].Ints[:rows] {
		c.counts[groupOf(groups, i)] += n
	}
	return nil
}

func (c *counter) States(from, to int, out []*vector.Vector) error {
	return c.Results(from, to, out[0])
}

func (c *counter) Results(from, to int, out *vector.Vector) error {
	out.Resize(types.Int8, to-from)
	copy(out.Ints, c.counts[from:to])
	return nil
}

// averager is avg: a sum and a count.
type averager struct {
	sums   reducer
	counts counter
}

func (a *averager) Reset(env *Env) {
	a.sums.Reset(env)
	a.counts.Reset(env)
}

func (a *averager) Size() int { return a.sums.Size() + a.counts.Size() }

func (a *averager) Grow(groups int) {
	a.sums.Grow(groups)
	a.counts.Grow(groups)
}

func (a *averager) Add(groups []int32, rows int, args []*vector.Vector) error {
	return cmp.Or(a.sums.Add(groups, rows, args), a.counts.Add(groups, rows, args))
}

func (a *averager) Merge(groups []int32, rows int, states []*vector.Vector) error {
	return cmp.Or(a.sums.Merge(groups, rows, states), a.counts.Merge(groups, rows, states[1:]))
}

func (a *averager) States(from, to int, out []*vector.Vector) error {
	return cmp.Or(a.sums.States(from, to, out), a.counts.States(from, to, out[1:]))
}

func (a *averager) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, a.sums.kind, from, to, func(g int) (types.Value, error) {
		sum, err := a.sums.result(g)
		if err != nil || sum.Null {
			return sum, err
		}
		return mean(a.sums.kind, sum, a.counts.counts[g])
	})
}

func mean(kind types.Kind, sum types.Value, count int64) (types.Value, error) {
	switch kind {
	case types.Numeric:
		return types.DivNumeric(sum, types.IntValue(count))
	case types.Interval:
		d, err := types.DurationOf(sum).Div(float64(count))
		return d.Value(), err
	default:
		return types.Value{Float: sum.Float / float64(count)}, nil
	}
}
