package lock

import (
	"context"
	"slices"
	"time"

	"drupe/pkg/store"
)

// Status is a lock that is held or awaited.
type Status struct {
	Lock
	Session SessionID
	Granted bool

	// The rest is for a wait.
	Wait  WaitID
	Since time.Time
	Age   time.Duration // by the clock of its own node
	// Blockers starts with that many Holders; the others are ahead in the queue.
	// It leaves out those whom one of the others waits for.
	Blockers []SessionID
	Holders  int
}

// NodeStatus is a Status and the node that it is on.
type NodeStatus struct {
	Status
	Content store.ContentID
}

// On says which node some statuses are from.
func On(node store.ContentID, statuses []Status) []NodeStatus {
	list := make([]NodeStatus, len(statuses))
	for i, s := range statuses {
		list[i] = NodeStatus{s, node}
	}
	return list
}

var listedKinds = []Kind{TableKind, AdvisoryKind, AdvisoryPairKind}

// Statuses lists every wait. With granted, it also lists who holds each table
// and advisory lock, and whatever else someone waits for.
func (m *Manager) Statuses(granted bool) []Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	var list []Status
	holders := func(q *queue) {
		for _, g := range q.grants {
			list = append(list, Status{Lock: Lock{q.object, g.mode}, Session: g.owner.Session, Granted: true})
		}
	}
	for _, r := range m.waits {
		list = append(list, r.status())
		if q := r.queue; granted && !slices.Contains(listedKinds, q.object.Kind) && q.waiters[0] == r {
			holders(q)
		}
	}
	if granted {
		for _, kind := range listedKinds {
			for _, q := range m.queues[kind] {
				holders(q)
			}
		}
	}
	return list
}

func (r *Request) status() Status {
	q := r.queue
	s := Status{Lock: Lock{q.object, r.mode}, Session: r.owner.Session, Wait: r.id, Since: r.since, Age: time.Since(r.since)}
	for _, g := range q.grants {
		if r.conflictsWith(g) && !slices.Contains(s.Blockers, g.owner.Session) {
			s.Blockers = append(s.Blockers, g.owner.Session)
		}
	}
	s.Holders = len(s.Blockers)
	for _, w := range slices.Backward(q.waiters[:slices.Index(q.waiters, r)]) {
		if r.conflictsWith(w.grant) && !slices.Contains(s.Blockers[:s.Holders], w.owner.Session) {
			s.Blockers = append(s.Blockers, w.owner.Session)
			if r.mode.conflicts()&^w.mode.conflicts() == 0 {
				break
			}
		}
	}
	return s
}

// suspectAfter is how long a wait lasts before it is worth a search for a
// deadlock, and the time between searches.
const suspectAfter = 25 * time.Millisecond

// Watch calls suspect at short intervals while some wait is long, until ctx ends.
func (m *Manager) Watch(ctx context.Context, suspect func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-m.waited:
		}
		for waiting := true; waiting && ctx.Err() == nil; {
			m.mu.Lock()
			last := m.lastWait
			m.mu.Unlock()
			time.Sleep(suspectAfter)
			m.mu.Lock()
			long := false
			for id := range m.waits {
				long = long || id <= last
			}
			waiting = len(m.waits) > 0
			m.mu.Unlock()
			if long {
				suspect()
			}
		}
	}
}
