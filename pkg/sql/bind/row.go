package bind

// Rows that are written out, as in (a, b) < (1, 2). A test of one is spelled out
// as tests of its fields; anywhere else it is a value.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// operands is one side of a comparison of rows.
type operands struct {
	values []*expr.Expr
	nodes  []*pg.Node // that they came from; nil for a subquery's columns
	work   int        // that binding them took
}

// operands binds the fields of a row, or any other expression as a row of one.
func (s *scope) operands(n *pg.Node) (o operands, err error) {
	before := s.work
	if row := n.GetRowExpr(); row == nil {
		o.nodes = []*pg.Node{n}
		o.values, err = s.exprs(n)
	} else if o, err = s.valuesRow(row.Args, false); len(o.values) > maxTargets {
		return o, errorAt(row.Location, pgerror.TooManyColumns, "ROW expressions can have at most %d entries", maxTargets)
	}
	o.work = s.work - before
	return o, err
}

func (s *scope) rowValue(n *pg.Node) (*expr.Expr, error) {
	o, err := s.operands(n)
	if err != nil {
		return nil, err
	}
	e, err := s.typer.Row(nil, o.values)
	return e, blame(err, n.GetRowExpr().Location, o.values, o.nodes)
}

// isRowComparison reports whether an operator is between rows, one of which a
// subquery may give.
func isRowComparison(left, right *pg.Node) bool {
	return left.GetRowExpr() != nil &&
		(right.GetRowExpr() != nil || right.GetSubLink().GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK)
}

func (s *scope) rowOperator(operator string, offset int32, l, r *pg.Node) (*expr.Expr, error) {
	left, err := s.operands(l)
	if err != nil {
		return nil, err
	}
	if r.GetSubLink() == nil {
		right, err := s.operands(r)
		if err != nil {
			return nil, err
		}
		return s.compareRows(operator, left, right, offset)
	}
	q, err := s.subquery(r.GetSubLink())
	if err != nil {
		return nil, err
	}
	if err := checkSubqueryWidth(q, len(left.values), offset); err != nil {
		return nil, err
	}
	return s.compareRows(operator, left, operands{values: s.declare(q, logical.Scalar, nil)}, offset)
}

// pairwise applies test to each field of left with that of right.
func pairwise(left, right operands, offset int32, test func(l, r *expr.Expr) (*expr.Expr, error)) ([]*expr.Expr, error) {
	if len(left.values) != len(right.values) {
		return nil, errorAt(offset, pgerror.SyntaxError, "unequal number of entries in row expressions")
	}
	tests := make([]*expr.Expr, len(left.values))
	for i, l := range left.values {
		var err error
		if tests[i], err = test(l, right.values[i]); err != nil {
			nodes := slices.Concat(left.nodes, right.nodes)
			return nil, blame(err, offset, slices.Concat(left.values, right.values)[:len(nodes)], nodes)
		}
	}
	return tests, nil
}

func (b *binder) compareRows(operator string, left, right operands, offset int32) (*expr.Expr, error) {
	by := func(operator string) ([]*expr.Expr, error) {
		return pairwise(left, right, offset, func(l, r *expr.Expr) (*expr.Expr, error) {
			e, err := b.typer.Operator(operator, l, r)
			if err == nil && e.Type.Kind != types.Bool {
				err = pgerror.New(pgerror.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", e.Type.Kind)
			}
			return e, err
		})
	}
	tests, err := by(operator)
	switch {
	case err != nil:
		return nil, err
	case len(tests) == 0:
		return nil, errorAt(offset, pgerror.FeatureNotSupported, "cannot compare rows of zero length")
	case len(tests) == 1 || operator == "=":
		return connect(expr.And, tests...), nil
	case operator == "<>":
		return connect(expr.Or, tests...), nil
	case !slices.Contains([]string{"<", "<=", ">", ">="}, operator):
		return nil, errorAt(offset, pgerror.FeatureNotSupported, "could not determine interpretation of row comparison operator %s", operator).
			WithHint("Row comparison operators must be associated with btree operator families.")
	}
	// The first fields that are not equal decide. In this form the first conjunct
	// bounds the first field, for an index.
	strict, strictErr := by(operator[:1])
	loose, looseErr := by(operator[:1] + "=")
	if err := cmp.Or(strictErr, looseErr, b.spend(left.work+right.work)); err != nil {
		return nil, err
	}
	e := tests[len(tests)-1]
	for i := len(tests) - 2; i >= 0; i-- {
		e = connect(expr.And, loose[i], connect(expr.Or, strict[i], e))
	}
	return e, nil
}

// rowsDistinct binds IS DISTINCT FROM.
func (s *scope) rowsDistinct(n *pg.A_Expr) (*expr.Expr, error) {
	left, err := s.operands(n.Lexpr)
	if err != nil {
		return nil, err
	}
	right, err := s.operands(n.Rexpr)
	if err != nil {
		return nil, err
	}
	tests, err := pairwise(left, right, n.Location, s.typer.IsDistinct)
	return cmp.Or(connect(expr.Or, tests...), boolean(false)), err
}

// rowIn binds row IN (row, ...).
func (s *scope) rowIn(n *pg.A_Expr) (*expr.Expr, error) {
	items := n.Rexpr.GetList().Items
	tests := make([]*expr.Expr, len(items))
	for i, item := range items {
		var err error
		if tests[i], err = s.operator("=", n.Location, n.Lexpr, item); err != nil {
			return nil, err
		}
	}
	return connect(expr.Or, tests...), nil
}

// rowIs binds IS NULL or IS NOT NULL, which must hold for every field.
func (s *scope) rowIs(test expr.Test, n *pg.Node) (*expr.Expr, error) {
	o, err := s.operands(n)
	if err != nil {
		return nil, err
	}
	tests, err := pairwise(o, o, nowhere, func(e, _ *expr.Expr) (*expr.Expr, error) { return s.typer.Is(test, e) })
	return cmp.Or(connect(expr.And, tests...), boolean(true)), err
}
