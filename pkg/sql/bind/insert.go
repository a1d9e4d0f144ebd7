package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// destination is the table that a statement writes, and the columns that it
// gives values for.
type destination struct {
	*binder
	table      *table.Descriptor
	columns    []int
	names      []*pg.Node // of the columns, if the statement lists them
	overriding pg.OverridingKind
	// defaults holds each column's default once it has been bound.
	defaults []*expr.Expr
}

func (b *binder) insert(n *pg.InsertStmt) (*Insert, error) {
	if n.WithClause != nil {
		return nil, unsupported(n.WithClause.Location, "WITH")
	}
	into, target, err := b.written(n.Relation, "insert into")
	if err != nil {
		return nil, err
	}
	insert, err := b.insertedRows(into.Table, n)
	if err != nil {
		return nil, err
	}
	if insert.OnConflict, err = b.onConflict(n.OnConflictClause, into.Table, target); err != nil {
		return nil, err
	}
	if insert.Returning, err = b.newScope(target).returning(n.ReturningList); err != nil {
		return nil, err
	}
	insert.Checks, err = b.checks(into.Table)
	return insert, err
}

func (b *binder) insertedRows(t *table.Descriptor, n *pg.InsertStmt) (_ *Insert, err error) {
	d := &destination{binder: b, table: t, names: n.Cols, overriding: n.Override}
	if d.columns, err = columnList(t, n.Cols); err != nil {
		return nil, err
	}
	switch rows := n.SelectStmt.GetSelectStmt(); {
	case rows == nil: // DEFAULT VALUES
		row, err := d.tableRow(nil)
		return &Insert{Table: t, Rows: &Values{Types: t.Types(), Rows: [][]*expr.Expr{row}}}, err
	case len(rows.ValuesLists) > 0 && rows.SortClause == nil && rows.LimitCount == nil && rows.LimitOffset == nil &&
		rows.LockingClause == nil:
		if err := refuseInSelect(rows); err != nil {
			return nil, err
		}
		source, err := d.valueRows(rows.ValuesLists)
		return &Insert{Table: t, Rows: source}, err
	default:
		return d.selectedRows(rows)
	}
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

func (d *destination) checkCount(items []*pg.Node) error {
	switch {
	case len(items) > len(d.columns):
		return errorAt(location(items[len(d.columns)]), pgerror.SyntaxError, "INSERT has more expressions than target columns")
	case len(items) < len(d.names):
		return errorAt(location(d.names[len(items)]), pgerror.SyntaxError, "INSERT has more target columns than expressions")
	default:
		return nil
	}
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
			if d.defaults[i], err = storedDefault(d.table.Columns[i], d.typer.Style); err != nil {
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
			c.Name, c.Type.Kind, role, e.Type.Kind).WithHint("You will need to rewrite or cast the expression.")
	}
	if err == nil && e.Op == expr.Param && e.Type.Kind == types.Unknown && c.Type.Kind == types.Interval {
		// The column's fields say what '1' means, also when it has been lifted.
		b.typer.Params[e.Index] = c.Type
	}
	return cast, err
}

// value casts e for the i-th of d.columns.
func (d *destination) value(i int, e *expr.Expr, origin *pg.Node) (*expr.Expr, error) {
	cast, err := d.assign(d.table.Columns[d.columns[i]], e, "expression")
	if err != nil {
		return nil, locate(err, location(origin))
	}
	return cast, nil
}

// valueRows binds a VALUES whose types come from the table.
func (d *destination) valueRows(lists []*pg.Node) (Source, error) {
	s := d.newScope().scalar("VALUES")
	if len(lists) == 1 {
		s.barsSets = "" // a single row is like a select list
	}
	v := &Values{Types: d.table.Types(), Rows: make([][]*expr.Expr, len(lists))}
	values := make([]*expr.Expr, len(lists[0].GetList().Items))
	for i := range lists {
		items, err := valuesRow(lists, i)
		if err == nil {
			err = d.valueRow(s, items, values)
		}
		if err == nil {
			v.Rows[i], err = d.tableRow(values)
		}
		if err := cmp.Or(err, d.spend(len(v.Types)-len(values))); err != nil {
			return nil, err
		}
	}
	if len(s.sets) == 0 {
		return v, nil
	}
	r := tableRelation(d.table)
	q := &selection{scope: s, Query: &Query{Targets: v.Rows[0], Columns: r.columns[:r.visible]}}
	return q.Query, q.placeCalls()
}

// valueRow sets values to the items, with nil for DEFAULT.
func (d *destination) valueRow(s *scope, items []*pg.Node, values []*expr.Expr) (err error) {
	for i, item := range items {
		if values[i] = nil; item.GetSetToDefault() == nil {
			if values[i], err = s.expr(item); err != nil {
				return err
			}
		}
	}
	err = d.checkCount(items)
	for i := 0; err == nil && i < len(values); i++ {
		if values[i] != nil {
			values[i], err = d.value(i, values[i], items[i])
		}
	}
	return err
}

func (d *destination) selectedRows(n *pg.SelectStmt) (*Insert, error) {
	s, err := d.selection(n)
	if err != nil {
		return nil, err
	}
	if err := d.checkCount(s.origins[:len(s.Columns)]); err != nil {
		return nil, err
	}
	values := make([]*expr.Expr, len(s.Columns))
	for i := range values {
		if s.Columns[i].Type.Kind == types.Unknown {
			typed, err := d.value(i, s.Targets[i], s.origins[i])
			if err != nil {
				return nil, err
			}
			s.setTarget(i, typed)
		}
		if values[i], err = d.value(i, expr.NewColumn(i, s.Columns[i].Type), s.origins[i]); err != nil {
			return nil, err
		}
	}
	row, err := d.tableRow(values)
	return &Insert{Table: d.table, Rows: s.Query, Targets: row}, err
}
