// Package lock holds one node's table locks, and the graph of who waits for whom.
package lock

import (
	"context"
	"slices"
	"sync"

	"drupe/pkg/pgerror"
)

// Manager grants locks in the order of asking.
type Manager struct {
	mu     sync.Mutex
	queues map[Object]*queue
}

// Owner is a transaction's locks. The zero value holds none.
type Owner struct {
	held    []Lock
	waiting *request
}

type queue struct {
	holders map[*Owner]modeSet
	// all has at least the modes of holders, so that the usual request is
	// granted without a look at each.
	all     modeSet
	waiters []*request
}

type request struct {
	Lock
	owner   *Owner
	granted chan struct{}
}

// NewManager returns a manager with no locks.
func NewManager() *Manager { return &Manager{queues: map[Object]*queue{}} }

// Acquire waits for a lock. It fails if ctx ends, or at once if the wait would
// close a cycle.
func (m *Manager) Acquire(ctx context.Context, o *Owner, l Lock) error {
	r, err := m.ask(o, l)
	if r == nil {
		return err
	}
	select {
	case <-r.granted:
		return nil
	case <-ctx.Done():
		m.mu.Lock()
		defer m.mu.Unlock()
		if o.waiting != nil {
			m.withdraw(r)
		}
		return context.Cause(ctx)
	}
}

// ask returns a request if o has to wait.
func (m *Manager) ask(o *Owner, l Lock) (*request, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q := m.queue(l.Object)
	held := q.holders[o]
	if held&l.Mode.set() != 0 {
		return nil, nil
	}
	// A holder goes ahead of those who wait for it, or it would wait for itself.
	place := slices.IndexFunc(q.waiters, func(w *request) bool { return w.Mode.conflicts()&held != 0 })
	if place < 0 {
		place = len(q.waiters)
	}
	if len(q.blockers(o, l.Mode, place)) == 0 {
		q.grant(o, l)
		return nil, nil
	}
	r := &request{Lock: l, owner: o, granted: make(chan struct{})}
	q.waiters, o.waiting = slices.Insert(q.waiters, place, r), r
	if m.deadlocked(o) {
		m.withdraw(r)
		return nil, pgerror.New(pgerror.DeadlockDetected, "deadlock detected").
			WithDetail("This transaction waits for a table lock that is held by one that waits for it.")
	}
	return r, nil
}

// blockers returns the holders and the first n waiters that conflict with a request.
func (q *queue) blockers(o *Owner, mode Mode, n int) []*Owner {
	var blockers []*Owner
	if q.all&mode.conflicts() != 0 {
		for holder, modes := range q.holders {
			if holder != o && modes&mode.conflicts() != 0 {
				blockers = append(blockers, holder)
			}
		}
	}
	for _, w := range q.waiters[:n] {
		if w.Mode.set()&mode.conflicts() != 0 {
			blockers = append(blockers, w.owner)
		}
	}
	return blockers
}

func (q *queue) grant(o *Owner, l Lock) {
	q.holders[o] |= l.Mode.set()
	q.all |= l.Mode.set()
	o.held = append(o.held, l)
}

// admit grants a waiting request.
func (q *queue) admit(r *request) {
	q.remove(r)
	q.grant(r.owner, r.Lock)
	close(r.granted)
}

func (q *queue) remove(r *request) {
	q.waiters = slices.DeleteFunc(q.waiters, func(w *request) bool { return w == r })
	r.owner.waiting = nil
}

func (m *Manager) withdraw(r *request) {
	m.queues[r.Object].remove(r)
	m.wake(r.Object)
}

// wake grants whatever nothing blocks any more.
func (m *Manager) wake(object Object) {
	q := m.queues[object]
	for i := 0; i < len(q.waiters); {
		if w := q.waiters[i]; len(q.blockers(w.owner, w.Mode, i)) == 0 {
			q.admit(w)
		} else {
			i++
		}
	}
	if len(q.holders) == 0 {
		delete(m.queues, object)
	}
}

// Held returns o's locks.
func (m *Manager) Held(o *Owner) []Lock {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(o.held)
}

// Restore gives a recovered transaction a lock that it held before the crash.
// It may conflict with another's: the end of that one had not reached the disk.
func (m *Manager) Restore(o *Owner, l Lock) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue(l.Object).grant(o, l)
}

func (m *Manager) queue(object Object) *queue {
	q := m.queues[object]
	if q == nil {
		q = &queue{holders: map[*Owner]modeSet{}}
		m.queues[object] = q
	}
	return q
}

// ReleaseAll frees o's locks. It never waits for more than the mutex.
func (m *Manager) ReleaseAll(o *Owner) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range o.held {
		if q := m.queues[l.Object]; q != nil {
			delete(q.holders, o)
			m.wake(l.Object)
		}
	}
	o.held = o.held[:0]
}
