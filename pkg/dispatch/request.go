package dispatch

import (
	"context"

	"drupe/pkg/vector"
)

// Request is a Statement as a segment runs it. It reads all of its input before
// it writes any output.
type Request struct {
	// Ctx ends when the statement is cancelled or the link breaks.
	Ctx       context.Context
	Plan      *Plan
	Context   []byte
	Arguments []byte
	Exchange  *Exchange // nil unless it has motions
	// Report goes to the QD with the outcome, even if that is an error.
	Report []byte

	server *Server
	id     callID
	cancel context.CancelCauseFunc

	input     []byte
	streamsIn bool
	output    []byte // frames not sent yet

	loans    chan loan // under the server's requestsMu
	stream   *stream
	returned chan struct{}
}

// Cancel tells the statement to stop.
func (r *Request) Cancel() { r.cancel(errCanceled) }

// openStream asks the QD for one, unless there is one already.
func (r *Request) openStream(as side) error {
	if r.stream != nil {
		return nil
	}
	r.server.requestsMu.Lock()
	r.loans = make(chan loan)
	r.server.requestsMu.Unlock()
	r.server.send(kindNeedStream, r.id, nil)
	select {
	case l := <-r.loans:
		r.stream, r.returned = newStream(r.Ctx, l.conn, r.server.timeout, as), l.returned
		if as == reading { // the QD waits for this before it writes
			return brokenStream(r.server.mesh.self, r.stream.write(nil))
		}
		return nil
	case <-r.Ctx.Done():
		return context.Cause(r.Ctx)
	}
}

func (r *Request) endStream() {
	r.stream.detach()
	close(r.returned)
	r.stream = nil
}

// Read returns the next chunk of input, good until the one after, or an empty
// one at the end.
func (r *Request) Read() (chunk []byte, err error) {
	if !r.streamsIn {
		chunk, r.input = r.input, nil
		return chunk, nil
	}
	if err := r.openStream(reading); err != nil {
		return nil, err
	}
	if chunk, err = r.stream.read(); err == nil && len(chunk) == 0 {
		r.streamsIn = false
		r.endStream()
	}
	return chunk, brokenStream(r.server.mesh.self, err)
}

// Write adds a chunk of output, which encode appends. It blocks while the QD
// is not reading.
func (r *Request) Write(encode func([]byte) []byte) error {
	if r.output = appendFrame(r.output, encode); len(r.output) <= InlineBytes {
		return nil
	}
	if err := r.openStream(writing); err != nil {
		return err
	}
	return r.flush()
}

func (r *Request) flush() error {
	err := r.stream.conn.write(r.output)
	r.output = r.output[:0]
	return brokenStream(r.server.mesh.self, err)
}

// Finish queues the statement's outcome, which leaves with the link's next
// Flush or Send, and returns that outcome.
func (r *Request) Finish(err error) error {
	if err == nil && r.stream != nil {
		r.output = appendChunk(r.output, nil)
		err = r.flush()
	}
	if err != nil {
		r.output = nil
	}
	s := r.server
	if r.Exchange != nil {
		s.mesh.forget(r.Exchange.id)
	}
	s.requestsMu.Lock()
	delete(s.requests, r.id)
	s.requestsMu.Unlock()
	s.mu.Lock()
	s.enqueue(kindDone, r.id, func(b []byte) []byte { return append(vector.AppendBytes(AppendError(b, err), r.Report), r.output...) })
	s.mu.Unlock()
	if r.stream != nil {
		if err != nil {
			r.stream.abandon()
		}
		r.endStream()
	}
	r.cancel(nil)
	return err
}
