package vector

import (
	"encoding/binary"
	"math"
	"slices"

	"drupe/pkg/types"
)

// maxRows bounds a decoded batch, since a column of equal values takes no room.
const maxRows = 1 << 22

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
	if len(c.nulls) != 0 && len(c.nulls) != (rows+7)/8 || c.scale < 0 {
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

// Read sets v to the selected rows. It borrows the encoded bytes. If they turn
// out to be damaged, it sets v to as many NULLs.
func (c *Encoded) Read(kind types.Kind, sel Selection, v *Vector) error {
	if n := sel.Count(c.rows); !c.read(kind, sel, n, v) {
		v.Repeat(kind, types.Null, n)
		return Malformed()
	}
	return nil
}

var forms = [...]types.Form{packedInts: types.Ints, rawFloats: types.Floats, plainBytes: types.Bytes, dictionary: types.Bytes}

func (c *Encoded) read(kind types.Kind, sel Selection, n int, v *Vector) (ok bool) {
	v.Reset(kind)
	wide := kind == types.Numeric && forms[c.encoding] == types.Bytes
	if wide {
		v.Form = types.Bytes
	}
	if v.Form != forms[c.encoding] {
		return false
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
		if !c.readSpans(sel, v) {
			return false
		}
		v.Borrow(c.data)
	}
	if len(c.nulls) > 0 {
		v.Nulls = Sized(v.Nulls, n)
		for i := range v.Nulls {
			row := sel.Row(i)
			v.Nulls[i] = c.nulls[row>>3]>>(row&7)&1 != 0
		}
	}
	for i := 0; wide && i < n; i++ {
		if !v.IsNull(i) && !isWide(v.Bytes(i)) {
			return false
		}
	}
	return true
}

// readSpans works in the spare room of v.Ints, which a vector of bytes leaves idle.
func (c *Encoded) readSpans(sel Selection, v *Vector) (ok bool) {
	if 16*len(v.Spans) < c.entries {
		for i := range v.Spans {
			if v.Spans[i], ok = c.spanAt(sel.Row(i)); !ok {
				return false
			}
		}
		return true
	}
	scratch := Sized(v.Ints, 1+c.entries+len(v.Spans))
	v.Ints = scratch[:0]
	offsets, codes := scratch[:1+c.entries], scratch[1+c.entries:]
	offsets[0] = 0
	c.ends.unpack(offsets[1:], nil)
	if !slices.IsSorted(offsets) || offsets[c.entries] > int64(len(c.data)) {
		return false
	}
	span := func(entry int) Span {
		return Span{uint32(offsets[entry]), uint32(offsets[entry+1] - offsets[entry])}
	}
	if c.encoding == plainBytes {
		for i := range v.Spans {
			v.Spans[i] = span(sel.Row(i))
		}
		return true
	}
	c.ints.unpack(codes, sel)
	for i, code := range codes {
		if uint64(code) >= uint64(c.entries) {
			return false
		}
		v.Spans[i] = span(int(code))
	}
	return true
}

func (c *Encoded) spanAt(row int) (_ Span, ok bool) {
	entry, start := row, int64(0)
	if c.encoding == dictionary {
		entry = int(c.ints.at(row))
	}
	if uint(entry) >= uint(c.entries) {
		return Span{}, false
	}
	if entry > 0 {
		start = c.ends.at(entry - 1)
	}
	end := c.ends.at(entry)
	return Span{uint32(start), uint32(end - start)}, 0 <= start && start <= end && end <= int64(len(c.data))
}

func floatAt(data []byte, i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
}

// Decode sets b to what AppendBatch wrote. It borrows the encoded bytes.
func (b *Batch) Decode(encoded []byte) error {
	d := NewDecoder(encoded)
	if b.Rows = int(min(d.Uint(), math.MaxInt32)); b.Rows > maxRows && len(b.Columns) > 0 {
		d.fail()
	}
	for _, v := range b.Columns {
		c := d.Column(b.Rows)
		if d.bad {
			break
		}
		if err := c.Read(v.Kind, nil, v); err != nil {
			return err
		}
	}
	return d.Err()
}
