package plan

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// source plans the rows of a FROM clause that meet some conditions.
func (b builder) source(from bind.Source, conditions []*expr.Expr) relation {
	// A constant among folded conditions is false or NULL.
	if slices.ContainsFunc(conditions, func(e *expr.Expr) bool { return e.Op == expr.Const }) {
		return relation{node: &Values{Columns: b.source(from, nil).node.Types()}}
	}
	r := relation{node: &Values{Rows: [][]*expr.Expr{nil}}}
	switch from := from.(type) {
	case *bind.TableSource:
		late, early := partition(mapped(conditions, b.hoist), expr.NeedsSession)
		r, conditions = b.scan(from, early), late
	case *bind.ViewSource:
		r.node = &ViewScan{Name: from.Name, Columns: from.Columns}
		if from.OnSegments && b.segments > 0 {
			r.site = partitioned
		}
	case *bind.Series:
		r = b.projectSet(r, []bind.Series{*from})
	case *bind.Values:
		r.node = &Values{Columns: from.Types, Rows: mapped(from.Rows, foldRow)}
	case *bind.Query:
		var pushed []*expr.Expr
		pushed, conditions = pushInto(from, conditions)
		r = b.query(from, pushed)
	}
	return b.filter(r, conditions)
}

// foldRow copies only a row that has something to fold, which few do.
func foldRow(row []*expr.Expr) []*expr.Expr {
	if !slices.ContainsFunc(row, func(e *expr.Expr) bool { return len(e.Args) > 0 }) {
		return row
	}
	return mapped(row, expr.Fold)
}

// pushInto finds the conditions on a subquery's result that can be tested on
// its FROM rows instead, and restates them for those.
func pushInto(q *bind.Query, conditions []*expr.Expr) (pushed, kept []*expr.Expr) {
	if q.Grouped || len(q.Sets) > 0 || q.Distinct || q.Limit != nil || q.Offset != nil {
		return nil, conditions
	}
	for i, e := range conditions {
		plain := !isVolatile(e)
		eachColumn(e, func(column int) { plain = plain && q.Targets[column].Op == expr.Column })
		if !plain {
			// It may be guarding those after it, as b <> 0 guards a / b.
			return pushed, conditions[i:]
		}
		pushed = append(pushed, substitute(e, func(column *expr.Expr) *expr.Expr { return q.Targets[column.Index] }))
	}
	return pushed, nil
}

func (b builder) scan(from *bind.TableSource, conditions []*expr.Expr) relation {
	t := from.Table
	segmentID := len(t.Columns)
	r := relation{node: &Scan{
		Table: t, Alias: from.Alias, Columns: upTo(segmentID + 1), Width: segmentID + 1,
		Filter: conjunction(conditions), Bounds: boundsOf(conditions, segmentID), Lookup: bestLookup(t, conditions, nil),
	}}
	if b.segments == 0 {
		return r
	}
	r.site, r.keys, r.pin = partitioned, [][]int{{segmentID}}, pinOf(conditions, t)
	if t.Policy.Distribution == table.Hashed {
		r.keys = append(r.keys, t.Policy.Key)
	}
	if t.Policy.Distribution == table.Replicated || r.pin != nil && r.pin.choices() == 1 {
		r.site = oneSegment
	}
	return r
}

// boundsOf returns the ranges that conditions imply for the first columns.
func boundsOf(conditions []*expr.Expr, columns int) []Bound {
	var bounds []Bound
	for _, e := range conditions {
		column, op, value, ok := asRestriction(e)
		if !ok || column >= columns {
			continue
		}
		bound := Bound{Column: column}
		if op&expr.Less == 0 {
			bound.Min = value
		}
		if op&expr.Greater == 0 {
			bound.Max = value
		}
		bounds = append(bounds, bound)
	}
	return bounds
}

// asRestriction takes apart a comparison of a column with a fixed value. The
// value is held, ordered and hashed as the column's own are: a comparison that
// converts the column, as of an integer with a numeric, is not one.
func asRestriction(e *expr.Expr) (column int, op expr.Comparison, value *expr.Expr, ok bool) {
	op, left, right, ok := expr.AsComparison(e)
	if !ok {
		return 0, 0, nil, false
	}
	if expr.StripCasts(left).Op != expr.Column {
		op, left, right = op.Flip(), right, left
	}
	left = expr.StripCasts(left)
	return left.Index, op, right, left.Op == expr.Column && isFixed(right)
}
