package pgwire

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
)

// recording is a client that says some bytes and hangs up.
type recording struct {
	net.Conn
	says  io.Reader
	heard bytes.Buffer
}

func (r *recording) Read(p []byte) (int, error)     { return r.says.Read(p) }
func (r *recording) Write(p []byte) (int, error)    { return r.heard.Write(p) }
func (*recording) Close() error                     { return nil }
func (*recording) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (*recording) SetDeadline(time.Time) error      { return nil }
func (*recording) SetReadDeadline(time.Time) error  { return nil }
func (*recording) SetWriteDeadline(time.Time) error { return nil }

// FuzzLogin checks that what comes before a password neither crashes nor lets anyone in.
func FuzzLogin(f *testing.F) {
	first := message("p", mechanism+"\x00\x00\x00\x00\x0bn,,n=,r=abc")
	for _, seed := range []string{
		startup + first + message("p", "c=biws,r=abc,p=AAAA"),
		message("", "\x04\xd2\x16\x2f") + message("", "\x04\xd2\x16\x30") + startup,
		message("", "\x04\xd2\x16\x2e\x00\x00\x00\x01\x00\x00\x00\x02"),
		message("", "\x00\x03\x00\x02user\x00bob\x00_pq_.x\x00y\x00\x00") + first,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, says []byte) {
		backend, client := &fixture{T: t}, &recording{says: bytes.NewReader(says)}
		NewServer(backend, nil, hclog.NewNullLogger()).Serve(t.Context(), client)
		if backend.ids.Load() > 0 {
			t.Fatalf("a session was opened, and the client heard %q", &client.heard)
		}
	})
}
