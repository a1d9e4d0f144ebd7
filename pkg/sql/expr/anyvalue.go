package expr

import (
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// anyValueName is in no name space that a query can reach.
const anyValueName = "any_value"

func (r *registry) declareAnyValue() {
	r.add(asSpecial, anyValueName, signature{anyKind}, anyKind, nil).aggregation = &aggregation{
		ofNothing:  types.Null,
		states:     func(a *Aggregate) []types.Type { return []types.Type{a.Type, types.Bool.Type()} },
		accumulate: func(a *Aggregate) Accumulator { return &firstValues{values: *vector.New(a.Type.Kind)} },
	}
}

// AnyValue returns the aggregate that gives e for a group's first row, even if
// that is NULL.
func AnyValue(e *Expr) Aggregate {
	return Aggregate{Func: builtins.only(asSpecial, anyValueName), Args: []*Expr{e}, Type: e.Type}
}

// firstValues is AnyValue. Its state also says whether the group has had a row.
type firstValues struct {
	values vector.Vector // a NULL, then each group's value as it comes
	places []int32       // of each group's value; zero until it has one
	fresh  vector.Selection
}

func (f *firstValues) Size() int { return f.values.Size() + 4*len(f.places) }

func (f *firstValues) Reset(*Env) {
	f.values.Reset(f.values.Kind)
	f.places = f.places[:0]
}

func (f *firstValues) Grow(groups int) {
	if f.places = grown(f.places, groups); f.values.Len() == 0 {
		f.values.AppendNull()
	}
}

func (f *firstValues) Add(groups []int32, rows int, args []*vector.Vector) error {
	f.take(groups, rows, args[0], nil)
	return nil
}

func (f *firstValues) Merge(groups []int32, rows int, states []*vector.Vector) error {
	f.take(groups, rows, states[0], states[1].Ints)
	return nil
}

// take keeps the values that are their groups' first. If had is not nil, it
// marks the rows that count.
func (f *firstValues) take(groups []int32, rows int, v *vector.Vector, had []int64) {
	fresh, places, next := f.fresh[:0], f.places, int32(f.values.Len())
	for i := range rows {
		if g := groupOf(groups, i); places[g] == 0 && (had == nil || had[i] != 0) {
			places[g] = next + int32(len(fresh))
			fresh = append(fresh, int32(i))
		}
	}
	if f.fresh = fresh; len(fresh) > 0 {
		f.values.AppendRows(v, fresh)
	}
}

func (f *firstValues) States(from, to int, out []*vector.Vector) error {
	out[1].Resize(types.Bool, to-from)
	for i, place := range f.places[from:to] {
		out[1].Ints[i] = int64(bit(place != 0))
	}
	return f.Results(from, to, out[0])
}

func (f *firstValues) Results(from, to int, out *vector.Vector) error {
	out.Select(&f.values, f.places[from:to])
	if !slices.Contains(out.Nulls, true) { // kernels are faster without the flags
		out.Nulls = out.Nulls[:0]
	}
	return nil
}
