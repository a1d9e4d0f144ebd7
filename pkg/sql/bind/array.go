package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// array binds ARRAY[...]. Unless it is Unknown, to is the type that it is being
// cast to, which the brackets inside it take too.
func (s *scope) array(n *pg.A_ArrayExpr, to types.Type) (_ *expr.Expr, err error) {
	elements := make([]*expr.Expr, len(n.Elements))
	for i, element := range n.Elements {
		if inner := element.GetAArrayExpr(); inner != nil {
			elements[i], err = s.array(inner, to)
		} else {
			elements[i], err = s.expr(element)
		}
		if err != nil {
			return nil, err
		}
	}
	e, err := s.typer.Array(to, slices.Clone(elements)...)
	return e, blame(err, n.Location, elements, n.Elements)
}

func (s *scope) quantified(n *pg.A_Expr, q expr.Quantifier) (*expr.Expr, error) {
	operator, err := s.builtinName(n.Name, n.Location)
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
	if !element.Kind.HasArray() || element.Kind.IsArray() {
		return types.Type{}, errorAt(offset, pgerror.UndefinedObject, `type "%s[]" does not exist`, element.Kind.Name())
	}
	return element.Array(), nil
}
