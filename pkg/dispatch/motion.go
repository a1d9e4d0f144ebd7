package dispatch

// The reader of a connection never waits for a receiver, or one slow statement
// would hold up all others. So a sender may have only a window of bytes on their
// way to each receiver, and the receiver gives credit for those it has taken. The
// first window is implied, which saves a small motion a round trip.

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"drupe/pkg/store"
)

// windowBytes can be passed by one chunk.
const windowBytes = 256 << 10

// motion is one segment's sender and receiver of a motion. It is under the
// exchange's mutex.
type motion struct {
	x        *Exchange
	number   int
	segments []counterpart

	// The receiver.
	inbox          []parcel
	arrival        signal
	sending        int // segments that have not ended
	asked, stopped bool

	// The sender.
	credit     signal
	wanted     bool
	listening  int                     // segments that have not stopped
	stopSender context.CancelCauseFunc // nil until it starts
}

// counterpart is what a motion knows of itself on some segment, which may be its own.
type counterpart struct {
	started, ended bool // the sender there
	taken          int  // bytes that it is owed credit for

	stopped bool // the receiver there
	sent    int  // bytes that it has given no credit for
}

type parcel struct {
	from  store.ContentID
	chunk []byte
}

// signal wakes one goroutine, or keeps it from sleeping the next time.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func newMotion(x *Exchange, number int) *motion {
	n := len(x.peers)
	return &motion{
		x: x, number: number, segments: make([]counterpart, n),
		sending: n, listening: n, arrival: make(signal, 1), credit: make(signal, 1),
	}
}

// await lets go of the mutex while it waits.
func (x *Exchange) await(ctx context.Context, s signal) error {
	x.mu.Unlock()
	defer x.mu.Lock()
	select {
	case <-s:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// tell never blocks, and copies the body.
func (m *motion) tell(to store.ContentID, k kind, body []byte) {
	if to == m.x.mesh.self {
		m.hear(to, k, bytes.Clone(body))
		return
	}
	p := m.x.peers[to]
	p.mu.Lock()
	p.enqueue(k, callID(m.x.id), func(b []byte) []byte { return append(binary.AppendUvarint(b, uint64(m.number)), body...) })
	p.mu.Unlock()
	p.Flush()
}

func (m *motion) hear(from store.ContentID, k kind, body []byte) {
	c := &m.segments[from]
	switch k {
	case kindWant:
		m.wanted = true
		m.steer()
	case kindCredit:
		taken, _ := binary.Uvarint(body)
		c.sent -= int(taken)
		m.credit.raise()
	case kindStop:
		c.stopped = true
		m.listening--
		m.credit.raise()
		m.steer()
	case kindRows:
		if c.started = true; !m.stopped {
			m.inbox = append(m.inbox, parcel{from, body})
			m.arrival.raise()
		}
	default:
		c.started, c.ended = true, true
		if m.sending--; m.sending == 0 {
			m.arrival.raise()
		}
		if m.x.unended--; m.x.unended == 0 {
			m.x.ended.raise()
		}
	}
}

// steer starts or stops the sender, if it is time to.
func (m *motion) steer() {
	if m.x.send != nil && m.stopSender == nil && (m.wanted || m.listening == 0) {
		m.x.launch(m)
	}
	if m.stopSender != nil && m.listening == 0 {
		m.stopSender(errUnwanted)
	}
}

// Wants reports whether a segment's receiver has not stopped.
func (x *Exchange) Wants(motion int, to store.ContentID) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return !x.motions[motion].segments[to].stopped
}

// Send copies a chunk, which is not empty, to a segment. It waits while the
// receiver there is a window behind, and drops the chunk if that has stopped.
func (x *Exchange) Send(ctx context.Context, motion int, to store.ContentID, chunk []byte) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	m := x.motions[motion]
	c := &m.segments[to]
	for c.sent >= windowBytes && !c.stopped {
		if err := x.await(ctx, m.credit); err != nil {
			return err
		}
	}
	if !c.stopped {
		c.sent += len(chunk)
		m.tell(to, kindRows, chunk)
	}
	return nil
}

var errStopped = errors.New("a motion was read after it had been stopped")

// Receive returns a chunk from whichever segment has one, or nil after the last.
func (x *Exchange) Receive(ctx context.Context, motion int) ([]byte, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	m := x.motions[motion]
	if m.stopped {
		return nil, errStopped
	}
	if !m.asked {
		m.asked = true
		for segment, c := range m.segments {
			if !c.started {
				m.tell(store.ContentID(segment), kindWant, nil)
			}
		}
	}
	for len(m.inbox) == 0 {
		if m.sending == 0 {
			return nil, nil
		}
		if err := x.await(ctx, m.arrival); err != nil {
			return nil, err
		}
	}
	return m.take(), nil
}

func (m *motion) take() []byte {
	p := m.inbox[0]
	m.inbox[0], m.inbox = parcel{}, m.inbox[1:]
	c := &m.segments[p.from]
	if c.taken += len(p.chunk); c.taken >= windowBytes/2 && !c.ended {
		m.tell(p.from, kindCredit, binary.AppendUvarint(nil, uint64(c.taken)))
		c.taken = 0
	}
	return p.chunk
}

// Stop says that this segment takes no more of a motion's rows. It may be repeated.
func (x *Exchange) Stop(motion int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	m := x.motions[motion]
	if m.stopped {
		return
	}
	m.stopped, m.inbox = true, nil
	for segment, c := range m.segments {
		if !c.ended {
			m.tell(store.ContentID(segment), kindStop, nil)
		}
	}
}
