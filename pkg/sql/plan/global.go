package plan

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Withdraw deletes the entries of a global index that have the keys of its input's.
type Withdraw struct{ Writes }

// Probe takes entries of a global index, each followed by a number. For one whose key
// is taken, it gives the segment that has the key's row, and that number.
type Probe struct {
	Writes
	Claims bool // it inserts the others
}

// Arbitrate is ON CONFLICT on the QD, if an arbiter is global. Its fragments are sent
// rows as a Relay's are, and give Returns, the row's id and its number.
type Arbitrate struct {
	Writes
	Segments int // in the cluster
	Keys     []GlobalArbiter
	Locals   []IndexKey // of the other arbiters
	// Insert does nothing on a conflict in a local arbiter. Attempt does so for any local
	// index, and is nil if that is the same.
	Insert, Attempt *Fragment
	// Retract deletes rows by their ids, and gives nothing.
	Retract *Fragment
	// Update is nil to do nothing. The sequels follow each run of it.
	Update *Fragment
	Sequels
	// Upsert is the clause as a whole, for EXPLAIN.
	Upsert *Upsert
}

// Inputs implements Node.
func (n *Arbitrate) Inputs() []Node { return append([]Node{n.Input}, n.nodes()...) }

// IndexKey is what a row of a table has in a unique index. It can conflict if it meets Where.
type IndexKey struct {
	Key   []*expr.Expr
	Where *expr.Expr
}

// GlobalArbiter is a global index that decides conflicts.
type GlobalArbiter struct {
	IndexKey
	Entries                *table.Descriptor
	Probe, Claim, Withdraw *Fragment
}
