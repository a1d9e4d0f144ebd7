package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// destination is the table that a statement writes, and the columns that it
// gives values for.
type destination struct {
	*binder
	*target
	listed     []int      // in the target's facade
	columns    []int      // in its table, for as many as have been given values
	names      []*pg.Node // of the columns, if the statement lists them
	overriding pg.OverridingKind
	// defaults holds each column's default once it has been bound.
	defaults []*expr.Expr
}

func (s *scope) insert(n *pg.InsertStmt) (_ rows, err error) {
	if s, err = s.with(n.WithClause); err != nil {
		return rows{}, err
	}
	s = s.nested()
	t, err := s.written(n.Relation, "insert into")
	if err != nil {
		return rows{}, err
	}
	d := &destination{binder: s.binder, target: t, names: n.Cols, overriding: n.Override}
	if d.listed, err = columnList(t.facade, n.Cols); err != nil {
		return rows{}, err
	}
	insert, err := d.insertedRows(s, n.SelectStmt.GetSelectStmt())
	if err != nil {
		return rows{}, err
	}
	if insert.OnConflict, err = s.onConflict(n.OnConflictClause, t); err != nil {
		return rows{}, err
	}
	if len(n.ReturningList) == 0 {
		return rows{relation: insert}, nil
	}
	s = s.outer.nested() // which has no "excluded"
	s.firstVar = insert.Columns[0].Var
	written, _, err := s.targetRow(t, insert.Columns)
	if err != nil {
		return rows{}, err
	}
	return s.showing(written).returning(insert, n.ReturningList)
}

// insertedRows binds the query of an INSERT, which is nil for DEFAULT VALUES.
func (d *destination) insertedRows(s *scope, n *pg.SelectStmt) (*logical.Insert, error) {
	switch {
	case n == nil:
		return d.insertFrom(logical.OneRow(), nil)
	case len(n.ValuesLists) > 0 && n.SortClause == nil && n.LimitCount == nil && n.LimitOffset == nil &&
		n.LockingClause == nil && n.WithClause == nil:
		return d.valueRows(s.nested(), n.ValuesLists)
	}
	bound, err := s.query(n, request{})
	if err != nil {
		return nil, err
	}
	return d.selectedRows(bound)
}

// insertFrom writes the values, which are as for tableRow, for each row of input.
func (d *destination) insertFrom(input logical.Relation, values []*expr.Expr) (*logical.Insert, error) {
	row, err := d.tableRow(values)
	if err != nil {
		return nil, err
	}
	return d.newInsert(input, row)
}

func (d *destination) newInsert(input logical.Relation, row []*expr.Expr) (*logical.Insert, error) {
	if slices.ContainsFunc(d.table.Columns, isGenerated) {
		given := &logical.Compute{Input: input, Columns: d.newColumns(d.table.Types()), Exprs: row}
		input, row = given, exprsOf(given.Columns)
		if err := d.generate(d.table, row, func(int, *expr.Expr) bool { return true }); err != nil {
			return nil, err
		}
	}
	checks, err := d.checks(d.table)
	if err != nil {
		return nil, err
	}
	links, err := d.links(d.table)
	return &logical.Insert{Input: input, Table: d.table, Row: row, Checks: checks, Links: links, Columns: d.vars.Row(d.table)}, err
}

// columnList returns the positions of the columns that an INSERT or COPY lists.
// An empty list means all.
func columnList(t *table.Descriptor, names []*pg.Node) ([]int, error) {
	columns := make([]int, 0, len(t.Columns))
	for i := 0; len(names) == 0 && i < len(t.Columns); i++ {
		columns = append(columns, i)
	}
	for _, n := range names {
		name, offset := n.GetString_().GetSval(), nowhere
		if target := n.GetResTarget(); target != nil {
			if name, offset = target.Name, target.Location; len(target.Indirection) > 0 {
				return nil, unsupported(offset, "assignment to a subscript or field")
			}
		}
		i := columnIndex(t, name)
		if i < 0 {
			return nil, errorAt(offset, pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name, t.Name)
		}
		if slices.Contains(columns, i) {
			return nil, duplicateColumn(name).At(int(offset))
		}
		columns = append(columns, i)
	}
	return columns, nil
}

func columnIndex(t *table.Descriptor, name string) int {
	return slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == name })
}

func duplicateColumn(name string) *pgerror.Error {
	return pgerror.New(pgerror.DuplicateColumn, `column "%s" specified more than once`, name)
}

