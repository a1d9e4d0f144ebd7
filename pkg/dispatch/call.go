package dispatch

import (
	"context"
	"fmt"
	"sync/atomic"

	"drupe/pkg/pgerror"
)

// Call is a statement that the QD has started on a segment. One goroutine uses
// it, and ends with Close. It is over only when the segment has said so on the
// link, or the link has broken.
type Call struct {
	client *Client
	id     callID
	ctx    context.Context
	fail   func(error)
	report func([]byte) // may be nil

	// The link's reader sends kindNeedStream for the input and for the output,
	// if they need it, then kindDone, by which time it has set output and err.
	news    chan kind
	output  []byte
	err     error
	stopped atomic.Bool // the caller has no use for the outcome

	done       bool
	canceled   bool
	persistent bool
	stream     *stream
	// written carried the input. It is fit for reuse only once the segment has read it all.
	written *Conn
}

func (c *Call) end(output []byte, err error) {
	c.output, c.err = output, err
	if err != nil && !c.stopped.Load() {
		c.fail(err)
	}
	c.news <- kindDone
}

// Persist makes the end of the context only ask the statement to stop, and not
// end the wait for it, which may yet succeed.
func (c *Call) Persist() { c.persistent = true }

// await returns once the call has a stream or is done.
func (c *Call) await(as side) error {
	if c.stream == nil && !c.done {
		var news kind
		select {
		case news = <-c.news:
		case <-c.ctx.Done():
			if !c.persistent {
				return context.Cause(c.ctx)
			}
			c.client.send(kindCancel, c.id, nil)
			news = <-c.news
		}
		c.done = news == kindDone
		if c.recycle(); !c.done {
			return c.openStream(as)
		}
	}
	if c.done {
		return c.err
	}
	return nil
}

func (c *Call) openStream(as side) error {
	conn, err := c.client.attach(c.ctx, c.id)
	if conn != nil {
		c.stream = newStream(c.ctx, conn, c.client.dialer.Timeout, as)
	}
	if err == nil && as == writing {
		// Until the segment has the stream, nobody there would notice its silence.
		_, err = c.stream.read()
	}
	return c.streamError(err)
}

// streamError finds out why a stream broke: mostly, the statement failed.
func (c *Call) streamError(err error) error {
	if err == nil {
		return nil
	}
	c.Close()
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case c.err != nil && !pgerror.Is(c.err, pgerror.QueryCanceled):
		return c.err
	}
	c.client.dropIdle() // whatever broke this one has probably broken those
	return brokenStream(c.client.segment, err)
}

// endStream returns the connection, if it is whole.
func (c *Call) endStream() (conn *Conn) {
	if c.stream.detach() {
		conn = c.stream.conn
	}
	c.stream = nil
	return conn
}

// recycle follows news from a segment that has read its input, or else failed.
func (c *Call) recycle() {
	switch {
	case c.written == nil:
	case c.done && c.err != nil:
		c.written.Close()
	default:
		c.client.release(c.written)
	}
	c.written = nil
}

// Read returns the next chunk of output, good until the one after, or nil
// when the statement has ended well.
func (c *Call) Read() (chunk []byte, err error) {
	if err := c.await(reading); err != nil {
		return nil, err
	}
	if c.stream != nil {
		if chunk, err = c.stream.read(); err != nil || len(chunk) > 0 {
			return chunk, c.streamError(err)
		}
		if conn := c.endStream(); conn != nil {
			c.client.release(conn)
		}
		return c.Read()
	}
	if len(c.output) > 0 {
		chunk, c.output, err = nextChunk(c.output)
	}
	return chunk, err
}

// Write sends a chunk of input to a statement that Streams. An empty one is the last.
func (c *Call) Write(chunk []byte) error {
	if err := c.await(writing); err != nil {
		return err
	}
	if c.stream == nil {
		return fmt.Errorf("a statement on %s ended before its input", c.client.segment)
	}
	if err := c.stream.write(chunk); err != nil {
		return c.streamError(err)
	}
	if len(chunk) == 0 {
		c.written = c.endStream()
	}
	return nil
}

// Cancel tells the statement to stop, if it still runs. Only Close may follow.
func (c *Call) Cancel() {
	c.stopped.Store(true)
	if c.stream != nil {
		c.stream.abandon()
		c.stream = nil
	}
	if !c.done && len(c.news) > 0 {
		c.done = <-c.news == kindDone
	}
	if !c.done && !c.canceled {
		c.canceled = true
		c.client.send(kindCancel, c.id, nil)
	}
}

// Close cancels the statement if it still runs, and waits for it to end.
func (c *Call) Close() {
	for c.Cancel(); !c.done; {
		c.done = <-c.news == kindDone
	}
	c.recycle()
}
