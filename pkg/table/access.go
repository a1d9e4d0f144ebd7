package table

import (
	"context"
	"sync"
	"sync/atomic"

	"drupe/pkg/clog"
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// Tables is the rows and indexes of all of a node's tables.
type Tables struct {
	Store   *store.Store
	Heap    *heap.Heap
	Xacts   *xact.Manager
	Compile Compiler

	// A key's latch covers the look for a duplicate and the new entry that
	// follows it. It comes before any page latch.
	keyLatches [keyStripes]sync.Mutex
	// settled is an xid below which every commit is seen by all, so that nothing
	// under such a version matters. Vacuum raises it before it acts on it.
	settled atomic.Uint64
}

func (t *Tables) seenByAll(xid snapshot.Xid) bool {
	return (xid == snapshot.Frozen || uint64(xid) < t.settled.Load()) && t.Xacts.Status(xid) == clog.Committed
}

// Access is one statement's way to them.
type Access struct {
	*Tables
	Ctx context.Context
	// Tx may be nil if the statement only reads.
	Tx   *xact.Tx
	View snapshot.View
	// Repeatable makes it an error to write a row that changed after the snapshot.
	Repeatable bool
	// Style is for the values in error messages.
	Style *types.Style
}

// Scanner walks rows a chunk at a time, as a heap.Scanner does.
type Scanner interface {
	Next() (int, error)
	Read(i int, sel vector.Selection, into *vector.Vector)
	Close()
}

// Scan reads the given columns: positions in the descriptor, or RowIDColumn.
// With a lookup, it goes by an index.
func (a *Access) Scan(d *Descriptor, columns []int, bounds []heap.Bound, lookup *Lookup) (Scanner, error) {
	if !a.View.Distributed.Finished(d.RewrittenBy) && d.RewrittenBy != 0 && (a.Tx == nil || a.Tx.Gxid != d.RewrittenBy) {
		return nil, pgerror.New(pgerror.SerializationFailure, "could not serialize access due to a concurrent rewrite").
			WithDetail(`Table "%s" was rewritten after this transaction's snapshot was taken.`, d.Name)
	}
	t := heap.Table{Storage: d.Storage, Columns: make([]heap.Column, len(columns))}
	for i, position := range columns {
		t.Columns[i] = heap.Column{ID: heap.RowIDColumn, Kind: types.Int8}
		if position != RowIDColumn {
			t.Columns[i] = d.Columns[position].stored()
		}
	}
	if lookup != nil {
		if s, err := a.lookUp(d, t, lookup); s != nil || err != nil {
			return s, err
		}
	}
	s, err := a.Heap.NewScanner(a.Ctx, t, bounds, &a.View)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Survey lists a table's page numbers, and returns a scanner of all its columns
// with which to visit some.
func (a *Access) Survey(d *Descriptor) ([]heap.Label, *heap.Scanner, error) {
	labels, err := a.Heap.Labels(d.Storage, &a.View)
	if err != nil {
		return nil, nil, err
	}
	s, err := a.Heap.NewScanner(a.Ctx, d.stored(), nil, &a.View)
	return labels, s, err
}

func (c *Column) stored() heap.Column {
	missing := types.Null
	if len(c.Missing) > 0 {
		d := vector.NewDecoder(c.Missing)
		missing = d.Value()
	}
	return heap.Column{ID: c.ID, Kind: c.Type.Kind, Missing: missing}
}

// stored returns the table with all of its columns.
func (d *Descriptor) stored() heap.Table {
	t := heap.Table{Storage: d.Storage, Columns: make([]heap.Column, len(d.Columns))}
	for i := range d.Columns {
		t.Columns[i] = d.Columns[i].stored()
	}
	return t
}