// admit finds the columns for a row of items.
func (d *destination) admit(items []*pg.Node) error {
	switch {
	case len(items) > len(d.listed):
		return errorAt(location(items[len(d.listed)]), pgerror.SyntaxError, "INSERT has more expressions than target columns")
	case len(items) < len(d.names):
		return errorAt(location(d.names[len(items)]), pgerror.SyntaxError, "INSERT has more target columns than expressions")
	}
	for len(d.columns) < len(items) {
		column, err := d.baseColumn(d.listed[len(d.columns)], "insert into")
		if err != nil {
			return err
		}
		if len(d.through) > 0 && slices.Contains(d.columns, column) {
			return pgerror.New(pgerror.SyntaxError, `multiple assignments to same column "%s"`, d.table.Columns[column].Name)
		}
		d.columns = append(d.columns, column)
	}
	return nil
}

// tableRow makes a row of the table from values for the first of d.columns,
// which have those columns' types. A nil value asks for the default.
func (d *destination) tableRow(values []*expr.Expr) ([]*expr.Expr, error) {
	row := make([]*expr.Expr, len(d.table.Columns))
	for i, e := range values {
		var err error
		if row[d.columns[i]], err = insertedValue(d.table.Columns[d.columns[i]], e, d.overriding); err != nil {
			return nil, err
		}
	}
	for i := range row {
		if row[i] != nil {
			continue
		}
		if d.defaults == nil {
			d.defaults = make([]*expr.Expr, len(row))
		}
		if d.defaults[i] == nil {
			var err error
			if d.defaults[i], err = d.storedDefault(d.table.Columns[i]); err != nil {
				return nil, err
			}
		}
		row[i] = d.defaults[i]
	}
	return row, nil
}

// assign casts e to a column's type. The role is what an error calls e.
func (b *binder) assign(c table.Column, e *expr.Expr, role string) (*expr.Expr, error) {
	cast, err := b.typer.Cast(e, c.Type, expr.Assignment)
	if pgerror.Is(err, pgerror.CannotCoerce) {
		return nil, pgerror.New(pgerror.DatatypeMismatch, `column "%s" is of type %s but %s is of type %s`,
			c.Name, c.Type.Base(), role, e.Type.Base()).WithHint("You will need to rewrite or cast the expression.")
	}
	if err == nil && e.Op == expr.Param && e.Type.Kind == types.Unknown && c.Type.Kind == types.Interval {
		// The column's fields say what '1' means, also when it has been lifted.
		b.typer.Params[e.Index] = c.Type
	}
	return cast, err
}

// cast gives values, in place, the types of d.columns. It passes over a nil one.
func (d *destination) cast(row operands) error {
	if err := d.admit(row.nodes); err != nil {
		return err
	}
	for i, e := range row.values {
		if e == nil {
			continue
		}
		var err error
		if row.values[i], err = d.assign(d.table.Columns[d.columns[i]], e, "expression"); err != nil {
			return locate(err, location(row.nodes[i]))
		}
	}
	return nil
}

// valueRows binds a VALUES whose types come from the table.
func (d *destination) valueRows(s *scope, lists []*pg.Node) (*logical.Insert, error) {
	if s = s.scalar("VALUES"); len(lists) == 1 {
		s.barsSets = "" // a single row is like a select list
	}
	v, width := &logical.Values{Rows: make([][]*expr.Expr, len(lists))}, 0
	for i, list := range lists {
		row, err := s.valuesRow(list.GetList().Items, true)
		if err != nil {
			return nil, err
		}
		if i > 0 && len(row.values) != width {
			return nil, unevenValues(list)
		}
		width = len(row.values)
		if err := cmp.Or(d.cast(row), d.spend(len(d.table.Columns)-width)); err != nil {
			return nil, err
		}
		if v.Rows[i], err = d.tableRow(row.values); err != nil {
			return nil, err
		}
	}
	if len(s.sets) > 0 {
		var input logical.Relation = logical.OneRow()
		s.addSets(&input, v.Rows[0])
		return d.newInsert(input, v.Rows[0])
	}
	v.Columns = d.newColumns(d.table.Types())
	return d.newInsert(v, exprsOf(v.Columns))
}

// selectedRows writes the rows of a query.
func (d *destination) selectedRows(r rows) (*logical.Insert, error) {
	row := operands{values: valuesOf(r.outputs), nodes: lists.Map(r.outputs, func(o output) *pg.Node { return o.origin })}
	if err := d.cast(row); err != nil {
		return nil, err
	}
	return d.insertFrom(r.relation, row.values)
}
