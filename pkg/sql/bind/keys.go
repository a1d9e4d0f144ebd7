package bind

// ORDER BY and GROUP BY, whose items may name outputs.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// output returns the output that an item names by its number or its label, or
// -1 if the item is an expression over the input.
func (s *selection) output(clause string, item *pg.Node) (int, error) {
	if c := item.GetAConst(); c != nil {
		if c.GetIval() == nil {
			return 0, errorAt(c.Location, pgerror.SyntaxError, "non-integer constant in %s", clause)
		}
		number := int(c.GetIval().Ival)
		if number < 1 || number > len(s.Columns) {
			return 0, errorAt(c.Location, pgerror.InvalidColumnReference, "%s position %d is not in select list", clause, number)
		}
		return number - 1, nil
	}
	ref := item.GetColumnRef()
	if len(ref.GetFields()) != 1 {
		return -1, nil
	}
	name, found := lastWord(ref.Fields), -1
	if _, matches := findColumn(s.relations, name); matches > 0 && clause == inGroupBy {
		return -1, nil // only here does the input come first
	}
	for i, c := range s.Columns {
		switch {
		case c.Name != name:
		case found < 0:
			found = i
		case !expr.Equal(s.Targets[found], s.Targets[i]):
			return 0, errorAt(ref.Location, pgerror.AmbiguousColumn, `%s "%s" is ambiguous`, clause, name)
		}
	}
	return found, nil
}

func indexOf(list []*expr.Expr, e *expr.Expr) int {
	return slices.IndexFunc(list, func(other *expr.Expr) bool { return expr.Equal(e, other) })
}

// useAsKey readies a target to be compared, for "equality" or "ordering".
func (s *selection) useAsKey(i int, purpose string, item *pg.Node) error {
	if err := s.settle(i); err != nil {
		return err
	}
	return checkComparable(s.Targets[i], purpose, item)
}

func checkComparable(e *expr.Expr, purpose string, item *pg.Node) error {
	if e.Type.Kind == types.Void {
		return errorAt(location(item), pgerror.UndefinedFunction, "could not identify an %s operator for type void", purpose)
	}
	return nil
}

func (s *selection) orderBy(items []*pg.Node) error {
	for _, item := range items {
		by := item.GetSortBy()
		column, err := s.sortColumn(by.Node)
		if err == nil {
			err = s.useAsKey(column, "ordering", by.Node)
		}
		if err != nil {
			return err
		}
		key := SortKey{Column: column, Descending: by.SortbyDir == pg.SortByDir_SORTBY_DESC}
		if by.SortbyDir == pg.SortByDir_SORTBY_USING {
			operator, err := builtinName(by.UseOp, by.Location)
			if err != nil {
				return err
			}
			if key.Descending = operator == ">"; !key.Descending && operator != "<" {
				return unsupported(by.Location, "ORDER BY ... USING %s", operator)
			}
		}
		key.NullsFirst = by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST ||
			by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_DEFAULT && key.Descending
		if !slices.ContainsFunc(s.OrderBy, func(earlier SortKey) bool { return earlier.Column == column }) {
			s.OrderBy = append(s.OrderBy, key)
		}
	}
	return nil
}

// sortColumn returns the target that an item stands for, which may be new.
func (s *selection) sortColumn(item *pg.Node) (int, error) {
	if i, err := s.output("ORDER BY", item); i >= 0 || err != nil {
		return i, err
	}
	e, err := s.expr(item)
	if err != nil {
		return 0, err
	}
	if i := indexOf(s.Targets, e); i >= 0 {
		return i, nil
	}
	if s.Distinct {
		return 0, errorAt(location(item), pgerror.InvalidColumnReference,
			"for SELECT DISTINCT, ORDER BY expressions must appear in select list")
	}
	err = s.addTarget(e, item)
	return len(s.Targets) - 1, err
}

const inGroupBy = "GROUP BY"

// groupBy ignores GROUP BY DISTINCT, which matters only with grouping sets.
func (s *selection) groupBy(items []*pg.Node) error {
	for _, item := range items {
		if row := item.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST { // (a, b)
			if err := s.groupBy(row.Args); err != nil {
				return err
			}
			continue
		}
		key, err := s.groupKey(item)
		if err != nil {
			return err
		}
		if call := firstColumn(key, isAggregate); call != nil {
			return misplacedAggregate(inGroupBy, s.offsetOf(call))
		}
		if call := firstColumn(key, isSet); call != nil {
			return unsupported(s.offsetOf(call), "a set-returning function in GROUP BY")
		}
		if indexOf(s.GroupBy, key) < 0 {
			s.GroupBy = append(s.GroupBy, key)
		}
		if err := cmp.Or(checkComparable(key, "equality", item), checkTargetCount(len(s.GroupBy))); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) groupKey(item *pg.Node) (*expr.Expr, error) {
	i, err := s.output(inGroupBy, item)
	if err != nil {
		return nil, err
	}
	if i >= 0 {
		err = s.settle(i)
		return s.Targets[i], err
	}
	e, err := s.expr(item)
	if err != nil {
		return nil, err
	}
	return s.orText(e, item)
}
