package bind

import (
	"cmp"
	"math"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

var tests = map[pg.BoolTestType]expr.Test{
	pg.BoolTestType_IS_TRUE: expr.IsTrue, pg.BoolTestType_IS_NOT_TRUE: expr.IsNotTrue,
	pg.BoolTestType_IS_FALSE: expr.IsFalse, pg.BoolTestType_IS_NOT_FALSE: expr.IsNotFalse,
	pg.BoolTestType_IS_UNKNOWN: expr.IsUnknown, pg.BoolTestType_IS_NOT_UNKNOWN: expr.IsNotUnknown,
}

var logicals = map[pg.BoolExprType]expr.Op{
	pg.BoolExprType_AND_EXPR: expr.And, pg.BoolExprType_OR_EXPR: expr.Or, pg.BoolExprType_NOT_EXPR: expr.Not,
}

func (s *scope) expr(node *pg.Node) (*expr.Expr, error) {
	e, err := s.exprOfKind(node)
	s.transcript.value(node, e)
	return e, err
}

func (s *scope) exprOfKind(node *pg.Node) (*expr.Expr, error) {
	if err := s.spend(1); err != nil {
		return nil, err
	}
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		return s.constant(n.AConst)
	case *pg.Node_ParamRef:
		return s.param(n.ParamRef)
	case *pg.Node_ColumnRef:
		return s.column(n.ColumnRef)
	case *pg.Node_AExpr:
		return s.operation(n.AExpr)
	case *pg.Node_FuncCall:
		return s.call(n.FuncCall)
	case *pg.Node_GroupingFunc:
		return s.groupingFunction(n.GroupingFunc)
	case *pg.Node_SubLink:
		return s.subLink(n.SubLink)
	case *pg.Node_RowExpr:
		return s.rowValue(node)
	case *pg.Node_SqlvalueFunction:
		e, err := s.valueFunction(n.SqlvalueFunction)
		return e, locate(err, n.SqlvalueFunction.Location)
	case *pg.Node_TypeCast:
		return s.cast(n.TypeCast)
	case *pg.Node_AArrayExpr:
		return s.array(n.AArrayExpr, types.Type{})
	case *pg.Node_AIndirection:
		return s.indirection(n.AIndirection.Arg, n.AIndirection.Indirection)
	case *pg.Node_CaseExpr:
		return s.within("CASE").caseExpr(n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		return s.within("COALESCE").apply(n.CoalesceExpr.Location, n.CoalesceExpr.Args, s.typer.Coalesce)
	case *pg.Node_MinMaxExpr:
		if n.MinMaxExpr.Op == pg.MinMaxOp_IS_GREATEST {
			return s.apply(n.MinMaxExpr.Location, n.MinMaxExpr.Args, s.typer.Greatest)
		}
		return s.apply(n.MinMaxExpr.Location, n.MinMaxExpr.Args, s.typer.Least)
	case *pg.Node_BoolExpr:
		return s.apply(n.BoolExpr.Location, n.BoolExpr.Args, func(args ...*expr.Expr) (*expr.Expr, error) {
			return s.typer.Logical(logicals[n.BoolExpr.Boolop], args...)
		})
	case *pg.Node_NullTest:
		if n.NullTest.Nulltesttype == pg.NullTestType_IS_NULL {
			return s.test(expr.IsNull, n.NullTest.Arg)
		}
		return s.test(expr.IsNotNull, n.NullTest.Arg)
	case *pg.Node_BooleanTest:
		return s.test(tests[n.BooleanTest.Booltesttype], n.BooleanTest.Arg)
	case *pg.Node_CollateClause:
		e, err := s.expr(n.CollateClause.Arg)
		if err != nil {
			return nil, err
		}
		return e, s.checkCollation(n.CollateClause, e.Type.Kind)
	case *pg.Node_SetToDefault:
		return nil, errorAt(n.SetToDefault.Location, pgerror.SyntaxError, "DEFAULT is not allowed in this context")
	default:
		return nil, refuseNode(node, "this kind of expression")
	}
}

func (s *scope) exprs(nodes ...*pg.Node) ([]*expr.Expr, error) {
	list := make([]*expr.Expr, len(nodes))
	for i, n := range nodes {
		var err error
		if list[i], err = s.expr(n); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// apply binds the nodes and builds an expression from them.
func (s *scope) apply(offset int32, nodes []*pg.Node, build func(...*expr.Expr) (*expr.Expr, error)) (*expr.Expr, error) {
	args, err := s.exprs(nodes...)
	if err != nil {
		return nil, err
	}
	e, err := build(args...)
	return e, blame(err, offset, args, nodes)
}

// blame points a Typer's error at the argument at fault, or else at an offset.
func blame(err error, offset int32, args []*expr.Expr, nodes []*pg.Node) error {
	if err == nil {
		return nil
	}
	if i := slices.Index(args, expr.Culprit(err)); i >= 0 {
		offset = location(nodes[i])
	}
	return locate(err, offset)
}

// within returns s for the inside of a construct that evaluates lazily.
func (s *scope) within(construct string) *scope {
	return s.barring(s.barsAggregates, s.barsWindows, cmp.Or(s.barsSets, construct))
}

// condition binds a clause's condition, which may be absent.
func (s *scope) condition(clause string, n *pg.Node) (*expr.Expr, error) {
	if n == nil {
		return nil, nil
	}
	return s.apply(nowhere, []*pg.Node{n}, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Boolean(clause, args[0])
	})
}

func (s *scope) test(test expr.Test, n *pg.Node) (*expr.Expr, error) {
	if n.GetRowExpr() != nil && (test == expr.IsNull || test == expr.IsNotNull) {
		return s.rowIs(test, n)
	}
	return s.apply(nowhere, []*pg.Node{n}, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Is(test, args[0])
	})
}

// orText makes e text if it has no type.
func (b *binder) orText(e *expr.Expr, origin *pg.Node) (*expr.Expr, error) {
	if e.Type.Kind != types.Unknown {
		return e, nil
	}
	text, err := b.typer.Cast(e, types.Text.Type(), expr.Implicit)
	if err != nil {
		return nil, locate(err, location(origin))
	}
	return text, nil
}

func (b *binder) constant(c *pg.A_Const) (*expr.Expr, error) {
	switch value := c.Val.(type) {
	case *pg.A_Const_Ival:
		return expr.NewConst(types.Int4.Type(), types.IntValue(value.Ival.Ival)), nil
	case *pg.A_Const_Fval:
		t := parse.Number(value.Fval.Fval).Kind.Type()
		number, err := types.Parse(t, []byte(value.Fval.Fval), b.typer.Style, nil)
		return expr.NewConst(t, number), locate(err, c.Location)
	case *pg.A_Const_Boolval:
		return expr.NewConst(types.Bool.Type(), types.BoolValue(value.Boolval.Boolval)), nil
	case *pg.A_Const_Sval:
		return b.literal(value.Sval.Sval, c.Location)
	case *pg.A_Const_Bsval:
		return nil, unsupported(c.Location, "a bit string")
	default:
		return null(types.Unknown.Type()), nil
	}
}

func null(t types.Type) *expr.Expr { return expr.NewConst(t, types.Null) }

func (b *binder) param(n *pg.ParamRef) (*expr.Expr, error) {
	if !b.takesParams || n.Number < 1 || n.Number > math.MaxUint16 {
		return nil, errorAt(n.Location, pgerror.UndefinedParameter, "there is no parameter $%d", n.Number)
	}
	for len(b.typer.Params) < int(n.Number) {
		b.typer.Params = append(b.typer.Params, types.Unknown.Type())
	}
	return expr.NewParam(int(n.Number-1), b.typer.Params[n.Number-1]), nil
}

func (s *scope) cast(n *pg.TypeCast) (*expr.Expr, error) {
	to, err := s.namedType(n.TypeName)
	if err != nil {
		return nil, err
	}
	if array := n.Arg.GetAArrayExpr(); array != nil && to.Kind.IsArray() {
		return s.array(array, to)
	}
	offset := n.Location
	if offset < 0 {
		offset = n.TypeName.Location
	}
	return s.apply(offset, []*pg.Node{n.Arg}, func(args ...*expr.Expr) (*expr.Expr, error) {
		return s.typer.Cast(args[0], to, expr.Explicit)
	})
}

func (s *scope) caseExpr(n *pg.CaseExpr) (*expr.Expr, error) {
	var nodes []*pg.Node
	if n.Arg != nil {
		nodes = append(nodes, n.Arg)
	}
	for _, arm := range n.Args {
		nodes = append(nodes, arm.GetCaseWhen().Expr, arm.GetCaseWhen().Result)
	}
	if n.Defresult != nil {
		nodes = append(nodes, n.Defresult)
	}
	return s.apply(n.Args[0].GetCaseWhen().Location, nodes, func(args ...*expr.Expr) (*expr.Expr, error) {
		var subject, otherwise *expr.Expr
		if n.Arg != nil {
			subject, args = args[0], args[1:]
		}
		if n.Defresult != nil {
			otherwise = args[len(args)-1]
		}
		arms := make([]expr.When, len(n.Args))
		for i := range arms {
			arms[i] = expr.When{Condition: args[2*i], Result: args[2*i+1]}
		}
		return s.typer.Case(subject, arms, otherwise)
	})
}
