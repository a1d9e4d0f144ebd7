package heap

import (
	"encoding/binary"
	"sort"

	"drupe/pkg/snapshot"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// A page is its stamp, its number of rows, a column of how many empty slots
// come before each row, and then an id and an encoded column for each column.
// Without empty slots, that first column takes a few bytes.
type page struct {
	table  Table
	number PageNumber
	stamp  snapshot.Stamp
	rows   int // zero if there is no page
	gaps   vector.Encoded
	// columns has those of the table; one that the page lacks has no rows.
	columns []vector.Encoded
	patches []patch
	// damage is what reading a column has found. It is for the caller to return.
	damage error
}

// appendPage takes nil for gaps if there are none.
func (t Table) appendPage(dst []byte, e *vector.Encoder, s snapshot.Stamp, gaps *vector.Vector, rows *vector.Batch) []byte {
	if gaps == nil {
		gaps = vector.New(types.Int8)
		gaps.AppendInt(0) // equal values take no room, however many there are
	}
	dst = e.AppendColumn(binary.AppendUvarint(appendStamp(dst, s), uint64(rows.Rows)), gaps)
	for i, c := range t.Columns {
		dst = e.AppendColumn(binary.AppendUvarint(dst, uint64(c.ID)), rows.Columns[i])
	}
	return dst
}

// decode finds the table's columns in b without reading their values.
func (p *page) decode(b []byte) error {
	d := vector.NewDecoder(b)
	p.stamp, p.rows = readStamp(&d), int(min(d.Uint(), slotsPerPage))
	p.gaps, p.damage = d.Column(p.rows), nil
	if _, _, ints := p.gaps.Range(); !ints {
		return vector.Malformed()
	}
	p.columns = vector.Sized(p.columns, len(p.table.Columns))
	clear(p.columns)
	for found := 0; found < len(p.columns) && d.Len() > 0; {
		id, column := ColumnID(d.Uint()), d.Column(p.rows)
		if i := p.table.position(id); i >= 0 {
			p.columns[i] = column
			found++
		}
	}
	return d.Err()
}

func (p *page) slot(position int) int64 { return int64(position) + p.gaps.IntAt(position) }

// find returns the position of the first row in or after a slot.
func (p *page) find(slot int64) int {
	if slot < int64(p.rows) && p.slot(int(slot)) == slot {
		return int(slot)
	}
	return sort.Search(p.rows, func(i int) bool { return p.slot(i) >= slot })
}

// read sets into to the selected rows of the table's i-th column.
func (p *page) read(i int, sel vector.Selection, into *vector.Vector) {
	switch c := &p.table.Columns[i]; {
	case c.ID == RowIDColumn:
		p.note(p.gaps.Read(types.Int8, sel, into))
		for j, gap := range into.Ints {
			into.Ints[j] = int64(p.number.row(int64(sel.Row(j)) + gap))
		}
	case p.columns[i].Len() == 0:
		into.Repeat(c.Kind, c.Missing, sel.Count(p.rows))
	default:
		p.note(p.columns[i].Read(c.Kind, sel, into))
	}
}

func (p *page) note(damage error) {
	if damage != nil {
		p.damage = damage
	}
}

// Bound tells a scan that its caller wants only rows whose value in a column
// lies between Min and Max, inclusive; a NULL leaves that end open. The scan
// skips pages that hold no such row, and filters nothing else.
type Bound struct {
	Column   int // a position among the scan's columns
	Min, Max types.Value
}

// outside reports whether no row of the page meets all the bounds.
func (p *page) outside(bounds []Bound) bool {
	for _, b := range bounds {
		kind, column := p.table.Columns[b.Column].Kind, &p.columns[b.Column]
		least, greatest, known := column.Range()
		if known && column.Len() > 0 && (!b.Min.Null && types.Compare(kind, greatest, b.Min) < 0 ||
			!b.Max.Null && types.Compare(kind, least, b.Max) > 0) {
			return true
		}
	}
	return false
}
