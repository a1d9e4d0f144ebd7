package json

import (
	"math/bits"
	"slices"
)

// builder writes a Binary, item by item.
type builder struct {
	data []byte
	// ends holds where each item of the open containers ends in data.
	ends []int

	members []member // for sorting
	spare   []byte
}

// mark is an open container: where its body starts, in data and in ends.
type mark struct{ body, ends int }

type member struct{ key, value []byte }

func (b *builder) endItem() { b.ends = append(b.ends, len(b.data)) }

// add appends a key or a whole value.
func (b *builder) add(item []byte) {
	b.data = append(b.data, item...)
	b.endItem()
}

// addKey appends the key of a member, if it is an object's.
func (b *builder) addKey(key []byte) {
	if key != nil {
		b.add(key)
	}
}

func (b *builder) open(t Type) mark {
	b.data = append(b.data, byte(t))
	return mark{len(b.data), len(b.ends)}
}

func (b *builder) close(m mark) {
	if Type(b.data[m.body-1]) == Object {
		b.sortMembers(m)
	}
	ends := b.ends[m.ends:]
	size := (bits.Len(uint(max(len(b.data)-m.body, len(ends), 1))) + 7) / 8
	b.data[m.body-1] |= byte(size << sizeShift)
	for _, end := range append(ends, m.body+len(ends)) {
		for i := size - 1; i >= 0; i-- {
			b.data = append(b.data, byte((end-m.body)>>(8*i)))
		}
	}
	b.ends = b.ends[:m.ends]
	b.endItem()
}

// sortMembers puts an object's members in order. Of those with one key it keeps
// the last.
func (b *builder) sortMembers(m mark) {
	ends, sorted := b.ends[m.ends:], true
	b.members = b.members[:0]
	for i, start := 0, m.body; i < len(ends); i, start = i+2, ends[i+1] {
		key := b.data[start:ends[i]]
		sorted = sorted && (i == 0 || compareKeys(b.members[i/2-1].key, key) < 0)
		b.members = append(b.members, member{key, b.data[ends[i]:ends[i+1]]})
	}
	if !sorted {
		slices.SortStableFunc(b.members, func(x, y member) int { return compareKeys(x.key, y.key) })
		b.spare, b.ends = b.spare[:0], b.ends[:m.ends]
		for i, x := range b.members {
			if i+1 == len(b.members) || compareKeys(x.key, b.members[i+1].key) != 0 {
				b.spare = append(append(b.spare, x.key...), x.value...)
				b.ends = append(b.ends, m.body+len(b.spare)-len(x.value), m.body+len(b.spare))
			}
		}
		b.data = append(b.data[:m.body], b.spare...)
	}
	clear(b.members)
}
