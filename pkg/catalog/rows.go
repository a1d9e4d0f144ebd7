package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

// ownTable holds a row for each Object, in JSON. One of the initial objects has
// none until it is dropped or altered, and then a row of kind gone stands for that.
var ownTable = table.Descriptor{
	Storage: 1,
	Columns: []table.Column{{ID: 1, Type: types.Bytea.Type()}},
}

const gone Kind = "gone"

func insertRow(a *table.Access, o *Object) (heap.RowID, error) {
	encoded, err := json.Marshal(o)
	if err != nil {
		return 0, err
	}
	row := vector.NewBatch(ownTable.Types())
	row.AppendRow(types.Value{Bytes: encoded})
	return a.Writer(&ownTable).InsertOne(row), nil
}

func deleteRow(a *table.Access, e entry) (err error) {
	if e.initial {
		_, err = insertRow(a, &Object{Kind: gone, OID: e.OID})
	} else {
		_, err = a.Writer(&ownTable).Delete([]int64{int64(e.row)}, false, table.Locked)
	}
	return err
}

// readRows returns the committed objects with tx's changes, if tx is not nil.
func (c *Catalog) readRows(tx *xact.Tx) (directory, error) {
	found, column, ids := newDirectory(), vector.New(types.Bytea), vector.New(types.Int8)
	a := table.Access{Tables: &table.Tables{Heap: c.heap}, Ctx: context.Background(), View: c.xacts.View(tx, math.MaxUint32, c.xacts.Snapshot(), snapshot.Latest)}
	s, err := a.Scan(&ownTable, []int{0, table.RowIDColumn}, nil, nil)
	if err != nil {
		return found, err
	}
	defer s.Close()
	untouched := slices.Clone(c.initial)
	for {
		n, err := s.Next()
		if n == 0 {
			for _, o := range untouched {
				found.put(o, entry{Object: o, initial: true})
			}
			return found, err
		}
		s.Read(0, nil, column)
		s.Read(1, nil, ids)
		for i := range n {
			e := entry{row: heap.RowID(ids.Ints[i])}
			switch err := json.Unmarshal(column.Bytes(i), &e.Object); {
			case err != nil || e.Object == nil || e.Kind != gone && kinds[e.Kind].spaces == nil:
				return found, fmt.Errorf("the catalog is corrupt: row %d describes no object", e.row)
			case e.Kind == gone:
				untouched = slices.DeleteFunc(untouched, func(o *Object) bool { return o.OID == e.OID })
			default:
				found.put(e.Object, e)
			}
		}
	}
}
