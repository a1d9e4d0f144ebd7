package bind

// The queries that keep a foreign key. They ask for no privilege.

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// families are the kinds whose equal values have the same hash and the same index key.
var families = [][]types.Kind{{types.Int2, types.Int4, types.Int8}, {types.Float4, types.Float8}, {types.Text, types.Varchar}}

func (b *binder) link(k *table.ForeignKey, child, parent *table.Descriptor) (l logical.Link, err error) {
	l = logical.Link{Key: k, Child: child, Parent: parent}
	for i, position := range child.Positions(k.Columns) {
		from, to := child.Columns[position], parent.Columns[parent.Position(k.ParentColumns[i])]
		value := expr.NewColumn(position, from.Type)
		if !slices.ContainsFunc(families, func(f []types.Kind) bool {
			return slices.Contains(f, from.Type.Kind) && slices.Contains(f, to.Type.Kind)
		}) {
			if value, err = b.typer.Cast(value, unbounded(to.Type), expr.Implicit); err != nil {
				return l, pgerror.New(pgerror.DatatypeMismatch, `foreign key constraint "%s" cannot be implemented`, k.Name).
					WithDetail(`Key columns "%s" and "%s" are of incompatible types: %s and %s.`, from.Name, to.Name, from.Type.Base(), to.Type.Base())
			}
		}
		l.Values = append(l.Values, value)
	}
	return l, nil
}

// links returns the foreign keys that a locked table has, and those that refer to it.
func (b *binder) links(t *table.Descriptor) (links []logical.Link, err error) {
	add := func(k *table.ForeignKey, child, parent *table.Descriptor) {
		l, failed := b.link(k, child, parent)
		links, err = append(links, l), cmp.Or(err, failed)
	}
	for i, k := range t.ForeignKeys {
		add(&t.ForeignKeys[i], t, b.catalog.Table(b.catalog.Get(k.Parent)))
	}
	for _, r := range b.catalog.References(t.OID) {
		if r.Child.OID != t.OID {
			add(r.Key, b.catalog.Table(r.Child), t)
		}
	}
	slices.SortFunc(links, func(a, b logical.Link) int { return cmp.Compare(a.Key.OID, b.Key.OID) })
	return links, err
}

// Keeper makes one query for a foreign key.
type Keeper struct {
	logical.Link
	b     *binder
	child *logical.Scan
	own   []*expr.Expr // the key of its rows
}

// NewKeeper locks the child, or else the parent. It returns nil if the foreign key is gone.
func NewKeeper(names *catalog.Reader, style *types.Style, key types.OID, child bool, mode lock.Mode) (*Keeper, error) {
	r := names.Reference(key)
	if r.Key == nil {
		return nil, nil
	}
	locked := r.Key.Parent
	if child {
		locked = r.Child.OID
	}
	_, err := names.LockOID(locked, mode)
	if r = names.Reference(key); r.Key == nil || err != nil {
		return nil, err
	}
	k := &Keeper{b: &binder{catalog: names, typer: expr.Typer{Style: style}}}
	if k.Link, err = k.b.link(r.Key, names.Table(r.Child), names.Table(names.Get(r.Key.Parent))); err != nil {
		return nil, err
	}
	k.child = k.b.vars.Scan(k.Child)
	k.own = k.ValuesIn(k.child.Columns)
	return k, nil
}

// Keys says how a query is given keys, which are the first of some columns.
type Keys struct {
	Columns []types.Type
	// One is set if there is one row, in the parameters. Otherwise the rows are the input.
	One bool
	// Few, if not nil, has those rows too, so that an index can find their children.
	Few *vector.Batch
}

func (k *Keeper) equal(a, b []*expr.Expr) (_ *expr.Expr, err error) {
	conditions := make([]*expr.Expr, len(k.own))
	for i := 0; i < len(conditions) && err == nil; i++ {
		conditions[i], err = k.b.typer.Operator("=", a[i], b[i])
	}
	if err != nil {
		return nil, err
	}
	return expr.Conjunction(conditions...), nil
}

// children returns the child's rows that have some keys, and the columns of those.
func (k *Keeper) children(keys Keys, kind logical.JoinKind) (logical.Relation, []*expr.Expr, error) {
	if keys.One {
		params := lists.Tabulate(len(keys.Columns), func(i int) *expr.Expr { return expr.NewParam(i, keys.Columns[i]) })
		on, err := k.equal(k.own, params)
		return &logical.Filter{Input: k.child, Condition: on}, params, err
	}
	var rows logical.Relation = k.child
	for i := 0; keys.Few != nil && i < len(k.own); i++ {
		listed, err := k.b.typer.In(k.own[i], lists.Tabulate(keys.Few.Rows, func(row int) *expr.Expr {
			return expr.NewConst(keys.Columns[i], keys.Few.Columns[i].Value(row))
		})...)
		if err != nil {
			return nil, nil, err
		}
		rows = logical.Where(rows, listed)
	}
	input := &logical.CopyData{Columns: lists.Map(keys.Columns, k.b.vars.New)}
	on, err := k.equal(k.own, logical.Exprs(input.Columns))
	return &logical.Join{Kind: kind, Left: rows, Right: input, On: on}, logical.Exprs(input.Columns), err
}

