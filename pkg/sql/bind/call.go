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

// call binds a call. The grammar has already turned forms such as
// extract(year FROM d) into plain ones.
func (s *scope) call(n *pg.FuncCall) (*expr.Expr, error) {
	name, err := builtinName(n.Funcname, n.Location)
	if err := cmp.Or(err, refuse(
		feature{n.Over != nil, "a window function", n.Location},
		feature{n.AggWithinGroup, "WITHIN GROUP", n.Location},
		feature{n.FuncVariadic, "VARIADIC", n.Location},
		feature{name == "overlaps", "OVERLAPS", n.Location},
	)); err != nil {
		return nil, err
	}
	var e *expr.Expr
	switch {
	case expr.IsAggregate(name):
		return s.aggregate(name, n)
	case name == seriesFunction:
		e, err = s.series(n)
	default:
		e, err = s.apply(n.Location, n.Args, func(args ...*expr.Expr) (*expr.Expr, error) { return s.function(name, args) })
	}
	if err != nil {
		return nil, err
	}
	var clause string
	switch {
	case n.AggStar:
		clause = name + "(*)"
	case n.AggDistinct:
		clause = "DISTINCT"
	case len(n.AggOrder) > 0:
		clause = "ORDER BY"
	case n.AggFilter != nil:
		clause = "FILTER"
	default:
		return e, nil
	}
	return nil, errorAt(n.Location, pgerror.WrongObjectType, "%s specified, but %s is not an aggregate function", clause, name)
}

// function also takes the name of a type, as in date(t), for a cast.
func (b *binder) function(name string, args []*expr.Expr) (*expr.Expr, error) {
	e, err := b.typer.Function(name, args...)
	if len(args) != 1 || !pgerror.Is(err, pgerror.UndefinedFunction) {
		return e, err
	}
	if to, typeErr := types.Named(name, nil); typeErr == nil {
		if cast, castErr := b.typer.Cast(args[0], to, expr.Explicit); !pgerror.Is(castErr, pgerror.CannotCoerce) {
			return cast, castErr
		}
	}
	return nil, err
}

const inAggregate = "an aggregate"

func misplacedAggregate(bar string, offset int32) error {
	if bar == inAggregate {
		return errorAt(offset, pgerror.GroupingError, "aggregate function calls cannot be nested")
	}
	return errorAt(offset, pgerror.GroupingError, "aggregate functions are not allowed in %s", bar)
}

func (s *scope) aggregate(name string, n *pg.FuncCall) (*expr.Expr, error) {
	args, err := s.scalar(inAggregate).exprs(n.Args...)
	if err != nil {
		return nil, err
	}
	a, err := s.typer.Aggregate(name, args)
	switch {
	case err != nil:
		return nil, blame(err, n.Location, args, n.Args)
	case len(args) == 0 && !n.AggStar:
		return nil, errorAt(n.Location, pgerror.WrongObjectType, "%s(*) must be used to call a parameterless aggregate function", name)
	case len(n.AggOrder) > 0:
		return nil, unsupported(location(n.AggOrder[0]), "ORDER BY in an aggregate")
	case s.barsAggregates != "":
		return nil, misplacedAggregate(s.barsAggregates, n.Location)
	}
	a.Distinct = n.AggDistinct
	if a.Filter, err = s.scalar("FILTER").condition("FILTER", n.AggFilter); err != nil {
		return nil, err
	}
	for i, arg := range a.Args {
		if a.Args[i], err = s.orText(arg, n.Args[i]); err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(s.aggregates, func(other expr.Aggregate) bool { return sameAggregate(a, other) })
	if i < 0 {
		i, s.aggregates = len(s.aggregates), append(s.aggregates, a)
	}
	return s.refer(expr.NewColumn(firstAggregate+i, a.Type), n.Location), s.spend(i)
}

// sameAggregate reports whether one computation can serve both calls.
func sameAggregate(a, b expr.Aggregate) bool {
	same := func(x, y *expr.Expr) bool { return expr.Equal(x, y) && expr.VolatilityOf(x) != expr.Volatile }
	return a.Func == b.Func && a.Distinct == b.Distinct && same(a.Filter, b.Filter) && slices.EqualFunc(a.Args, b.Args, same)
}

func valueFunctionName(n *pg.SQLValueFunction) string {
	return strings.TrimSuffix(enumWord(n.Op, "SVFOP_"), "_n")
}

// valueFunctions defines each function that is written without parentheses as
// a cast of an ordinary one.
var valueFunctions = map[string]struct{ function, typeName string }{
	"current_date":      {"now", "date"},
	"current_timestamp": {"now", "timestamptz"},
	"current_time":      {"now", "timetz"},
	"localtime":         {"now", "time"},
	"localtimestamp":    {"now", "timestamp"},
	"current_role":      {"current_user", "name"},
	"current_user":      {"current_user", "name"},
	"user":              {"current_user", "name"},
	"session_user":      {"session_user", "name"},
	"current_catalog":   {"current_database", "name"},
	"current_schema":    {"current_schema", "name"},
}

func (b *binder) valueFunction(n *pg.SQLValueFunction) (*expr.Expr, error) {
	name := valueFunctionName(n)
	definition, ok := valueFunctions[name]
	if !ok {
		return nil, pgerror.Unsupported("%s", strings.ToUpper(name))
	}
	var precision []int32
	if n.Typmod >= 0 {
		precision = []int32{n.Typmod}
	}
	to, err := types.Named(definition.typeName, precision)
	if err != nil {
		return nil, err
	}
	e, err := b.typer.Function(definition.function)
	if err != nil {
		return nil, err
	}
	return b.typer.Cast(e, to, expr.Explicit)
}
