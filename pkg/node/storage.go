package node

import (
	"context"
	"errors"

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
	env    *expr.Env
}

// Storage returns the data for a statement. tx may be nil if it only reads.
func (n *Node) Storage(env *expr.Env, tx *xact.Tx, view snapshot.View, repeatable bool) *Storage {
	return &Storage{n, table.Access{Tables: n.tables, Ctx: env.Context, Tx: tx, View: view, Repeatable: repeatable, Style: &env.Style}, env}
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

// Measure adds up the bytes that the node has of some storages. The store's estimate
// misses what is only in memory, so it counts the first keys of each too.
func (s *Storage) Measure(storages []heap.StorageID) (total int64, err error) {
	const maxCounted = 100_000
	enough := errors.New("enough")
	for _, id := range storages {
		keys, bytes := 0, 0
		err := s.node.Store.Each(id.Keys(), func(key, value []byte) error {
			if keys, bytes = keys+1, bytes+len(key)+len(value); keys == maxCounted || bytes > 1<<24 {
				return enough
			}
			return context.Cause(s.access.Ctx)
		})
		if errors.Is(err, enough) {
			s.node.Store.Flush() // Size leaves out what is only in memory
			bytes = max(bytes, s.node.Store.Size(id.Keys()))
		} else if err != nil {
			return 0, err
		}
		total += int64(bytes)
	}
	return total, nil
}

// View implements exec.Storage.
func (s *Storage) View(name string) (*vector.Batch, error) {
	if s.node.views[name] == nil {
		return s.env.Session.Catalog().Rows(name)
	}
	return s.node.views[name].read(s.access.Ctx, s.access.Tx, s.env.Session)
}
