package expr

// Sums of squares are kept about the mean, and updated by the method of Youngs
// and Cramer. The order of operations decides the last digit of a result, and is
// the one that gives PostgreSQL's. A conversion to float64 forbids a fused multiply.

import (
	"math"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// moments summarises pairs of floats. Single values use only x.
type moments struct {
	n        float64
	x, y     axis
	products float64 // of the distances from the two means
}

type axis struct{ sum, squares float64 }

const momentFields = 6

func (m *moments) fields() [momentFields]*float64 {
	return [...]*float64{&m.n, &m.x.sum, &m.x.squares, &m.y.sum, &m.y.squares, &m.products}
}

func (m *moments) isFinite() bool {
	return isFinite(m.x.sum) && isFinite(m.x.squares) && isFinite(m.y.sum) && isFinite(m.y.squares) && isFinite(m.products)
}

// add takes in a pair.
func (m *moments) add(x, y float64) error {
	was := *m
	m.n, m.x.sum, m.y.sum = m.n+1, m.x.sum+x, m.y.sum+y
	dx, dy, scale := float64(x*m.n)-m.x.sum, float64(y*m.n)-m.y.sum, 1/(m.n*max(1, was.n))
	m.x.squares += float64(dx * dx * scale)
	m.y.squares += float64(dy * dy * scale)
	m.products += float64(dx * dy * scale)
	return m.checkOverflow(&was, x, y)
}

// addOne takes in a single value.
func (m *moments) addOne(x float64) error {
	was := *m
	m.n, m.x.sum = m.n+1, m.x.sum+x
	dx := float64(x*m.n) - m.x.sum
	m.x.squares += dx * dx / (m.n * max(1, was.n))
	return m.checkOverflow(&was, x, 0)
}

// merge takes in the pairs that o summarises.
func (m *moments) merge(o *moments) error {
	was := *m
	switch {
	case o.n == 0:
		return nil
	case m.n == 0:
		*m = *o
		return nil
	}
	dx, dy, weight := m.x.sum/m.n-o.x.sum/o.n, m.y.sum/m.n-o.y.sum/o.n, m.n*o.n
	m.n, m.x.sum, m.y.sum = m.n+o.n, m.x.sum+o.x.sum, m.y.sum+o.y.sum
	m.x.squares = m.x.squares + o.x.squares + weight*dx*dx/m.n
	m.y.squares = m.y.squares + o.y.squares + weight*dy*dy/m.n
	m.products = m.products + o.products + weight*dx*dy/m.n
	return m.checkOverflow(&was, o.x.sum, o.y.sum)
}

// checkOverflow fails if finite input has made m infinite. Other input makes
// the squares NaN.
func (m *moments) checkOverflow(was *moments, x, y float64) error {
	if !m.isFinite() && was.isFinite() && isFinite(x) && isFinite(y) {
		return errFloatOverflow()
	}
	return nil
}

func floatIf(defined bool, x float64) types.Value { return types.Value{Float: x, Null: !defined} }

// declareRegressions declares the aggregates whose arguments are y, then x.
func (r *registry) declareRegressions() {
	pair := signature{types.Float8, types.Float8}
	declare := func(name string, of func(m *moments) (defined bool, x float64)) {
		r.aggregate(name, pair, types.Float8, ofMoments(func(m *moments) types.Value { return floatIf(of(m)) }))
	}
	r.aggregate("regr_count", pair, types.Int8, ofMoments(func(m *moments) types.Value { return types.IntValue(int64(m.n)) })).
		ofNothingIs(types.IntValue(0))
	declare("regr_avgx", func(m *moments) (bool, float64) { return m.n > 0, m.x.sum / m.n })
	declare("regr_avgy", func(m *moments) (bool, float64) { return m.n > 0, m.y.sum / m.n })
	declare("regr_sxx", func(m *moments) (bool, float64) { return m.n > 0, m.x.squares })
	declare("regr_syy", func(m *moments) (bool, float64) { return m.n > 0, m.y.squares })
	declare("regr_sxy", func(m *moments) (bool, float64) { return m.n > 0, m.products })
	declare("covar_pop", func(m *moments) (bool, float64) { return m.n > 0, m.products / m.n })
	declare("covar_samp", func(m *moments) (bool, float64) { return m.n > 1, m.products / (m.n - 1) })
	declare("regr_slope", func(m *moments) (bool, float64) { return m.x.squares != 0, m.products / m.x.squares })
	declare("regr_intercept", func(m *moments) (bool, float64) {
		return m.x.squares != 0, (m.y.sum - m.x.sum*m.products/m.x.squares) / m.n
	})
	declare("corr", func(m *moments) (bool, float64) {
		return m.x.squares != 0 && m.y.squares != 0, m.products / math.Sqrt(m.x.squares*m.y.squares)
	})
	declare("regr_r2", func(m *moments) (bool, float64) {
		if m.y.squares == 0 {
			return m.x.squares != 0, 1
		}
		return m.x.squares != 0, m.products * m.products / (m.x.squares * m.y.squares)
	})
}

func ofMoments(result func(*moments) types.Value) aggregation {
	return aggregation{
		states:     func(*Aggregate) []types.Type { return slices.Repeat([]types.Type{types.Float8.Type()}, momentFields) },
		accumulate: func(a *Aggregate) Accumulator { return &momentKeeper{kind: a.Type.Kind, result: result} },
	}
}

// momentKeeper is an aggregate that is a function of moments.
type momentKeeper struct {
	kind   types.Kind
	result func(*moments) types.Value
	groups []moments
}

func (k *momentKeeper) Size() int       { return 8 * momentFields * len(k.groups) }
func (k *momentKeeper) Reset(*Env)      { k.groups = k.groups[:0] }
func (k *momentKeeper) Grow(groups int) { k.groups = grown(k.groups, groups) }

func (k *momentKeeper) Add(groups []int32, rows int, args []*vector.Vector) error {
	ys, xs := args[0], args[len(args)-1]
	var err error
	for i := 0; i < rows && err == nil; i++ {
		switch m := &k.groups[groupOf(groups, i)]; {
		case xs.IsNull(i) || ys.IsNull(i):
		case len(args) == 1:
			err = m.addOne(xs.Floats[i])
		default:
			err = m.add(xs.Floats[i], ys.Floats[i])
		}
	}
	return err
}

func (k *momentKeeper) Merge(groups []int32, rows int, states []*vector.Vector) error {
	var m moments
	for i := range rows {
		for j, field := range m.fields() {
			*field = states[j].Floats[i]
		}
		if err := k.groups[groupOf(groups, i)].merge(&m); err != nil {
			return err
		}
	}
	return nil
}

func (k *momentKeeper) States(from, to int, out []*vector.Vector) error {
	for _, v := range out[:momentFields] {
		v.Resize(types.Float8, to-from)
	}
	for g := from; g < to; g++ {
		for j, field := range k.groups[g].fields() {
			out[j].Floats[g-from] = *field
		}
	}
	return nil
}

func (k *momentKeeper) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, k.kind, from, to, func(g int) (types.Value, error) { return k.result(&k.groups[g]), nil })
}
