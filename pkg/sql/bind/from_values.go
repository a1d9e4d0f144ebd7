package bind

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// valuesRow binds a list of values, with stars expanded. With defaults, DEFAULT gives nil.
func (s *scope) valuesRow(items []*pg.Node, defaults bool) (row operands, err error) {
	row = operands{values: make([]*expr.Expr, 0, len(items)), nodes: items}
	for i, item := range items {
		var e *expr.Expr
		switch {
		case expands(item):
			fields, err := s.listItem(item)
			if err != nil {
				return row, err
			}
			row.nodes = slices.Concat(row.nodes[:len(row.values)], slices.Repeat(items[i:i+1], len(fields)), items[i+1:])
			if row.values = append(row.values, fieldValues(fields)...); len(row.values) > maxTargets {
				return row, checkTargetCount(len(row.values))
			}
			continue
		case !defaults || item.GetSetToDefault() == nil:
			if e, err = s.expr(item); err != nil {
				return row, err
			}
		}
		row.values = append(row.values, e)
	}
	return row, nil
}

func unevenValues(list *pg.Node) error {
	return errorAt(location(list), pgerror.SyntaxError, "VALUES lists must all be the same length")
}

// values binds a VALUES whose rows decide its types.
func (s *scope) values(lists []*pg.Node) (logical.Relation, *relation, error) {
	s = s.scalar("VALUES")
	v, origins := &logical.Values{Rows: make([][]*expr.Expr, len(lists))}, make([][]*pg.Node, len(lists))
	for i, list := range lists {
		row, err := s.valuesRow(list.GetList().Items, false)
		if err != nil {
			return nil, nil, err
		}
		if v.Rows[i], origins[i] = row.values, row.nodes; len(row.values) != len(v.Rows[0]) {
			return nil, nil, unevenValues(list)
		}
	}
	names := make([]string, len(v.Rows[0]))
	cells, nodes := make([]*expr.Expr, len(lists)), make([]*pg.Node, len(lists))
	for c := range names {
		for i, row := range v.Rows {
			cells[i], nodes[i] = row[c], origins[i][c]
		}
		typed := slices.Clone(cells)
		t, err := s.typer.Unify("VALUES", typed)
		if err != nil {
			return nil, nil, blame(err, nowhere, cells, nodes)
		}
		for i, row := range v.Rows {
			row[c] = typed[i]
		}
		v.Columns, names[c] = append(v.Columns, s.vars.New(t)), "column"+strconv.Itoa(c+1)
	}
	return v, relationOf("*VALUES*", names, v.Columns), nil
}
