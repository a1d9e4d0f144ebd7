package expr

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// WindowFunc is a function that only a window has. The executor computes it.
type WindowFunc string

// The window functions.
const (
	RowNumber   WindowFunc = "row_number"
	Rank        WindowFunc = "rank"
	DenseRank   WindowFunc = "dense_rank"
	PercentRank WindowFunc = "percent_rank"
	CumeDist    WindowFunc = "cume_dist"
	Ntile       WindowFunc = "ntile"
	Lag         WindowFunc = "lag"
	Lead        WindowFunc = "lead"
	FirstValue  WindowFunc = "first_value"
	LastValue   WindowFunc = "last_value"
	NthValue    WindowFunc = "nth_value"
)

func (r *registry) declareWindowFunctions() {
	declare := func(args signature, result types.Kind, names ...WindowFunc) {
		for _, name := range names {
			r.add(asWindow, string(name), args, result, nil)
		}
	}
	declare(nil, types.Int8, RowNumber, Rank, DenseRank)
	declare(nil, types.Float8, PercentRank, CumeDist)
	declare(signature{types.Int4}, types.Int4, Ntile)
	declare(signature{anyKind}, anyKind, Lag, Lead, FirstValue, LastValue)
	declare(signature{anyKind, types.Int4}, anyKind, Lag, Lead, NthValue)
	declare(signature{anyKind, types.Int4, anyKind}, anyKind, Lag, Lead)
}

// IsWindowFunction reports whether a name is that of a WindowFunc.
func IsWindowFunction(name string) bool {
	return len(builtins.overloads[overloadKey{asWindow, name}]) > 0
}

// WindowFunction resolves a call of a WindowFunc, and leaves its Frame to the caller.
func (t *Typer) WindowFunction(name string, args []*Expr) (WindowCall, error) {
	id, err := resolveFunction(asWindow, name, signatureOf(args))
	if err != nil {
		return WindowCall{}, err
	}
	typed, err := t.apply(id, args)
	if err != nil {
		return WindowCall{}, err
	}
	w := WindowCall{Func: id, Args: typed.Args, Type: typed.Type}
	if builtins.entries[id].result == anyKind {
		w.Type = w.Args[0].Type
		w.Type.Mod = 0
	}
	return w, nil
}

// Name returns the name of the function or aggregate.
func (w *WindowCall) Name() string {
	if w.Aggregate != nil {
		return w.Aggregate.Name()
	}
	return builtins.entries[w.Func].name
}

// FrameOffset converts the offset of a frame's bound. Only RANGE looks at key,
// the type of the window's one sort key.
func (t *Typer) FrameOffset(mode FrameMode, key types.Type, offset *Expr) (*Expr, error) {
	given := offset.Type.Kind
	if mode != RangeFrame {
		if !canCast(given, types.Int8, Assignment) {
			return nil, argumentError{pgerror.New(pgerror.DatatypeMismatch, "argument of %s must be type bigint, not type %s",
				map[FrameMode]string{RowsFrame: "ROWS", GroupsFrame: "GROUPS"}[mode], given), offset}
		}
		return t.Cast(offset, types.Int8.Type(), Assignment)
	}
	const unsupported = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s"
	var want types.Kind
	switch k := key.Kind; {
	case isInteger(k):
		want = types.Int8
	case slices.Contains(floatKinds, k):
		want = types.Float8
	case k == types.Numeric:
		want = k
	case k == types.Interval || k == types.Time || k == types.Timetz || slices.Contains(timeKinds, k):
		want = types.Interval
	default:
		return nil, argumentError{pgerror.New(pgerror.FeatureNotSupported, unsupported, k), offset}
	}
	if !canCast(given, want, Implicit) {
		return nil, argumentError{pgerror.New(pgerror.FeatureNotSupported, unsupported+" and offset type %s", key.Kind, given).
			WithHint("Cast the offset value to an appropriate type."), offset}
	}
	return t.Cast(offset, want.Type(), Implicit)
}
