package bind

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// from returns the source of a SELECT, which may be nil, and the scope in which
// its columns can be named.
func (b *binder) from(n *pg.SelectStmt) (Source, *scope, error) {
	var (
		source Source
		r      relation
		alias  *pg.Alias
		err    error
	)
	switch item := head(n.FromClause); {
	case len(n.ValuesLists) > 0:
		source, r, err = b.values(n.ValuesLists)
	case item == nil:
		return nil, b.newScope(), nil
	case len(n.FromClause) > 1:
		err = unsupported(location(n.FromClause[1]), "JOIN")
	case item.GetRangeVar() != nil:
		alias = item.GetRangeVar().Alias
		source, r, err = b.fromRelation(item.GetRangeVar(), len(n.LockingClause) > 0)
	case item.GetRangeSubselect() != nil: // LATERAL has nothing to its left to see
		alias = item.GetRangeSubselect().Alias
		source, r, err = b.fromSubquery(item.GetRangeSubselect().Subquery.GetSelectStmt())
	case item.GetRangeFunction() != nil:
		alias = item.GetRangeFunction().Alias
		source, r, err = b.fromFunction(item.GetRangeFunction())
	default:
		err = refuseNode(item, "this kind of FROM item")
	}
	if err == nil {
		err = r.rename(alias)
	}
	return source, b.newScope(r), err
}

func newRelation(name string, columns []Column) relation {
	return relation{name: name, columns: columns, visible: len(columns)}
}

// fromRelation ignores ONLY, since no table inherits from another.
func (b *binder) fromRelation(n *pg.RangeVar, locksRows bool) (Source, relation, error) {
	access := Read
	if locksRows {
		access = LockRows
	}
	t, view, err := b.relation(n, access, n.Location)
	switch {
	case pgerror.Is(err, pgerror.WrongObjectType) && !locksRows && b.catalog.Sequence(n.Relname) != 0:
		return b.fromSequence(n.Relname)
	case err != nil:
		return nil, relation{}, err
	case view != nil:
		r := newRelation(view.Name, view.Columns)
		r.schema = systemSchema
		return view, r, nil
	default:
		return &TableSource{Table: t, Alias: n.Alias.GetAliasname()}, tableRelation(t), nil
	}
}

func tableRelation(t *table.Descriptor) relation {
	columns := make([]Column, len(t.Columns), len(t.Columns)+1)
	for i, c := range t.Columns {
		columns[i] = Column{c.Name, c.Type}
	}
	columns = append(columns, Column{segmentColumn, types.Int4.Type()})
	return relation{name: t.Name, schema: userSchema, columns: columns, visible: len(t.Columns)}
}

func (b *binder) fromSubquery(n *pg.SelectStmt) (Source, relation, error) {
	q, err := b.query(n)
	if err != nil {
		return nil, relation{}, err
	}
	return q, newRelation("unnamed_subquery", q.Columns), nil
}

const inFromFunction = "functions in FROM"

func (b *binder) fromFunction(n *pg.RangeFunction) (Source, relation, error) {
	item := n.Functions[0].GetList().Items // the call, and its column definitions
	call := item[0]
	if err := refuse(
		feature{n.Ordinality, "WITH ORDINALITY", call.GetFuncCall().GetLocation()},
		feature{n.IsRowsfrom, "ROWS FROM", call.GetFuncCall().GetLocation()},
		feature{len(n.Coldeflist) > 0, "a column definition list", location(head(n.Coldeflist))},
	); err != nil {
		return nil, relation{}, err
	}
	s := b.newScope().barring(inFromFunction, "")
	e, err := s.expr(call)
	if err != nil {
		return nil, relation{}, err
	}
	name := columnName(call)
	r := newRelation(name, []Column{{name, e.Type}})
	if n.Alias != nil {
		r.columns[0].Name = n.Alias.Aliasname
	}
	switch set := firstColumn(e, isSet); set {
	case nil:
		return &Values{Types: []types.Type{e.Type}, Rows: [][]*expr.Expr{{e}}}, r, nil
	case e:
		return &s.sets[0], r, nil
	default:
		return nil, r, errorAt(s.offsetOf(set), pgerror.FeatureNotSupported, "set-returning functions must appear at top level of FROM")
	}
}

// valuesRow returns the items of a list, which must be as long as the first.
func valuesRow(lists []*pg.Node, i int) ([]*pg.Node, error) {
	items := lists[i].GetList().Items
	if len(items) != len(lists[0].GetList().Items) {
		return nil, errorAt(location(lists[i]), pgerror.SyntaxError, "VALUES lists must all be the same length")
	}
	return items, nil
}

// values binds a VALUES whose rows decide its types.
func (b *binder) values(lists []*pg.Node) (Source, relation, error) {
	s := b.newScope().scalar("VALUES")
	v := &Values{Rows: make([][]*expr.Expr, len(lists))}
	for i := range lists {
		items, err := valuesRow(lists, i)
		if err == nil {
			v.Rows[i], err = s.exprs(items...)
		}
		if err != nil {
			return nil, relation{}, err
		}
	}
	columns := make([]Column, len(v.Rows[0]))
	cells, nodes := make([]*expr.Expr, len(lists)), make([]*pg.Node, len(lists))
	for c := range columns {
		for i, row := range v.Rows {
			cells[i], nodes[i] = row[c], lists[i].GetList().Items[c]
		}
		typed := slices.Clone(cells)
		t, err := b.typer.Unify("VALUES", typed)
		if err != nil {
			return nil, relation{}, blame(err, nowhere, cells, nodes)
		}
		for i, row := range v.Rows {
			row[c] = typed[i]
		}
		v.Types, columns[c] = append(v.Types, t), Column{"column" + strconv.Itoa(c+1), t}
	}
	return v, newRelation("*VALUES*", columns), nil
}
