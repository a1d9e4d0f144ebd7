package expr

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"drupe/pkg/vector"
)

// needle is a constant string to test for in many rows. Its last eight bytes
// are compared as one word, which settles most rows without a branch.
type needle struct {
	text       []byte
	head       int // the bytes before the last eight
	word, mask uint64
}

func newNeedle(text []byte) needle {
	n := needle{text: text, head: max(0, len(text)-8)}
	for i, b := range text[n.head:] {
		n.word |= uint64(b) << (8 * i)
		n.mask |= 0xff << (8 * i)
	}
	return n
}

// at returns 1 if data has the needle at an offset, and otherwise 0. It reads
// past a value's end, so the caller must also check the value's length.
func (n *needle) at(data []byte, offset int) int {
	tail := offset + n.head
	if tail+8 > len(data) {
		return bit(bytes.HasPrefix(data[offset:], n.text))
	}
	found := bit(binary.LittleEndian.Uint64(data[tail:])&n.mask == n.word)
	if found&bit(n.head > 0) != 0 {
		return bit(bytes.Equal(data[offset:tail], n.text[:n.head]))
	}
	return found
}

// indexFrom is bytes.Index for a long text. It tests eight places at once for the first
// and the last byte of a piece, which is not empty, and gives len(data) if that is absent.
func indexFrom(data, piece []byte, from int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	last := len(piece) - 1
	firsts, lasts := ones*uint64(piece[0]), ones*uint64(piece[last])
	for ; from+last+8 <= len(data); from += 8 {
		differ := binary.LittleEndian.Uint64(data[from:]) ^ firsts | (binary.LittleEndian.Uint64(data[from+last:]) ^ lasts)
		for maybe := (differ - ones) &^ differ & highs; maybe != 0; maybe &= maybe - 1 {
			if at := from + bits.TrailingZeros64(maybe)/8; bytes.HasPrefix(data[at:], piece) {
				return at
			}
		}
	}
	if at := bytes.Index(data[from:], piece); at >= 0 {
		return from + at
	}
	return len(data)
}

// packedEnd returns where v's values end, if they lie in order with little between them.
func packedEnd(v *vector.Vector) (end int, ok bool) {
	total := 0
	for _, span := range v.Spans {
		if int(span.Off) < end {
			return 0, false
		}
		end, total = int(span.Off+span.Len), total+int(span.Len)
	}
	return end, end-int(v.Spans[0].Off) <= 4*total
}
