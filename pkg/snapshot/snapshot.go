// Package snapshot says which transactions a statement sees.
package snapshot

import (
	"math"
	"slices"

	"drupe/pkg/clog"
	"drupe/pkg/distributedlog"
)

// The two kinds of transaction id.
type (
	// Xid names a transaction on one node.
	Xid = clog.Xid
	// Gxid names a transaction in the whole cluster.
	Gxid = distributedlog.Gxid
)

// Of tells the transactions that had finished at one moment from the rest.
// The keeper of the ids holds one for the present moment, and hands out copies.
type Of[ID Xid | Gxid] struct {
	Xmax    ID   // ids from here on had not started
	Running []ID // sorted
}

// The two kinds of snapshot.
type (
	// Local is a snapshot of one node's transactions.
	Local = Of[Xid]
	// Distributed is a snapshot of the QD's.
	Distributed = Of[Gxid]
)

// Latest shows every distributed transaction as finished, which leaves the
// verdict to the node's own logs.
var Latest = Distributed{Xmax: math.MaxUint64}

// Xmin returns the id below which all had finished.
func (s *Of[ID]) Xmin() ID {
	if len(s.Running) > 0 {
		return s.Running[0]
	}
	return s.Xmax
}

// Finished reports whether id had committed or aborted.
func (s *Of[ID]) Finished(id ID) bool {
	if id < s.Xmin() {
		return true
	}
	_, running := slices.BinarySearch(s.Running, id)
	return id < s.Xmax && !running
}

// Start adds a running transaction, whose id is the highest so far.
func (s *Of[ID]) Start(id ID) { s.Running, s.Xmax = append(s.Running, id), id+1 }

// Resume adds a transaction that was running before a restart.
func (s *Of[ID]) Resume(id ID) {
	at, _ := slices.BinarySearch(s.Running, id)
	s.Running = slices.Insert(slices.Clip(s.Running), at, id)
}

// Finish ends those of some sorted ids that are running.
func (s *Of[ID]) Finish(ids ...ID) {
	s.Running = slices.DeleteFunc(slices.Clone(s.Running), func(id ID) bool {
		_, finished := slices.BinarySearch(ids, id)
		return finished
	})
}

// Clone returns a copy that later changes to s leave alone. It copies no ids,
// because Start only appends and Finish makes a new list.
func (s *Of[ID]) Clone() Of[ID] { return Of[ID]{Xmax: s.Xmax, Running: slices.Clip(s.Running)} }
