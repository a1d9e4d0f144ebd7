package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

// modification is what UPDATE and DELETE say.
type modification struct {
	verb                 string
	with                 *pg.WithClause
	target               *pg.RangeVar
	from, set, returning []*pg.Node
	where                *pg.Node
}

func (s *scope) update(n *pg.UpdateStmt) (rows, error) {
	return s.modify(modification{"update", n.WithClause, n.Relation, n.FromClause, n.TargetList, n.ReturningList, n.WhereClause})
}

func (s *scope) delete(n *pg.DeleteStmt) (rows, error) {
	return s.modify(modification{"delete from", n.WithClause, n.Relation, n.UsingClause, nil, n.ReturningList, n.WhereClause})
}

func (s *scope) modify(n modification) (_ rows, err error) {
	if s, err = s.with(n.with); err != nil {
		return rows{}, err
	}
	s = s.nested()
	t, err := s.written(n.target, n.verb)
	if err != nil {
		return rows{}, err
	}
	m := &logical.Modify{Target: s.vars.Scan(t.table), Columns: s.vars.Row(t.table)}
	var shown *expr.Expr
	m.Target.Alias = n.target.Alias.GetAliasname()
	if s.target, shown, err = s.targetRow(t, m.Target.Columns); err != nil {
		return rows{}, err
	}
	if m.Input, s, err = s.showing(s.target).from(m.Target, n.from); err != nil {
		return rows{}, err
	}
	where, err := s.scalar("WHERE").condition("WHERE", n.where)
	if err != nil {
		return rows{}, err
	}
	m.Input = filter(m.Input, t.among(shown, where))
	result := rows{relation: m}
	if len(n.returning) > 0 {
		names := slices.Clone(s.names)
		if names[0].relation, _, err = s.targetRow(t, m.Columns); err != nil {
			return rows{}, err
		}
		s.relations[0] = names[0].relation
		if result, err = s.seeing(names).returning(m, n.returning); err != nil {
			return rows{}, err
		}
		s.relations[0] = s.target
	}
	if m.Links, err = s.links(t.table); err != nil || n.set == nil {
		return result, err
	}
	if m.Set, err = s.assignments(t, m.Target.Columns, n.set); err != nil {
		return rows{}, err
	}
	m.Checks, err = s.checks(t.table)
	return result, err
}

func (s *scope) returning(write logical.Relation, items []*pg.Node) (rows, error) {
	list := &selection{scope: s.scalar("RETURNING")}
	if err := list.selectList(items); err != nil {
		return rows{}, err
	}
	if len(list.targets) == 0 {
		return rows{}, errorAt(location(items[0]), pgerror.SyntaxError, "RETURNING must have at least one column")
	}
	result, err := s.result(rows{write, list.targets})
	for i, column := range result.Columns {
		list.targets[i].value = column.Expr()
	}
	return rows{result.Relation, list.targets}, err
}

// assignments binds a SET list, and returns the whole row that replaces old.
func (s *scope) assignments(t *target, old []logical.Column, items []*pg.Node) ([]*expr.Expr, error) {
	if err := checkTargetCount(len(items)); err != nil {
		return nil, err
	}
	var given operands
	for len(given.values) < len(items) {
		next, err := s.scalar("UPDATE").assignedValues(items[len(given.values)].GetResTarget().Val)
		if err != nil {
			return nil, err
		}
		given.values, given.nodes = append(given.values, next.values...), append(given.nodes, next.nodes...)
	}
	row, inParts := make([]*expr.Expr, len(t.table.Columns)), make([]bool, len(t.table.Columns))
	for i, item := range items {
		column, err := assignedColumn(t.facade, item.GetResTarget())
		if err == nil {
			column, err = t.baseColumn(column, "update")
		}
		if err != nil {
			return nil, err
		}
		switch c, target := t.table.Columns[column], item.GetResTarget(); {
		case row[column] != nil && (!inParts[column] || len(target.Indirection) == 0):
			err = pgerror.New(pgerror.SyntaxError, `multiple assignments to same column "%s"`, c.Name)
		case c.Generated != nil && given.values[i] != nil:
			err = generatedAlways(c, `column "%s" can only be updated to DEFAULT`)
		case len(target.Indirection) > 0:
			inParts[column] = true
			row[column], err = s.scalar("UPDATE").assignedPart(c, cmp.Or(row[column], old[column].Expr()), target, given.values[i], given.nodes[i])
		case given.values[i] == nil && len(t.through) > 0: // as in PostgreSQL, the default of a view's column is NULL
			row[column] = null(c.Type)
		default:
			row[column], err = s.assigned(c, given.values[i], given.nodes[i])
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range row {
		row[i] = cmp.Or(row[i], old[i].Expr())
	}
	return row, s.regenerate(t.table, row, old)
}

// assigned casts a value for a column. Nil stands for DEFAULT.
func (b *binder) assigned(c table.Column, value *expr.Expr, origin *pg.Node) (*expr.Expr, error) {
	if value == nil {
		return b.storedDefault(c)
	}
	cast, err := b.assign(c, value, "expression")
	if err != nil {
		return nil, locate(err, location(origin))
	}
	return cast, checkAssignable(c)
}

// assignedValues binds the right side of an assignment. That of SET (a, b) = ...,
// which the grammar repeats for each of its columns, gives the values for all.
func (s *scope) assignedValues(n *pg.Node) (row operands, err error) {
	multiple := n.GetMultiAssignRef()
	switch source := multiple.GetSource(); {
	case multiple == nil:
		row = operands{values: []*expr.Expr{nil}, nodes: []*pg.Node{n}}
		if n.GetSetToDefault() == nil {
			row.values[0], err = s.expr(n)
		}
		return row, err
	case source.GetRowExpr() != nil:
		row, err = s.valuesRow(source.GetRowExpr().Args, true)
	case source.GetSubLink().GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK:
		var q *subquery
		if q, err = s.subquery(source.GetSubLink()); err == nil {
			row = operands{values: s.declare(q, logical.Scalar, nil), nodes: slices.Repeat([]*pg.Node{source}, len(q.Columns))}
		}
	default:
		return row, errorAt(location(source), pgerror.FeatureNotSupported,
			"source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
	}
	if err == nil && len(row.values) != int(multiple.Ncolumns) {
		err = errorAt(location(n), pgerror.SyntaxError, "number of columns does not match number of values")
	}
	return row, err
}

func assignedColumn(t *table.Descriptor, target *pg.ResTarget) (int, error) {
	switch i := columnIndex(t, target.Name); {
	case i < 0 && (target.Name == segmentColumn || slices.Contains(missingSystemColumns, target.Name)):
		return 0, errorAt(target.Location, pgerror.FeatureNotSupported, `cannot assign to system column "%s"`, target.Name)
	case i < 0:
		return 0, errorAt(target.Location, pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, target.Name, t.Name)
	default:
		return i, nil
	}
}
