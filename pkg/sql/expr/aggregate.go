package expr

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Aggregate is a call of an aggregate function. Distinct and Filter are for the
// executor to apply.
type Aggregate struct {
	Func     FuncID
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
	// Reset drops all groups. It comes before anything else in each run.
	Reset(env *Env)
	// Grow adds empty groups until there are this many.
	Grow(groups int)
	// Add takes in rows of the aggregate's Inputs.
	Add(groups []int32, rows int, args []*vector.Vector) error
	// Merge takes in rows that States gave.
	Merge(groups []int32, rows int, states []*vector.Vector) error
	// States sets out to the states of the groups in [from, to).
	States(from, to int, out []*vector.Vector) error
	// Results sets out to the results of the groups in [from, to). More rows
	// may be added afterwards.
	Results(from, to int, out *vector.Vector) error
	// Size returns roughly the bytes held, in constant time.
	Size() int
}

// aggregation is what the table of functions knows of an aggregate.
type aggregation struct {
	accumulate func(a *Aggregate) Accumulator
	// states gives the columns that pass between stages. It is nil if there can
	// only be one stage.
	states     func(a *Aggregate) []types.Type
	ofNothing  types.Value
	mindsOrder bool
	// orderedSet is set if the call ends in WITHIN GROUP, whose keys are the last
	// arguments of the signature. The accumulator does the sorting.
	orderedSet bool
}

// aggregate declares an aggregate that is NULL for no rows.
func (r *registry) aggregate(name string, args signature, result types.Kind, how aggregation) *function {
	f := r.add(asAggregate, name, args, result, nil)
	how.ofNothing = types.Null
	f.aggregation = &how
	return f
}

// ofNothingIs sets an aggregate's result for no rows.
func (f *function) ofNothingIs(x types.Value) { f.aggregation.ofNothing = x }

// resultAsState suits an aggregate whose state is its result so far.
func resultAsState(a *Aggregate) []types.Type { return []types.Type{a.Type} }

func (r *registry) declareAggregates() {
	r.declareSums()
	r.declareReducers()
	r.declareBitwise()
	r.declareVariances()
	r.declareRegressions()
	r.declareAnyValue()
	r.declareStringAgg()
	r.declareOrderedSets()
	r.declareWindowFunctions()
}

// IsAggregate reports whether a function's name is that of an aggregate. It
// leaves out rank and its kin, which are aggregates only with WITHIN GROUP.
func IsAggregate(name string) bool {
	return len(builtins.overloads[overloadKey{asAggregate, name}]) > 0 && !IsWindowFunction(name)
}

// Aggregate resolves a call of an aggregate. No arguments means name(*).
func (t *Typer) Aggregate(name string, args []*Expr) (Aggregate, error) {
	a, err := t.resolveAggregate(name, args)
	if err == nil && a.how().orderedSet {
		err = pgerror.New(pgerror.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s", name)
	}
	return a, err
}

func (t *Typer) resolveAggregate(name string, args []*Expr) (Aggregate, error) {
	id, err := resolveFunction(asAggregate, name, signatureOf(args))
	if err != nil {
		return Aggregate{}, err
	}
	typed, err := t.apply(id, args)
	if err != nil {
		return Aggregate{}, err
	}
	return Aggregate{Func: id, Args: typed.Args, Type: typed.Type}, nil
}

func (a Aggregate) how() *aggregation { return builtins.entries[a.Func].aggregation }

// Name returns the function's name.
func (a Aggregate) Name() string { return builtins.entries[a.Func].name }

// WithinGroup reports whether OrderBy is written as WITHIN GROUP.
func (a Aggregate) WithinGroup() bool { return a.how().orderedSet }

// Splittable reports whether the aggregate can run in two stages, were it not
// for Distinct.
func (a Aggregate) Splittable() bool { return a.how().states != nil && len(a.OrderBy) == 0 }

// MindsOrder reports whether the result depends on the order in which rows come.
func (a Aggregate) MindsOrder() bool { return a.how().mindsOrder && !a.Distinct }

// OfNothing returns the result for no rows.
func (a Aggregate) OfNothing() types.Value { return a.how().ofNothing }

// StateTypes returns the columns that pass from the first stage to the second.
func (a Aggregate) StateTypes() []types.Type { return a.how().states(&a) }

// Inputs returns what an accumulator takes of each row: Args, then the keys of
// OrderBy.
func (a Aggregate) Inputs() []*Expr {
	inputs := slices.Clip(a.Args)
	for _, key := range a.OrderBy {
		inputs = append(inputs, key.Expr)
	}
	return inputs
}

// NewAccumulator returns an accumulator with no groups.
func (a Aggregate) NewAccumulator() Accumulator {
	how := a.how()
	inner := how.accumulate(&a)
	// PostgreSQL finds distinct values by sorting, and queries rely on that order.
	byArgs := a.Distinct && how.mindsOrder
	if how.orderedSet || len(a.OrderBy) == 0 && !byArgs {
		return inner
	}
	return newSorted(&a, inner, byArgs)
}

// grown returns s with zeros added until it has n elements.
func grown[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

func groupOf(groups []int32, row int) int32 {
	if groups == nil {
		return 0
	}
	return groups[row]
}

// fillResults sets out to the result of each group in [from, to).
func fillResults(out *vector.Vector, kind types.Kind, from, to int, result func(g int) (types.Value, error)) error {
	out.Reset(kind)
	for g := from; g < to; g++ {
		x, err := result(g)
		if err != nil {
			return err
		}
		if err := appendBounded(out, x); err != nil {
			return err
		}
	}
	return nil
}
