package vector

import (
	"encoding/binary"
	"math"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Decoder reads the fields of a page, record or message. Once it has run past
// the end it returns zeros, so callers check Err once.
type Decoder struct {
	rest []byte
	bad  bool
}

// NewDecoder returns a decoder of b. What it returns may point into b.
func NewDecoder(b []byte) Decoder { return Decoder{rest: b} }

// Err reports whether any field was malformed.
func (d *Decoder) Err() error {
	if d.bad {
		return Malformed()
	}
	return nil
}

// Malformed is the error for damaged bytes.
func Malformed() error {
	return pgerror.New(pgerror.DataCorrupted, "malformed data in a page, record or message")
}

func (d *Decoder) fail() { d.rest, d.bad = nil, true }

// Len returns the number of bytes left.
func (d *Decoder) Len() int { return len(d.rest) }

// Take returns the next n bytes.
func (d *Decoder) Take(n int) []byte {
	if n < 0 || n > len(d.rest) {
		d.fail()
		return nil
	}
	b := d.rest[:n:n]
	d.rest = d.rest[n:]
	return b
}

// Rest returns all the bytes left.
func (d *Decoder) Rest() []byte { return d.Take(len(d.rest)) }

// Byte reads one byte.
func (d *Decoder) Byte() byte {
	if b := d.Take(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint reads what binary.AppendUvarint wrote.
func (d *Decoder) Uint() uint64 {
	x, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[n:]
	return x
}

// Int reads what binary.AppendVarint wrote.
func (d *Decoder) Int() int64 {
	x := d.Uint()
	return int64(x>>1) ^ -int64(x&1)
}

// Count reads the number of a list's items, each of which takes a byte or more.
func (d *Decoder) Count() int {
	n := d.Uint()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

// Bytes reads what AppendBytes wrote.
func (d *Decoder) Bytes() []byte { return d.Take(d.Count()) }

// AppendBytes writes b after its length.
func AppendBytes[T ~[]byte | ~string](dst []byte, b T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

// The tags of an encoded value. They are stored on disk.
const (
	tagNull = iota
	tagInt
	tagScaled
	tagFloat
	tagBytes
)

// AppendValue writes a value in a way that can be read without its kind.
func AppendValue(dst []byte, v types.Value) []byte {
	switch {
	case v.Null:
		return append(dst, tagNull)
	case len(v.Bytes) > 0:
		return AppendBytes(append(dst, tagBytes), v.Bytes)
	case math.Float64bits(v.Float) != 0:
		return binary.LittleEndian.AppendUint64(append(dst, tagFloat), math.Float64bits(v.Float))
	case v.Scale != 0:
		return binary.AppendVarint(binary.AppendUvarint(append(dst, tagScaled), uint64(v.Scale)), v.Int)
	default:
		return binary.AppendVarint(append(dst, tagInt), v.Int)
	}
}

// Value reads what AppendValue wrote.
func (d *Decoder) Value() types.Value {
	switch d.Byte() {
	case tagNull:
		return types.Null
	case tagInt:
		return types.Value{Int: d.Int()}
	case tagScaled:
		return types.Value{Scale: int16(d.Uint()), Int: d.Int()}
	case tagBytes:
		return types.Value{Bytes: d.Bytes()}
	case tagFloat:
		if b := d.Take(8); b != nil {
			return types.Value{Float: floatAt(b, 0)}
		}
	}
	d.fail()
	return types.Null
}
