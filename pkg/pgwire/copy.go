package pgwire

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/pgerror"
	"drupe/pkg/session"
)

// CopyIn starts COPY FROM STDIN. The reader is good until the session's method
// returns.
func (c *conn) CopyIn(columns int, format session.Format, done <-chan struct{}) io.Reader {
	c.endCopy()
	// A client that did not know that it was starting a COPY has sent a Sync, and
	// will send another. Were the COPY to fail unread, both would be answered.
	for bytes.HasPrefix(c.in.buffered(), syncMessage) {
		c.in.skip(len(syncMessage))
	}
	c.put((&pgproto3.CopyInResponse{OverallFormat: byte(format), ColumnFormatCodes: formatCodes(columns, format)}).Encode(c.out))
	c.flush()

	r := &copyReader{conn: c, done: done, ended: make(chan struct{}), err: c.broken}
	r.watcher.Go(func() {
		select {
		case <-done:
			_ = c.socket.SetReadDeadline(time.Now())
		case <-r.ended:
		}
	})
	c.copying = r
	return r
}

func formatCodes(columns int, format session.Format) []uint16 {
	return slices.Repeat([]uint16{uint16(format)}, columns)
}

// endCopy stops the watcher of the last COPY, and undoes what it may have done.
func (c *conn) endCopy() {
	if r := c.copying; r != nil {
		close(r.ended)
		r.watcher.Wait()
		c.copying = nil
		c.setDeadline(time.Time{})
	}
}

// copyReader joins CopyData messages into a stream.
type copyReader struct {
	conn    *conn
	done    <-chan struct{}
	ended   chan struct{}
	watcher sync.WaitGroup // wakes a Read when done is closed
	err     error
}

// Read gives all that has arrived, and waits only if that is nothing.
func (r *copyReader) Read(p []byte) (n int, _ error) {
	in := &r.conn.in
	for r.err == nil && n < len(p) && (n == 0 || len(in.buffered()) > headerBytes) {
		var part []byte
		if in.unread == 0 {
			r.err = r.receive()
		} else if part, r.err = in.nextPart(len(p) - n); r.err != nil {
			r.err = r.interruption(errGone)
		}
		n += copy(p[n:], part)
	}
	if n > 0 {
		return n, nil
	}
	return 0, r.err
}

// interruption says why the COPY cannot go on after a read, if it cannot.
func (r *copyReader) interruption(failure error) error {
	select {
	case <-r.done:
		return pgerror.New(pgerror.QueryCanceled, "canceling statement due to user request")
	default:
	}
	if failure != nil {
		r.conn.broken = failure
	}
	return failure
}

// receive takes the header of a CopyData, or all of any other message.
func (r *copyReader) receive() error {
	c := r.conn
	kind, size, err := c.awaitHeader(allKinds, maxMessageBytes)
	switch {
	case err != nil || kind == 'd':
	case kind == 'X':
		err = errGone
	case !isOneOf(kind, copyKinds+"HS"):
		err = violation("unexpected message type 0x%02X during COPY from stdin", kind).WithSeverity(pgerror.Fatal)
	default:
		_, err = c.await(allKinds, maxTextBytes)
	}
	if err := r.interruption(err); err != nil {
		return err
	}
	if kind == 'd' {
		c.in.skip(headerBytes)
		c.in.unread = size - headerBytes
		return nil
	}
	msg, err := decode(c.decoder.Receive)
	switch msg := msg.(type) {
	case *pgproto3.CopyDone:
		return io.EOF
	case *pgproto3.CopyFail:
		return pgerror.New(pgerror.QueryCanceled, "COPY from stdin failed: %s", msg.Message)
	}
	return err // Flush and Sync are ignored
}

// CopyOut starts COPY TO STDOUT.
func (c *conn) CopyOut(columns int, format session.Format) io.WriteCloser {
	c.put((&pgproto3.CopyOutResponse{OverallFormat: byte(format), ColumnFormatCodes: formatCodes(columns, format)}).Encode(c.out))
	return copyWriter{c}
}

type copyWriter struct{ *conn }

func (w copyWriter) Write(row []byte) (int, error) {
	if w.finish(append(w.begin('d'), row...)); w.broken != nil {
		return 0, w.broken
	}
	return len(row), nil
}

func (w copyWriter) Close() error {
	w.put((&pgproto3.CopyDone{}).Encode(w.out))
	return w.broken
}
