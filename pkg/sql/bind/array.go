package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// array binds ARRAY[...]. With cast, it is being cast to integer[].
func (s *scope) array(n *pg.A_ArrayExpr, cast bool) (*expr.Expr, error) {
	return s.apply(n.Location, n.Elements, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Array(cast, args...)
	})
}

func (s *scope) quantified(n *pg.A_Expr, q expr.Quantifier) (*expr.Expr, error) {
	operator, err := builtinName(n.Name, n.Location)
	if err != nil {
		return nil, err
	}
	return s.apply(n.Location, []*pg.Node{n.Lexpr, n.Rexpr}, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Quantified(operator, q, args[0], args[1])
	})
}

// arrayType returns the type of an array of elements. As in PostgreSQL, the
// bounds that follow a type's name mean nothing.
func arrayType(element types.Type, offset int32) (types.Type, error) {
	if element.Kind != types.Int4 {
		return types.Type{}, unsupported(offset, "an array of %s", element.Kind)
	}
	return types.Int4.Array().Type(), nil
}
