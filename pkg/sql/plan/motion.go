package plan

import (
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// Dispatch is part of every node that runs a fragment where some rows are.
type Dispatch struct {
	Fragment *Fragment
	Segments int // in the cluster
	// Pin, if not nil, narrows the segments to those that can have a row. A
	// fragment with a Motion has none, and is not Single.
	Pin *Pin
	// Single is set if one segment gives the whole result.
	Single bool
}

// Inputs implements Node. Neither the fragment nor the sources of its feeds count.
func (*Dispatch) Inputs() []Node { return nil }

// Types implements Node.
func (n *Dispatch) Types() []types.Type { return n.Fragment.Types() }

// Pin is direct dispatch: it lists the values that a scan's filter leaves to
// the columns that place a row. They are evaluated when the plan runs.
type Pin struct {
	// Values has a list for each column of the distribution key, or if
	// BySegmentID, one for gp_segment_id.
	Values      [][]*expr.Expr
	BySegmentID bool
	// Entries, if not nil, stands for those values. It gives the segments that a
	// global index names, unless the snapshot does not show BuiltBy as finished.
	Entries *Gather
	BuiltBy snapshot.Gxid
}

// Gather runs a fragment on segments, and brings its rows to the QD.
type Gather struct {
	Dispatch
	// Merge is an order that each segment's rows have, and that is kept.
	Merge []SortKey
}

// Spread is a way to choose the segments that a row goes to.
type Spread uint8

// The spreads.
const (
	ByHash      Spread = iota // of the keys, as a table's rows are placed
	ToAll                     // a copy for each
	ToAny                     // in turn
	BySegmentID               // the one that the only key names
)

// Routing says where each row of a Motion or a Feed goes.
type Routing struct {
	Spread   Spread
	Keys     []*expr.Expr
	Segments int // in the cluster
}

// Motion moves rows between segments. Its input is a slice of its own, which runs
// on each of them; the Motion gives the rows that all have sent to this one. It
// is started at most once in a run.
type Motion struct {
	Unary
	Routing
}

// Feed gives rows that the QD made before it dispatched the fragment. Those that
// are routed to a segment where the fragment does not run are dropped. It is
// started at most once in a run.
type Feed struct {
	Leaf
	Routing `cbor:"-"`
	Source  Node `cbor:"-"`
}
