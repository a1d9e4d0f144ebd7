package bind

import (
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// Origin is the column of a table or a view that a column of a result repeats, or
// zero. Drivers look it up in pg_attribute, to update rows or describe them.
type Origin struct {
	Relation types.OID
	Column   heap.ColumnID
}

// noteOrigins comes for a view after it has for the tables in it, and so the view wins.
func (b *binder) noteOrigins(r *relation, o *catalog.Object) {
	if b.origins == nil {
		b.origins = map[logical.Var]Origin{}
	}
	columns := o.Columns()
	for i, f := range r.fields[:min(len(columns), len(r.fields))] {
		if f.value.Op == expr.Column {
			b.origins[logical.Var(f.value.Index)] = Origin{o.OID, columns[i].ID}
		}
	}
}
