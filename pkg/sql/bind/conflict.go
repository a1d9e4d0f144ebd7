package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/access"
	"drupe/pkg/pgerror"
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
		existing, _, oldErr := s.targetRow(into, old)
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
	var columns []int
	for _, item := range n.IndexElems {
		column, err := s.conflictColumn(item.GetIndexElem(), n.Location)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	// No index is partial, so each serves whatever the predicate is.
	if _, err := s.scalar("index predicates").condition("WHERE", n.WhereClause); err != nil {
		return nil, err
	}
	return func(x table.Index) bool {
		var key []int
		for _, c := range x.Key {
			key = append(key, c.Column)
		}
		return slices.Equal(asSet(key), asSet(columns))
	}, nil
}

func asSet(columns []int) []int { return slices.Compact(slices.Sorted(slices.Values(columns))) }

func namedConstraint(t *table.Descriptor, name string) (func(table.Index) bool, error) {
	matches := func(x table.Index) bool { return x.Name == name && x.Constraint != table.NoConstraint }
	switch {
	case slices.ContainsFunc(t.Indexes, matches):
		return matches, nil
	case slices.ContainsFunc(t.Checks, func(c table.Check) bool { return c.Name == name }):
		return nil, pgerror.New(pgerror.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	default:
		return nil, pgerror.New(pgerror.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, t.Name)
	}
}

// conflictColumn returns -1 for an expression, which no index has.
func (s *scope) conflictColumn(n *pg.IndexElem, offset int32) (int, error) {
	switch {
	case n.Ordering != pg.SortByDir_SORTBY_DEFAULT:
		return 0, errorAt(offset, pgerror.InvalidColumnReference, "ASC/DESC is not allowed in ON CONFLICT clause")
	case n.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_DEFAULT:
		return 0, errorAt(offset, pgerror.InvalidColumnReference, "NULLS FIRST/LAST is not allowed in ON CONFLICT clause")
	case len(n.Collation)+len(n.Opclass) > 0:
		return 0, unsupported(offset, "a collation or operator class in ON CONFLICT")
	}
	node := n.Expr
	if node == nil {
		node = pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(n.Name)}, offset)
	}
	e, err := s.scalar("index expressions").expr(node)
	if err != nil || node.GetColumnRef() == nil || !isColumn(e) {
		return -1, err
	}
	return e.Index, nil
}
