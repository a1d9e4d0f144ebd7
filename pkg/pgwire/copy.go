package pgwire

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/pgerror"
)

// CopyIn starts COPY FROM STDIN. The reader is good until the session's method
// returns.
func (c *conn) CopyIn(columns int, done <-chan struct{}) io.Reader {
	c.endCopy()
	// A client that did not know that it was starting a COPY has sent a Sync, and
	// will send another. Were the COPY to fail unread, both would be answered.
	for bytes.HasPrefix(c.in.buffered(), syncMessage) {
		c.in.skip(len(syncMessage))
	}
	c.put((&pgproto3.CopyInResponse{ColumnFormatCodes: make([]uint16, columns)}).Encode(c.out))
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
	data    []byte         // the rest of the last message
	err     error
}

func (r *copyReader) Read(p []byte) (int, error) {
	for len(r.data) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.receive()
	}
	n := copy(p, r.data)
	r.data = r.data[n:]
	return n, nil
}

func (r *copyReader) receive() error {
	c := r.conn
	kind, _, err := c.await(allKinds, maxMessageBytes)
	select {
	case <-r.done:
		return pgerror.New(pgerror.QueryCanceled, "canceling statement due to user request")
	default:
	}
	switch {
	case err != nil:
		c.broken = err
	case kind == 'X':
		c.broken = errGone
	case !isOneOf(kind, copyKinds+"HS"):
		c.broken = violation("unexpected message type 0x%02X during COPY from stdin", kind).WithSeverity(pgerror.Fatal)
	}
	if c.broken != nil {
		return c.broken
	}
	msg, err := decode(c.decoder.Receive)
	switch msg := msg.(type) {
	case *pgproto3.CopyData:
		r.data = msg.Data
	case *pgproto3.CopyDone:
		return io.EOF
	case *pgproto3.CopyFail:
		return pgerror.New(pgerror.QueryCanceled, "COPY from stdin failed: %s", msg.Message)
	}
	return err // Flush and Sync are ignored
}

// CopyOut starts COPY TO STDOUT.
func (c *conn) CopyOut(columns int) io.WriteCloser {
	c.put((&pgproto3.CopyOutResponse{ColumnFormatCodes: make([]uint16, columns)}).Encode(c.out))
	return copyWriter{c}
}

type copyWriter struct{ *conn }

func (w copyWriter) Write(row []byte) (int, error) {
	if w.put((&pgproto3.CopyData{Data: row}).Encode(w.out)); w.broken != nil {
		return 0, w.broken
	}
	return len(row), nil
}

func (w copyWriter) Close() error {
	w.put((&pgproto3.CopyDone{}).Encode(w.out))
	return w.broken
}
