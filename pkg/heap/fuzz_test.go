package heap

import (
	"testing"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// FuzzPage reads any bytes as a page with a loose row over it, whole and row by row.
func FuzzPage(f *testing.F) {
	table := Table{Columns: []Column{
		{ID: 1, Kind: types.Int8, Missing: types.Null}, {ID: 2, Kind: types.Text, Missing: types.Null},
		{ID: 3, Kind: types.Numeric, Missing: types.Null}, {ID: 4, Kind: types.Float8, Missing: types.Null},
	}}
	rows := table.NewBatch()
	for i := range 40 {
		rows.AppendRow(types.Value{Int: int64(i), Null: i == 3}, types.TextValue("abcde"[i%3:]),
			types.Value{Int: 7, Scale: int16(i % 2)}, types.Value{Float: 1})
		if i%13 == 0 {
			encoder := &vector.Encoder{Dictionaries: i%2 == 0}
			f.Add(table.appendPage(nil, encoder, snapshot.Stamp{Xid: 9}, nil, rows), table.appendValues(Version{}.appendTo(nil), rows, i))
		}
	}
	table.Columns = append(table.Columns, Column{ID: RowIDColumn, Kind: types.Int8})
	f.Fuzz(func(t *testing.T, encoded, loose []byte) {
		c, v := chunk{page: page{table: table}}, new(vector.Vector)
		version, err := decodeVersion(loose)
		if err != nil || c.page.decode(encoded) != nil || c.overlay(2, version) != nil {
			return
		}
		c.finish()
		c.page.outside([]Bound{{Column: 2, Min: types.IntValue(1), Max: types.Null}})
		for i := range table.Columns {
			if c.read(i, nil, v); v.Len() != c.rows() {
				t.Fatalf("column %d has %d of %d rows", i, v.Len(), c.rows())
			}
			for row := range min(c.page.rows, 64) {
				c.page.read(i, vector.Selection{int32(row)}, v)
				v.Value(0)
			}
		}
	})
}
