package bind

// Subqueries in expressions. What one uses of the queries around it becomes a
// parameter of its own, and of each subquery between.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// frame is a subquery that is being bound.
type frame struct {
	parent *frame // nil in the statement itself
	params []logical.Column
	args   []*expr.Expr // for the params, in the parent's terms
}

func (f *frame) isParam(column *expr.Expr) bool {
	if f == nil {
		return false
	}
	_, found := slices.BinarySearchFunc(f.params, column.Index, func(c logical.Column, v int) int { return int(c.Var) - v })
	return found
}

// mark returns a function that drops the parameters that f and its parents gain.
func (f *frame) mark() (forget func()) {
	var counts []int
	for at := f; at != nil; at = at.parent {
		counts = append(counts, len(at.params))
	}
	return func() {
		for i, at := 0, f; at != nil; i, at = i+1, at.parent {
			at.params, at.args = at.params[:counts[i]], at.args[:counts[i]]
		}
	}
}

// enter makes f the subquery that is being bound, until leave is called.
func (b *binder) enter(f *frame) (leave func()) {
	before := b.frame
	b.frame = f
	return func() { b.frame = before }
}

// capture returns a column of home as f, which is inside home, knows it.
func (b *binder) capture(f, home *frame, column *expr.Expr) *expr.Expr {
	if f == home {
		return column
	}
	outside := b.capture(f.parent, home, column)
	b.work += 1 + len(f.args)
	if i := slices.IndexFunc(f.args, func(arg *expr.Expr) bool { return arg.Index == outside.Index }); i >= 0 {
		return f.params[i].Expr()
	}
	return b.pass(f, outside)
}

// pass makes a value of f's parent a parameter of f.
func (b *binder) pass(f *frame, value *expr.Expr) *expr.Expr {
	param := b.vars.New(value.Type)
	f.params, f.args = append(f.params, param), append(f.args, value)
	return param.Expr()
}

// subquery is one whose query has been bound.
type subquery struct {
	*frame
	logical.Result
	link *pg.SubLink
}

func (s *scope) subquery(n *pg.SubLink) (*subquery, error) {
	if err := s.refuseSubquery(n.Location); err != nil {
		return nil, err
	}
	q := &subquery{frame: &frame{parent: s.frame}, link: n}
	defer s.enter(q.frame)()
	defer s.forbidRecursion("a subquery")()
	result, names, err := s.settled(n.Subselect.GetSelectStmt(), request{})
	if q.Result = result; len(names) > 0 {
		if s.subqueryNames == nil {
			s.subqueryNames = map[*pg.SubLink]string{}
		}
		s.subqueryNames[n] = names[0]
	}
	return q, err
}

// declare adds q to the statement, and returns its values: for a Scalar one for
// each column, and otherwise a boolean.
func (b *binder) declare(q *subquery, kind logical.SubqueryKind, test *expr.Expr) []*expr.Expr {
	ts := []types.Type{types.Bool.Type()}
	if kind == logical.Scalar {
		ts = typesOf(q.Columns)
	}
	values := make([]*expr.Expr, len(ts))
	for i, t := range ts {
		values[i] = &expr.Expr{Op: expr.Subquery, Type: t, Index: len(b.subqueries), Args: slices.Clone(q.args), Value: types.IntValue(i)}
	}
	b.subqueries = append(b.subqueries, &logical.Subquery{Result: q.Result, Kind: kind, Params: q.params, Test: test})
	b.subqueryTrees = append(b.subqueryTrees, written{tree: q.link})
	return values
}

func (s *scope) subLink(n *pg.SubLink) (*expr.Expr, error) {
	q, err := s.subquery(n)
	switch {
	case err != nil:
		return nil, err
	case n.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK:
		q.Columns = nil
		return s.declare(q, logical.Exists, nil)[0], nil
	case n.SubLinkType == pg.SubLinkType_ANY_SUBLINK || n.SubLinkType == pg.SubLinkType_ALL_SUBLINK:
		return s.quantifiedSubquery(q)
	case len(q.Columns) != 1:
		return nil, errorAt(n.Location, pgerror.SyntaxError, "subquery must return only one column")
	case n.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK:
		return s.arraySubquery(q)
	default:
		return s.declare(q, logical.Scalar, nil)[0], nil
	}
}

func (b *binder) arraySubquery(q *subquery) (*expr.Expr, error) {
	call, err := b.typer.Aggregate("array_agg", exprsOf(q.Columns))
	if err != nil {
		return nil, locate(err, q.link.Location)
	}
	array := b.vars.New(call.Type)
	q.Relation = &logical.Aggregate{Input: q.Relation, Calls: []expr.Aggregate{call}, Columns: []logical.Column{array}}
	q.Columns = []logical.Column{array}
	return b.typer.Coalesce(b.declare(q, logical.Scalar, nil)[0], expr.NewConst(call.Type, types.Value{})) // an empty array
}

// quantifiedSubquery binds IN, ANY and ALL.
func (s *scope) quantifiedSubquery(q *subquery) (_ *expr.Expr, err error) {
	n, operator := q.link, "="
	if len(n.OperName) > 0 {
		if operator, err = s.builtinName(n.OperName, n.Location); err != nil {
			return nil, err
		}
	}
	left, err := s.operands(n.Testexpr)
	if err != nil {
		return nil, err
	}
	if err := checkSubqueryWidth(q, len(left.values), n.Location); err != nil {
		return nil, err
	}
	for i, e := range left.values {
		if !isUntyped(e) { // else a literal, whose type the operator decides
			left.values[i] = s.pass(q.frame, e)
		}
	}
	test, err := s.compareRows(operator, left, operands{values: exprsOf(q.Columns)}, n.Location)
	if err != nil {
		return nil, err
	}
	if n.SubLinkType == pg.SubLinkType_ALL_SUBLINK {
		return not(s.declare(q, logical.Any, not(test))[0]), nil
	}
	return s.declare(q, logical.Any, test)[0], nil
}

func checkSubqueryWidth(q *subquery, width int, offset int32) error {
	switch {
	case len(q.Columns) > width:
		return errorAt(offset, pgerror.SyntaxError, "subquery has too many columns")
	case len(q.Columns) < width:
		return errorAt(offset, pgerror.SyntaxError, "subquery has too few columns")
	default:
		return nil
	}
}
