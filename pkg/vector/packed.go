package vector

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// packed is a list of integers stored as distances from the least of them,
// each in as few whole bytes as the greatest needs: 0, 1, 2, 4 or 8.
type packed struct {
	min, max int64
	data     []byte
}

func (p packed) width() int {
	n := (bits.Len64(uint64(p.max-p.min)) + 7) / 8
	if n <= 2 {
		return n
	}
	return (n + 3) &^ 3
}

// extremes leaves out the slots that nulls marks. Of none it gives zeros.
func extremes(ints []int64, nulls []bool) (least, greatest int64) {
	least, greatest = math.MaxInt64, math.MinInt64
	for i, n := range ints {
		if len(nulls) == 0 || !nulls[i] {
			least, greatest = min(least, n), max(greatest, n)
		}
	}
	if least > greatest {
		return 0, 0
	}
	return least, greatest
}

func appendPacked(dst []byte, ints []int64, nulls []bool) []byte {
	var p packed
	p.min, p.max = extremes(ints, nulls)
	dst = binary.AppendVarint(binary.AppendVarint(dst, p.min), p.max)
	start, size := len(dst), len(ints)*p.width()
	dst = slices.Grow(dst, size)[:start+size]
	out := dst[start:]
	switch p.width() {
	case 1:
		for i, n := range ints {
			out[i] = byte(n - p.min)
		}
	case 2:
		for i, n := range ints {
			binary.LittleEndian.PutUint16(out[2*i:], uint16(n-p.min))
		}
	case 4:
		for i, n := range ints {
			binary.LittleEndian.PutUint32(out[4*i:], uint32(n-p.min))
		}
	case 8:
		for i, n := range ints {
			binary.LittleEndian.PutUint64(out[8*i:], uint64(n-p.min))
		}
	}
	return dst
}

func (d *Decoder) packed(n int) packed {
	p := packed{min: d.Int(), max: d.Int()}
	if p.data = d.Take(n * p.width()); p.min > p.max {
		d.fail()
	}
	return p
}

func (p packed) at(i int) int64 {
	var out [1]int64
	p.unpack(out[:], Selection{int32(i)})
	return out[0]
}

// unpack fills out with the selected integers.
func (p packed) unpack(out []int64, sel Selection) {
	switch p.width() {
	case 0:
		for i := range out {
			out[i] = p.min
		}
	case 1:
		unpack(out, sel, p.min, func(i int) int64 { return int64(p.data[i]) })
	case 2:
		unpack(out, sel, p.min, func(i int) int64 { return int64(binary.LittleEndian.Uint16(p.data[2*i : 2*i+2])) })
	case 4:
		unpack(out, sel, p.min, func(i int) int64 { return int64(binary.LittleEndian.Uint32(p.data[4*i : 4*i+4])) })
	case 8:
		unpack(out, sel, p.min, func(i int) int64 { return int64(binary.LittleEndian.Uint64(p.data[8*i : 8*i+8])) })
	}
}

// unpack is small enough to be inlined, and distance with it.
func unpack(out []int64, sel Selection, base int64, distance func(int) int64) {
	if sel == nil {
		for i := range out {
			out[i] = base + distance(i)
		}
		return
	}
	for i, row := range sel {
		out[i] = base + distance(int(row))
	}
}
