package planner

// The choice of an index goes by how much of each key the filter pins down. It needs
// no statistics: a lookup that finds many rows turns into a scan by itself. Here a
// column in a condition is a position in the table.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
)

// Lists of values for several columns multiply, up to this many keys.
const maxLookupKeys = 4096

// indexView is a table's conditions as one of its indexes sees them: where they have
// one of its formulas, they have a column that follows the table's own.
type indexView struct {
	*table.Index
	key        []int // a column for each part
	conditions []*expr.Expr
}

func viewOf(t *table.Descriptor, i int, conditions []*expr.Expr) indexView {
	v := indexView{&t.Indexes[i], make([]int, len(t.Indexes[i].Key)), conditions}
	for j, k := range v.Key {
		if v.key[j] = k.Column; k.Formula == nil {
			continue
		}
		v.key[j] = len(t.Columns) + 2 + j
		formula := logical.KeyPart(t, k)
		v.conditions = lists.Map(v.conditions, func(e *expr.Expr) *expr.Expr {
			return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
				if !expr.Alike(node, formula) {
					return nil
				}
				return expr.NewColumn(v.key[j], node.Type)
			})
		})
	}
	return v
}

// lookup returns the one that a scan should go by, or nil.
func (b *builder) lookup(s *logical.Scan, conditions []*expr.Expr) *plan.Lookup {
	b.wantsLiterals = b.wantsLiterals || hidesMatch(s.Table, conditions)
	if l := b.lookups[s]; l != nil {
		return l
	}
	return bestLookup(s.Table, conditions, nil)
}

// hidesMatch reports whether a parameter may stand where an index has a constant.
func hidesMatch(t *table.Descriptor, conditions []*expr.Expr) bool {
	for _, x := range t.Indexes {
		for _, f := range x.Formulas() {
			e := expr.Load(f.Code)
			if expr.Contains(e, func(node *expr.Expr) bool { return node.Op == expr.Const }) &&
				slices.ContainsFunc(lists.Filter(conditions, expr.HasParam), logical.VarsIn(e).UsedBy) {
				return true
			}
		}
	}
	return false
}

// lookedUp returns the places of the conditions that are on what a lookup goes by.
func lookedUp(t *table.Descriptor, l *plan.Lookup, conditions []*expr.Expr) []int {
	var key logical.Set
	v := viewOf(t, l.Index, conditions)
	for i, column := range v.key {
		if i < len(l.Equal) || i == len(l.Equal) && (l.Min != nil || l.Max != nil) {
			key.Add(logical.Var(column))
		}
	}
	return lists.Filter(lists.UpTo(len(conditions)), func(i int) bool {
		return key.UsedBy(v.conditions[i]) && logical.VarsIn(v.conditions[i]).Within(key)
	})
}

// bestLookup returns the most promising lookup, or nil if no index helps. The
// order of an index, by which the conditions' rows may be given, breaks ties.
func bestLookup(t *table.Descriptor, conditions []*expr.Expr, order func(indexView) table.Order) (best *plan.Lookup) {
	var bestRank [5]int
	for i, x := range t.Indexes {
		if !logical.Serves(&x, expr.Conjunction(conditions...)) {
			continue
		}
		v := viewOf(t, i, conditions)
		l := lookupIn(v)
		if l.Index = i; order != nil {
			l.Order = order(v)
		}
		rank := [5]int{score(findsOneRow(l, x)), len(l.Equal), score(l.Min != nil || l.Max != nil), score(l.Order != table.Unordered), score(x.Where != nil)}
		if slices.Compare(rank[:], bestRank[:]) > 0 {
			best, bestRank = l, rank
		}
	}
	return best
}

func score(good bool) int {
	if good {
		return 1
	}
	return 0
}

// findsOneRow reports whether each key of a lookup has one row at most.
func findsOneRow(l *plan.Lookup, x table.Index) bool {
	return x.Unique && len(l.Equal) == len(x.Key) && lists.All(l.Equal, func(values []*expr.Expr) bool { return len(values) > 0 })
}

