package rewrite

// What can be known of a relation without running it.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

// constantCount returns the value of a LIMIT or OFFSET, if it is known and valid.
func constantCount(e *expr.Expr) (int64, bool) {
	if e = expr.Fold(e); e == nil || e.Op != expr.Const || e.Value.Null {
		return 0, false
	}
	return e.Value.Int, e.Value.Int >= 0
}

func hasOneRowAtMost(rel logical.Relation) bool {
	rel, conditions := logical.Unfiltered(rel)
	switch rel := rel.(type) {
	case *logical.Values:
		return len(rel.Rows) <= 1
	case *logical.Aggregate:
		return len(rel.GroupBy) == 0
	case *logical.Limit:
		count, known := constantCount(rel.Count)
		return known && count <= 1 || hasOneRowAtMost(rel.Input)
	case *logical.Compute, *logical.Sort, *logical.Lock:
		return hasOneRowAtMost(*logical.Inputs(rel)[0])
	case *logical.Scan:
		pinned := pinnedColumns(conditions, logical.SetOf(rel.Columns...))
		return slices.ContainsFunc(rel.Table.Indexes, func(x table.Index) bool {
			return x.IsKey() && lists.All(x.Key, func(c table.IndexColumn) bool { return pinned.Holds(rel.Columns[c.Column]) })
		})
	default:
		return false
	}
}

// pinnedColumns returns those of a relation's own that conditions equate with something outside it.
func pinnedColumns(conditions []*expr.Expr, own logical.Set) (pinned logical.Set) {
	for _, e := range conditions {
		if a, b, ok := expr.AsEquality(e); ok && !expr.IsVolatile(e) {
			for _, sides := range [][2]*expr.Expr{{a, b}, {b, a}} {
				if v, ok := expr.AsColumn(sides[0]); ok && !own.UsedBy(sides[1]) {
					pinned.Add(logical.Var(v))
				}
			}
		}
	}
	return pinned
}

// trace follows a column of rel down to the relation that defines it, and visits
// each on the way, from the bottom up. It reports whether rel has the column.
func trace(rel logical.Relation, v logical.Var, visit func(rel, from logical.Relation)) bool {
	is := func(c logical.Column) bool { return c.Var == v }
	var from logical.Relation
	switch n := rel.(type) {
	case *logical.Filter, *logical.Sort, *logical.Limit, *logical.Join, *logical.Aggregate, *logical.Window, *logical.ProjectSet, *logical.Compute:
		for _, input := range logical.Inputs(n) {
			if from == nil && trace(*input, v, visit) {
				from = *input
			}
		}
		if from == nil {
			return false
		}
	case *logical.Scan:
		if !slices.ContainsFunc(n.Columns, is) {
			return false
		}
	default:
		return false
	}
	visit(rel, from)
	return true
}

// isNeverNull reports whether e has a value in every row of rel.
func isNeverNull(rel logical.Relation, e *expr.Expr) (never bool) {
	index, ok := expr.AsColumn(e)
	if !ok {
		e = expr.Fold(e)
		return e.Op == expr.Const && !e.Value.Null
	}
	v := logical.Var(index)
	trace(rel, v, func(rel, from logical.Relation) {
		switch rel := rel.(type) {
		case *logical.Scan:
			position := slices.IndexFunc(rel.Columns, func(c logical.Column) bool { return c.Var == v })
			never = position >= len(rel.Table.Columns) || rel.Table.Columns[position].NotNull
		case *logical.Filter:
			never = never || rejectsNulls(rel.Condition, logical.SetOf(logical.Column{Var: v}))
		case *logical.Join:
			never = never && rel.Kind != logical.Full && (rel.Kind != logical.Left || from == rel.Left)
		}
	})
	return never
}

// knownValues returns fixed values of which a column of rel has one, unless it is
// NULL. It is nil if none are known.
func knownValues(rel logical.Relation, v logical.Var) (values []*expr.Expr) {
	trace(rel, v, func(rel, _ logical.Relation) {
		if f, ok := rel.(*logical.Filter); ok {
			if some := expr.AllowedValues(f.Condition, int(v), expr.IsFixed); some != nil && (values == nil || len(some) < len(values)) {
				values = some
			}
		}
	})
	return values
}

// rejectsNulls reports whether a condition cannot be true when some columns are all NULL.
func rejectsNulls(e *expr.Expr, nulls logical.Set) bool {
	rejects := func(arg *expr.Expr) bool { return rejectsNulls(arg, nulls) }
	switch {
	case e.Op == expr.And:
		return slices.ContainsFunc(e.Args, rejects)
	case e.Op == expr.Or:
		return lists.All(e.Args, rejects)
	case expr.IsNotNull.Is(e):
		return isNullWith(e.Args[0], nulls)
	default:
		return isNullWith(e, nulls)
	}
}

func isNullWith(e *expr.Expr, nulls logical.Set) bool {
	switch e.Op {
	case expr.Column:
		return nulls.Has(logical.Var(e.Index))
	case expr.In:
		return isNullWith(e.Args[0], nulls)
	default:
		return expr.IsStrict(e) && slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return isNullWith(arg, nulls) })
	}
}
