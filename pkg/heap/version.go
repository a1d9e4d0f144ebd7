package heap

import (
	"encoding/binary"
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Version is one state of a row. Outside a page it is stored as its stamp, its
// flags, and then a column id and a value for each column, in the order of the
// ids. A NULL is left out, unless the column's Missing value is something else.
type Version struct {
	Stamp snapshot.Stamp
	Flags Flags
	// values is nil in a page or a patch, where layer and position say which row this is.
	values   []byte
	position int32
	layer    int8
}

// Flags describe a version. The bits are stored on disk.
type Flags byte

// The flags.
const (
	Deleted Flags = 1 << iota
	// Moved goes with Deleted if the row lives on under another id.
	Moved
	// Exclusive says that the writer holds the row FOR UPDATE, and not only FOR
	// NO KEY UPDATE.
	Exclusive
	// replaces says that the history holds the version before.
	replaces
	inPage // not stored
)

// Has reports whether the version has a flag.
func (v Version) Has(f Flags) bool { return v.Flags&f != 0 }

func appendStamp(dst []byte, s snapshot.Stamp) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(s.Xid)), uint64(s.Command))
}

func readStamp(d *vector.Decoder) snapshot.Stamp {
	return snapshot.Stamp{Xid: snapshot.Xid(d.Uint()), Command: snapshot.CommandID(d.Uint())}
}

func (v Version) appendTo(dst []byte) []byte {
	return append(append(appendStamp(dst, v.Stamp), byte(v.Flags)), v.values...)
}

func decodeVersion(b []byte) (Version, error) {
	d := vector.NewDecoder(b)
	return Version{Stamp: readStamp(&d), Flags: Flags(d.Byte()), values: d.Rest()}, d.Err()
}

func (t Table) appendValues(dst []byte, rows *vector.Batch, row int) []byte {
	for i := range t.Columns {
		if c, v := &t.Columns[i], rows.Columns[i]; !v.IsNull(row) || !c.Missing.Null {
			dst = vector.AppendValue(binary.AppendUvarint(dst, uint64(c.ID)), v.Value(row))
		}
	}
	return dst
}

// readValues adds a row to rows, from a version that is not in a page.
func (t Table) readValues(rows *vector.Batch, id RowID, values []byte) error {
	d := vector.NewDecoder(values)
	for found := 0; found < len(t.Columns) && d.Len() > 0; {
		column, value := ColumnID(d.Uint()), d.Value()
		if i := t.position(column); i >= 0 {
			rows.Columns[i].Append(value)
			found++
		}
	}
	rows.Rows++
	for i, v := range rows.Columns {
		if v.Len() < rows.Rows {
			v.Append(t.Columns[i].absent(id))
		}
	}
	return d.Err()
}

// absent returns the column's value in a row that does not store one.
func (c *Column) absent(id RowID) types.Value {
	if c.ID == RowIDColumn {
		return types.IntValue(id)
	}
	return c.Missing
}

// position returns where the table has a column, or -1.
func (t Table) position(id ColumnID) int {
	// Ids count from one, so this spares a scan of a whole wide table the search.
	if i := int(id) - 1; i >= 0 && i < len(t.Columns) && t.Columns[i].ID == id {
		return i
	}
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.ID == id })
}
