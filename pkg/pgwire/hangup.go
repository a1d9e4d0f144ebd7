package pgwire

import (
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// hangUpInterval is the time between looks at a connection that is at work.
const hangUpInterval = 400 * time.Millisecond

// hangUpWatch ends a connection whose client leaves while a message is handled,
// when nobody reads the socket. One timer runs for as long as messages keep
// coming, so a short one costs neither a timer nor a system call.
type hangUpWatch struct {
	conn *conn

	mu    sync.Mutex
	timer *time.Timer // nil unless it is running
	busy  bool
	seen  bool // the last look found the same message being handled
}

func (w *hangUpWatch) begin() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy, w.seen = true, false; w.timer == nil {
		w.timer = time.AfterFunc(hangUpInterval, w.look)
	}
}

func (w *hangUpWatch) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.busy = false
}

func (w *hangUpWatch) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case !w.busy:
		w.timer = nil
	case w.seen && w.conn.hungUp():
		w.timer = nil
		w.conn.Terminate(errGone)
	default:
		w.seen = true
		w.timer.Reset(hangUpInterval)
	}
}

// hungUp reports whether the client has closed its end, even behind unread data.
func (c *conn) hungUp() (closed bool) {
	socket, ok := c.socket.(syscall.Conn)
	if !ok {
		return false
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // which fails only if this end is closed
			events, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: pollHangUp}}, 0)
			closed = events > 0
		})
	}
	return closed
}
