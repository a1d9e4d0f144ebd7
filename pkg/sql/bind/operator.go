package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/sql/expr"
)

// operation binds whatever the grammar treats as an operator.
func (s *scope) operation(n *pg.A_Expr) (*expr.Expr, error) {
	operands := []*pg.Node{n.Lexpr, n.Rexpr}
	switch n.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		name, err := s.builtinName(n.Name, n.Location)
		if err != nil {
			return nil, err
		}
		if n.Lexpr == nil {
			operands = operands[1:]
		}
		return s.operator(name, n.Location, operands...)
	case pg.A_Expr_Kind_AEXPR_DISTINCT, pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		e, err := s.distinctFrom(n)
		if err != nil || n.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT {
			return e, err
		}
		return s.typer.Logical(expr.Not, e)
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return s.apply(n.Location, operands, func(args ...*expr.Expr) (*expr.Expr, error) {
			return s.typer.NullIf(args[0], args[1])
		})
	case pg.A_Expr_Kind_AEXPR_IN:
		e, err := s.in(n)
		if err != nil || lastWord(n.Name) == "=" {
			return e, err
		}
		return not(e), nil
	case pg.A_Expr_Kind_AEXPR_BETWEEN:
		return s.between(n, inside, false)
	case pg.A_Expr_Kind_AEXPR_BETWEEN_SYM:
		return s.between(n, inside, true)
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		return s.between(n, outside, false)
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return s.between(n, outside, true)
	case pg.A_Expr_Kind_AEXPR_OP_ANY:
		return s.quantified(n, expr.Any)
	case pg.A_Expr_Kind_AEXPR_OP_ALL:
		return s.quantified(n, expr.All)
	default:
		return nil, unsupported(n.Location, "this kind of operator")
	}
}

func (s *scope) operator(name string, offset int32, operands ...*pg.Node) (*expr.Expr, error) {
	if len(operands) == 2 && isRowComparison(operands[0], operands[1]) {
		return s.rowOperator(name, offset, operands[0], operands[1])
	}
	return s.apply(offset, operands, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Operator(name, args...)
	})
}

func (s *scope) distinctFrom(n *pg.A_Expr) (*expr.Expr, error) {
	if n.Lexpr.GetRowExpr() != nil && n.Rexpr.GetRowExpr() != nil {
		return s.rowsDistinct(n)
	}
	return s.apply(n.Location, []*pg.Node{n.Lexpr, n.Rexpr}, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.IsDistinct(args[0], args[1])
	})
}

func (s *scope) in(n *pg.A_Expr) (*expr.Expr, error) {
	if n.Lexpr.GetRowExpr() != nil {
		return s.rowIn(n)
	}
	before := s.work
	subject, err := s.expr(n.Lexpr)
	if err != nil {
		return nil, err
	}
	subjectWork, items := s.work-before, n.Rexpr.GetList().Items
	list, err := s.exprs(items...)
	if err != nil {
		return nil, err
	}
	e, err := s.typer.In(subject, list...)
	if err != nil {
		return nil, blame(err, n.Location, append(list, subject), append(slices.Clone(items), n.Lexpr))
	}
	if e.Op == expr.Or { // each comparison repeats the subject
		if err := s.spend(subjectWork * len(list)); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// rangeTest spells out BETWEEN as comparisons with its two bounds.
type rangeTest struct {
	operators [2]string
	// bounds joins the comparisons; orders joins the two readings of SYMMETRIC.
	bounds, orders expr.Op
}

var (
	inside  = rangeTest{[2]string{">=", "<="}, expr.And, expr.Or}
	outside = rangeTest{[2]string{"<", ">"}, expr.Or, expr.And}
)

// between binds the subject once for each comparison, since a literal may take
// a different type in each.
func (s *scope) between(n *pg.A_Expr, test rangeTest, symmetric bool) (*expr.Expr, error) {
	compare := func(bounds ...*pg.Node) (*expr.Expr, error) {
		var sides [2]*expr.Expr
		for i, operator := range test.operators {
			var err error
			if sides[i], err = s.operator(operator, n.Location, n.Lexpr, bounds[i]); err != nil {
				return nil, err
			}
		}
		return s.typer.Logical(test.bounds, sides[:]...)
	}
	bounds := n.Rexpr.GetList().Items
	written, err := compare(bounds...)
	if err != nil || !symmetric {
		return written, err
	}
	swapped, err := compare(bounds[1], bounds[0])
	if err != nil {
		return nil, err
	}
	return s.typer.Logical(test.orders, written, swapped)
}
