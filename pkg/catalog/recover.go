package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// ownTable holds a row for each table: its descriptor in JSON.
var ownTable = table.Descriptor{
	Storage: 1,
	Columns: []table.Column{{ID: 1, Type: types.Bytea.Type()}},
}

func (c *Catalog) recover() (err error) {
	if c.committed, err = c.read(nil); err != nil {
		return err
	}
	inUse := map[heap.StorageID]bool{ownTable.Storage: true}
	for _, e := range c.committed {
		inUse[e.Storage] = true
	}
	for _, tx := range c.xacts.Recovered() {
		if len(tx.Locks()) == 0 {
			continue // changing the catalog takes a lock
		}
		own, err := c.read(tx)
		if err != nil {
			return err
		}
		for name, e := range c.committed {
			if _, kept := own[name]; !kept {
				c.note(tx, name, e.Descriptor, entry{})
			}
		}
		for name, e := range own {
			if old := c.committed[name]; old.row != e.row {
				c.note(tx, name, old.Descriptor, e)
				inUse[e.Storage] = true
			}
		}
	}
	stored, err := c.heap.Storages()
	for _, id := range stored {
		if !inUse[id] {
			c.heap.Drop(id)
		}
	}
	return err
}

// read returns the committed tables with tx's changes, if tx is not nil.
func (c *Catalog) read(tx *xact.Tx) (tables, error) {
	a := table.Access{Heap: c.heap, View: c.xacts.View(tx, math.MaxUint32, c.xacts.Snapshot(), snapshot.Latest)}
	s, err := a.Scan(context.Background(), &ownTable, []int{0}, nil)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	found, column := tables{}, vector.New(types.Bytea)
	for {
		n, err := s.Next()
		if n == 0 {
			return found, err
		}
		s.Read(0, nil, column)
		for i := range n {
			e := entry{row: s.RowID(i)}
			if err := json.Unmarshal(column.Bytes(i), &e.Descriptor); err != nil {
				return nil, fmt.Errorf("the catalog is corrupt: %w", err)
			}
			found[e.Name] = e
		}
	}
}