func lookupIn(v indexView) *plan.Lookup {
	l, keys := &plan.Lookup{}, 1
	for i, column := range v.key {
		values, ok := equalValues(v.conditions, column)
		if keys *= max(1, countOf(values)); ok && (i == 0 || keys <= maxLookupKeys) {
			l.Equal = append(l.Equal, values)
			continue
		}
		for _, bound := range boundsOf(v.conditions, column+1) {
			if bound.Column == column && l.Min == nil {
				l.Min = bound.Min
			}
			if bound.Column == column && l.Max == nil {
				l.Max = bound.Max
			}
		}
		break
	}
	return l
}

// equalValues returns an element of Lookup.Equal, if the conditions imply one.
func equalValues(conditions []*expr.Expr, column int) ([]*expr.Expr, bool) {
	if values := expr.AllowedValues(expr.Conjunction(conditions...), column, orElements(expr.IsFixed)); values != nil {
		return values, true
	}
	for _, e := range conditions {
		if operand := expr.AsNullTest(e); operand != nil && isColumn(operand, column) {
			return nil, true
		}
		if isColumn(e, column) || e.Op == expr.Not && isColumn(e.Args[0], column) {
			return []*expr.Expr{expr.NewBool(e.Op != expr.Not)}, true
		}
	}
	return nil, false
}

// isColumn reports whether e equals a column, and hashes as it does.
func isColumn(e *expr.Expr, column int) bool {
	index, ok := expr.AsColumn(e)
	return ok && index == column
}

// orderScan has a relation, if it is in essence a scan, give its rows in an order
// that its best index has. It reports whether it could. With noNulls, the place of
// NULLs does not matter.
func (b *builder) orderScan(rel logical.Relation, order []logical.SortKey, noNulls bool) bool {
	// Gathering rows for an expression that needs the session would mix them up.
	for c, ok := rel.(*logical.Compute); ok && !slices.ContainsFunc(c.Exprs, expr.NeedsSession); c, ok = rel.(*logical.Compute) {
		rel = c.Input
	}
	rel, conditions := logical.Unfiltered(rel)
	s, ok := rel.(*logical.Scan)
	if !ok || len(s.Table.Indexes) == 0 || !orderVars(order).Within(logical.SetOf(s.Columns...)) {
		return false
	}
	if conditions = lists.Map(conditions, b.hoist); slices.ContainsFunc(conditions, expr.NeedsSession) {
		return false
	}
	conditions = layout(s.Columns).restateAll(conditions)
	constant := func(conditions []*expr.Expr, column int) bool {
		values, ok := equalValues(conditions, column)
		return ok && countOf(values) <= 1
	}
	keys := slices.DeleteFunc(layout(s.Columns).sortKeys(order), func(key plan.SortKey) bool { return constant(conditions, key.Column) })
	if len(keys) == 0 {
		return true
	}
	l := bestLookup(s.Table, conditions, func(v indexView) table.Order {
		varying := lists.Filter(lists.UpTo(len(v.key)), func(i int) bool { return !constant(v.conditions, v.key[i]) })
		return direction(s.Table, lists.Pick(v.Key, varying), keys, noNulls)
	})
	if l == nil || l.Order == table.Unordered {
		return false
	}
	put(&b.lookups, s, l)
	return true
}

// direction returns the way to read an index's columns that gives an order.
func direction(t *table.Descriptor, columns []table.IndexColumn, keys []plan.SortKey, noNulls bool) table.Order {
	if len(columns) < len(keys) {
		return table.Unordered
	}
	backward := columns[0].Descending != keys[0].Descending
	for i, key := range keys {
		c := columns[i]
		anyNulls := noNulls || t.KeyColumn(c).NotNull
		if c.Column != key.Column || (c.Descending != key.Descending) != backward || !anyNulls && (c.NullsFirst != key.NullsFirst) != backward {
			return table.Unordered
		}
	}
	if backward {
		return table.Backward
	}
	return table.Forward
}
