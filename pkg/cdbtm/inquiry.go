package cdbtm

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"drupe/pkg/store"
)

// inquiry collects the segments' answers to one question.
type inquiry struct {
	awaited segmentSet
	answers map[store.ContentID][]byte
	// decisions are on what the answers say is prepared, as of their arrival.
	decisions map[Gxid]Decision
	done      chan struct{}
}

// inquire asks each segment that is up. If ctx ends first, it returns what it
// has, and the cause.
func (c *Coordinator) inquire(ctx context.Context, kind messageKind) (q *inquiry, err error) {
	q = &inquiry{answers: map[store.ContentID][]byte{}, decisions: map[Gxid]Decision{}, done: make(chan struct{})}
	c.mu.Lock()
	c.lastInquiry++
	id := c.lastInquiry
	q.awaited, c.inquiries[id] = c.machine.linked, q
	for segment := range q.awaited.all() {
		c.post(segment, message{kind: kind, number: id})
	}
	if q.awaited == 0 {
		close(q.done)
	}
	c.mu.Unlock()

	select {
	case <-q.done:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.inquiries, id)
	return q, err
}

// answer takes nil from a segment whose link has broken. It needs the mutex.
func (q *inquiry) answer(from store.ContentID, body []byte) {
	if !q.awaited.has(from) {
		return
	}
	if body != nil {
		q.answers[from] = body
	}
	if q.awaited.remove(from); q.awaited == 0 {
		close(q.done)
	}
}

// eachAnswer decodes the answers, in the order of the segments.
func eachAnswer[T any](q *inquiry, visit func(store.ContentID, T)) error {
	for _, segment := range slices.Sorted(maps.Keys(q.answers)) {
		var answer T
		if err := json.Unmarshal(q.answers[segment], &answer); err != nil {
			return err
		}
		visit(segment, answer)
	}
	return nil
}
