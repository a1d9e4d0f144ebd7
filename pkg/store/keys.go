package store

import "encoding/binary"

// Space is the first byte of a key, and says who owns it.
type Space byte

// The key space. Numbers in keys are big-endian, so they sort in order.
const (
	Meta           Space = 'a' // name → JSON
	CLOGPages      Space = 'b' // page number → statuses
	CLOGTail       Space = 'c' // xid → nothing; commits that are in no page yet
	DistributedLog Space = 'd' // xid → gxid
	Decisions      Space = 'e' // gxid → writers
	Prepared       Space = 'f' // xid → prepared record
	History        Space = 'h' // xid, command, row id → what that write replaced
	Sequences      Space = 'q' // storage id → position
	Storage        Space = 's' // storage id, then pkg/heap's or pkg/index's own
	Heuristics     Space = 'x' // gxid → what an operator decided
)

// Key returns the key of a number in the space.
func (s Space) Key(n uint64) []byte {
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, 9), byte(s)), n)
}

// Range is the keys from Start up to but excluding End.
type Range struct{ Start, End []byte }

// All returns the whole space.
func (s Space) All() Range { return Range{[]byte{byte(s)}, []byte{byte(s) + 1}} }

// Between returns the keys of the numbers from up to but excluding to.
func (s Space) Between(from, to uint64) Range { return Range{s.Key(from), s.Key(to)} }

// Number returns the number that a key starts with.
func Number(key []byte) uint64 { return binary.BigEndian.Uint64(key[1:]) }
