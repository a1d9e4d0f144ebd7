package logical

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Entry returns the entry that a row has in a table's i-th index, which is global,
// if it meets some conditions. The row's columns end in gp_segment_id.
func Entry(t *table.Descriptor, i int, row []Column) (conditions, entry []*expr.Expr) {
	for _, k := range t.Indexes[i].Key {
		value := row[k.Column].Expr()
		conditions, entry = append(conditions, expr.IsNotNull.Of(value)), append(entry, value)
	}
	return conditions, append(entry, row[len(t.Columns)].Expr())
}
