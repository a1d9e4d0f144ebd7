package pgwire

import "io"

const (
	minReadBytes = 4 << 10
	// A buffer that reads keep filling doubles up to maxReadBytes.
	maxReadBytes = 256 << 10
	// A buffer that one message stretched past maxIdleBytes is not kept.
	maxIdleBytes = 1 << 20
)

// input buffers what the client sends. It grows as bytes arrive, never because
// of what a header claims.
type input struct {
	source io.Reader
	buf    []byte
	pos    int // buf[pos:] is unread
	// unread is what is left of a message that is not buffered whole.
	unread int
}

func (in *input) buffered() []byte { return in.buf[in.pos:] }

// nextPart returns up to n bytes of the message that is being read in parts.
func (in *input) nextPart(n int) ([]byte, error) {
	if _, err := in.peek(1); err != nil {
		return nil, err
	}
	n = min(n, in.unread, len(in.buffered()))
	in.unread -= n
	return in.Next(n)
}

// peek returns the next n bytes, which are good until the next peek.
func (in *input) peek(n int) ([]byte, error) {
	for len(in.buffered()) < n {
		in.makeRoom(n)
		got, err := in.source.Read(in.buf[len(in.buf):cap(in.buf)])
		if in.buf = in.buf[:len(in.buf)+got]; got == 0 && err != nil {
			return nil, err
		}
	}
	return in.buffered()[:n:n], nil
}

func (in *input) makeRoom(want int) {
	unread, size := in.buffered(), cap(in.buf)
	switch {
	case size > maxIdleBytes && want <= minReadBytes:
		size = minReadBytes
	case len(unread) == size && size >= maxReadBytes:
		size = min(2*size, want)
	case len(in.buf) == size && size < maxReadBytes:
		size = max(2*size, minReadBytes)
	case in.pos == 0:
		return
	}
	if size != cap(in.buf) {
		in.buf = make([]byte, 0, size)
	}
	in.buf, in.pos = append(in.buf[:0], unread...), 0
}

// skip drops bytes that have been peeked at.
func (in *input) skip(n int) { in.pos += n }

// Next makes input a pgproto3.ChunkReader.
func (in *input) Next(n int) ([]byte, error) {
	b, err := in.peek(n)
	in.skip(len(b))
	return b, err
}
