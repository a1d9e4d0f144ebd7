package heap

import (
	"encoding/binary"

	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// A page is its stamp, its number of rows, and then an id and an encoded column
// for each column.
type page struct {
	stamp   snapshot.Stamp
	rows    int
	columns []vector.Encoded // only those that the scan asked for
}

func appendPage(dst []byte, e *vector.Encoder, s snapshot.Stamp, columns []Column, rows *vector.Batch) []byte {
	dst = binary.AppendUvarint(appendStamp(dst, s), uint64(rows.Rows))
	for i, c := range columns {
		dst = e.AppendColumn(binary.AppendUvarint(dst, uint64(c.ID)), rows.Columns[i])
	}
	return dst
}

// decode finds the columns in b without reading their values.
func (p *page) decode(b []byte, columns []Column) error {
	d := vector.NewDecoder(b)
	p.stamp, p.rows = readStamp(&d), int(min(d.Uint(), slotsPerPage))
	p.columns = vector.Sized(p.columns, len(columns))
	found := 0
	for found < len(columns) && d.Len() > 0 {
		id, column := ColumnID(d.Uint()), d.Column(p.rows)
		if i := position(columns, id); i >= 0 {
			p.columns[i] = column
			found++
		}
	}
	if found < len(columns) {
		return pgerror.New(pgerror.DataCorrupted, "a page lacks one of its table's columns")
	}
	return d.Err()
}

// Bound tells a scan that its caller wants only rows whose value in a column
// lies between Min and Max, inclusive; a NULL leaves that end open. The scan
// skips pages that hold no such row, and filters nothing else.
type Bound struct {
	Column   int // a position among the scan's columns
	Min, Max types.Value
}

// outside reports whether no row of the page meets all the bounds.
func (p *page) outside(bounds []Bound, columns []Column) bool {
	for _, b := range bounds {
		kind := columns[b.Column].Kind
		least, greatest, known := p.columns[b.Column].Range()
		if known && (!b.Min.Null && types.Compare(kind, greatest, b.Min) < 0 ||
			!b.Max.Null && types.Compare(kind, least, b.Max) > 0) {
			return true
		}
	}
	return false
}
