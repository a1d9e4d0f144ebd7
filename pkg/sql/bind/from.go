package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// item is an item of FROM that has been bound.
type item struct {
	source logical.Relation
	*relation
	inside []entry // the names that a join shows besides its own
}

func (it item) entries() []entry { return append(slices.Clip(it.inside), entry{relation: it.relation}) }

// from joins items to what the query has already, which may be nil and whose names
// s shows. It returns the scope in which all can be named.
func (s *scope) from(source logical.Relation, items []*pg.Node) (logical.Relation, *scope, error) {
	own, left := s.names, forbid(s.names)
	for _, n := range items {
		it, err := s.seeing(left).fromItem(n)
		if err != nil {
			return nil, nil, err
		}
		entries := it.entries()
		if err := s.checkNames(left, entries); err != nil {
			return nil, nil, err
		}
		if left = append(left, entries...); source == nil {
			source = it.source
		} else {
			source = &logical.Join{Left: source, Right: it.source}
		}
	}
	if source == nil {
		source = logical.OneRow()
	}
	copy(left, own)
	return source, s.seeing(left), nil
}

// forbid returns entries that LATERAL may not use.
func forbid(entries []entry) []entry {
	return lists.Map(entries, func(e entry) entry { return entry{e.relation, e.joined, true} })
}

// checkNames refuses two relations that go by one name, unless their schemas tell them apart.
func (b *binder) checkNames(left, right []entry) error {
	for _, r := range right {
		for _, l := range left {
			if r.name != "" && l.name == r.name && (l.schema == r.schema || l.schema == "" || r.schema == "") {
				return pgerror.New(pgerror.DuplicateAlias, `table name "%s" specified more than once`, r.name)
			}
		}
	}
	return b.spend(len(left) * len(right))
}

// fromItem binds an item in a scope that shows what LATERAL would see.
func (s *scope) fromItem(node *pg.Node) (it item, err error) {
	var alias *pg.Alias
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		alias = n.RangeVar.Alias
		it, err = s.fromRelation(n.RangeVar)
	case *pg.Node_RangeSubselect:
		alias = n.RangeSubselect.Alias
		at := s
		if !n.RangeSubselect.Lateral {
			at = s.seeing(nil)
		}
		it, err = at.fromQuery(n.RangeSubselect.Subquery.GetSelectStmt(), s.locking.of(alias.GetAliasname()))
	case *pg.Node_RangeFunction:
		alias = n.RangeFunction.Alias
		it, err = s.fromFunctions(n.RangeFunction)
	case *pg.Node_JoinExpr:
		alias = n.JoinExpr.Alias
		it, err = s.join(n.JoinExpr)
	default:
		err = refuseNode(node, "this kind of FROM item")
	}
	if err != nil {
		return item{}, err
	}
	s.relations = append(s.relations, it.relation)
	err = it.rename(alias)
	s.transcript.item(node, it.relation)
	return it, cmp.Or(err, s.spend(len(it.fields)))
}

// fromRelation ignores ONLY, since no table inherits from another.
func (s *scope) fromRelation(n *pg.RangeVar) (item, error) {
	if c := s.findCTE(n); c != nil {
		return s.fromCTE(c, n.Location)
	}
	mode, rowLock := lock.AccessShare, s.locking.of(cmp.Or(n.Alias.GetAliasname(), n.Relname))
	if rowLock.Mode != 0 {
		mode = lock.RowShare
	}
	o, err := s.relation(n, mode, n.Location)
	if err != nil {
		return item{}, s.hintAtCTE(err, n)
	}
	s.requireToScan(o, rowLock.Mode != 0)
	var it item
	switch {
	case o.Kind == catalog.Table:
		it = s.fromTable(s.catalog.Table(o), n.Alias)
	case o.Kind == catalog.Sequence:
		it = s.fromSequence(o)
	case o.View.Text == "" || s.transcript != nil: // whose query a Printer does not need
		it = s.fromSystemView(o)
	default:
		it, err = s.fromView(o, rowLock)
	}
	if err == nil {
		s.identify(it.relation, o, n.Location)
	}
	return it, err
}

// identify names the relation that stands for an object at an offset.
func (b *binder) identify(r *relation, o *catalog.Object, offset int32) {
	r.name, r.realName, r.schema = o.Name, o.Name, b.catalog.FullName(o).Schema
	b.transcript.object(offset, o)
	b.pinColumns(r, o.OID, o.Columns(), offset)
	b.noteOrigins(r, o)
}

func (b *binder) fromTable(t *table.Descriptor, alias *pg.Alias) item {
	scan := b.vars.Scan(t)
	r := rowRelation(t, scan.Columns)
	r.scan, scan.Alias = scan, alias.GetAliasname()
	return item{source: scan, relation: r}
}

func (b *binder) fromSystemView(o *catalog.Object) item {
	view := &logical.SystemView{Name: o.Name, OnSegments: o.View.OnSegments}
	for _, c := range o.View.Columns {
		view.Names, view.Columns = append(view.Names, c.Name), append(view.Columns, b.vars.New(b.catalog.Current(c.Type)))
	}
	it := item{source: view, relation: relationOf(o.Name, view.Names, view.Columns)}
	if o.View.AsTable {
		oid := b.compute(&it.source, []*expr.Expr{expr.NewConst(types.Oid.Type(), types.IntValue(o.OID))}, isColumn)
		it.fields = append(it.fields, field{"tableoid", oid[0].Expr()})
	}
	return it
}

// fromQuery binds a subquery, which has no name yet. The lock may be zero.
func (s *scope) fromQuery(n *pg.SelectStmt, lock logical.RowLock) (item, error) {
	before := s.lockedTables
	result, names, err := s.scalar("FROM clause of their own query level").settled(n, request{lock: lock})
	if err != nil {
		return item{}, err
	}
	// Two outputs that are one column are still two keys to GROUP BY.
	seen := map[int]bool{}
	columns := s.compute(&result.Relation, exprsOf(result.Columns), func(e *expr.Expr) bool {
		first := !seen[e.Index]
		seen[e.Index] = true
		return first
	})
	r := relationOf("", names, columns)
	r.locksRows = lock.Mode != 0 && s.lockedTables > before
	return item{source: result.Relation, relation: r}, nil
}

// fromRow returns an item that has one row.
func (b *binder) fromRow(name string, fields []field) item {
	row := fieldValues(fields)
	values := &logical.Values{Rows: [][]*expr.Expr{row}, Columns: b.newColumns(lists.Map(row, func(e *expr.Expr) types.Type { return e.Type }))}
	return item{source: values, relation: relationOf(name, fieldNames(fields), values.Columns)}
}
