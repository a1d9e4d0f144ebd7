package expr

import (
	"bytes"
	"encoding/binary"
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
