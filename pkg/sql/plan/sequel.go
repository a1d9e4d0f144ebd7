package plan

import (
	"drupe/pkg/lists"
	"drupe/pkg/types"
)

// Sequels are steps that follow a write, such as the upkeep of a global index. They
// run on the entry node, each to its end and in order, unless no row was written.
// Each reads all of those rows with a WorkScan.
type Sequels struct {
	Work  WorkID
	Steps []Step
}

// Step is one of the Sequels.
type Step struct {
	Title string // for EXPLAIN
	Node  Node
}

func (s *Sequels) nodes() []Node { return lists.Map(s.Steps, func(s Step) Node { return s.Node }) }

// Followed runs a write and then its sequels, and gives the first columns of its rows.
type Followed struct {
	Unary
	Sequels
	Width int
	// Ends is set if nothing in the statement follows, so that the last step may commit.
	Ends bool
}

// Types implements Node.
func (n *Followed) Types() []types.Type { return n.Input.Types()[:n.Width] }

// Inputs implements Node.
func (n *Followed) Inputs() []Node { return append([]Node{n.Input}, n.nodes()...) }
