package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/copyfmt"
	"drupe/pkg/sql/expr"
)

func (b *binder) copy(n *pg.CopyStmt) (Statement, error) {
	switch {
	case n.Filename != "" || n.IsProgram:
		return nil, pgerror.Unsupported("COPY with a file or program on the server").
			WithHint(`Use STDIN or STDOUT, as psql's \copy does.`)
	case n.WhereClause != nil:
		return nil, unsupported(location(n.WhereClause), "COPY ... WHERE")
	case n.Query.GetSelectStmt() != nil:
		q, err := b.query(n.Query.GetSelectStmt())
		if err != nil {
			return nil, err
		}
		return copyTo(q, n)
	case n.Query != nil:
		return nil, refuseNode(n.Query, "COPY of the rows that a write returns")
	default:
		return b.copyTable(n)
	}
}

func (b *binder) copyTable(n *pg.CopyStmt) (Statement, error) {
	if err := checkSchema(n.Relation.Schemaname); err != nil {
		return nil, err
	}
	access := Read
	if n.IsFrom {
		access = Write
	}
	t, view, err := b.relation(n.Relation, access, nowhere)
	switch {
	case err != nil:
		return nil, err
	case view != nil && n.IsFrom:
		return nil, pgerror.New(pgerror.WrongObjectType, `cannot copy to view "%s"`, view.Name)
	case view != nil:
		return nil, pgerror.New(pgerror.WrongObjectType, `cannot copy from view "%s"`, view.Name).
			WithHint("Try the COPY (SELECT ...) TO variant.")
	}
	positions, err := columnList(t, n.Attlist)
	if err != nil {
		return nil, err
	}
	// The values are columns of the data on the way in, and of the table on the way out.
	columns, values := make([]Column, len(positions)), make([]*expr.Expr, len(positions))
	for i, position := range positions {
		c := t.Columns[position]
		columns[i], values[i] = Column{c.Name, c.Type}, expr.NewColumn(position, c.Type)
		if n.IsFrom {
			values[i].Index = i
		}
	}
	if !n.IsFrom {
		return copyTo(&Query{From: &TableSource{Table: t}, Targets: values, Columns: columns}, n)
	}
	options, err := copyOptions(n, columns)
	if err != nil {
		return nil, err
	}
	d := &destination{binder: b, table: t, columns: positions, overriding: pg.OverridingKind_OVERRIDING_SYSTEM_VALUE}
	row, err := d.tableRow(values)
	if err != nil {
		return nil, err
	}
	checks, err := b.checks(t)
	return &CopyFrom{Table: t, Columns: positions, Targets: row, Checks: checks, Options: options}, err
}

func copyTo(q *Query, n *pg.CopyStmt) (Statement, error) {
	options, err := copyOptions(n, q.Columns)
	return &CopyTo{Query: q, Options: options}, err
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
