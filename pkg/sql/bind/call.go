package bind

import (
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
	name, err := s.builtinName(n.Funcname, n.Location)
	if err != nil {
		return nil, err
	}
	var e *expr.Expr
	switch {
	case n.Over != nil && (expr.IsAggregate(name) || expr.IsWindowFunction(name)):
		return s.over(name, n)
	case expr.IsAggregate(name), n.AggWithinGroup && expr.IsWindowFunction(name):
		return s.aggregate(name, n)
	case expr.IsWindowFunction(name):
		if _, err := s.windowCall(name, n); err != nil {
			return nil, err
		}
		return nil, errorAt(n.Location, pgerror.WrongObjectType, "window function %s requires an OVER clause", name)
	case expr.IsSetFunction(name):
		e, err = s.setFunction(name, n)
	default:
		e, err = s.scalarFunction(name, n)
	}
	if err != nil {
		return nil, err
	}
	if clause := aggregateSyntax(name, n); clause != "" {
		return nil, errorAt(n.Location, pgerror.WrongObjectType, "%s specified, but %s is not an aggregate function", clause, name)
	}
	if n.Over != nil {
		return nil, errorAt(n.Location, pgerror.WrongObjectType, "OVER specified, but %s is not a window function nor an aggregate function", name)
	}
	return e, nil
}

// aggregateSyntax names what a call has that only an aggregate may, if anything.
func aggregateSyntax(name string, n *pg.FuncCall) string {
	switch {
	case n.AggStar:
		return name + "(*)"
	case n.AggDistinct:
		return "DISTINCT"
	case n.AggWithinGroup:
		return "WITHIN GROUP"
	case len(n.AggOrder) > 0:
		return "ORDER BY"
	case n.AggFilter != nil:
		return "FILTER"
	default:
		return ""
	}
}

func (s *scope) scalarFunction(name string, n *pg.FuncCall) (*expr.Expr, error) {
	nodes, names, err := namedArguments(n.Args)
	if err != nil {
		return nil, err
	}
	return s.apply(n.Location, nodes, func(args ...*expr.Expr) (*expr.Expr, error) {
		switch {
		case names != nil:
			return s.typer.NamedFunction(name, args, names)
		case n.FuncVariadic:
			return s.typer.Variadic(name, args...)
		default:
			return s.function(name, args)
		}
	})
}

// namedArguments takes the names off the last arguments of a call.
func namedArguments(args []*pg.Node) (values []*pg.Node, names []string, _ error) {
	values = slices.Clone(args)
	for i, arg := range args {
		switch named := arg.GetNamedArgExpr(); {
		case named == nil && names != nil:
			return nil, nil, errorAt(location(arg), pgerror.SyntaxError, "positional argument cannot follow named argument")
		case named == nil:
		case slices.Contains(names, named.Name):
			return nil, nil, errorAt(named.Location, pgerror.SyntaxError, `argument name "%s" used more than once`, named.Name)
		case len(names) == maxNamedArguments:
			return nil, nil, errorAt(named.Location, pgerror.TooManyArguments, "cannot pass more than %d arguments to a function", maxNamedArguments)
		default:
			values[i], names = named.Arg, append(names, named.Name)
		}
	}
	return values, names, nil
}

const maxNamedArguments = 100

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
