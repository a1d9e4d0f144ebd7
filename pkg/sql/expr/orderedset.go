package expr

// The direct arguments of an ordered-set aggregate are the same for all rows of
// a group. They are collected like any others, and read from its first row.

import (
	"math"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// summary computes an ordered-set aggregate from a group's rows, which are in
// order and at least one.
type summary func(c *collector, rows vector.Selection) (types.Value, error)

func (r *registry) declareOrderedSets() {
	declare := func(name string, args signature, result types.Kind, s summary) *function {
		return r.aggregate(name, args, result, aggregation{orderedSet: true, accumulate: func(a *Aggregate) Accumulator {
			return &summarizer{collector: newCollector(a), aggregate: a, summary: s}
		}})
	}
	for _, k := range []types.Kind{types.Float8, types.Interval} {
		declare("percentile_cont", signature{types.Float8, k}, k, atFraction(interpolate))
		declare("percentile_cont", signature{types.Float8.Array(), k}, k.Array(), atFractions(interpolate))
	}
	declare("percentile_disc", signature{types.Float8, anyElement}, anyElement, atFraction(firstReaching))
	declare("percentile_disc", signature{types.Float8.Array(), anyElement}, anyArray, atFractions(firstReaching))
	declare("mode", signature{anyElement}, anyElement, mode)

	hypothetical := func(name string, result types.Kind, of func(standing) types.Value) {
		f := declare(name, signature{anyKind}, result, func(c *collector, rows vector.Selection) (types.Value, error) {
			return of(standingOf(c, rows)), nil
		})
		f.variadic = true
		f.ofNothingIs(of(standing{}))
	}
	hypothetical("rank", types.Int8, func(s standing) types.Value { return types.IntValue(s.before + 1) })
	hypothetical("dense_rank", types.Int8, func(s standing) types.Value { return types.IntValue(s.distinctBefore + 1) })
	hypothetical("percent_rank", types.Float8, func(s standing) types.Value {
		return types.Value{Float: float64(s.before) / float64(max(1, s.rows))}
	})
	hypothetical("cume_dist", types.Float8, func(s standing) types.Value {
		return types.Value{Float: float64(s.before+s.peers+1) / float64(s.rows+1)}
	})
}

// OrderedSet resolves name(direct) WITHIN GROUP (ORDER BY keys).
func (t *Typer) OrderedSet(name string, direct []*Expr, keys []OrderKey) (Aggregate, error) {
	args := Aggregate{Args: slices.Clone(direct), OrderBy: keys}.Inputs()
	a, err := t.resolveAggregate(name, args)
	if err != nil {
		return a, err
	}
	switch f := builtins.entries[a.Func]; {
	case !f.aggregation.orderedSet:
		return a, pgerror.New(pgerror.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", name)
	case f.variadic && len(direct) != len(keys):
		return a, errNoOrderedSet(name, args).WithHint("To use the hypothetical-set aggregate %s, the number of hypothetical "+
			"direct arguments (here %d) must match the number of ordering columns (here %d).", name, len(direct), len(keys))
	case f.variadic:
		for i := range keys {
			pair := []*Expr{args[len(keys)+i], args[i]}
			if _, err := t.Unify("WITHIN GROUP", pair); err != nil {
				return a, err
			}
			a.Args[len(keys)+i], a.Args[i] = pair[0], pair[1]
		}
	case len(keys) != 1:
		return a, errNoOrderedSet(name, args)
	}
	for i, key := range keys {
		a.OrderBy = append(a.OrderBy, OrderKey{a.Args[len(direct)+i], key.Direction})
	}
	a.Args = slices.Clip(a.Args[:len(direct)])
	return a, nil
}

func errNoOrderedSet(name string, args []*Expr) *pgerror.Error {
	kinds := make([]string, len(args))
	for i, arg := range args {
		kinds[i] = arg.Type.Kind.String()
	}
	return pgerror.New(pgerror.UndefinedFunction, "function %s(%s) does not exist", name, strings.Join(kinds, ", "))
}

// summarizer runs a summary.
type summarizer struct {
	collector
	aggregate *Aggregate
	summary   summary
}

func (s *summarizer) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, s.aggregate.Type.Kind, from, to, func(g int) (types.Value, error) {
		if rows := s.rowsOf(g, g+1); len(rows) > 0 {
			return s.summary(&s.collector, rows)
		}
		return s.aggregate.OfNothing(), nil
	})
}

