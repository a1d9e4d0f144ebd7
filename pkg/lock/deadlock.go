package lock

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// Edge says that a wait is held up by one session.
type Edge struct {
	Node    store.ContentID
	Wait    WaitID
	Lock    Lock
	Waiter  SessionID
	Blocker SessionID
	// Queued is set if the blocker is only ahead in the queue.
	Queued bool
}

// Graph is who waits for whom.
type Graph map[Edge]bool

// NewGraph returns the graph of some waits.
func NewGraph(waits []NodeStatus) Graph {
	g := Graph{}
	for _, w := range waits {
		for i, blocker := range w.Blockers {
			g[Edge{w.Content, w.Wait, w.Lock, w.Session, blocker, i >= w.Holders}] = true
		}
	}
	return g
}

// Remedy breaks one cycle.
type Remedy struct {
	Node store.ContentID
	Wait WaitID
	// Err fails the wait. If it is nil, the wait only has to jump its queue.
	Err error
}

// Apply carries out a remedy on the node that it is for.
func (m *Manager) Apply(r Remedy) {
	if r.Err != nil {
		m.Fail(r.Wait, r.Err)
	} else {
		m.Promote(r.Wait)
	}
}

// Remedies breaks every cycle. One that runs through a queue's order is no
// deadlock: as in PostgreSQL, the order yields. Of any other, the victim is
// the member whose transaction began last.
func (g Graph) Remedies(began func(SessionID) uint64) []Remedy {
	waits := map[SessionID][]Edge{}
	for e := range g {
		if e.Waiter != e.Blocker {
			waits[e.Waiter] = append(waits[e.Waiter], e)
		}
	}
	var remedies []Remedy
	for _, queues := range []bool{false, true} {
		for cycle := findCycle(waits, queues); cycle != nil; cycle = findCycle(waits, queues) {
			victim := slices.MaxFunc(cycle, func(a, b Edge) int {
				return cmp.Or(cmp.Compare(began(a.Waiter), began(b.Waiter)), cmp.Compare(a.Waiter, b.Waiter))
			})
			var err error
			if queues {
				victim = cycle[slices.IndexFunc(cycle, func(e Edge) bool { return e.Queued })]
			} else {
				err = deadlock(cycle, slices.Index(cycle, victim))
			}
			remedies = append(remedies, Remedy{victim.Node, victim.Wait, err})
			delete(waits, victim.Waiter)
		}
	}
	return remedies
}

// findCycle follows the edges of queues only if told to.
func findCycle(waits map[SessionID][]Edge, queues bool) []Edge {
	const cleared = -1
	depth := map[SessionID]int{} // where a session is on the path
	var path []Edge
	var visit func(SessionID) []Edge
	visit = func(s SessionID) []Edge {
		if at, seen := depth[s]; seen {
			if at == cleared {
				return nil
			}
			return path[at:]
		}
		depth[s] = len(path)
		for _, e := range waits[s] {
			if e.Queued && !queues {
				continue
			}
			path = append(path[:depth[s]], e)
			if cycle := visit(e.Blocker); cycle != nil {
				return cycle
			}
		}
		depth[s] = cleared
		return nil
	}
	for s := range waits {
		path = path[:0]
		if cycle := visit(s); cycle != nil {
			return cycle
		}
	}
	return nil
}

func deadlock(cycle []Edge, victim int) error {
	lines := make([]string, len(cycle))
	for i := range cycle {
		e := cycle[(victim+i)%len(cycle)]
		lines[i] = fmt.Sprintf("Process %d waits for %s on %s on %s; blocked by process %d.",
			e.Waiter, e.Lock.Mode, e.Lock.Object, e.Node, e.Blocker)
	}
	return pgerror.New(pgerror.DeadlockDetected, "deadlock detected").WithDetail("%s", strings.Join(lines, "\n"))
}
