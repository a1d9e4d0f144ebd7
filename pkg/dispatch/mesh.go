package dispatch

// Segments send each other rows over one connection for each pair, which all
// statements share. The segment with the lower number dials it when a statement
// first needs it.
//
// Rows can reach a segment before their statement does, or after it has failed.
// The QD sends the statements of exchanges in the order of their ids, and never
// reuses an id. So a message is early if its id is above the latest that came by
// the link, and is kept; otherwise it is late, and is dropped. The early messages
// of a statement that was lost with a link go when a later statement comes.

import (
	"context"
	"fmt"
	"sync"

	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// Mesh is one segment's connections to the others.
type Mesh struct {
	running    context.Context // when it ends, so do the connections
	self       store.ContentID
	dialer     Dialer
	goroutines sync.WaitGroup // of the connections that it dialled

	mu        sync.Mutex // comes before that of an exchange
	addresses []string
	routes    []route // by segment
	exchanges map[ExchangeID]*Exchange
	latest    ExchangeID
}

// route is the way to another segment. At most one of its fields is set.
type route struct {
	peer    *peer
	awaited *attempt
}

// attempt is a connection that is being made.
type attempt struct {
	done chan struct{}
	peer *peer
	err  error
}

// NewMesh returns a mesh that dials as dialer does, but for its address.
func NewMesh(running context.Context, self store.ContentID, segments int, dialer Dialer) *Mesh {
	return &Mesh{running: running, self: self, dialer: dialer, routes: make([]route, segments), exchanges: map[ExchangeID]*Exchange{}}
}

// SetAddresses says where each segment is. It must come before any statement.
func (m *Mesh) SetAddresses(addresses []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addresses = addresses
}

// Wait returns when the mesh has stopped running, and its goroutines have ended.
func (m *Mesh) Wait() { m.goroutines.Wait() }

// connect returns the connection to a segment. It sets no limit on the wait for
// the other one to dial: if that fails, so does the statement there.
func (m *Mesh) connect(ctx context.Context, segment store.ContentID) (*peer, error) {
	m.mu.Lock()
	r := &m.routes[segment]
	if r.peer == nil && r.awaited == nil {
		if r.awaited = (&attempt{done: make(chan struct{})}); m.self < segment {
			dialer := m.dialer
			dialer.Address = m.addresses[segment]
			m.goroutines.Go(func() { m.dial(&dialer, segment) })
		}
	}
	p, a := r.peer, r.awaited
	m.mu.Unlock()
	if p != nil {
		return p, nil
	}
	select {
	case <-a.done:
		return a.peer, a.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (m *Mesh) dial(dialer *Dialer, segment store.ContentID) {
	conn, err := dialer.dial(m.running, Hello{Purpose: ForMotions, From: m.self})
	if err != nil {
		m.setRoute(segment, nil, Unavailable(segment, fmt.Errorf("%s cannot connect to it: %w", m.self, err)))
		return
	}
	m.Serve(conn, segment)
}

// setRoute replaces the connection to a segment, and tells those who wait for one.
func (m *Mesh) setRoute(segment store.ContentID, p *peer, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.routes[segment]
	if r.peer != nil {
		r.peer.Break()
	}
	if a := r.awaited; a != nil {
		a.peer, a.err = p, err
		close(a.done)
	}
	m.routes[segment] = route{peer: p}
}

// Serve runs a connection with another segment until it breaks, which fails the
// exchanges that use it.
func (m *Mesh) Serve(conn *Conn, segment store.ContentID) {
	if segment < 0 || int(segment) >= len(m.routes) || segment == m.self {
		return
	}
	p := &peer{link: newLink(conn), mesh: m, segment: segment}
	m.setRoute(segment, p, nil)
	err := p.run(m.running, m.dialer.Timeout, p, p.handle)

	m.mu.Lock()
	defer m.mu.Unlock()
	p.broken = Unavailable(segment, fmt.Errorf("its connection with %s broke: %w", m.self, err))
	if m.routes[segment].peer == p {
		m.routes[segment].peer = nil
	}
	for _, x := range m.exchanges {
		x.lose(p)
	}
}

// open is called for each statement that has an exchange, in the link's order.
func (m *Mesh) open(ctx context.Context, id ExchangeID, fail context.CancelCauseFunc) *Exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	for earlier := range m.exchanges {
		if m.latest < earlier && earlier < id {
			delete(m.exchanges, earlier)
		}
	}
	x := m.exchange(id)
	m.latest = id
	x.attach(ctx, fail)
	return x
}

// exchange finds or makes one. It needs the mutex.
func (m *Mesh) exchange(id ExchangeID) *Exchange {
	x := m.exchanges[id]
	if x == nil {
		x = &Exchange{mesh: m, id: id, peers: make([]*peer, len(m.routes))}
		m.exchanges[id] = x
	}
	return x
}

// addressee returns the exchange that a message is for, or nil if it is late.
func (m *Mesh) addressee(id ExchangeID) *Exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	if id > m.latest {
		return m.exchange(id)
	}
	return m.exchanges[id]
}

func (m *Mesh) forget(id ExchangeID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.exchanges, id)
}

// peer is one connection with another segment. It is a link whose calls are
// exchanges, and whose protocol has only heartbeats.
type peer struct {
	*link
	mesh    *Mesh
	segment store.ContentID
	broken  error // under the mesh's mutex
}

// Beat implements Protocol.
func (p *peer) Beat() { p.Send(nil) }

// Receive implements Protocol.
func (*peer) Receive(context.Context, []byte) error { return nil }

func (p *peer) handle(_ context.Context, k kind, id callID, body []byte) error {
	d := vector.NewDecoder(body)
	motion := d.Uint()
	if d.Err() != nil || k < kindWant || k > kindEnd || motion >= maxMotions {
		return fmt.Errorf("unexpected message %d about exchange %d", k, id)
	}
	if x := p.mesh.addressee(ExchangeID(id)); x != nil {
		x.deliver(p, int(motion), k, d.Rest())
	}
	return nil
}
