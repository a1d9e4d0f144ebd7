package dispatch

// A stream can go silent while its link lives, as when a firewall forgets it. Its
// writer cannot tell that from a reader that has paused, which may be for hours. So
// the writer beats, and only the reader judges, and only while it waits for bytes.
// The link then carries the failure to the writer.

import (
	"context"
	"fmt"
	"time"

	"drupe/pkg/store"
)

// stream is a connection on loan to one statement, which sends chunks one way
// and an empty one last. TCP's window is its flow control.
type stream struct {
	conn    *Conn
	ctx     context.Context // when it ends, so does the watch
	cancel  context.CancelCauseFunc
	unleash func() bool // keeps the end of ctx from closing the connection
	buf     []byte
}

// side is which end of a stream a node has.
type side bool

const reading, writing side = false, true

func newStream(ctx context.Context, conn *Conn, timeout time.Duration, as side) *stream {
	s := &stream{conn: conn}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.unleash = context.AfterFunc(s.ctx, conn.Close)
	beat := func() {}
	if as == writing {
		// TLS keeps each write whole. If this one fails, so will the next of rows.
		beat = func() { _ = conn.write([]byte(beatFrame)) }
	}
	go func() { s.cancel(conn.watch(s.ctx, timeout, beat)) }()
	return s
}

// read returns a chunk that is good until the next, or an empty one at the end.
func (s *stream) read() (chunk []byte, err error) {
	if s.buf, err = s.conn.readFrame(s.buf); err != nil && s.ctx.Err() != nil {
		err = context.Cause(s.ctx)
	}
	return s.buf, err
}

func (s *stream) write(chunk []byte) error {
	s.buf = appendChunk(s.buf[:0], chunk)
	return s.conn.write(s.buf)
}

// detach ends the loan, and reports whether the connection is whole.
func (s *stream) detach() bool {
	defer s.cancel(nil)
	return s.unleash()
}

func (s *stream) abandon() {
	s.detach()
	s.conn.Close()
}

func brokenStream(segment store.ContentID, err error) error {
	if err == nil {
		return nil
	}
	return Unavailable(segment, fmt.Errorf("a stream of rows broke: %w", err))
}
