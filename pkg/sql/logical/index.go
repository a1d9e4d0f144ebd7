package logical

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// KeyPart returns a part of an index's key, over positions in the table.
func KeyPart(t *table.Descriptor, k table.IndexColumn) *expr.Expr {
	if k.Formula != nil {
		return expr.Load(k.Formula.Code)
	}
	return expr.NewColumn(k.Column, t.Columns[k.Column].Type)
}

// Serves reports whether an index has all rows that meet a condition, which may be
// nil, on positions in the table.
func Serves(x *table.Index, condition *expr.Expr) bool {
	return x.Where == nil || expr.Implies(condition, expr.Load(x.Where.Code))
}

// inRow returns an expression of positions in a table, for a row of that.
func inRow(row []Column, e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Column {
			return nil
		}
		return row[node.Index].Expr()
	})
}

// Entry returns the entry that a row has in a table's i-th index, which is unique,
// if it meets some conditions. The row's columns end in gp_segment_id.
func Entry(t *table.Descriptor, i int, row []Column) (conditions, entry []*expr.Expr) {
	x := &t.Indexes[i]
	if x.Where != nil {
		conditions = append(conditions, inRow(row, expr.Load(x.Where.Code)))
	}
	for _, k := range x.Key {
		value := inRow(row, KeyPart(t, k))
		if x.Where != nil && k.Formula != nil { // which may fail for the rows that are left out
			value = expr.Choice(conditions[0], value, nil)
		}
		conditions, entry = append(conditions, expr.IsNotNull.Of(value)), append(entry, value)
	}
	return conditions, append(entry, row[len(t.Columns)].Expr())
}
