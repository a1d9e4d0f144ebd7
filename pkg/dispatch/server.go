package dispatch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/vector"
)

// Server is a segment's end of one control link. It does not outlive the link.
type Server struct {
	*link
	mesh    *Mesh
	timeout time.Duration
	plans   [planSlots]*Plan // the reader's

	requestsMu sync.Mutex
	requests   map[callID]*Request
}

// NewServer takes over a connection whose handshake is done.
func NewServer(conn *Conn, mesh *Mesh) *Server {
	return &Server{link: newLink(conn), mesh: mesh, requests: map[callID]*Request{}}
}

var errCanceled = pgerror.New(pgerror.QueryCanceled, "canceling statement at the coordinator's request")

// Run serves the link until it breaks, which cancels the requests that are
// left. It calls start for each statement in order, on the terms of
// Protocol.Receive. Whatever start sets going must end with Finish.
func (s *Server) Run(ctx context.Context, timeout time.Duration, p Protocol, start func(*Request) error) error {
	s.timeout = timeout
	return s.run(ctx, timeout, p, s.handler(start))
}

func (s *Server) handler(start func(*Request) error) func(context.Context, kind, callID, []byte) error {
	return func(ctx context.Context, k kind, id callID, body []byte) error {
		switch k {
		case kindStatement:
			r := &Request{server: s, id: id}
			exchange, err := r.decode(body, &s.plans)
			if err != nil {
				return err
			}
			r.Ctx, r.cancel = context.WithCancelCause(ctx)
			if exchange != 0 {
				r.Exchange = s.mesh.open(r.Ctx, exchange, r.cancel)
			}
			s.requestsMu.Lock()
			s.requests[id] = r
			s.requestsMu.Unlock()
			return start(r)
		case kindCancel:
			s.requestsMu.Lock()
			defer s.requestsMu.Unlock()
			if r := s.requests[id]; r != nil {
				r.Cancel()
			}
			return nil
		}
		return fmt.Errorf("unexpected message %d about call %d", k, id)
	}
}

// A loan gives a request the use of a stream's connection.
type loan struct {
	conn     *Conn
	returned chan struct{}
}

// ServeStream lends a connection to one request after another, as the QD asks,
// until it breaks.
func (s *Server) ServeStream(conn *Conn) {
	for {
		frame, err := conn.readFrame(nil)
		if err != nil {
			return
		}
		d := vector.NewDecoder(frame)
		var loans chan loan
		s.requestsMu.Lock()
		r := s.requests[callID(d.Uint())]
		if r != nil {
			loans = r.loans
		}
		s.requestsMu.Unlock()
		if loans == nil {
			return
		}
		l := loan{conn, make(chan struct{})}
		select {
		case loans <- l:
			<-l.returned
		case <-r.Ctx.Done():
			return
		}
	}
}
