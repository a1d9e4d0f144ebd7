package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/access"
	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

// onConflict binds the clause, which may be absent, of an INSERT.
func (s *scope) onConflict(n *pg.OnConflictClause, into *target) (*logical.OnConflict, error) {
	if n == nil {
		return nil, nil
	}
	updates := n.Action == pg.OnConflictAction_ONCONFLICT_UPDATE
	if updates && n.Infer == nil {
		return nil, errorAt(n.Location, pgerror.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name).")
	}
	if n.Infer != nil {
		s.requireOnTarget(into, access.Select)
	}
	if updates {
		s.requireOnTarget(into, access.Update)
	}
	t := into.table
	positions, _, err := s.apart(nil).targetRow(into, new(logical.Vars).Row(t))
	if err != nil {
		return nil, err
	}
	matches, err := s.newScope(positions).conflictTarget(n.Infer, t)
	if err != nil {
		return nil, err
	}
	c := &logical.OnConflict{}
	for i, x := range t.Indexes {
		if x.Unique && matches(x) {
			c.Arbiters = append(c.Arbiters, i)
		}
	}
	if updates {
		old, excluded := s.vars.Row(t), s.newColumns(t.Types())
		c.Columns = slices.Concat(old, excluded)
		existing, shown, oldErr := s.targetRow(into, old)
		proposed, _, newErr := s.targetRow(into, excluded)
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		proposed.name, proposed.realName, proposed.schema = "excluded", "", ""
		s := s.showing(existing, proposed)
		if c.Set, err = s.assignments(into, old, n.TargetList); err != nil {
			return nil, err
		}
		if c.Where, err = s.scalar("WHERE").condition("WHERE", n.WhereClause); err != nil {
			return nil, err
		}
		if into.borrowed { // or it could change and return a row that the view hides
			c.Where = into.among(shown, c.Where)
		}
	}
	switch {
	case len(c.Arbiters) > 0:
		return c, nil
	case n.Infer == nil: // nothing can conflict
		return nil, nil
	default:
		return nil, pgerror.New(pgerror.InvalidColumnReference,
			"there is no unique or exclusion constraint matching the ON CONFLICT specification")
	}
}

// conflictTarget returns a test for the indexes that the clause speaks of.
func (s *scope) conflictTarget(n *pg.InferClause, t *table.Descriptor) (func(table.Index) bool, error) {
	switch {
	case n == nil:
		return func(table.Index) bool { return true }, nil
	case n.Conname != "":
		return namedConstraint(t, n.Conname)
	}
	var named []*expr.Expr
	for _, item := range n.IndexElems {
		part, err := s.conflictPart(item.GetIndexElem(), n.Location)
		if err != nil {
			return nil, err
		}
		named = append(named, expr.Fold(part))
	}
	where, err := s.scalar(inIndexPredicate).condition("WHERE", n.WhereClause)
	return func(x table.Index) bool {
		key := lists.Map(x.Key, func(k table.IndexColumn) *expr.Expr { return logical.KeyPart(t, k) })
		return isAmong(key, named) && isAmong(named, key) && logical.Serves(&x, expr.Fold(where))
	}, err
}

func isAmong(some, all []*expr.Expr) bool {
	return lists.All(some, func(a *expr.Expr) bool {
		return slices.ContainsFunc(all, func(b *expr.Expr) bool { return expr.Alike(a, b) })
	})
}

func asSet(columns []int) []int { return slices.Compact(slices.Sorted(slices.Values(columns))) }

func namedConstraint(t *table.Descriptor, name string) (func(table.Index) bool, error) {
	matches := func(x table.Index) bool { return x.Name == name && x.Constraint != table.NoConstraint }
	switch {
	case slices.ContainsFunc(t.Indexes, matches):
		return matches, nil
	case slices.ContainsFunc(t.Checks, func(c table.Check) bool { return c.Name == name }), t.ForeignKey(name) != nil:
		return nil, pgerror.New(pgerror.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	default:
		return nil, pgerror.New(pgerror.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, t.Name)
	}
}

func (s *scope) conflictPart(n *pg.IndexElem, offset int32) (*expr.Expr, error) {
	switch {
	case n.Ordering != pg.SortByDir_SORTBY_DEFAULT:
		return nil, errorAt(offset, pgerror.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause")
	case n.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
		return nil, errorAt(offset, pgerror.InvalidColumnReference, "NULLS FIRST/LAST is not allowed in ON CONFLICT clause")
	case len(n.Collation)+len(n.Opclass) > 0:
		return nil, unsupported(offset, "a collation or operator class in ON CONFLICT")
	}
	node := n.Expr
	if node == nil {
		node = pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(n.Name)}, offset)
	}
	return s.scalar(inIndexKey).expr(node)
}
