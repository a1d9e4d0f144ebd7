package expr

import (
	"unicode/utf8"

	"drupe/pkg/types"
)

// trimSet holds the characters to trim, or for a bytea the bytes. It is looked
// up in constant time, since the set may be as long as the text.
type trimSet struct {
	bytewise bool
	bytes    [256]bool
	others   map[rune]bool
}

func newTrimSet(chars string, bytewise bool) *trimSet {
	t := &trimSet{bytewise: bytewise, others: map[rune]bool{}}
	for _, b := range []byte(chars) {
		t.bytes[b] = true
	}
	for _, r := range chars {
		t.others[r] = true
	}
	return t
}

// measure returns the bytes of one character if it is in the set, or else zero.
// The character is the one that decode finds in s, and b is one of its bytes.
func (t *trimSet) measure(s []byte, b byte, decode func([]byte) (rune, int)) int {
	if t.bytewise || b < utf8.RuneSelf {
		return bit(t.bytes[b])
	}
	r, size := decode(s)
	return size * bit(t.others[r])
}

func trim(start, end bool) body {
	return func(c *call, a []types.Value) (types.Value, error) {
		s, chars := a[0].Bytes, space
		if len(a) == 2 {
			chars = a[1].Bytes
		}
		set, _ := remember(c, chars, func(chars string) (*trimSet, error) {
			return newTrimSet(chars, c.kind(0) == types.Bytea), nil
		})
		for size := bit(start); size > 0 && len(s) > 0; s = s[size:] {
			size = set.measure(s, s[0], utf8.DecodeRune)
		}
		for size := bit(end); size > 0 && len(s) > 0; s = s[:len(s)-size] {
			size = set.measure(s, s[len(s)-1], utf8.DecodeLastRune)
		}
		return bytesValue(s)
	}
}
