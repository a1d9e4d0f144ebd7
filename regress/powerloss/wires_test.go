package powerloss

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// wires is every connection of one life of a node: those that it accepts, as
// its listener, and those that it dials.
type wires struct {
	net.Listener
	// dead silences all connections at the same instant, before any is closed.
	dead atomic.Bool

	mu   sync.Mutex
	open map[net.Conn]bool
}

type wire struct {
	net.Conn
	of *wires
}

func (w *wires) Accept() (net.Conn, error) { return w.add(w.Listener.Accept()) }

func (w *wires) dial(ctx context.Context, network, address string) (net.Conn, error) {
	return w.add(new(net.Dialer).DialContext(ctx, network, address))
}

func (w *wires) add(conn net.Conn, err error) (net.Conn, error) {
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dead.Load() {
		conn.Close()
		return nil, net.ErrClosed
	}
	w.open[conn] = true
	return wire{conn, w}, nil
}

// reset breaks the connections that are open now.
func (w *wires) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for conn := range w.open {
		conn.Close()
	}
}

// cut makes sure that nobody hears from the node again.
func (w *wires) cut() {
	w.dead.Store(true)
	w.Close()
	w.reset()
}

func (w wire) Write(b []byte) (int, error) {
	if w.of.dead.Load() {
		return 0, net.ErrClosed
	}
	return w.Conn.Write(b)
}

func (w wire) Close() error {
	w.of.mu.Lock()
	defer w.of.mu.Unlock()
	delete(w.of.open, w.Conn)
	return w.Conn.Close()
}
