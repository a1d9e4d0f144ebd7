package table

import (
	"context"

	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/xact"
)

// Access is one statement's way to the rows on one node.
type Access struct {
	Heap *heap.Heap
	// Tx may be nil if the statement only reads.
	Tx   *xact.Tx
	View snapshot.View
}

// Scan reads the given columns, which are positions in the descriptor.
func (a *Access) Scan(ctx context.Context, d *Descriptor, columns []int, bounds []heap.Bound) (*heap.Scanner, error) {
	scan := heap.Scan{Storage: d.Storage, Columns: make([]heap.Column, len(columns)), Bounds: bounds, View: &a.View}
	for i, position := range columns {
		scan.Columns[i] = d.Columns[position].stored()
	}
	return a.Heap.NewScanner(ctx, scan)
}

// Writer returns a writer of whole rows, which later statements will see.
func (a *Access) Writer(d *Descriptor) *heap.Writer {
	columns := make([]heap.Column, len(d.Columns))
	for i := range d.Columns {
		columns[i] = d.Columns[i].stored()
	}
	return a.Heap.NewWriter(d.Storage, columns, a.Tx.Stamp(a.View.Own.Command))
}

func (c *Column) stored() heap.Column { return heap.Column{ID: c.ID, Kind: c.Type.Kind} }
