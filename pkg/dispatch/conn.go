// Package dispatch carries statements, rows and protocol messages between
// nodes. It knows neither SQL nor what the protocol messages mean.
//
// The QD keeps one ordered control link to each segment, shared by all
// sessions; the commit protocol rests on that order. Rows too many for one
// message go by a stream, a connection of its own, so that a slow client holds
// up nobody else. Segments send each other the rows of motions by a mesh.
// All connections use mutual TLS.
package dispatch

import (
	"bufio"
	"crypto/tls"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"drupe/pkg/vector"
)

const (
	frameHeaderBytes = 4
	maxFrameBytes    = 1 << 30
	// beatFrame is a length that no frame has. Readers skip it.
	beatFrame = "\xff\xff\xff\xff"
)

// Conn is a connection between two nodes. It carries frames: a length, then
// that many bytes.
type Conn struct {
	tls    *tls.Conn
	reader *bufio.Reader
	ear    ear
}

func newConn(secure *tls.Conn) *Conn {
	c := &Conn{tls: secure, ear: ear{source: secure}}
	c.reader = bufio.NewReader(&c.ear)
	return c
}

// Close breaks the connection at once, without TLS's farewell, which could block.
func (c *Conn) Close() { _ = c.tls.NetConn().Close() }

// readFrame reads into buf if it has room.
func (c *Conn) readFrame(buf []byte) ([]byte, error) {
	header, err := c.reader.Peek(frameHeaderBytes)
	for ; string(header) == beatFrame; header, err = c.reader.Peek(frameHeaderBytes) {
		_, _ = c.reader.Discard(frameHeaderBytes)
	}
	if err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header)
	if size > maxFrameBytes {
		return nil, fmt.Errorf("a frame claims %d bytes", size)
	}
	_, _ = c.reader.Discard(frameHeaderBytes) // they are buffered
	// A large frame gets its room as it arrives, in case its length is damaged.
	for buf = buf[:0]; len(buf) < int(size) && err == nil; {
		start, more := len(buf), min(int(size)-len(buf), max(maxQueuedBytes, 3*len(buf)))
		buf = slices.Grow(buf, more)[:start+more]
		_, err = io.ReadFull(c.reader, buf[start:])
	}
	return buf, err
}

// appendFrame frames what body appends.
func appendFrame(dst []byte, body func([]byte) []byte) []byte {
	start := len(dst)
	dst = body(append(dst, make([]byte, frameHeaderBytes)...))
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-frameHeaderBytes))
	return dst
}

func appendChunk(dst, chunk []byte) []byte {
	return appendFrame(dst, func(b []byte) []byte { return append(b, chunk...) })
}

// nextChunk splits off the first frame of some that lie in memory.
func nextChunk(frames []byte) (chunk, rest []byte, err error) {
	d := vector.NewDecoder(frames)
	if header := d.Take(frameHeaderBytes); header != nil {
		chunk = d.Take(int(binary.LittleEndian.Uint32(header)))
	}
	return chunk, d.Rest(), d.Err()
}

func (c *Conn) write(frames []byte) error {
	_, err := c.tls.Write(frames)
	return err
}

// WriteJSON sends one message of an exchange that is too rare to need speed.
func (c *Conn) WriteJSON(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.write(appendChunk(nil, body))
}

// ReadJSON receives what WriteJSON sent.
func (c *Conn) ReadJSON(message any) error {
	body, err := c.readFrame(nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}
