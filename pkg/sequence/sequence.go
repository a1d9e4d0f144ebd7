// Package sequence hands out the values of sequences, on the coordinator.
//
// A sequence's definition is in the catalog, and so is transactional. Its
// position is kept here under a storage id, and is not. A statement that moves
// a sequence and must be able to roll back, such as RESTART, gives it a new
// storage id.
package sequence

import (
	"drupe/pkg/heap"
	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/pkg/types"
)

// Descriptor defines a sequence. Nobody changes one after sharing it.
type Descriptor struct {
	OID   types.OID
	Name  string
	Owner Owner
	// Unlogged is only shown: every sequence is durable.
	Unlogged bool `json:",omitempty" cbor:"-"`

	// Storage is replaced whenever a field after it changes.
	Storage                           heap.StorageID
	Kind                              types.Kind
	Start, Increment, Min, Max, Cache int64
	Cycle                             bool
	// Initial is the position until the storage is first used.
	Initial Position
}

// Owner is the column with which a sequence is dropped. It is zero if there is none.
type Owner struct {
	Table    types.OID
	Column   heap.ColumnID
	Identity bool // the sequence is a part of the column
}

// Position says where a sequence stands.
type Position struct {
	Last   int64
	Called bool // if not, Last is also the next value
}

// stride is the size of the increment. It is unsigned, like all distances here,
// which may exceed a bigint.
func (d *Descriptor) stride() uint64 {
	if d.Increment < 0 {
		return -uint64(d.Increment)
	}
	return uint64(d.Increment)
}

// room returns the distance from a value to the bound that lies ahead.
func (d *Descriptor) room(value int64) uint64 {
	if d.Increment < 0 {
		return uint64(value - d.Min)
	}
	return uint64(d.Max - value)
}

func (d *Descriptor) after(p Position) (int64, error) {
	switch {
	case !p.Called:
		return p.Last, nil
	case d.room(p.Last) >= d.stride():
		return p.Last + d.Increment, nil
	}
	which, end, start := "maximum", d.Max, d.Min
	if d.Increment < 0 {
		which, end, start = "minimum", d.Min, d.Max
	}
	if d.Cycle {
		return start, nil
	}
	return 0, pgerror.New(pgerror.SequenceGeneratorLimitExceeded, `nextval: reached %s value of sequence "%s" (%d)`, which, d.Name, end)
}

// CheckNode refuses sequences on a segment, which has their definitions but not their positions.
func CheckNode(content store.ContentID) error {
	if content != store.Coordinator {
		return pgerror.Unsupported("using a sequence on a segment in utility mode").WithHint("Connect to the coordinator.")
	}
	return nil
}

// Gone is the error for an OID that no relation has.
func Gone(oid types.OID) *pgerror.Error {
	return pgerror.New(pgerror.UndefinedTable, "could not open relation with OID %d", oid)
}
