package node

import (
	"context"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/exec"
	"drupe/pkg/table"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// Storage is the node's data as one statement sees it: an exec.Storage.
type Storage struct {
	node   *Node
	ctx    context.Context
	access table.Access
}

// Storage returns the data for a statement. tx may be nil if it only reads.
func (n *Node) Storage(ctx context.Context, tx *xact.Tx, view snapshot.View) *Storage {
	return &Storage{n, ctx, table.Access{Heap: n.Heap, Tx: tx, View: view}}
}

// Scan implements exec.Storage.
func (s *Storage) Scan(t *table.Descriptor, columns []int, bounds []heap.Bound) (exec.Scanner, error) {
	scanner, err := s.access.Scan(s.ctx, t, columns, bounds)
	if err != nil {
		return nil, err
	}
	return scanner, nil
}

// Insert implements exec.Storage. The QD's lock on the table is not enough: a
// branch can outlive it, and utility mode does not see it.
func (s *Storage) Insert(t *table.Descriptor) (exec.Inserter, error) {
	if err := s.access.Tx.Lock(s.ctx, lock.Lock{Object: lock.Table(t.OID), Mode: lock.RowExclusive}); err != nil {
		return nil, err
	}
	return inserter{s.access.Writer(t)}, nil
}

// inserter returns no errors, because a write that fails halts the node.
type inserter struct{ w *heap.Writer }

func (i inserter) Insert(rows *vector.Batch) error { i.w.Insert(rows); return nil }
func (i inserter) Flush() error                    { i.w.Flush(); return nil }

// View implements exec.Storage.
func (s *Storage) View(name string) (*vector.Batch, error) {
	return s.node.views[name].read(s.ctx, s.access.Tx)
}

// ChangeCatalog makes a change on this node.
func (s *Storage) ChangeCatalog(change catalog.Change) error {
	return s.node.Catalog.Apply(s.ctx, &s.access, change)
}
