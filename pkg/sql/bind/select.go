package bind

import (
	"cmp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

const maxTargets = 1664

// selection is a Query in the making.
type selection struct {
	*scope
	*Query
	// origins holds the node that each target came from.
	origins []*pg.Node
}

// query binds a SELECT or VALUES. Outputs that have no type become text.
func (b *binder) query(n *pg.SelectStmt) (*Query, error) {
	s, err := b.selection(n)
	if err != nil {
		return nil, err
	}
	return s.Query, s.settleAll()
}

func (s *selection) settleAll() error {
	for i := range s.Targets {
		if err := s.settle(i); err != nil {
			return err
		}
	}
	return nil
}

// selection binds the clauses in PostgreSQL's order, which decides the types of
// parameters and which of several errors is reported.
func (b *binder) selection(n *pg.SelectStmt) (*selection, error) {
	if err := refuseInSelect(n); err != nil {
		return nil, err
	}
	source, scope, err := b.from(n)
	if err != nil {
		return nil, err
	}
	s := &selection{scope: scope, Query: &Query{From: source, Columns: []Column{}, Distinct: len(n.DistinctClause) > 0}}
	if err := s.selectList(n); err != nil {
		return nil, err
	}
	if s.Where, err = s.scalar("WHERE").condition("WHERE", n.WhereClause); err != nil {
		return nil, err
	}
	if s.Having, err = s.barring("", "HAVING").condition("HAVING", n.HavingClause); err != nil {
		return nil, err
	}
	if err := s.orderBy(n.SortClause); err != nil {
		return nil, err
	}
	if err := s.groupBy(n.GroupClause); err != nil {
		return nil, err
	}
	for i := 0; s.Distinct && i < len(s.Targets); i++ {
		if err := s.useAsKey(i, "equality", s.origins[i]); err != nil {
			return nil, err
		}
	}
	if s.Offset, err = s.rowCount("OFFSET", n.LimitOffset); err != nil {
		return nil, err
	}
	if s.Limit, err = s.rowCount("LIMIT", n.LimitCount); err != nil {
		return nil, err
	}
	// A misplaced locking clause is reported before an ungrouped column.
	err = s.placeCalls()
	return s, cmp.Or(s.lockRows(n), err)
}

func refuseInSelect(n *pg.SelectStmt) error {
	switch {
	case n.WithClause != nil:
		return unsupported(n.WithClause.Location, "WITH")
	case n.Op != pg.SetOperation_SETOP_NONE:
		return unsupported(location(head(n.Rarg.TargetList)), "%s", strings.TrimPrefix(n.Op.String(), "SETOP_"))
	case n.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES:
		return unsupported(location(n.LimitCount), "FETCH ... WITH TIES")
	}
	on := head(n.DistinctClause) // a plain DISTINCT is one empty node
	return refuse(
		feature{on.GetNode() != nil, "DISTINCT ON", location(on)},
		feature{n.IntoClause != nil, "SELECT INTO", n.IntoClause.GetRel().GetLocation()},
		feature{len(n.WindowClause) > 0, "WINDOW", location(head(n.WindowClause))},
	)
}

func (s *selection) selectList(n *pg.SelectStmt) error {
	if len(n.ValuesLists) > 0 {
		return s.addAll(s.relations, nil)
	}
	for _, item := range n.TargetList {
		if err := s.selectItem(item.GetResTarget()); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) selectItem(item *pg.ResTarget) error {
	if ref := item.Val.GetColumnRef(); isStar(ref) {
		relations, err := s.qualified(ref)
		if err != nil {
			return err
		}
		if len(relations) == 0 {
			return errorAt(ref.Location, pgerror.SyntaxError, "SELECT * with no tables specified is not valid")
		}
		return s.addAll(relations, item.Val)
	}
	e, err := s.expr(item.Val)
	if err != nil {
		return err
	}
	s.Columns = append(s.Columns, Column{cmp.Or(item.Name, columnName(item.Val)), e.Type})
	return s.addTarget(e, item.Val)
}

// addAll selects what a star stands for.
func (s *selection) addAll(relations []relation, star *pg.Node) error {
	for _, r := range relations {
		for i, c := range r.columns[:r.visible] {
			column := expr.NewColumn(r.first+i, c.Type)
			if star != nil {
				s.refer(column, star.GetColumnRef().Location)
			}
			s.Columns = append(s.Columns, c)
			if err := s.addTarget(column, star); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *selection) addTarget(e *expr.Expr, origin *pg.Node) error {
	s.Targets, s.origins = append(s.Targets, e), append(s.origins, origin)
	return checkTargetCount(len(s.Targets))
}

func checkTargetCount(count int) error {
	if count > maxTargets {
		return pgerror.New(pgerror.TooManyColumns, "target lists can have at most %d entries", maxTargets)
	}
	return nil
}

// settle makes a target text if it has no type.
func (s *selection) settle(i int) error {
	e, err := s.orText(s.Targets[i], s.origins[i])
	if err == nil {
		s.setTarget(i, e)
	}
	return err
}

func (s *selection) setTarget(i int, e *expr.Expr) {
	if s.Targets[i] = e; i < len(s.Columns) {
		s.Columns[i].Type = e.Type
	}
}

// rowCount binds the argument of LIMIT or OFFSET.
func (s *selection) rowCount(clause string, n *pg.Node) (*expr.Expr, error) {
	if n == nil || n.GetAConst().GetIsnull() {
		return nil, nil
	}
	e, err := s.scalar(clause).expr(n)
	if err != nil {
		return nil, err
	}
	count, err := s.typer.Cast(e, types.Int8.Type(), expr.Assignment)
	if pgerror.Is(err, pgerror.CannotCoerce) {
		err = pgerror.New(pgerror.DatatypeMismatch, "argument of %s must be type bigint, not type %s", clause, e.Type.Kind)
	}
	if err != nil {
		return nil, locate(err, location(n))
	}
	if column := firstColumn(e, func(int) bool { return true }); column != nil {
		return nil, errorAt(s.offsetOf(column), pgerror.InvalidColumnReference, "argument of %s must not contain variables", clause)
	}
	return count, nil
}

// columnName returns the name of an output that has no label.
func columnName(n *pg.Node) string {
	name, _ := suggestName(n)
	return name
}

// suggestName also says whether the name is firm. A cast or CASE gives its own
// only in place of one that is not.
func suggestName(node *pg.Node) (name string, firm bool) {
	orElse := func(inner *pg.Node, own string) (string, bool) {
		if name, firm := suggestName(inner); firm {
			return name, true
		}
		return own, false
	}
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return lastWord(n.ColumnRef.Fields), true
	case *pg.Node_FuncCall:
		return lastWord(n.FuncCall.Funcname), true
	case *pg.Node_CoalesceExpr:
		return "coalesce", true
	case *pg.Node_AArrayExpr:
		return "array", true
	case *pg.Node_MinMaxExpr:
		return enumWord(n.MinMaxExpr.Op, "IS_"), true
	case *pg.Node_SqlvalueFunction:
		return valueFunctionName(n.SqlvalueFunction), true
	case *pg.Node_CollateClause:
		return suggestName(n.CollateClause.Arg)
	case *pg.Node_TypeCast:
		return orElse(n.TypeCast.Arg, lastWord(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return orElse(n.CaseExpr.Defresult, "case")
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	}
	return "?column?", false
}
