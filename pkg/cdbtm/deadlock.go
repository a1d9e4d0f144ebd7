package cdbtm

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"time"

	"drupe/pkg/lock"
	"drupe/pkg/store"
)

// The global deadlock detector. A node with a long wait nudges the QD, which
// asks every node who waits for whom. The answers are from different moments,
// and together may show a cycle that never was. So the QD asks again: a wait that
// is in both rounds went on all the time between them, and a cycle of those is real.

// roundTimeout keeps a frozen segment from hiding the deadlocks among the others.
const roundTimeout = 50 * time.Millisecond

func (c *Coordinator) suspectDeadlock() { raise(c.suspicion) }

func (c *Coordinator) runDetector(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.suspicion:
		}
		first := c.waitGraph(ctx)
		if len(first.Remedies(c.began)) == 0 {
			continue
		}
		second := c.waitGraph(ctx)
		maps.DeleteFunc(second, func(e lock.Edge, _ bool) bool { return !first[e] })
		for _, r := range second.Remedies(c.began) {
			c.apply(r)
		}
	}
}

func (c *Coordinator) waitGraph(ctx context.Context) lock.Graph {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	waits, _ := c.Locks(ctx, false) // a part of the graph has no cycle that the whole lacks
	return lock.NewGraph(waits)
}

// began orders sessions by their gxids. One that has none has the least to lose.
func (c *Coordinator) began(session lock.SessionID) uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	for gxid, t := range c.sessions {
		if t.session == session {
			return uint64(gxid)
		}
	}
	return math.MaxUint64
}

func (c *Coordinator) apply(r lock.Remedy) {
	if r.Err != nil {
		c.Log.Info("breaking a deadlock", "segment", r.Node)
	}
	if r.Node == store.Coordinator {
		c.Xacts.Locks.Apply(r)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.machine.linked.has(r.Node) {
		c.post(r.Node, message{kind: remedy, number: uint64(r.Wait), cause: r.Err})
	}
}

// Locks lists the waits on the QD and on each segment that is up, and with
// granted also the locks that lock.Manager.Statuses lists. If ctx ends first,
// it returns what it has, and the cause.
func (c *Coordinator) Locks(ctx context.Context, granted bool) ([]lock.NodeStatus, error) {
	kind := waitsRequest
	if granted {
		kind = locksRequest
	}
	list := lock.On(store.Coordinator, c.Xacts.Locks.Statuses(granted))
	q, err := c.inquire(ctx, kind)
	malformed := eachAnswer(q, func(segment store.ContentID, statuses []lock.Status) {
		list = append(list, lock.On(segment, statuses)...)
	})
	return list, cmp.Or(err, malformed)
}

// suspectDeadlock leaves the search to the QD, if there is one to ask.
func (p *Participant) suspectDeadlock() {
	p.mu.Lock()
	linked := p.link != nil
	p.post(message{kind: longWait})
	p.mu.Unlock()
	if !linked {
		waits := lock.NewGraph(lock.On(p.Store.Identity().Content, p.Xacts.Locks.Statuses(false)))
		for _, r := range waits.Remedies(func(lock.SessionID) uint64 { return 0 }) {
			p.Xacts.Locks.Apply(r)
		}
	}
}

func (p *Participant) answerLocks(m message) error {
	statuses, err := json.Marshal(p.Xacts.Locks.Statuses(m.kind == locksRequest))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.post(message{kind: locksAnswer, number: m.number, body: statuses})
	return err
}
