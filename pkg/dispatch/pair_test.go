package dispatch

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"drupe/pkg/store"
)

const patience = time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCluster(t *testing.T) (qd, segment *tls.Config) {
	authority, err := NewAuthority(rand.Text())
	check(t, err)
	issue := func(node store.ContentID) *tls.Config {
		bundle, err := authority.Issue(node)
		check(t, err)
		config, err := TLSConfig(bundle)
		check(t, err)
		return config
	}
	return issue(store.Coordinator), issue(0)
}

// listen returns a dialer for a segment on loopback, which gives serve each
// connection that it accepts until the test ends.
func listen(t *testing.T, qd, segment *tls.Config, serve func(*Conn, Hello)) *Dialer {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	var wg sync.WaitGroup
	t.Cleanup(func() {
		l.Close()
		wg.Wait()
	})
	wg.Go(func() {
		for raw, err := l.Accept(); err == nil; raw, err = l.Accept() {
			wg.Go(func() {
				defer raw.Close()
				defer context.AfterFunc(t.Context(), func() { raw.Close() })()
				if conn, hello, err := Accept(t.Context(), raw, segment); err == nil {
					serve(conn, hello)
				}
			})
		}
	})
	return &Dialer{Address: l.Addr().String(), TLS: qd, DialContext: new(net.Dialer).DialContext, Timeout: patience}
}

// fakeProtocol beats with empty messages, and passes on all others.
type fakeProtocol struct {
	beat  func([]byte)
	heard chan string
}

func (p *fakeProtocol) Beat() { p.beat(nil) }

func (p *fakeProtocol) Receive(_ context.Context, message []byte) error {
	if len(message) > 0 {
		p.heard <- string(message)
	}
	return nil
}

// pair is both ends of a link.
type pair struct {
	t      *testing.T
	client *Client
	server *Server
	// atSegment has protocol messages and statements' Context, in the order read.
	atSegment, atQD chan string
	mute            atomic.Bool // stops the segment's heartbeats
	clientEnded     chan error
}

// newPair opens a link whose segment gives each statement to run.
func newPair(t *testing.T, timeout time.Duration, run func(*Request) error) *pair {
	p := &pair{t: t, atSegment: make(chan string, 4096), atQD: make(chan string, 4096), clientEnded: make(chan error, 1)}
	var wg sync.WaitGroup
	t.Cleanup(wg.Wait)
	start := func(r *Request) error { //nolint:unparam // Server.Run fixes the signature
		p.atSegment <- string(r.Context)
		wg.Go(func() {
			_ = r.Finish(run(r))
			p.server.Flush()
		})
		return nil
	}
	beat := func(m []byte) {
		if !p.mute.Load() {
			p.server.Send(m)
		}
	}
	linked := make(chan struct{})
	qd, segment := newCluster(t)
	dialer := listen(t, qd, segment, func(conn *Conn, hello Hello) {
		if hello.Purpose == ForStream {
			p.server.ServeStream(conn)
			return
		}
		p.server = NewServer(conn, NewMesh(t.Context(), 0, 1, Dialer{}))
		close(linked)
		_ = p.server.Run(t.Context(), timeout, &fakeProtocol{beat, p.atSegment}, start)
	})
	conn, err := dialer.Dial(t.Context(), ForLink, 0)
	check(t, err)
	<-linked
	dialer.Timeout = timeout
	p.client = NewClient(conn, 0, 1, dialer)
	wg.Go(func() { p.clientEnded <- p.client.Run(t.Context(), timeout, &fakeProtocol{p.client.Send, p.atQD}) })
	return p
}

func (p *pair) start(ctx context.Context, s Statement) *Call {
	ctx, fail := context.WithCancelCause(ctx)
	call, err := p.client.Start(ctx, &s, fail)
	check(p.t, err)
	p.client.Flush()
	return call
}

func readAll(call *Call) (all []byte, err error) {
	defer call.Close()
	for {
		chunk, err := call.Read()
		if chunk == nil || err != nil {
			return all, err
		}
		all = append(all, chunk...)
	}
}

func write(r *Request, chunk []byte) error {
	return r.Write(func(b []byte) []byte { return append(b, chunk...) })
}
