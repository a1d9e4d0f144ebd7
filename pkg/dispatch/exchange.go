package dispatch

// An exchange keeps to one connection with each other segment, and fails if that
// breaks. It ends well only when every sender of every motion has said that it is
// done, whether or not its rows were read. So a segment has heard from the others
// before it reports success, and they are on the connections that it wrote to: if
// one breaks with its last words unread, the other end is there to fail.
//
// An exchange that fails tells only the QD, which cancels the others. Were it to
// tell them itself, their errors could reach the QD before the real one.

import (
	"context"
	"errors"
	"sync"

	"drupe/pkg/store"
)

// ExchangeID names a statement that runs on all segments and moves rows between
// them. A later one's is higher. Zero stands for none.
type ExchangeID uint64

// maxMotions is far more than a statement that can be parsed may have.
const maxMotions = 1 << 20

// Exchange is one segment's part in the motions of a statement. They are
// numbered from zero, and each has a sender and a receiver on every segment.
type Exchange struct {
	mesh    *Mesh
	id      ExchangeID
	senders sync.WaitGroup

	mu      sync.Mutex // comes before that of a link
	peers   []*peer    // by segment; nil until there has been a use for it
	motions []*motion
	ctx     context.Context
	fail    context.CancelCauseFunc // nil before the statement comes, and after Run
	lost    error                   // what broke before it came

	send    func(ctx context.Context, motion int) error // nil outside Run
	unended int                                         // senders, of all motions
	ended   signal
}

func (x *Exchange) attach(ctx context.Context, fail context.CancelCauseFunc) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.ctx, x.fail = ctx, fail; x.lost != nil {
		fail(x.lost)
	}
}

// lose is told of each connection that breaks. It needs the mesh's mutex.
func (x *Exchange) lose(p *peer) {
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.peers[p.segment] != p:
	case x.fail != nil:
		x.fail(p.broken)
	default:
		x.lost = p.broken
	}
}

// uses reports whether p is the exchange's connection with its segment, as the
// first one becomes. Any other means that that one is breaking.
func (x *Exchange) uses(p *peer) bool {
	if x.peers[p.segment] == nil {
		x.peers[p.segment] = p
	}
	return x.peers[p.segment] == p
}

func (x *Exchange) deliver(p *peer, motion int, k kind, body []byte) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.uses(p) {
		x.motion(motion).hear(p.segment, k, body)
	}
}

// motion finds or makes one. It needs the mutex.
func (x *Exchange) motion(number int) *motion {
	for len(x.motions) <= number {
		x.motions = append(x.motions, newMotion(x, len(x.motions)))
	}
	return x.motions[number]
}

func (x *Exchange) connect() error {
	for i := range x.peers {
		if segment := store.ContentID(i); segment != x.mesh.self {
			p, err := x.mesh.connect(x.ctx, segment)
			if err == nil {
				err = x.join(p)
			}
			if err != nil {
				return err
			}
		}
	}
	return context.Cause(x.ctx)
}

func (x *Exchange) join(p *peer) error {
	x.mesh.mu.Lock()
	defer x.mesh.mu.Unlock()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.uses(p)
	return p.broken
}

// Run calls root, and returns when that has and all motions have ended on all
// segments, or with the first error. It calls send for each motion on a goroutine
// of its own, as soon as any receiver wants rows. The context of that call ends
// when none does any longer, and may have ended already.
//
// Each motion must be received to its end or stopped, by root or by a call of send.
func (x *Exchange) Run(motions int, send func(ctx context.Context, motion int) error, root func() error) error {
	err := x.connect()
	if err == nil {
		x.begin(motions, send)
		err = root()
	}
	if err != nil {
		x.fail(err)
	}
	select {
	case <-x.ended:
	case <-x.ctx.Done():
	}
	x.mu.Lock()
	x.send = nil
	x.mu.Unlock()
	x.senders.Wait()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.fail = nil
	return context.Cause(x.ctx)
}

func (x *Exchange) begin(motions int, send func(context.Context, int) error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.send, x.ended = send, make(signal, 1)
	x.unended += motions * len(x.peers)
	for number := range motions {
		x.motion(number).steer()
	}
}

var errUnwanted = errors.New("no segment wants more rows of the motion")

// launch starts a motion's sender. It needs the mutex.
func (x *Exchange) launch(m *motion) {
	ctx, stop := context.WithCancelCause(x.ctx)
	m.stopSender = stop
	send := x.send
	x.senders.Go(func() {
		defer stop(nil)
		err := send(ctx, m.number)
		x.mu.Lock()
		defer x.mu.Unlock()
		if err != nil && !errors.Is(context.Cause(ctx), errUnwanted) {
			x.fail(err)
			return
		}
		for segment := range x.peers {
			m.tell(store.ContentID(segment), kindEnd, nil)
		}
	})
}
