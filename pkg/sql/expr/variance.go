package expr

import (
	"cmp"
	"math"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// spread is one of the four measures of how values vary.
type spread struct {
	sample bool // it divides by one less than the count
	root   bool
}

func (r *registry) declareVariances() {
	declare := func(name string, s spread) {
		for _, k := range floatKinds {
			r.aggregate(name, signature{k}, types.Float8, ofMoments(s.ofFloats))
		}
		for _, k := range []types.Kind{types.Int2, types.Int4, types.Int8, types.Numeric} {
			r.aggregate(name, signature{k}, types.Numeric, aggregation{
				states: func(a *Aggregate) []types.Type { return []types.Type{a.Type, types.Int8.Type(), a.Type} },
				accumulate: func(*Aggregate) Accumulator {
					sums := reducer{kind: types.Numeric}
					return &exactSpread{spread: s, averager: averager{sums: sums}, squares: sums}
				},
			})
		}
	}
	declare("var_pop", spread{})
	declare("var_samp", spread{sample: true})
	declare("variance", spread{sample: true})
	declare("stddev_pop", spread{root: true})
	declare("stddev_samp", spread{sample: true, root: true})
	declare("stddev", spread{sample: true, root: true})
}

func (s spread) ofFloats(m *moments) types.Value {
	divisor := m.n - float64(bit(s.sample))
	if s.root {
		return floatIf(divisor > 0, math.Sqrt(m.x.squares/divisor))
	}
	return floatIf(divisor > 0, m.x.squares/divisor)
}

// exactSpread is a spread of integers or numerics, from their sum, their count
// and the sum of their squares.
type exactSpread struct {
	spread
	averager
	squares reducer
	squared vector.Vector
}

func (e *exactSpread) Size() int { return e.averager.Size() + e.squares.Size() }

func (e *exactSpread) Reset(env *Env) {
	e.averager.Reset(env)
	e.squares.Reset(env)
}

func (e *exactSpread) Grow(groups int) {
	e.averager.Grow(groups)
	e.squares.Grow(groups)
}

func (e *exactSpread) Add(groups []int32, rows int, args []*vector.Vector) error {
	if err := e.square(args[0], rows); err != nil {
		return err
	}
	return cmp.Or(e.averager.Add(groups, rows, args), e.squares.Add(groups, rows, []*vector.Vector{&e.squared}))
}

func (e *exactSpread) square(v *vector.Vector, rows int) error {
	if e.squared.Resize(types.Numeric, rows); multiplyKernel(nil, &e.squared, []*vector.Vector{v, v}) {
		addNulls(&e.squared, v)
		return nil
	}
	return fillResults(&e.squared, types.Numeric, 0, rows, func(i int) (types.Value, error) {
		if v.IsNull(i) {
			return types.Null, nil
		}
		return types.MulNumeric(v.Value(i), v.Value(i))
	})
}

func (e *exactSpread) Merge(groups []int32, rows int, states []*vector.Vector) error {
	return cmp.Or(e.averager.Merge(groups, rows, states), e.squares.Merge(groups, rows, states[2:]))
}

func (e *exactSpread) States(from, to int, out []*vector.Vector) error {
	return cmp.Or(e.averager.States(from, to, out), e.squares.States(from, to, out[2:]))
}

func (e *exactSpread) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, types.Numeric, from, to, e.result)
}

// result is (n·Σx² − (Σx)²) / (n·divisor).
func (e *exactSpread) result(g int) (types.Value, error) {
	count := e.counts.counts[g]
	n, divisor := types.IntValue(count), types.IntValue(count-int64(bit(e.sample)))
	if divisor.Int <= 0 {
		return types.Null, nil
	}
	var failure error
	check := func(x types.Value, err error) types.Value {
		failure = cmp.Or(failure, err)
		return x
	}
	sum, squares := check(e.sums.result(g)), check(e.squares.result(g))
	excess := check(types.SubNumeric(check(types.MulNumeric(n, squares)), check(types.MulNumeric(sum, sum))))
	if types.Compare(types.Numeric, excess, types.IntValue(0)) <= 0 {
		return types.IntValue(0), failure
	}
	variance := check(types.DivNumeric(excess, check(types.MulNumeric(n, divisor))))
	if e.root {
		return types.Deviation(variance), failure
	}
	return variance, failure
}
