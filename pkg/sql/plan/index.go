package plan

// The choice of an index. There are no statistics, so it goes by how much of
// each key the filter pins down. A scan still applies its whole filter, so a
// lookup may find too many rows, but never too few.

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Lookup makes a scan go by an index. Its expressions refer to no column.
type Lookup struct {
	Index int // a position in the table's Indexes
	// Equal lists the values that each of the key's first columns may have. An
	// empty list stands for IS NULL.
	Equal [][]*expr.Expr
	// Min and Max bound the next column, inclusively. Nil leaves one open.
	Min, Max *expr.Expr
	Order    table.Order
}

const (
	// Lists of values for several columns multiply, up to this many keys.
	maxLookupKeys = 4096
	// For more rows than this, sorting beats fetching them one at a time.
	maxOrderedRows = 50_000
)

// bestLookup returns the most promising lookup, or nil if no index helps. The
// order of an index, by which the conditions' rows may be given, breaks ties.
func bestLookup(t *table.Descriptor, conditions []*expr.Expr, order func(table.Index) table.Order) (best *Lookup) {
	bestRank := make([]int, 4)
	for i, x := range t.Indexes {
		l := lookupIn(x, conditions)
		if l.Index = i; order != nil {
			l.Order = order(x)
		}
		if rank := l.rank(x); slices.Compare(rank, bestRank) > 0 {
			best, bestRank = l, rank
		}
	}
	return best
}

func (l *Lookup) rank(x table.Index) []int {
	hasNull := slices.ContainsFunc(l.Equal, func(values []*expr.Expr) bool { return len(values) == 0 })
	score := func(good bool) int {
		if good {
			return 1
		}
		return 0
	}
	return []int{
		score(x.Unique && len(l.Equal) == len(x.Key) && !hasNull), len(l.Equal),
		score(l.Min != nil || l.Max != nil), score(l.Order != table.Unordered),
	}
}

func lookupIn(x table.Index, conditions []*expr.Expr) *Lookup {
	l, keys := &Lookup{}, 1
	for i, c := range x.Key {
		values, ok := equalValues(conditions, c.Column)
		if keys *= max(1, len(values)); ok && (i == 0 || keys <= maxLookupKeys) {
			l.Equal = append(l.Equal, values)
			continue
		}
		for _, bound := range boundsOf(conditions, c.Column+1) {
			if bound.Column == c.Column && l.Min == nil {
				l.Min = bound.Min
			}
			if bound.Column == c.Column && l.Max == nil {
				l.Max = bound.Max
			}
		}
		break
	}
	return l
}

// equalValues returns an element of Lookup.Equal, if the conditions imply one.
func equalValues(conditions []*expr.Expr, column int) ([]*expr.Expr, bool) {
	if values := allowedValues(&expr.Expr{Op: expr.And, Args: conditions}, column, isFixed); values != nil {
		return values, true
	}
	for _, e := range conditions {
		if operand := expr.AsNullTest(e); operand != nil && isColumn(operand, column) {
			return nil, true
		}
		if isColumn(e, column) || e.Op == expr.Not && isColumn(e.Args[0], column) {
			return []*expr.Expr{expr.NewConst(e.Type, types.BoolValue(e.Op != expr.Not))}, true
		}
	}
	return nil, false
}

// orderScan has a node, if it is a scan, give its rows in the order of a query
// with a limit. It reports whether it could.
func orderScan(node Node, q *bind.Query) bool {
	scan, ok := node.(*Scan)
	if !ok || len(q.OrderBy) == 0 || q.Limit == nil || isLarge(q.Limit) || isLarge(q.Offset) {
		return false
	}
	keys := slices.Clone(q.OrderBy)
	for i, key := range keys {
		target := expr.StripCasts(q.Targets[key.Column])
		if target.Op != expr.Column {
			return false
		}
		keys[i].Column = target.Index
	}
	return scan.order(keys, false)
}

func isLarge(count *expr.Expr) bool {
	count = expr.Fold(count)
	return count != nil && count.Op == expr.Const && count.Value.Int > maxOrderedRows
}

// order has a scan give its rows in the order of some of the table's columns, if
// its best index can. With noNulls, the place of NULLs does not matter.
func (n *Scan) order(keys []bind.SortKey, noNulls bool) bool {
	conditions := appendConjuncts(nil, n.Filter)
	constant := func(column int) bool {
		values, ok := equalValues(conditions, column)
		return ok && len(values) <= 1
	}
	keys = slices.DeleteFunc(keys, func(key bind.SortKey) bool { return constant(key.Column) })
	if len(keys) == 0 {
		return true
	}
	n.Lookup = bestLookup(n.Table, conditions, func(x table.Index) table.Order {
		columns := slices.DeleteFunc(slices.Clone(x.Key), func(c table.IndexColumn) bool { return constant(c.Column) })
		if len(columns) < len(keys) {
			return table.Unordered
		}
		backward := columns[0].Descending != keys[0].Descending
		for i, key := range keys {
			c := columns[i]
			anyNulls := noNulls || n.Table.Columns[c.Column].NotNull
			if c.Column != key.Column || (c.Descending != key.Descending) != backward || !anyNulls && (c.NullsFirst != key.NullsFirst) != backward {
				return table.Unordered
			}
		}
		if backward {
			return table.Backward
		}
		return table.Forward
	})
	return n.Lookup != nil && n.Lookup.Order != table.Unordered
}

// firstValue cuts the input of a lone min or max down to the one row that an
// index shows to matter, if there is such an index.
func firstValue(input Node, q *bind.Query) Node {
	scan, ok := input.(*Scan)
	if !ok || len(q.GroupBy) > 0 || len(q.Aggregates) != 1 {
		return input
	}
	a := q.Aggregates[0]
	if a.Name() != "min" && a.Name() != "max" || a.Filter != nil {
		return input
	}
	column := expr.StripCasts(a.Args[0])
	if column.Op != expr.Column || !scan.order([]bind.SortKey{{Column: column.Index, Descending: a.Name() == "max"}}, true) {
		return input
	}
	notNull := must(new(expr.Typer).Is(expr.IsNotNull, column))
	scan.Filter = conjunction(append(appendConjuncts(nil, scan.Filter), notNull))
	return &Limit{Unary: Unary{scan}, Count: expr.NewConst(types.Int8.Type(), types.IntValue(1))}
}
