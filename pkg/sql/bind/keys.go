package bind

// ORDER BY and DISTINCT, whose items may name outputs.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

// sortKey orders rows by a target.
type sortKey struct {
	target int
	expr.Direction
}

// namedTarget returns the output that an item names by its number or its label,
// or -1 if the item is an expression over the input.
func (s *selection) namedTarget(clause string, item *pg.Node) (target int, _ error) {
	defer func() { s.transcript.target(item, target) }()
	if c := item.GetAConst(); c != nil {
		if c.GetIval() == nil {
			return 0, errorAt(c.Location, pgerror.SyntaxError, "non-integer constant in %s", clause)
		}
		number := int(c.GetIval().Ival)
		if number < 1 || number > s.width {
			return 0, errorAt(c.Location, pgerror.InvalidColumnReference, "%s position %d is not in select list", clause, number)
		}
		return number - 1, nil
	}
	ref := item.GetColumnRef()
	if len(ref.GetFields()) != 1 {
		return -1, nil
	}
	name, found := lastWord(ref.Fields), -1
	if clause == inGroupBy { // only here does the input come first
		if column, err := s.findColumn(name, ref.Location); column != nil || err != nil {
			return -1, err
		}
	}
	for i, target := range s.targets[:s.width] {
		switch {
		case target.name != name:
		case found < 0:
			found = i
		case !s.equal(s.targets[found].value, target.value):
			return 0, errorAt(ref.Location, pgerror.AmbiguousColumn, `%s "%s" is ambiguous`, clause, name)
		}
	}
	return found, nil
}

// keyTarget returns the target that an item stands for, which may be new.
func (s *selection) keyTarget(clause string, item *pg.Node, use comparing) (int, error) {
	i, err := s.namedTarget(clause, item)
	if err != nil {
		return 0, err
	}
	if i < 0 {
		e, err := s.expr(item)
		if err != nil {
			return 0, err
		}
		if i = slices.IndexFunc(s.targets, func(o output) bool { return s.equal(o.value, e) }); i < 0 {
			i = len(s.targets)
			if err := s.addTarget(output{field{value: e}, item}); err != nil {
				return 0, err
			}
		}
	}
	s.targets[i].value, err = s.key(s.targets[i].value, use, item)
	return i, err
}

// comparing is what a key is for.
type comparing string

const (
	forEquality comparing = "equality"
	forOrdering comparing = "ordering"
)

// key readies a value to be compared.
func (b *binder) key(e *expr.Expr, use comparing, item *pg.Node) (*expr.Expr, error) {
	e, err := b.orText(e, item)
	if err != nil || e.Type.HasOrder() || use == forEquality && e.Type.HasEquality() {
		return e, err
	}
	report := errorAt(location(item), pgerror.UndefinedFunction, "could not identify an %s operator for type %s", use, e.Type.Kind)
	if use == forOrdering {
		return nil, report.WithHint("Use an explicit ordering operator or modify the query.")
	}
	return nil, report
}

func (b *binder) direction(by *pg.SortBy) (d expr.Direction, err error) {
	d.Descending = by.SortbyDir == pg.SortByDir_SORTBY_DESC
	if by.SortbyDir == pg.SortByDir_SORTBY_USING {
		operator, err := b.builtinName(by.UseOp, by.Location)
		if err != nil {
			return d, err
		}
		if d.Descending = operator == ">"; !d.Descending && operator != "<" {
			return d, unsupported(by.Location, "ORDER BY ... USING %s", operator)
		}
	}
	d.NullsFirst = by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
		by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_DEFAULT && d.Descending
	return d, nil
}

func (s *selection) orderBy(n *pg.SelectStmt) error {
	for _, item := range n.SortClause {
		by := item.GetSortBy()
		target, err := s.keyTarget("ORDER BY", by.Node, forOrdering)
		if err != nil {
			return err
		}
		key := sortKey{target: target}
		if key.Direction, err = s.direction(by); err != nil {
			return err
		}
		if !slices.ContainsFunc(s.order, func(earlier sortKey) bool { return earlier.target == target }) {
			s.order = append(s.order, key)
		}
	}
	if n.Op != pg.SetOperation_SETOP_NONE && len(s.targets) > s.width {
		return errorAt(location(s.targets[s.width].origin), pgerror.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
			WithDetail("Only result column names can be used, not expressions or functions.").
			WithHint("Add the expression/function to every SELECT, or move the UNION into a FROM clause.")
	}
	return nil
}

// orderKeys binds the ORDER BY of a window or an aggregate, which cannot name outputs.
func (s *scope) orderKeys(items []*pg.Node) ([]expr.OrderKey, error) {
	var keys []expr.OrderKey
	for _, item := range items {
		by := item.GetSortBy()
		e, err := s.keyExpr(by.Node, forOrdering)
		if err != nil {
			return nil, err
		}
		d, err := s.direction(by)
		if err != nil {
			return nil, err
		}
		keys = append(keys, expr.OrderKey{Expr: e, Direction: d})
	}
	return keys, checkTargetCount(len(keys))
}

func (s *scope) keyExpr(item *pg.Node, use comparing) (*expr.Expr, error) {
	e, err := s.expr(item)
	if err != nil {
		return nil, err
	}
	return s.key(e, use, item)
}

func (s *selection) distinctClause(n *pg.SelectStmt) (err error) {
	switch {
	case len(n.DistinctClause) == 0:
		return nil
	case n.DistinctClause[0].GetNode() != nil: // a plain DISTINCT is one empty node
		return s.distinctOnClause(n.DistinctClause)
	case len(s.targets) > s.width:
		return errorAt(location(s.targets[s.width].origin), pgerror.InvalidColumnReference,
			"for SELECT DISTINCT, ORDER BY expressions must appear in select list")
	case s.width == 0:
		return pgerror.New(pgerror.SyntaxError, "SELECT DISTINCT must have at least one column")
	}
	s.distinct = true
	for i := 0; err == nil && i < s.width; i++ {
		s.targets[i].value, err = s.key(s.targets[i].value, forEquality, s.targets[i].origin)
	}
	return err
}

func (s *selection) distinctOnClause(items []*pg.Node) error {
	for _, item := range items {
		target, err := s.keyTarget("DISTINCT ON", item, forEquality)
		if err != nil {
			return err
		}
		s.distinctOn = append(s.distinctOn, target)
	}
	other := slices.IndexFunc(s.order, func(k sortKey) bool { return !slices.Contains(s.distinctOn, k.target) })
	if other < 0 {
		return nil
	}
	// What ORDER BY has too late is blamed before what it lacks.
	var misplaced []int
	for _, key := range s.order[other:] {
		misplaced = append(misplaced, key.target)
	}
	for _, target := range s.distinctOn {
		if !slices.ContainsFunc(s.order, func(k sortKey) bool { return k.target == target }) {
			misplaced = append(misplaced, target)
		}
	}
	for _, target := range misplaced {
		if i := slices.Index(s.distinctOn, target); i >= 0 {
			return errorAt(location(items[i]), pgerror.InvalidColumnReference,
				"SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
		}
	}
	return nil
}
