package dispatch

import (
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"drupe/pkg/pgerror"
)

const shortTimeout = 500 * time.Millisecond

// wire is a connection that can be cut without a word to either end, or made slow.
type wire struct {
	net.Conn
	cut   *atomic.Bool
	delay time.Duration // of each 16 kB that is read
}

func (w wire) Write(b []byte) (int, error) {
	if w.cut.Load() {
		return len(b), nil
	}
	return w.Conn.Write(b)
}

func (w wire) Read(b []byte) (int, error) {
	for {
		n, err := w.Conn.Read(b[:min(len(b), 16<<10)])
		time.Sleep(w.delay * time.Duration(n) / (16 << 10))
		if err != nil || !w.cut.Load() {
			return n, err
		}
	}
}

// newEchoPair returns a pair whose streams go by wires, and whose segment answers its
// input with that input. It pauses before each chunk that it reads or writes.
func newEchoPair(t *testing.T, w wire, pause time.Duration) *pair {
	p := newPair(t, shortTimeout, func(r *Request) error {
		var chunks [][]byte
		for {
			time.Sleep(pause)
			chunk, err := r.Read()
			if err != nil {
				return err
			}
			if len(chunk) == 0 {
				break
			}
			chunks = append(chunks, bytes.Clone(chunk))
		}
		for _, chunk := range chunks {
			if err := write(r, chunk); err != nil {
				return err
			}
			time.Sleep(pause)
		}
		return nil
	})
	p.client.dialer.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return wire{conn, w.cut, w.delay}, err
	}
	return p
}

// echo calls reached before each stage of a round trip.
func (p *pair) echo(size int, reached func(stage string)) error {
	call := p.start(p.t.Context(), Statement{Plan: []byte("echo"), Streams: true})
	defer call.Close()
	chunk := bytes.Repeat([]byte{0xff}, size)
	reached("attach")
	if err := call.Write(chunk); err != nil {
		return err
	}
	reached("input")
	if err := call.Write(nil); err != nil {
		return err
	}
	reached("output")
	got, err := readAll(call)
	if err == nil && !bytes.Equal(got, chunk) {
		p.t.Errorf("got %d bytes, which are not the %d sent", len(got), size)
	}
	return err
}

func TestSilentStreamFailsItsStatementAlone(t *testing.T) {
	for _, stage := range []string{"attach", "input", "output"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			var cut atomic.Bool
			p := newEchoPair(t, wire{cut: &cut}, 0)
			check(t, p.echo(2*InlineBytes, func(string) {})) // leaves a stream idle
			err := p.echo(2*InlineBytes, func(s string) { cut.CompareAndSwap(false, s == stage) })
			if !pgerror.Is(err, pgerror.SegmentUnavailable) || !strings.Contains(pgerror.From(err).Detail, "a stream of rows broke: no heartbeat") {
				t.Fatalf("got %#v", err)
			}
			cut.Store(false)
			check(t, p.echo(2*InlineBytes, func(string) {}))
		})
	}
}

func TestSlowStreamLives(t *testing.T) {
	for name, slow := range map[string]struct {
		qd, segment, wire time.Duration
		bytes             int
	}{
		"coordinator": {qd: 2 * shortTimeout, bytes: 16 << 20}, // more than the sockets hold
		"segment":     {segment: 2 * shortTimeout, bytes: 16 << 20},
		"network":     {wire: shortTimeout / 10, bytes: 512 << 10}, // one frame takes three timeouts
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newEchoPair(t, wire{cut: new(atomic.Bool), delay: slow.wire}, slow.segment)
			check(t, p.echo(slow.bytes, func(string) { time.Sleep(slow.qd) }))
		})
	}
}

func TestOtherVersionIsRefused(t *testing.T) {
	qd, segment := newCluster(t)
	raw, err := net.Dial("tcp", listen(t, qd, segment, func(*Conn, Hello) { t.Error("it was let in") }).Address)
	check(t, err)
	conn := newConn(tls.Client(raw, qd))
	defer conn.Close()
	check(t, conn.WriteJSON(Hello{Version: 99, Purpose: ForLink}))
	var refusal string
	if check(t, conn.ReadJSON(&refusal)); !strings.Contains(refusal, "speaks link version 99 and the segment version") {
		t.Errorf("got %q", refusal)
	}
}
