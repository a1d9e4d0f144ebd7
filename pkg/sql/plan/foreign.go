package plan

import (
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Owe hands keys to the session, which sees to them once the statement has done all of
// its writing, or at commit.
type Owe struct {
	Unary
	logical.Debt
	// Segments is the number in the cluster, or zero if each key's rows in both tables
	// are on one segment. It is for EXPLAIN.
	Segments int
}

// Types implements Node.
func (*Owe) Types() []types.Type { return nil }

// Share locks FOR KEY SHARE the rows that have some keys, which are the first columns of
// its input, and gives the rows of its input whose keys none has.
type Share struct {
	Unary
	Table *table.Descriptor
	Index int
}

// Ask has a Share run where each key of its input belongs. It sends each row with its
// number, and gives those that come back.
type Ask struct {
	Unary
	Routing  Routing
	Fragment *Fragment
}

// Types implements Node.
func (n *Ask) Types() []types.Type { return n.Fragment.Types() }

func (e *explainer) describeOwe(n *Owe) *step {
	var keys *step
	switch {
	case n.Segments == 0:
		keys = e.describe(n.Input)
	case n.Event.OfParent():
		keys = e.motion("Broadcast", onQD, n.Segments, n.Input)
	default:
		keys = e.motion("Redistribute", onQD, n.Segments, n.Input)
	}
	switch action := n.Action(); {
	case n.Event == logical.Referred:
		return newStep("Lock Keys", nil, keys).on(n.Parent.Name)
	case action == table.NoAction || action == table.Restrict:
		return newStep("Find Keys", nil, keys).on(n.Child.Name)
	case action == table.Cascade && n.Event == logical.Deleted:
		return newStep("Delete", nil, keys).on(n.Child.Name)
	default:
		return newStep("Update", nil, keys).on(n.Child.Name)
	}
}
