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

// ownTable holds a row for each Relation, in JSON.
var ownTable = table.Descriptor{
	Storage: 1,
	Columns: []table.Column{{ID: 1, Type: types.Bytea.Type()}},
}

func insertRow(a *table.Access, r Relation) (heap.RowID, error) {
	encoded, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	row := vector.NewBatch(ownTable.Types())
	row.AppendRow(types.Value{Bytes: encoded})
	return a.Writer(&ownTable).InsertOne(row), nil
}

func deleteRow(a *table.Access, row heap.RowID) error {
	_, err := a.Writer(&ownTable).Delete([]int64{int64(row)}, false, table.Locked)
	return err
}

// readRows returns the committed relations with tx's changes, if tx is not nil.
func (c *Catalog) readRows(tx *xact.Tx) (directory, error) {
	found, column, ids := newDirectory(), vector.New(types.Bytea), vector.New(types.Int8)
	a := table.Access{Tables: &table.Tables{Heap: c.heap}, Ctx: context.Background(), View: c.xacts.View(tx, math.MaxUint32, c.xacts.Snapshot(), snapshot.Latest)}
	s, err := a.Scan(&ownTable, []int{0, table.RowIDColumn}, nil, nil)
	if err != nil {
		return found, err
	}
	defer s.Close()
	for {
		n, err := s.Next()
		if n == 0 {
			return found, err
		}
		s.Read(0, nil, column)
		s.Read(1, nil, ids)
		for i := range n {
			e := entry{row: heap.RowID(ids.Ints[i])}
			if json.Unmarshal(column.Bytes(i), &e.Relation) != nil || e.OID() == 0 {
				return found, fmt.Errorf("the catalog is corrupt: row %d describes no relation", e.row)
			}
			found.put(e.Relation, e)
		}
	}
}
