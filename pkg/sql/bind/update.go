package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// written returns the table that a statement writes, and its place in a scope.
// The verb is for the error about a view.
func (b *binder) written(n *pg.RangeVar, verb string) (*TableSource, relation, error) {
	t, view, err := b.relation(n, Write, n.Location)
	if err != nil {
		return nil, relation{}, err
	}
	if view != nil {
		return nil, relation{}, pgerror.New(pgerror.ObjectNotInPrerequisiteState, `cannot %s view "%s"`, verb, view.Name)
	}
	r := tableRelation(t)
	err = r.rename(n.Alias)
	return &TableSource{Table: t, Alias: n.Alias.GetAliasname()}, r, err
}

func (b *binder) update(n *pg.UpdateStmt) (*Modify, error) {
	if err := refuse(
		feature{n.WithClause != nil, "WITH", n.WithClause.GetLocation()},
		feature{len(n.FromClause) > 0, "UPDATE ... FROM", location(head(n.FromClause))},
	); err != nil {
		return nil, err
	}
	m, s, err := b.modify(n.Relation, "update", n.WhereClause, n.ReturningList)
	if err != nil {
		return nil, err
	}
	if m.Set, err = s.assignments(m.From.Table, n.TargetList); err != nil {
		return nil, err
	}
	m.Checks, err = b.checks(m.From.Table)
	return m, err
}

func (b *binder) delete(n *pg.DeleteStmt) (*Modify, error) {
	if err := refuse(
		feature{n.WithClause != nil, "WITH", n.WithClause.GetLocation()},
		feature{len(n.UsingClause) > 0, "DELETE ... USING", location(head(n.UsingClause))},
	); err != nil {
		return nil, err
	}
	m, _, err := b.modify(n.Relation, "delete from", n.WhereClause, n.ReturningList)
	return m, err
}

// modify binds what UPDATE and DELETE have in common.
func (b *binder) modify(target *pg.RangeVar, verb string, where *pg.Node, returning []*pg.Node) (*Modify, *scope, error) {
	from, r, err := b.written(target, verb)
	if err != nil {
		return nil, nil, err
	}
	m, s := &Modify{From: from}, b.newScope(r)
	if m.Where, err = s.scalar("WHERE").condition("WHERE", where); err != nil {
		return nil, nil, err
	}
	m.Returning, err = s.returning(returning)
	return m, s, err
}

func (s *scope) returning(items []*pg.Node) (Returning, error) {
	list := &selection{scope: s.scalar("RETURNING"), Query: &Query{}}
	for _, item := range items {
		if err := list.selectItem(item.GetResTarget()); err != nil {
			return Returning{}, err
		}
	}
	if len(items) > 0 && len(list.Targets) == 0 {
		return Returning{}, errorAt(location(items[0]), pgerror.SyntaxError, "RETURNING must have at least one column")
	}
	err := list.settleAll()
	return Returning{list.Targets, list.Columns}, err
}

// assignments binds a SET list, and returns the whole new row. The old one is
// the scope's first relation.
func (s *scope) assignments(t *table.Descriptor, items []*pg.Node) (row []*expr.Expr, err error) {
	s = s.scalar("UPDATE")
	values, origins := make([]*expr.Expr, len(items)), make([]*pg.Node, len(items))
	for i, item := range items {
		if origins[i], err = assignedNode(item.GetResTarget().Val); err == nil && origins[i].GetSetToDefault() == nil {
			values[i], err = s.expr(origins[i])
		}
		if err != nil {
			return nil, err
		}
	}
	row = make([]*expr.Expr, len(t.Columns))
	for i, item := range items {
		column, err := assignedColumn(t, item.GetResTarget())
		if err != nil {
			return nil, err
		}
		c := t.Columns[column]
		if row[column] != nil {
			return nil, pgerror.New(pgerror.SyntaxError, `multiple assignments to same column "%s"`, c.Name)
		}
		if row[column], err = s.assigned(c, values[i], origins[i]); err != nil {
			return nil, err
		}
	}
	for i, c := range t.Columns {
		row[i] = cmp.Or(row[i], expr.NewColumn(i, c.Type))
	}
	return row, nil
}

// assigned casts a value for a column. Nil stands for DEFAULT.
func (b *binder) assigned(c table.Column, value *expr.Expr, origin *pg.Node) (*expr.Expr, error) {
	if value == nil {
		return storedDefault(c, b.typer.Style)
	}
	cast, err := b.assign(c, value, "expression")
	if err != nil {
		return nil, locate(err, location(origin))
	}
	return cast, checkAssignable(c)
}

// assignedNode sees through SET (a, b) = (1, 2), which the grammar repeats for
// each of its columns.
func assignedNode(n *pg.Node) (*pg.Node, error) {
	multiple := n.GetMultiAssignRef()
	switch row := multiple.GetSource().GetRowExpr(); {
	case multiple == nil:
		return n, nil
	case multiple.Source.GetSubLink() != nil:
		return nil, refuseNode(multiple.Source, "")
	case row == nil:
		return nil, errorAt(location(multiple.Source), pgerror.FeatureNotSupported,
			"source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
	case slices.ContainsFunc(row.Args, func(arg *pg.Node) bool { return isStar(arg.GetColumnRef()) }):
		return nil, unsupported(row.Location, "* in a row value")
	case len(row.Args) != int(multiple.Ncolumns):
		return nil, errorAt(row.Location, pgerror.SyntaxError, "number of columns does not match number of values")
	default:
		return row.Args[multiple.Colno-1], nil
	}
}

func assignedColumn(t *table.Descriptor, target *pg.ResTarget) (int, error) {
	switch i := columnIndex(t, target.Name); {
	case i < 0 && (target.Name == segmentColumn || slices.Contains(missingSystemColumns, target.Name)):
		return 0, errorAt(target.Location, pgerror.FeatureNotSupported, `cannot assign to system column "%s"`, target.Name)
	case i < 0:
		return 0, errorAt(target.Location, pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, target.Name, t.Name)
	case len(target.Indirection) > 0:
		return 0, unsupported(target.Location, "assignment to a subscript or field")
	default:
		return i, nil
	}
}
