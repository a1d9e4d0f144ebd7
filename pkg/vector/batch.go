package vector

import (
	"slices"

	"drupe/pkg/types"
)

// A producer ends a batch when it reaches either bound.
const (
	BatchRows  = 4096
	BatchBytes = 1 << 20
)

// Batch is some rows, column by column. Its producer owns it, and reuses it
// for the next batch.
type Batch struct {
	Rows    int // there may be rows and no columns, as under count(*)
	Columns []*Vector
}

// NewBatch returns an empty batch.
func NewBatch(columns []types.Type) *Batch {
	b := &Batch{Columns: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Columns[i] = New(t.Kind)
	}
	return b
}

// Reset empties b and keeps its buffers.
func (b *Batch) Reset() {
	b.Rows = 0
	for _, v := range b.Columns {
		v.Reset(v.Kind)
	}
}

// Size returns roughly the bytes that b's values take.
func (b *Batch) Size() int {
	size := 0
	for _, v := range b.Columns {
		size += v.Size()
	}
	return size
}

// CopySize returns the bytes that copies of the selected rows would take. That can
// be far more than Size, because spans may overlap.
func (b *Batch) CopySize(sel Selection) int { return b.copySize(sel, sel.Count(b.Rows)) }

// copySize is CopySize for the first rows of a selection.
func (b *Batch) copySize(sel Selection, rows int) int {
	size := 8 * rows * len(b.Columns)
	for _, v := range b.Columns {
		switch {
		case len(v.Spans) == 0:
		case sel == nil:
			for _, span := range v.Spans[:rows] {
				size += int(span.Len)
			}
		default:
			for _, row := range sel[:rows] {
				size += int(v.Spans[row].Len)
			}
		}
	}
	return size
}

// RowsWithin returns how many of the first rows of a selection can be copied into
// about that many bytes. It is at least one.
func (b *Batch) RowsWithin(sel Selection, rows, bytes int) int {
	bytes = max(bytes, 1)
	for rows > 1 {
		size := b.copySize(sel, rows)
		if size <= bytes+bytes/4 {
			break
		}
		rows = min(rows-1, rows*bytes/size+1)
	}
	return rows
}

// Full reports whether b has reached a bound.
func (b *Batch) Full() bool { return b.Rows >= BatchRows || b.Size() >= BatchBytes }

// AppendRow adds a copy of one row.
func (b *Batch) AppendRow(row ...types.Value) {
	for i, v := range b.Columns {
		v.Append(row[i])
	}
	b.Rows++
}

// AppendRows adds copies of the selected rows of src.
func (b *Batch) AppendRows(src *Batch, sel Selection) {
	for i, v := range b.Columns {
		v.AppendRows(src.Columns[i], sel)
	}
	b.Rows += sel.Count(src.Rows)
}

// Accumulate is AppendRows for a batch that may grow far beyond the usual size.
func (b *Batch) Accumulate(src *Batch, sel Selection) {
	b.AppendRows(src, sel)
	for _, v := range b.Columns {
		v.Ints, v.Floats = withRoom(v.Ints), withRoom(v.Floats)
		v.Spans, v.Data = withRoom(v.Spans), withRoom(v.Data)
	}
}

// withRoom doubles a big slice that is nearly full. Left to append it would
// grow by a quarter at a time, and be copied five times over.
func withRoom[T any](s []T) []T {
	if len(s) < 4*BatchRows || cap(s)-len(s) > len(s)/8 {
		return s
	}
	return slices.Grow(s, len(s))
}

// Shed is Reset for such a batch. It keeps only buffers of the usual size.
func (b *Batch) Shed() {
	b.Reset()
	for _, v := range b.Columns {
		if 8*(cap(v.Ints)+cap(v.Floats)+cap(v.Spans))+cap(v.Data) > 16*BatchRows {
			*v = *New(v.Kind)
		}
	}
}

// Select sets b to the selected rows of src, whose bytes it borrows.
func (b *Batch) Select(src *Batch, sel Selection) {
	for i, v := range b.Columns {
		v.Select(src.Columns[i], sel)
	}
	b.Rows = sel.Count(src.Rows)
}

// Source yields batches. Next returns nil after the last, never an empty
// batch, and may overwrite the batch that it returned before.
type Source interface {
	Next() (*Batch, error)
}