func (k *Keeper) giving(rows logical.Relation, exprs ...*expr.Expr) *logical.Query {
	columns := lists.Map(exprs, func(e *expr.Expr) logical.Column { return k.b.vars.New(e.Type) })
	return &logical.Query{Result: logical.Result{Relation: &logical.Compute{Input: rows, Columns: columns, Exprs: exprs}, Columns: columns}, Vars: k.b.vars}
}

func first(rows logical.Relation) logical.Relation {
	return &logical.Limit{Input: rows, Count: expr.NewBigint(1)}
}

// Find gives, as Referred, those of some keys that the child has: for each row, or else once.
func (k *Keeper) Find(keys Keys, eachRow bool) (*logical.Query, error) {
	rows, _, err := k.children(keys, logical.Semi)
	q := k.giving(rows, append(slices.Clip(k.own), k.child.Columns[len(k.Child.Columns)].Expr())...)
	if !eachRow {
		q.Relation = &logical.Aggregate{Input: q.Relation, GroupBy: slices.Clone(q.Columns)}
	}
	return q, err
}

// stored returns the key of the child's rows before any cast.
func (k *Keeper) stored() []*expr.Expr {
	return logical.Exprs(lists.Pick(k.child.Columns, k.Child.Positions(k.Key.Columns)))
}

// Witness gives the key, in the types of the table that was written, if a row of the child
// has it. It waits for whoever is deleting that row.
func (k *Keeper) Witness(event logical.Event, key Keys) (*logical.Query, error) {
	rows, _, err := k.children(key, logical.Semi)
	shown := k.stored()
	if event.OfParent() {
		shown = k.own
	}
	return k.giving(first(&logical.Lock{Input: rows, Target: k.child, RowLock: logical.RowLock{Mode: lock.ForKeyShare}}), shown...), err
}

// HalfNull gives a key of the child that MATCH FULL refuses, if there is one.
func (k *Keeper) HalfNull() *logical.Query {
	return k.giving(first(logical.Where(k.child, logical.IsHalfNull(k.own))), k.own...)
}

// Orphan gives a key of the child that the parent lacks, if there is one.
func (k *Keeper) Orphan() (*logical.Query, error) {
	parent := k.b.vars.Scan(k.Parent)
	on, err := k.equal(k.own, logical.Exprs(lists.Pick(parent.Columns, k.Parent.Positions(k.Key.ParentColumns))))
	orphans := &logical.Join{Kind: logical.Anti, Left: logical.Where(k.child, logical.IsGiven(k.own)...), Right: parent, On: on}
	return k.giving(first(orphans), k.stored()...), err
}

// Act deletes or updates the children of some keys that have gone from the parent.
func (k *Keeper) Act(event logical.Event, keys Keys) (q *logical.Query, err error) {
	action, kind := logical.Debt{Link: k.Link, Event: event}.Action(), logical.Semi
	if len(keys.Columns) > len(k.own) {
		kind = logical.Inner
	}
	m := &logical.Modify{Target: k.child, Columns: k.b.vars.Row(k.Child)}
	var given []*expr.Expr
	if m.Input, given, err = k.children(keys, kind); err != nil {
		return nil, err
	}
	if action != table.Cascade || event == logical.Rekeyed {
		m.Set = logical.Exprs(k.child.Columns[:len(k.Child.Columns)])
		m.Checks, err = k.b.checks(k.Child)
	}
	for i := 0; m.Set != nil && i < len(k.own) && err == nil; i++ {
		position := k.Child.Position(k.Key.Columns[i])
		switch c := k.Child.Columns[position]; {
		case event == logical.Deleted && k.Key.Cleared != nil && !slices.Contains(k.Key.Cleared, c.ID):
		case action == table.SetNull:
			m.Set[position] = null(c.Type)
		case action == table.SetDefault:
			m.Set[position], err = k.b.storedDefault(c)
		default:
			m.Set[position], err = k.b.assign(c, given[len(k.own)+i], "expression")
		}
	}
	if err == nil && m.Set != nil {
		err = k.b.regenerate(k.Child, m.Set, k.child.Columns)
	}
	if err == nil {
		m.Links, err = k.b.links(k.Child)
	}
	return &logical.Query{Result: logical.Result{Relation: m}, Vars: k.b.vars}, err
}

func unbounded(t types.Type) types.Type {
	t.Mod = 0
	return t
}
