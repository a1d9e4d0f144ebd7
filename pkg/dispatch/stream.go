package dispatch

import (
	"context"
	"fmt"

	"drupe/pkg/store"
)

// stream is a connection on loan to one statement, which sends chunks one way
// and an empty one last. TCP's window is its flow control.
type stream struct {
	conn *Conn
	// detach reports whether the statement's end has left the connection whole.
	detach func() bool
	buf    []byte
}

func newStream(ctx context.Context, conn *Conn) *stream {
	return &stream{conn: conn, detach: context.AfterFunc(ctx, conn.Close)}
}

// read returns a chunk that is good until the next, or an empty one at the end.
func (s *stream) read() (chunk []byte, err error) {
	s.buf, err = s.conn.readFrame(s.buf)
	return s.buf, err
}

func (s *stream) write(chunk []byte) error {
	s.buf = appendChunk(s.buf[:0], chunk)
	return s.conn.write(s.buf)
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
