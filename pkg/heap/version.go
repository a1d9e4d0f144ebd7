package heap

import (
	"encoding/binary"
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// A version of a loose row is its stamp, its flags, and then a column id and a
// value for each column that is not NULL, in the order of the ids.
type version struct {
	stamp  snapshot.Stamp
	flags  versionFlags
	values []byte
}

type versionFlags byte

const (
	deleted  versionFlags = 1 << iota
	replaces              // an older version lies under historyKey of this one's stamp
)

func appendStamp(dst []byte, s snapshot.Stamp) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(s.Xid)), uint64(s.Command))
}

func readStamp(d *vector.Decoder) snapshot.Stamp {
	return snapshot.Stamp{Xid: snapshot.Xid(d.Uint()), Command: snapshot.CommandID(d.Uint())}
}

func appendVersionHeader(dst []byte, s snapshot.Stamp, flags versionFlags) []byte {
	return append(appendStamp(dst, s), byte(flags))
}

func appendValues(dst []byte, columns []Column, rows *vector.Batch, row int) []byte {
	for i, c := range columns {
		if v := rows.Columns[i]; !v.IsNull(row) {
			dst = vector.AppendValue(binary.AppendUvarint(dst, uint64(c.ID)), v.Value(row))
		}
	}
	return dst
}

func decodeVersion(b []byte) (version, error) {
	d := vector.NewDecoder(b)
	return version{stamp: readStamp(&d), flags: versionFlags(d.Byte()), values: d.Rest()}, d.Err()
}

// appendTo adds the version's values in the given columns to rows.
func (v version) appendTo(rows *vector.Batch, columns []Column) error {
	d := vector.NewDecoder(v.values)
	for found := 0; found < len(columns) && d.Len() > 0; {
		id, value := ColumnID(d.Uint()), d.Value()
		if i := position(columns, id); i >= 0 {
			rows.Columns[i].Append(value)
			found++
		}
	}
	rows.Rows++
	for _, column := range rows.Columns {
		if column.Len() < rows.Rows {
			column.Append(types.Null)
		}
	}
	return d.Err()
}

// position returns where columns has the id, or -1.
func position(columns []Column, id ColumnID) int {
	// Ids count from one, so this spares a scan of a whole wide table the search.
	if i := int(id) - 1; i >= 0 && i < len(columns) && columns[i].ID == id {
		return i
	}
	return slices.IndexFunc(columns, func(c Column) bool { return c.ID == id })
}
