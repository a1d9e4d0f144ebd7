package expr

import (
	"cmp"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// AggregateID names an aggregate function.
type AggregateID uint8

const (
	aggCount AggregateID = iota
	aggSum
	aggAvg
	aggMin
	aggMax
	aggBoolAnd
	aggBoolOr
)

var aggregateNames = []string{
	aggCount: "count", aggSum: "sum", aggAvg: "avg", aggMin: "min", aggMax: "max",
	aggBoolAnd: "bool_and", aggBoolOr: "bool_or",
}

// Aggregate is a call of an aggregate function. Distinct and Filter are for the
// executor to apply.
type Aggregate struct {
	Func     AggregateID
	Args     []*Expr // none for count(*)
	Distinct bool
	Filter   *Expr // may be nil
	// OrderBy is the order in which each group's rows are taken, from ORDER BY or
	// WITHIN GROUP.
	OrderBy []OrderKey
	Type    types.Type
}

// Direction is the way in which values are ordered.
type Direction struct{ Descending, NullsFirst bool }

// OrderKey orders rows by an expression.
type OrderKey struct {
	Expr *Expr
	Direction
}

// Exprs points at the expressions that are evaluated for each row.
func (a *Aggregate) Exprs() []**Expr {
	exprs := []**Expr{&a.Filter}
	for i := range a.Args {
		exprs = append(exprs, &a.Args[i])
	}
	for i := range a.OrderBy {
		exprs = append(exprs, &a.OrderBy[i].Expr)
	}
	return exprs
}

// Clone returns a copy whose expressions can be replaced.
func (a Aggregate) Clone() Aggregate {
	a.Args, a.OrderBy = slices.Clone(a.Args), slices.Clone(a.OrderBy)
	return a
}

// Accumulator holds one aggregate's state for each of many groups. It works in
// one stage (Add, Results) or in two (Add, States; then Merge, Results).
//
// Row i belongs to groups[i], or to group 0 if groups is nil.
type Accumulator interface {
	// Reset drops all groups.
	Reset()
	// Grow adds empty groups until there are this many.
	Grow(groups int)
	// Add takes in rows of the aggregate's arguments.
	Add(groups []int32, rows int, args []*vector.Vector) error
	// Merge takes in rows that States gave.
	Merge(groups []int32, rows int, states []*vector.Vector) error
	// States sets out to the states of the groups in [from, to).
	States(from, to int, out []*vector.Vector) error
	// Results sets out to the results of the groups in [from, to).
	Results(from, to int, out *vector.Vector) error
}

func (r *registry) declareAggregates() {
	declare := func(id AggregateID, arg, result types.Kind) {
		r.add(asAggregate, aggregateNames[id], signature{arg}, result, nil)
	}
	declare(aggCount, anyKind, types.Int8)
	for _, k := range []struct{ arg, sum, avg types.Kind }{
		{types.Int2, types.Int8, types.Numeric},
		{types.Int4, types.Int8, types.Numeric},
		{types.Int8, types.Numeric, types.Numeric},
		{types.Numeric, types.Numeric, types.Numeric},
		{types.Float4, types.Float4, types.Float8},
		{types.Float8, types.Float8, types.Float8},
		{types.Interval, types.Interval, types.Interval},
	} {
		declare(aggSum, k.arg, k.sum)
		declare(aggAvg, k.arg, k.avg)
	}
	for _, k := range slices.Concat(numberKinds, timeKinds, []types.Kind{types.Oid, types.Interval, types.Text, types.Bpchar}) {
		declare(aggMin, k, k)
		declare(aggMax, k, k)
	}
	declare(aggBoolAnd, types.Bool, types.Bool)
	declare(aggBoolOr, types.Bool, types.Bool)
}

// IsAggregate reports whether a function's name is that of an aggregate.
func IsAggregate(name string) bool { return slices.Contains(aggregateNames, name) }

// Aggregate resolves a call of an aggregate. No arguments means name(*).
func (t *Typer) Aggregate(name string, args []*Expr) (Aggregate, error) {
	if name == aggregateNames[aggCount] && len(args) == 0 {
		return Aggregate{Func: aggCount, Type: types.Int8.Type()}, nil
	}
	id, err := resolveFunction(asAggregate, name, signatureOf(args))
	if err != nil {
		return Aggregate{}, err
	}
	typed, err := t.apply(id, args)
	if err != nil {
		return Aggregate{}, err
	}
	return Aggregate{Func: AggregateID(slices.Index(aggregateNames, name)), Args: typed.Args, Type: typed.Type}, nil
}

// Name returns the function's name.
func (a Aggregate) Name() string { return aggregateNames[a.Func] }

// StateTypes returns the columns that pass from the first stage to the second.
func (a Aggregate) StateTypes() []types.Type {
	if a.Func == aggAvg {
		return []types.Type{a.Type, types.Int8.Type()}
	}
	return []types.Type{a.Type}
}

// NewAccumulator returns an accumulator with no groups.
func (a Aggregate) NewAccumulator() Accumulator {
	switch a.Func {
	case aggCount:
		return &counter{}
	case aggSum:
		return &reducer{kind: a.Type.Kind}
	case aggAvg:
		return &averager{sums: reducer{kind: a.Type.Kind}}
	case aggMin, aggBoolAnd:
		return &reducer{kind: a.Type.Kind, keep: Less}
	default:
		return &reducer{kind: a.Type.Kind, keep: Greater}
	}
}

// grown returns s with zeros added until it has n elements.
func grown[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

func groupOf(groups []int32, row int) int32 {
	if groups == nil {
		return 0
	}
	return groups[row]
}

// counter is count.
type counter struct{ counts []int64 }

func (c *counter) Reset()          { c.counts = c.counts[:0] }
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

func (a *averager) Reset() {
	a.sums.Reset()
	a.counts.Reset()
}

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
	out.Reset(a.sums.kind)
	for g := from; g < to; g++ {
		x, err := a.sums.result(g)
		if err == nil && !x.Null {
			x, err = mean(a.sums.kind, x, a.counts.counts[g])
		}
		if err != nil {
			return err
		}
		out.Append(x)
	}
	return nil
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
