package bind

// What a statement writes: a table, or a view that shows some of the rows and
// columns of one, directly or through other such views.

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
)

// target is the relation that a statement writes.
type target struct {
	named *pg.RangeVar
	// facade has the columns that the statement may name.
	facade, table *table.Descriptor
	base          *catalog.Object // the table
	through       []simpleView    // outermost first
	positions     []int           // in table of a view's columns, or -1 for those that are computed
	read          bool            // the statement refers to a column
	borrowed      bool            // the role may not read the table itself
}

// simpleView is a view of one relation, which has a row for each of its own.
type simpleView struct {
	*catalog.Object
	query *pg.SelectStmt
}

func (v simpleView) source() *pg.RangeVar { return v.query.FromClause[0].GetRangeVar() }

// written locks a statement's target. The verb is for errors.
func (b *binder) written(n *pg.RangeVar, verb string) (*target, error) {
	o, err := b.relation(n, lock.RowExclusive, n.Location)
	if err != nil {
		return nil, err
	}
	return b.targetOf(o, n, verb)
}

func (b *binder) targetOf(o *catalog.Object, n *pg.RangeVar, verb string) (_ *target, err error) {
	t := &target{named: n}
	for err == nil && o.Kind == catalog.View {
		o, err = b.lookBeneath(t, o, verb)
	}
	if err != nil {
		return nil, err
	}
	if o.Kind == catalog.Sequence {
		return nil, pgerror.New(pgerror.WrongObjectType, `cannot change sequence "%s"`, o.Name)
	}
	t.base, t.table = o, b.catalog.Table(o)
	b.requireWrite(t, writePrivileges[verb])
	if t.facade = t.table; len(t.through) == 0 {
		return t, nil
	}
	t.facade = &table.Descriptor{Name: t.through[0].Name, Columns: t.through[0].Columns()}
	probe := b.apart(nil)
	shown, _, err := probe.targetRow(t, probe.vars.Row(t.table))
	if err != nil {
		return nil, err
	}
	t.positions = lists.Map(shown.fields, func(f field) int {
		if isColumn(f.value) && f.value.Index < len(t.table.Columns) {
			return f.value.Index
		}
		return -1
	})
	if verb != "delete from" && !slices.ContainsFunc(t.positions, func(i int) bool { return i >= 0 }) {
		return nil, notUpdatable(verb, t.facade.Name, "that have no updatable columns")
	}
	return t, nil
}

// lookBeneath adds a view to t, and locks the relation that it shows.
func (b *binder) lookBeneath(t *target, o *catalog.Object, verb string) (*catalog.Object, error) {
	if slices.ContainsFunc(t.through, func(v simpleView) bool { return v.OID == o.OID }) {
		return nil, endlessView(o)
	}
	obstacle, query, err := b.writeObstacle(o)
	if err != nil {
		return nil, err
	}
	if obstacle != "" {
		return nil, notUpdatable(verb, o.Name, obstacle)
	}
	v := simpleView{o, query}
	t.through = append(t.through, v)
	return b.apart(o.View.Pins).relation(v.source(), lock.RowExclusive, nowhere)
}

func notUpdatable(verb, view, obstacle string) error {
	return pgerror.New(pgerror.ObjectNotInPrerequisiteState, `cannot %s view "%s"`, verb, view).
		WithDetail("Views %s are not automatically updatable.", obstacle)
}

// writeObstacle says what keeps a view from being a simple one, if anything.
func (b *binder) writeObstacle(o *catalog.Object) (obstacle string, n *pg.SelectStmt, err error) {
	const notSingle = "that do not select from a single table or view"
	if o.View.Text == "" {
		return notSingle, nil, nil
	}
	switch n, err = viewQuery(o); {
	case err != nil:
		return "", nil, err
	case len(n.DistinctClause) > 0:
		return "containing DISTINCT", n, nil
	case len(n.GroupClause) > 0:
		return "containing GROUP BY", n, nil
	case n.HavingClause != nil:
		return "containing HAVING", n, nil
	case n.Op != pg.SetOperation_SETOP_NONE:
		return "containing UNION, INTERSECT, or EXCEPT", n, nil
	case n.WithClause != nil:
		return "containing WITH", n, nil
	case n.LimitCount != nil || n.LimitOffset != nil:
		return "containing LIMIT or OFFSET", n, nil
	}
	switch q, err := b.apart(o.View.Pins).newScope().nested().source(n, request{}); {
	case err != nil:
		return "", nil, inStored(err, "")
	case len(q.aggregates) > 0:
		return "that return aggregate functions", n, nil
	case slices.ContainsFunc(q.windows, func(w *window) bool { return len(w.calls) > 0 }):
		return "that return window functions", n, nil
	case len(q.sets) > 0:
		return "that return set-returning functions", n, nil
	case len(n.FromClause) != 1 || n.FromClause[0].GetRangeVar() == nil:
		return notSingle, n, nil
	}
	return "", n, nil
}

// baseColumn returns the position in the table of a column of the facade.
func (t *target) baseColumn(i int, verb string) (int, error) {
	switch {
	case len(t.through) == 0:
		return i, nil
	case t.positions[i] < 0:
		return 0, pgerror.New(pgerror.FeatureNotSupported, `cannot %s column "%s" of view "%s"`, verb, t.facade.Columns[i].Name, t.facade.Name).
			WithDetail("View columns that are not columns of their base relation are not updatable.")
	}
	return t.positions[i], nil
}

// targetRow returns a row of t's table as the statement sees it, and the condition
// on which the views show it, or nil.
func (b *binder) targetRow(t *target, row []logical.Column) (r *relation, shown *expr.Expr, err error) {
	r, o := rowRelation(t.table, row), t.base
	for _, v := range slices.Backward(t.through) {
		var condition *expr.Expr
		if r, condition, err = b.viewRow(v, r, o); err != nil {
			return nil, nil, inStored(err, "")
		}
		o, shown = v.Object, connect(expr.And, shown, condition)
	}
	if b.identify(r, o, t.named.Location); t.named.Alias != nil {
		r.name, r.schema = t.named.Alias.Aliasname, ""
	}
	b.checker.watchTarget(t, r)
	return r, shown, nil
}

// viewRow binds a view's select list and WHERE over the row of the object beneath it.
func (b *binder) viewRow(v simpleView, beneath *relation, o *catalog.Object) (*relation, *expr.Expr, error) {
	defer b.inside(v.Object)()
	b.identify(beneath, o, v.source().Location)
	list := &selection{scope: b.newScope(beneath).scalar("WHERE")}
	if err := cmp.Or(beneath.rename(v.source().Alias), list.selectList(v.query.TargetList)); err != nil {
		return nil, nil, err
	}
	r := &relation{visible: len(list.targets)}
	for i, c := range v.View.Columns {
		value, err := b.orText(list.targets[i].value, nil)
		if err != nil {
			return nil, nil, err
		}
		r.fields = append(r.fields, field{c.Name, value})
	}
	condition, err := list.condition("WHERE", v.query.WhereClause)
	return r, condition, err
}