// withoutNulls drops the rows in which v is NULL. They lie at one end.
func withoutNulls(v *vector.Vector, rows vector.Selection) vector.Selection {
	for len(rows) > 0 && v.IsNull(int(rows[0])) {
		rows = rows[1:]
	}
	for len(rows) > 0 && v.IsNull(int(rows[len(rows)-1])) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// percentile finds the value a fraction of the way through some sorted rows of v.
type percentile func(v *vector.Vector, rows vector.Selection, fraction float64) (types.Value, error)

func (p percentile) at(v *vector.Vector, rows vector.Selection, fraction types.Value) (types.Value, error) {
	switch {
	case !fraction.Null && !(fraction.Float >= 0 && fraction.Float <= 1):
		return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, "percentile value %s is not between 0 and 1",
			types.Append(nil, types.Float4, fraction, &types.Style{}))
	case fraction.Null || len(rows) == 0:
		return types.Null, nil
	}
	return p(v, rows, fraction.Float)
}

func atFraction(p percentile) summary {
	return func(c *collector, rows vector.Selection) (types.Value, error) {
		fractions, v := c.rows.Columns[0], c.rows.Columns[1]
		return p.at(v, withoutNulls(v, rows), fractions.Value(int(rows[0])))
	}
}

func atFractions(p percentile) summary {
	return func(c *collector, rows vector.Selection) (types.Value, error) {
		given, v := c.rows.Columns[0].Value(int(rows[0])), c.rows.Columns[1]
		if rows = withoutNulls(v, rows); len(rows) == 0 || given.Null {
			return types.Null, nil
		}
		fractions := types.ArrayOf(types.Float8.Array(), given)
		return new(types.Builder).Map(&fractions, v.Kind, func(fraction types.Value) (types.Value, error) { return p.at(v, rows, fraction) })
	}
}

func firstReaching(v *vector.Vector, rows vector.Selection, fraction float64) (types.Value, error) {
	return v.Value(int(rows[max(0, int(math.Ceil(fraction*float64(len(rows))))-1)])), nil
}

func interpolate(v *vector.Vector, rows vector.Selection, fraction float64) (types.Value, error) {
	whole, part := math.Modf(float64(fraction * float64(len(rows)-1)))
	low := v.Value(int(rows[int(whole)]))
	if part == 0 {
		return low, nil
	}
	high := v.Value(int(rows[int(whole)+1]))
	if v.Kind == types.Float8 {
		return types.Value{Float: low.Float + float64(part*(high.Float-low.Float))}, nil
	}
	d, err := types.DurationOf(high).Sub(types.DurationOf(low))
	if err == nil {
		d, err = d.Mul(part)
	}
	if err == nil {
		d, err = d.Add(types.DurationOf(low))
	}
	return d.Value(), err
}

// mode finds the first of the most frequent values.
func mode(c *collector, rows vector.Selection) (types.Value, error) {
	v := c.rows.Columns[0]
	rows = withoutNulls(v, rows)
	best, most, start := types.Null, 0, 0
	for i, row := range rows {
		if c.compare(int(rows[start]), int(row), 0) != 0 {
			start = i
		}
		if i-start+1 > most {
			best, most = v.Value(int(rows[start])), i-start+1
		}
	}
	return best, nil
}

// standing is where the hypothetical row would be among a group's rows.
type standing struct{ rows, before, distinctBefore, peers int }

func standingOf(c *collector, rows vector.Selection) standing {
	s := standing{rows: len(rows)}
	for i, row := range rows {
		switch order := c.compare(int(row), int(row), len(c.keys)); {
		case order < 0:
			return s
		case order == 0:
			s.peers++
		default:
			s.before++
			s.distinctBefore += bit(i == 0 || c.compare(int(rows[i-1]), int(row), 0) != 0)
		}
	}
	return s
}
