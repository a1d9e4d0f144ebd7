package lock

import (
	"hash/fnv"

	"drupe/pkg/types"
)

// Mode is one of PostgreSQL's table lock modes, with its number there.
// The numbers are stored on disk.
type Mode uint8

// The modes that statements take.
const (
	AccessShare     Mode = 1 // to read a table
	RowExclusive    Mode = 3 // to write its rows
	AccessExclusive Mode = 8 // to create, empty or drop it
)

type modeSet uint16

func (m Mode) set() modeSet { return 1 << m }

func (m Mode) conflicts() modeSet {
	if m == AccessExclusive {
		return ^modeSet(0)
	}
	return AccessExclusive.set()
}

// Object is something that can be locked.
type Object uint64

// Table returns the object for a table.
func Table(oid types.OID) Object { return Object(oid) }

// Name returns the object for a table's name, which its creator locks. Two
// names with one hash only make their creators take turns.
func Name(name string) Object {
	h := fnv.New64a()
	h.Write([]byte(name))
	return Object(h.Sum64() | 1<<63)
}

// Lock is a mode held on an object.
type Lock struct {
	Object Object
	Mode   Mode
}
