package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const inCopy = "COPY FROM WHERE conditions"

func (b *binder) copy(n *pg.CopyStmt) (Statement, error) {
	switch {
	case n.Filename != "" || n.IsProgram:
		return nil, pgerror.Unsupported("COPY with a file or program on the server").
			WithHint(`Use STDIN or STDOUT, as psql's \copy does.`)
	case n.Query.GetSelectStmt().GetIntoClause() != nil:
		return nil, pgerror.New(pgerror.FeatureNotSupported, "COPY (SELECT INTO) is not supported")
	case n.Query != nil:
		q, err := b.wholeQuery(n.Query)
		if err != nil {
			return nil, err
		}
		if q.Columns == nil {
			return nil, pgerror.New(pgerror.FeatureNotSupported, "COPY query must have a RETURNING clause")
		}
		return copyTo(q, 0, n)
	default:
		return b.copyTable(n)
	}
}

func (b *binder) copyTable(n *pg.CopyStmt) (Statement, error) {
	mode, direction := lock.AccessShare, "from"
	if n.IsFrom {
		mode, direction = lock.RowExclusive, "to"
	}
	o, err := b.relation(n.Relation, mode, nowhere)
	if err != nil {
		return nil, err
	}
	if o.Kind != catalog.Table {
		report := pgerror.New(pgerror.WrongObjectType, `cannot copy %s %s "%s"`, direction, o.Kind, o.Name)
		if o.Kind == catalog.View && !n.IsFrom {
			report = report.WithHint("Try the COPY (SELECT ...) TO variant.")
		}
		return nil, report
	}
	t := b.catalog.Table(o)
	positions, err := copiedColumns(t, n.Attlist)
	if err != nil {
		return nil, err
	}
	if n.IsFrom {
		b.requireWrite(&target{base: o}, access.Insert)
		return b.copyFrom(n, t, positions)
	}
	b.checker.require(b.catalog, o, access.Select)
	from := b.fromTable(t, nil)
	q, err := b.finish(Select, rows{from.source, lists.Map(positions, func(i int) output { return output{field: from.fields[i]} })})
	if err != nil {
		return nil, err
	}
	return copyTo(q, t.OID, n)
}

func (b *binder) copyFrom(n *pg.CopyStmt, t *table.Descriptor, positions []int) (Statement, error) {
	options, err := copyOptions(n, lists.Map(positions, func(i int) Column { return Column{Name: t.Columns[i].Name, Type: t.Columns[i].Type} }))
	if err != nil {
		return nil, err
	}
	data := &logical.CopyData{Columns: lists.Map(positions, func(i int) logical.Column { return b.vars.New(t.Columns[i].Type) })}
	d := &destination{binder: b, target: &target{table: t}, columns: positions, overriding: pg.OverridingKind_OVERRIDING_SYSTEM_VALUE}
	row, err := d.tableRow(exprsOf(data.Columns))
	if err != nil {
		return nil, err
	}
	insert, err := d.newInsert(data, row)
	if err != nil {
		return nil, err
	}
	st := &CopyFrom{Table: t, Columns: positions, Options: options}
	if n.WhereClause != nil {
		if st.Where, err = b.copyCondition(n.WhereClause, t, positions, row); err != nil {
			return nil, err
		}
	}
	_, err = b.finish(Insert, rows{relation: insert})
	return st, err
}

// copyCondition binds a WHERE over the columns of the data. Any other column of
// the table stands for its default, which row holds.
func (b *binder) copyCondition(n *pg.Node, t *table.Descriptor, positions []int, row []*expr.Expr) (*expr.Expr, error) {
	columns := lists.Map(t.Columns, func(c table.Column) Column { return Column{Name: c.Name, Type: c.Type} })
	condition, err := b.newScope(newRelation(t.Name, columns)).scalar(inCopy).condition("WHERE", n)
	if err != nil {
		return nil, err
	}
	condition = expr.Rewrite(condition, func(e *expr.Expr) *expr.Expr {
		if e.Op != expr.Column {
			return nil
		}
		if i := slices.Index(positions, e.Index); i >= 0 {
			return expr.NewColumn(i, e.Type)
		}
		if c := t.Columns[e.Index]; isGenerated(c) {
			err = pgerror.New(pgerror.InvalidColumnReference, "generated columns are not supported in %s", inCopy).
				WithDetail(`Column "%s" is a generated column.`, c.Name)
		}
		if expr.VolatilityOf(row[e.Index]) == expr.Volatile { // it would be computed twice
			err = unsupported(location(n), "a COPY condition on a volatile default")
		}
		return row[e.Index]
	})
	return condition, err
}

func copyTo(q *Query, t types.OID, n *pg.CopyStmt) (Statement, error) {
	options, err := copyOptions(n, q.Columns)
	return &CopyTo{Table: t, Query: q, Options: options}, err
}

// copyOptions serves the old syntax too, which the grammar turns into the new.
func copyOptions(n *pg.CopyStmt, columns []Column) (copyfmt.Options, error) {
	list := make([]copyfmt.Option, len(n.Options))
	for i, item := range n.Options {
		option := item.GetDefElem()
		list[i] = copyfmt.Option{
			Name:    option.Defname,
			Columns: words(option.Arg.GetList().GetItems()),
			All:     option.Arg.GetAStar() != nil,
			Offset:  int(option.Location),
		}
		list[i].Value, list[i].HasValue = optionText(option)
	}
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return copyfmt.NewOptions(list, names, n.IsFrom)
}
