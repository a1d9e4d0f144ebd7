package bind

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

const (
	seriesFunction = "generate_series"
	inSeries       = "the arguments of another"
)

func misplacedSet(bar string, offset int32) error {
	switch bar {
	case inSeries:
		return unsupported(offset, "a set-returning function in %s", bar)
	case inAggregate:
		return errorAt(offset, pgerror.FeatureNotSupported, "aggregate function calls cannot contain set-returning function calls")
	default:
		return errorAt(offset, pgerror.FeatureNotSupported, "set-returning functions are not allowed in %s", bar)
	}
}

// series binds a call of generate_series, and returns the column that it adds.
func (s *scope) series(n *pg.FuncCall) (*expr.Expr, error) {
	args, err := s.barring(s.barsAggregates, inSeries).exprs(n.Args...)
	if err != nil {
		return nil, err
	}
	set, err := s.typeSeries(args)
	if err != nil {
		return nil, blame(err, n.Location, args, n.Args)
	}
	if s.barsSets != "" {
		return nil, misplacedSet(s.barsSets, n.Location)
	}
	i := slices.IndexFunc(s.sets, func(other Series) bool {
		return expr.Equal(set.Start, other.Start) && expr.Equal(set.Stop, other.Stop) && expr.Equal(set.Step, other.Step)
	})
	if i < 0 {
		i, s.sets = len(s.sets), append(s.sets, set)
	}
	return s.refer(expr.NewColumn(firstSet+i, set.Type), n.Location), s.spend(i)
}

// seriesOverloads lists the kinds that each overload converts from, narrowest
// overload first. A date alone goes to timestamptz, the preferred type.
var seriesOverloads = []struct {
	kind, step types.Kind
	takes      []types.Kind
}{
	{types.Int4, types.Int4, []types.Kind{types.Int2, types.Int4}},
	{types.Int8, types.Int8, []types.Kind{types.Int2, types.Int4, types.Int8}},
	{types.Numeric, types.Numeric, []types.Kind{types.Int2, types.Int4, types.Int8, types.Numeric}},
	{types.Timestamptz, types.Interval, []types.Kind{types.Date, types.Timestamptz}},
	{types.Timestamp, types.Interval, []types.Kind{types.Date, types.Timestamp}},
	{types.Timestamptz, types.Interval, []types.Kind{types.Date, types.Timestamp, types.Timestamptz}},
}

func (b *binder) typeSeries(args []*expr.Expr) (Series, error) {
	if len(args) == 2 || len(args) == 3 {
		if !slices.ContainsFunc(args, func(e *expr.Expr) bool { return e.Type.Kind != types.Unknown }) {
			return Series{}, pgerror.New(pgerror.AmbiguousFunction, "function %s(unknown%s) is not unique",
				seriesFunction, strings.Repeat(", unknown", len(args)-1)).
				WithHint("Could not choose a best candidate function. You might need to add explicit type casts.")
		}
		step := expr.NewConst(types.Int4.Type(), types.IntValue(1))
		if len(args) == 3 {
			step = args[2]
		}
		for _, overload := range seriesOverloads {
			steps := overload.takes
			if overload.step == types.Interval {
				steps = []types.Kind{types.Interval}
			}
			if hasKind(args[0], overload.takes) && hasKind(args[1], overload.takes) && hasKind(step, steps) {
				return b.castSeries(Series{overload.kind.Type(), args[0], args[1], step}, overload.step.Type())
			}
		}
	}
	_, err := b.typer.Function(seriesFunction, args...) // for its report that there is no such function
	return Series{}, err
}

func hasKind(e *expr.Expr, kinds []types.Kind) bool {
	return e.Type.Kind == types.Unknown || slices.Contains(kinds, e.Type.Kind)
}

func (b *binder) castSeries(set Series, step types.Type) (Series, error) {
	var errs [3]error
	set.Start, errs[0] = b.typer.Cast(set.Start, set.Type, expr.Implicit)
	set.Stop, errs[1] = b.typer.Cast(set.Stop, set.Type, expr.Implicit)
	set.Step, errs[2] = b.typer.Cast(set.Step, step, expr.Implicit)
	return set, cmp.Or(errs[:]...)
}
