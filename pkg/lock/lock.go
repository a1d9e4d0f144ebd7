// Package lock holds one node's locks, and finds cycles in who waits for whom.
package lock

import (
	"context"
	"slices"
	"sync"
	"time"

	"drupe/pkg/metrics"
	"drupe/pkg/pgerror"
)

// SessionID names a client's session, on whichever node it holds a lock.
type SessionID int32

// Scope counts the savepoints that a transaction had set when it took a lock.
type Scope uint32

// Manager grants locks in the order of asking.
type Manager struct {
	mu       sync.Mutex
	queues   [kinds]map[Object]*queue
	waits    map[WaitID]*Request
	lastWait WaitID
	waited   chan struct{} // signals that waits is not empty
}

// Owner is a transaction's locks. It waits for one at a time.
type Owner struct {
	Session SessionID
	// Lasting marks the session's own locks, which its transactions do not wait for.
	Lasting bool
	queues  []*queue // in which it holds something
}

// sharesWith reports whether the two never wait for each other.
func (o *Owner) sharesWith(other *Owner) bool {
	return o == other || (o.Lasting || other.Lasting) && o.Session == other.Session
}

type queue struct {
	object  Object
	grants  []grant
	waiters []*Request
}

type grant struct {
	owner *Owner
	mode  Mode
	scope Scope
}

// WaitID names one wait on one node.
type WaitID uint64

// Request is a lock that its owner is waiting for.
type Request struct {
	grant
	queue *queue
	id    WaitID
	since time.Time
	ended chan error
}

// NewManager returns a manager with no locks.
func NewManager() *Manager {
	m := &Manager{waits: map[WaitID]*Request{}, waited: make(chan struct{}, 1)}
	for kind := range m.queues {
		m.queues[kind] = map[Object]*queue{}
	}
	return m
}

// Ask grants a lock if it can. If not, it joins the queue, unless the policy
// forbids waiting, and returns a request that must be given to Await.
func (m *Manager) Ask(o *Owner, l Lock, scope Scope, p Policy) (granted bool, r *Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q, g := m.queue(l.Object), grant{o, l.Mode, scope}
	var held modeSet
	for _, h := range q.grants {
		if o.sharesWith(h.owner) {
			held |= h.mode.set()
		}
	}
	// A holder goes ahead of those who wait for it, or it would wait for itself.
	place := slices.IndexFunc(q.waiters, func(w *Request) bool { return w.mode.conflicts()&held != 0 })
	if place < 0 {
		place = len(q.waiters)
	}
	if held&l.Mode.set() != 0 || !q.blocks(g, place) {
		q.add(g)
		return true, nil
	}
	if p != Wait {
		return false, nil
	}
	m.lastWait++
	r = &Request{grant: g, queue: q, id: m.lastWait, since: time.Now(), ended: make(chan error, 1)}
	q.waiters, m.waits[r.id] = slices.Insert(q.waiters, place, r), r
	select {
	case m.waited <- struct{}{}:
	default:
	}
	return false, r
}

var errTimeout = pgerror.New(pgerror.LockNotAvailable, "canceling statement due to lock timeout")

// Await returns when the lock is granted, or ctx ends, or the timeout passes
// (zero is none), or the wait is chosen to break a deadlock.
func (m *Manager) Await(ctx context.Context, r *Request, timeout time.Duration) error {
	defer metrics.LockWaits.Since(r.since)
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errTimeout)
		defer cancel()
	}
	select {
	case err := <-r.ended:
		if pgerror.Is(err, pgerror.DeadlockDetected) {
			metrics.Deadlocks.Inc()
		}
		return err
	case <-ctx.Done():
		m.Fail(r.id, context.Cause(ctx))
		return <-r.ended
	}
}

// Fail ends a wait with an error, if it still goes on.
func (m *Manager) Fail(id WaitID, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.waits[id]; r != nil {
		m.end(r, err)
		m.wake(r.queue)
	}
}

// Promote moves a wait to the head of its queue, if it still goes on.
func (m *Manager) Promote(id WaitID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.waits[id]; r != nil {
		r.queue.remove(r)
		r.queue.waiters = slices.Insert(r.queue.waiters, 0, r)
		m.wake(r.queue)
	}
}

