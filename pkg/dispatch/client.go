package dispatch

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

const maxIdleStreams = 8

// Client is the QD's end of one control link. It does not outlive the link.
type Client struct {
	*link
	segment store.ContentID
	epoch   Epoch
	dialer  *Dialer

	// These are under the link's mutex, which makes them agree with the order
	// of its messages.
	calls  map[callID]*Call
	lastID callID
	plans  [planSlots]uint64
	idle   []*Conn
	broken error
}

// NewClient takes over a connection whose handshake is done.
func NewClient(conn *Conn, segment store.ContentID, epoch Epoch, dialer *Dialer) *Client {
	return &Client{link: newLink(conn), segment: segment, epoch: epoch, dialer: dialer, calls: map[callID]*Call{}}
}

// Unavailable is the error of a statement that needs a segment and cannot have it.
func Unavailable(segment store.ContentID, cause error) *pgerror.Error {
	return pgerror.New(pgerror.SegmentUnavailable, "segment %d (%s) is unavailable", segment, segment).
		WithDetail("%v", cause)
}

// Run serves the link until it breaks, then fails the calls that are left.
func (c *Client) Run(ctx context.Context, timeout time.Duration, p Protocol) error {
	err := c.run(ctx, timeout, p, c.handle)
	defer c.dropIdle()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.broken = Unavailable(c.segment, fmt.Errorf("the link to it broke: %w", err))
	for _, call := range c.calls {
		call.end(nil, c.broken)
	}
	if c.room != nil {
		close(c.room)
	}
	c.calls, c.room = nil, nil
	return err
}

func (c *Client) handle(_ context.Context, k kind, id callID, body []byte) error {
	c.mu.Lock()
	call := c.calls[id]
	if k == kindDone {
		delete(c.calls, id)
	}
	c.mu.Unlock()
	switch {
	case call != nil && k == kindNeedStream && len(call.news) == 0:
		call.news <- k
		return nil
	case call != nil && k == kindDone:
		d := vector.NewDecoder(body)
		err := ReadError(&d)
		if report := d.Bytes(); call.report != nil {
			call.report(report)
		}
		call.end(d.Rest(), err)
		return d.Err()
	}
	return fmt.Errorf("unexpected message %d about call %d", k, id)
}

// Start queues a statement, which leaves with the next Flush or Send. If it
// fails, fail is called at once, and must end ctx.
func (c *Client) Start(ctx context.Context, s *Statement, fail func(error)) (*Call, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queued) >= maxQueuedBytes && c.broken == nil {
		if err := c.awaitRoom(ctx); err != nil {
			return nil, err
		}
	}
	if c.broken != nil {
		return nil, c.broken
	}
	c.lastID++
	call := &Call{client: c, id: c.lastID, ctx: ctx, fail: fail, report: s.Report, news: make(chan kind, 2)}
	c.calls[call.id] = call
	c.enqueue(kindStatement, call.id, func(b []byte) []byte { return s.appendTo(b, &c.plans) })
	return call, nil
}

// awaitRoom lets go of the mutex while it waits.
func (c *Client) awaitRoom(ctx context.Context) error {
	if c.room == nil {
		c.room = make(chan struct{})
	}
	room := c.room
	c.mu.Unlock()
	defer c.mu.Lock()
	c.Flush()
	select {
	case <-room:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// attach returns a stream that the segment will hand to a call.
func (c *Client) attach(ctx context.Context, id callID) (conn *Conn, err error) {
	c.mu.Lock()
	if n := len(c.idle); n > 0 {
		conn, c.idle = c.idle[n-1], c.idle[:n-1]
	}
	c.mu.Unlock()
	if conn == nil {
		if conn, err = c.dialer.Dial(ctx, ForStream, c.epoch); err != nil {
			return nil, err
		}
	}
	return conn, conn.write(appendChunk(nil, binary.AppendUvarint(nil, uint64(id))))
}

func (c *Client) dropIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.idle {
		conn.Close()
	}
	c.idle = nil
}

// release takes back a stream that was read or written to its end.
func (c *Client) release(conn *Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken != nil || len(c.idle) == maxIdleStreams {
		conn.Close()
		return
	}
	c.idle = append(c.idle, conn)
}
