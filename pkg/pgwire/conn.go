package pgwire

// One goroutine reads and writes a connection. Others only move its deadlines,
// to wake that goroutine, or ask whether the client has left.
//
// A message is buffered whole before it is decoded. So an interrupted read or a
// malformed message never loses the place in the stream, and pgproto3 neither
// waits nor sees a length that has not been checked. CopyData and messages that are
// too long are read in parts, and what is left of one is dropped before the next.

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/jackc/pgproto3/v2"

	"drupe/pkg/pgerror"
	"drupe/pkg/session"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
)

const (
	headerBytes     = 5 // a message's type and length
	maxLoginBytes   = 10_000
	maxMessageBytes = 1 << 30                  // a longer one is taken for garbage, as in PostgreSQL
	maxBindBytes    = 2*types.MaxBytes + 1<<20 // the largest bytea as text, and what goes with it
	maxTextBytes    = parse.MaxBytes + 1<<20
	maxRowBytes     = 256 << 20 // a bytea doubles as text
	flushBytes      = 64 << 10
)

// errGone ends a connection whose client has left or is not listening.
var errGone = pgerror.New(pgerror.ConnectionFailure, "connection to client lost").WithSeverity(pgerror.Fatal)

type conn struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	socket  net.Conn
	secure  *tls.Conn // nil unless the client has asked for TLS
	sink    io.Writer // one of those two
	log     hclog.Logger
	in      input
	decoder *pgproto3.Backend
	out     []byte
	// broken is the reason why the connection cannot go on, once there is one.
	broken error

	session Session
	// skipping is set from an error in the extended protocol until Sync.
	skipping bool
	calls    []call // room for a batch
	declined int    // the Binds to come that are run singly
	copying  *copyReader
	watch    hangUpWatch
}

func newConn(ctx context.Context, socket net.Conn, log hclog.Logger) *conn {
	c := &conn{socket: socket, sink: socket, log: log, in: input{source: socket}}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.decoder, c.watch.conn = pgproto3.NewBackend(&c.in, nil), c
	return c
}

// interrupt wakes the connection because its context has ended.
func (c *conn) interrupt() {
	_ = c.socket.SetReadDeadline(time.Now())
	_ = c.socket.SetWriteDeadline(time.Now().Add(farewellTimeout))
}

// setDeadline moves both deadlines, without undoing an interrupt.
func (c *conn) setDeadline(t time.Time) {
	_ = c.socket.SetDeadline(t) // a dead socket shows at its next use
	if c.ctx.Err() != nil {
		c.interrupt()
	}
}

// await buffers the next message, whose type must be one of those expected, and
// returns its type. Any error is fatal.
func (c *conn) await(expected string, maxBytes int) (kind byte, err error) {
	kind, size, err := c.awaitHeader(expected, maxBytes)
	if err == nil {
		if _, err := c.in.peek(size); err != nil {
			return 0, errGone
		}
	}
	return kind, err
}

// awaitHeader is await, but buffers no more than it must, and returns the size too.
func (c *conn) awaitHeader(expected string, maxBytes int) (kind byte, size int, err error) {
	for c.in.unread > 0 {
		if _, err := c.in.nextPart(c.in.unread); err != nil {
			return 0, 0, errGone
		}
	}
	header, err := c.in.peek(headerBytes)
	if err != nil {
		return 0, 0, errGone
	}
	kind, length := header[0], int(binary.BigEndian.Uint32(header[1:]))
	switch {
	case !isOneOf(kind, expected):
		return 0, 0, violation("invalid frontend message type %d", kind).WithSeverity(pgerror.Fatal)
	case length < 4:
		return 0, 0, violation("invalid message length").WithSeverity(pgerror.Fatal)
	case length > maxBytes:
		return 0, 0, violation("invalid message length").WithSeverity(pgerror.Fatal).
			WithDetail("The message has %d bytes, and the limit is %d.", length, maxBytes)
	}
	return kind, 1 + length, nil
}

// admit buffers a message whose header has arrived, or drops it if it is too long.
func (c *conn) admit(kind byte, size int) error {
	switch {
	case isOneOf(kind, "QP") && size > maxTextBytes:
		c.in.unread = size
		return parse.TooLong(size)
	case size > maxBindBytes:
		c.in.unread = size
		return pgerror.New(pgerror.ProgramLimitExceeded, "message is larger than %d MB", maxBindBytes>>20)
	}
	if _, err := c.in.peek(size); err != nil {
		c.broken = errGone
		return errGone
	}
	return nil
}

// decode takes a buffered message. pgproto3 panics on some that are too short.
func decode(receive func() (pgproto3.FrontendMessage, error)) (msg pgproto3.FrontendMessage, err error) {
	defer func() {
		if recover() != nil || err != nil {
			msg, err = nil, violation("invalid message format")
		}
	}()
	return receive()
}

// put takes the result of encoding a message onto c.out.
func (c *conn) put(out []byte, err error) {
	if err != nil {
		c.broken = pgerror.New(pgerror.ProgramLimitExceeded, "cannot send a message: %v", err).WithSeverity(pgerror.Fatal)
		return
	}
	if c.out = out; len(out) >= flushBytes {
		c.flush()
	}
}

// begin starts a message that pgproto3 lacks, or could not encode without a copy.
func (c *conn) begin(kind byte) []byte { return append(c.out, kind, 0, 0, 0, 0) }

// finish ends the message that begin started.
func (c *conn) finish(out []byte) {
	binary.BigEndian.PutUint32(out[len(c.out)+1:], uint32(len(out)-len(c.out)-1))
	c.put(out, nil)
}

func (c *conn) flush() {
	if len(c.out) > 0 && !errors.Is(c.broken, errGone) {
		if _, err := c.sink.Write(c.out); err != nil {
			c.broken = errGone
		}
	}
	if c.out = c.out[:0]; cap(c.out) > maxIdleBytes {
		c.out = nil
	}
}

// farewell tells the client why its connection ends, if it may be listening.
func (c *conn) farewell(err error) {
	if c.ctx.Err() != nil {
		if err = context.Cause(c.ctx); pgerror.From(err).Severity != pgerror.Fatal {
			err = session.ErrTerminated // the node is shutting down
		}
	}
	switch {
	case errors.Is(err, errGone):
		return
	case !errors.Is(err, session.ErrTerminated):
		c.log.Info("closing a connection", "client", c.socket.RemoteAddr().String(), "reason", hclog.Quote(err.Error()))
	}
	c.setDeadline(time.Now().Add(farewellTimeout))
	c.sendError(pgerror.From(err).WithSeverity(pgerror.Fatal))
	c.flush()
}

func isOneOf(kind byte, kinds string) bool { return strings.IndexByte(kinds, kind) >= 0 }
