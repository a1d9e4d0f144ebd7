package status

import (
	"time"

	"drupe/pkg/lock"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/stats"
)

// Seconds is an age. The browser's clock need not agree with the QD's.
type Seconds float64

// Since returns the age of a moment.
func Since(t time.Time) Seconds { return Seconds(time.Since(t).Seconds()) }

// Live is the cluster at one moment.
type Live struct {
	Nodes        []Node
	Sessions     int
	Transactions []Transaction
	Waits        []Wait
	InDoubt      []Branch
	Damage       int // heuristic decisions that proved wrong
	// Partial is set if a segment that counts as up was too slow to answer.
	Partial bool
}

// Node is the QD or a segment.
type Node struct {
	Name, Address string
	Down          string // why, if it is
}

// Transaction is one that is open, or whose verdict has not reached every segment.
type Transaction struct {
	Gxid  snapshot.Gxid // zero if it has not written
	State string        // its DtxState

	// These are zero if no session has it any more.
	Session     lock.SessionID
	User, Query string
	Idle        bool
	Age         Seconds
}

// Wait is a session that waits for a lock.
type Wait struct {
	Session    lock.SessionID
	Blockers   []lock.SessionID // zero for a prepared transaction
	Node, Lock string
	Age        Seconds
}

// Branch is a transaction's prepared part on one node.
type Branch struct {
	Gxid           snapshot.Gxid
	XAGid          *string
	Node, Decision string
	Age            *Seconds // nil if the node is down
}

// Table is where a table's rows are.
type Table struct {
	Name, Policy string
	Counts       []*stats.Count // by segment; nil for one that did not answer
}