// Impose records a lock that its owner holds in fact, whatever else is granted:
// one from before a crash, or one that a row's version implies.
func (m *Manager) Impose(o *Owner, l Lock, scope Scope) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue(l.Object).add(grant{o, l.Mode, scope})
}

// InUse reports whether anyone holds or awaits a lock on the object.
func (m *Manager) InUse(object Object) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.queues[object.Kind][object] != nil
}

// Release frees the locks that o took in a scope or a later one. It never waits
// for more than the mutex.
func (m *Manager) Release(o *Owner, from Scope) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var freed []*queue
	o.queues = slices.DeleteFunc(o.queues, func(q *queue) bool {
		q.grants = slices.DeleteFunc(q.grants, func(g grant) bool { return g.owner == o && g.scope >= from })
		if len(q.waiters) > 0 {
			freed = append(freed, q)
		} else {
			m.wake(q)
		}
		return q.heldBy(o) == 0
	})
	for _, q := range freed {
		m.wake(q)
	}
}

// Unlock frees o's locks on one object, which it has only just taken.
func (m *Manager) Unlock(o *Owner, object Object) { m.free(o, object, ^modeSet(0)) }

// Drop frees one of o's locks.
func (m *Manager) Drop(o *Owner, l Lock) { m.free(o, l.Object, l.Mode.set()) }

func (m *Manager) free(o *Owner, object Object, which modeSet) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, q := range slices.Backward(o.queues) {
		if q.object == object {
			q.grants = slices.DeleteFunc(q.grants, func(g grant) bool { return g.owner == o && g.mode.set()&which != 0 })
			if q.heldBy(o) == 0 {
				o.queues = slices.Delete(o.queues, i, i+1)
			}
			m.wake(q)
			return
		}
	}
}

// Disown parts o from its session, which may then wait for it like for any other.
func (m *Manager) Disown(o *Owner) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o.Session = 0
}

// Held returns o's locks.
func (m *Manager) Held(o *Owner) []Lock {
	m.mu.Lock()
	defer m.mu.Unlock()
	var locks []Lock
	for _, q := range o.queues {
		for _, g := range q.grants {
			if g.owner == o && q.object.Kind != XidKind {
				locks = append(locks, Lock{q.object, g.mode})
			}
		}
	}
	return locks
}

func (m *Manager) queue(object Object) *queue {
	q := m.queues[object.Kind][object]
	if q == nil {
		q = &queue{object: object}
		m.queues[object.Kind][object] = q
	}
	return q
}

// wake grants whatever nothing blocks any more, and drops a queue that is empty.
func (m *Manager) wake(q *queue) {
	for i := 0; i < len(q.waiters); {
		if r := q.waiters[i]; q.blocks(r.grant, i) {
			i++
		} else {
			q.add(r.grant)
			m.end(r, nil)
		}
	}
	if len(q.grants) == 0 {
		delete(m.queues[q.object.Kind], q.object)
	}
}

func (m *Manager) end(r *Request, err error) {
	r.queue.remove(r)
	delete(m.waits, r.id)
	r.ended <- err
}

func (q *queue) remove(r *Request) {
	q.waiters = slices.DeleteFunc(q.waiters, func(w *Request) bool { return w == r })
}

func (q *queue) heldBy(o *Owner) (held modeSet) {
	for _, g := range q.grants {
		if g.owner == o {
			held |= g.mode.set()
		}
	}
	return held
}

func (g grant) conflictsWith(other grant) bool {
	return !g.owner.sharesWith(other.owner) && g.mode.conflicts()&other.mode.set() != 0
}

// blocks reports whether g conflicts with a holder, or one of the first n waiters.
func (q *queue) blocks(g grant, n int) bool {
	return slices.ContainsFunc(q.grants, g.conflictsWith) ||
		slices.ContainsFunc(q.waiters[:n], func(w *Request) bool { return g.conflictsWith(w.grant) })
}

// add keeps one grant for each owner and mode, in the earliest scope.
func (q *queue) add(g grant) {
	if i := slices.IndexFunc(q.grants, func(h grant) bool { return h.owner == g.owner && h.mode == g.mode }); i >= 0 {
		q.grants[i].scope = min(q.grants[i].scope, g.scope)
		return
	}
	if q.heldBy(g.owner) == 0 {
		g.owner.queues = append(g.owner.queues, q)
	}
	q.grants = append(q.grants, g)
}
