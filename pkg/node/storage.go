package node

import (
	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/exec"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// Storage is the node's data as one statement sees it: an exec.Storage.
type Storage struct {
	node   *Node
	access table.Access
}

// Storage returns the data for a statement. tx may be nil if it only reads.
func (n *Node) Storage(env *expr.Env, tx *xact.Tx, view snapshot.View, repeatable bool) *Storage {
	return &Storage{n, table.Access{Tables: n.tables, Ctx: env.Context, Tx: tx, View: view, Repeatable: repeatable, Style: &env.Style}}
}

// Scan implements exec.Storage.
func (s *Storage) Scan(t *table.Descriptor, columns []int, bounds []heap.Bound, lookup *table.Lookup) (exec.Scanner, error) {
	return s.access.Scan(t, columns, bounds, lookup)
}

// Writer implements exec.Storage.
func (s *Storage) Writer(t *table.Descriptor) exec.Writer { return s.access.Writer(t) }

// Survey samples the node's rows of a table.
func (s *Storage) Survey(d *table.Descriptor) (*stats.Survey, error) {
	return stats.Take(&s.access, d, s.node.Content)
}

// Count counts the node's rows of some tables. One that is gone has none.
func (s *Storage) Count(tables []heap.StorageID) (counts []stats.Count, err error) {
	counts = make([]stats.Count, len(tables))
	for i, id := range tables {
		if d := s.node.Catalog.ByStorage(id); d != nil {
			if counts[i], err = stats.CountRows(&s.access, d); err != nil {
				return nil, err
			}
		}
	}
	return counts, nil
}

// View implements exec.Storage.
func (s *Storage) View(name string) (*vector.Batch, error) {
	return s.node.views[name].read(s.access.Ctx, s.access.Tx)
}
