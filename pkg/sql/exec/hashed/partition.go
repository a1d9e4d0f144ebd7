package hashed

import (
	"hash/maphash"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Partitioner deals rows out so that those with equal keys stay together.
type Partitioner struct {
	hashes []uint64
	key    []byte
	parts  []vector.Selection
}

// Split returns the rows that go to each of some parts. A part that is split again
// needs another salt, or its rows would all stay together.
func (p *Partitioner) Split(keys *vector.Batch, sel vector.Selection, parts, salt int) []vector.Selection {
	p.hashes = vector.Sized(p.hashes, sel.Count(keys.Rows))
	seed := mix(0, uint64(salt))
	for i := range p.hashes {
		p.hashes[i] = seed
	}
	for _, v := range keys.Columns {
		plain := isCanonical(v.Kind)
		for i, h := range p.hashes {
			switch row := sel.Row(i); {
			case v.IsNull(row):
				p.hashes[i] = mix(h, nullWord)
			case !plain:
				p.key = types.AppendKey(p.key[:0], v.Kind, v.Value(row))
				p.hashes[i] = mix(h, maphash.Bytes(bytesSeed, p.key))
			case v.Form == types.Ints:
				p.hashes[i] = mix(h, uint64(v.Ints[row]))
			default:
				p.hashes[i] = mix(h, maphash.Bytes(bytesSeed, v.Bytes(row)))
			}
		}
	}
	p.parts = vector.Sized(p.parts, parts)
	for i, rows := range p.parts {
		p.parts[i] = rows[:0]
	}
	for i, h := range p.hashes {
		part := h >> 32 * uint64(parts) >> 32
		p.parts[part] = append(p.parts[part], int32(sel.Row(i)))
	}
	return p.parts
}
