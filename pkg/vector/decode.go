package vector

import (
	"encoding/binary"
	"math"

	"drupe/pkg/types"
)

// Encoded is a column as an Encoder wrote it, ready to be read in part.
type Encoded struct {
	rows     int
	encoding byte
	scale    int16
	nulls    []byte
	ints     packed // the values, or a dictionary's codes
	ends     packed
	entries  int // how many ends there are
	data     []byte
}

// Column reads the outline of a column of that many rows, and none of its values.
func (d *Decoder) Column(rows int) Encoded {
	c := Encoded{rows: rows, encoding: d.Byte(), scale: int16(d.Uint()), nulls: d.Bytes()}
	if len(c.nulls) != 0 && len(c.nulls) != (rows+7)/8 {
		d.fail()
	}
	plain := func(entries int) {
		c.entries, c.ends = entries, d.packed(entries)
		c.data = d.Take(int(c.ends.max))
	}
	switch c.encoding {
	case packedInts:
		c.ints = d.packed(rows)
	case rawFloats:
		c.data = d.Take(8 * rows)
	case plainBytes:
		plain(rows)
	case dictionary:
		plain(int(min(d.Uint(), maxEntries)))
		c.ints = d.packed(rows)
	default:
		d.fail()
	}
	return c
}

// Len returns the number of rows.
func (c *Encoded) Len() int { return c.rows }

// IntAt returns one value of a column of integers.
func (c *Encoded) IntAt(row int) int64 { return c.ints.at(row) }

// Range returns bounds on the values that are not NULL, if it knows any.
func (c *Encoded) Range() (least, greatest types.Value, ok bool) {
	least = types.Value{Int: c.ints.min, Scale: c.scale}
	greatest = types.Value{Int: c.ints.max, Scale: c.scale}
	return least, greatest, c.encoding == packedInts
}

// Read sets v to the selected rows. It borrows the encoded bytes.
func (c *Encoded) Read(kind types.Kind, sel Selection, v *Vector) {
	v.Reset(kind)
	n := sel.Count(c.rows)
	if c.encoding >= plainBytes {
		v.Form = types.Bytes // a numeric may be wide
	}
	v.setLen(n)
	switch c.encoding {
	case packedInts:
		v.Scale = c.scale
		c.ints.unpack(v.Ints, sel)
	case rawFloats:
		for i := range v.Floats {
			v.Floats[i] = floatAt(c.data, sel.Row(i))
		}
	default:
		c.readSpans(sel, v)
		v.Borrow(c.data)
	}
	if len(c.nulls) > 0 {
		v.Nulls = Sized(v.Nulls, n)
		for i := range v.Nulls {
			row := sel.Row(i)
			v.Nulls[i] = c.nulls[row>>3]>>(row&7)&1 != 0
		}
	}
}

// readSpans works in the spare room of v.Ints, which a vector of bytes leaves idle.
func (c *Encoded) readSpans(sel Selection, v *Vector) {
	if 16*len(v.Spans) < c.entries {
		for i := range v.Spans {
			v.Spans[i] = c.spanAt(sel.Row(i))
		}
		return
	}
	scratch := Sized(v.Ints, 1+c.entries+len(v.Spans))
	v.Ints = scratch[:0]
	offsets, codes := scratch[:1+c.entries], scratch[1+c.entries:]
	offsets[0] = 0
	c.ends.unpack(offsets[1:], nil)
	span := func(entry int) Span {
		return Span{uint32(offsets[entry]), uint32(offsets[entry+1] - offsets[entry])}
	}
	if c.encoding == plainBytes {
		for i := range v.Spans {
			v.Spans[i] = span(sel.Row(i))
		}
		return
	}
	c.ints.unpack(codes, sel)
	for i, code := range codes {
		v.Spans[i] = span(int(code))
	}
}

func (c *Encoded) spanAt(row int) Span {
	entry, start := row, int64(0)
	if c.encoding == dictionary {
		entry = int(c.ints.at(row))
	}
	if entry > 0 {
		start = c.ends.at(entry - 1)
	}
	return Span{uint32(start), uint32(c.ends.at(entry) - start)}
}

func floatAt(data []byte, i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
}

// Decode sets b to what AppendBatch wrote. It borrows the encoded bytes.
func (b *Batch) Decode(encoded []byte) error {
	d := NewDecoder(encoded)
	b.Rows = int(min(d.Uint(), math.MaxInt32))
	for _, v := range b.Columns {
		c := d.Column(b.Rows)
		if d.bad {
			break
		}
		c.Read(v.Kind, nil, v)
	}
	return d.Err()
}
