package dispatch

import (
	"context"
	"encoding/binary"
	"runtime"
	"sync"
	"time"

	"drupe/pkg/metrics"
	"drupe/pkg/vector"
)

// A message on a link is its kind, the id of the call that it is about, and a body.
type kind byte

const (
	kindProtocol   kind = iota // either way; the body is the Protocol's
	kindStatement              // to the segment
	kindCancel                 // to the segment
	kindNeedStream             // to the QD
	kindDone                   // to the QD

	// Between segments, the id is an exchange's, and the body starts with a motion's number.
	kindWant   // to a sender, which may not have started
	kindCredit // to a sender
	kindStop   // to a sender
	kindRows   // to a receiver
	kindEnd    // to a receiver
)

func (k kind) count() {
	switch {
	case k == kindProtocol:
		metrics.ProtocolMessages.Inc()
	case k <= kindDone:
		metrics.StatementMessages.Inc()
	default:
		metrics.MotionMessages.Inc()
	}
}

type callID uint64

const (
	// A statement waits while this much is queued. Other messages never wait:
	// there are only a few for each open transaction.
	maxQueuedBytes = 4 << 20
	// InlineBytes is the most rows that go by the link and not by a stream.
	InlineBytes = 64 << 10
)

// Protocol is what shares a link with the statements.
type Protocol interface {
	// Receive handles a message before any later one is read, so it must not
	// wait for a lock, a disk or a queue. An error breaks the link.
	Receive(ctx context.Context, message []byte) error
	// Beat is called at intervals, and must Send something.
	Beat()
}

// link is either end of a control link, or of a connection between segments.
// Messages leave in the order in which
// they were queued, and those queued together leave in one write.
type link struct {
	conn *Conn
	wake signal

	mu     sync.Mutex
	queued []byte
	room   chan struct{} // if someone waits for room, closed when the queue is taken
}

func newLink(conn *Conn) *link { return &link{conn: conn, wake: make(signal, 1)} }

// enqueue needs mu. The message may stay until the next Flush.
func (l *link) enqueue(k kind, id callID, body func([]byte) []byte) {
	k.count()
	l.queued = appendFrame(l.queued, func(b []byte) []byte {
		return body(binary.AppendUvarint(append(b, byte(k)), uint64(id)))
	})
}

func (l *link) send(k kind, id callID, body []byte) {
	l.mu.Lock()
	l.enqueue(k, id, func(b []byte) []byte { return append(b, body...) })
	l.mu.Unlock()
	l.Flush()
}

// Send queues a protocol message. It never blocks.
func (l *link) Send(message []byte) { l.send(kindProtocol, 0, message) }

// Flush sends off what is queued. It never blocks.
func (l *link) Flush() { l.wake.raise() }

// Break ends the link.
func (l *link) Break() { l.conn.Close() }

// run returns when the link has broken and handle will not be called again.
// The link breaks when the peer has been silent for the timeout.
func (l *link) run(ctx context.Context, timeout time.Duration, p Protocol,
	handle func(context.Context, kind, callID, []byte) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	context.AfterFunc(ctx, l.conn.Close)
	var wg sync.WaitGroup
	wg.Go(func() { cancel(l.write(ctx)) })
	wg.Go(func() { cancel(l.conn.watch(ctx, timeout, p.Beat)) })
	cancel(l.read(ctx, p, handle))
	wg.Wait()
	return context.Cause(ctx)
}

func (l *link) read(ctx context.Context, p Protocol, handle func(context.Context, kind, callID, []byte) error) error {
	for {
		frame, err := l.conn.readFrame(nil)
		if err != nil {
			return err
		}
		d := vector.NewDecoder(frame)
		k, id, body := kind(d.Byte()), callID(d.Uint()), d.Rest()
		switch {
		case d.Err() != nil:
			err = d.Err()
		case k == kindProtocol:
			err = p.Receive(ctx, body)
		default:
			err = handle(ctx, k, id, body)
		}
		if err != nil {
			return err
		}
	}
}

func (l *link) write(ctx context.Context) error {
	var frames []byte
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-l.wake:
		}
		// Goroutines that are ready to run may have something for this write.
		runtime.Gosched()
		if cap(frames) > maxQueuedBytes {
			frames = nil
		}
		l.mu.Lock()
		frames, l.queued = l.queued, frames[:0]
		if l.room != nil {
			close(l.room)
			l.room = nil
		}
		l.mu.Unlock()
		// What was queued after the end may be its echo, such as a statement that
		// failed because of it. The peer must hear of a broken link, and not that.
		if len(frames) == 0 || ctx.Err() != nil {
			continue
		}
		if err := l.conn.write(frames); err != nil {
			return err
		}
	}
}
