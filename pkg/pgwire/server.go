package pgwire

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/jackc/pgproto3/v2"
	"golang.org/x/sync/semaphore"

	"drupe/pkg/pgerror"
)

const (
	maxLogins    = 1000 // connections that have not logged in yet
	loginTimeout = 10 * time.Second
	// farewellTimeout is how long a closing connection waits for its client to read.
	farewellTimeout = time.Second
)

// Server serves any number of connections to one backend.
type Server struct {
	// Divert, if it is set before Serve, runs the connections that start with a TLS handshake.
	Divert func(context.Context, net.Conn)

	backend      Backend
	tls          *TLS
	log          hclog.Logger
	logins       *semaphore.Weighted
	loginTimeout time.Duration
	mockSecret   string // makes up verifiers for users that do not exist

	mu       sync.Mutex
	sessions map[int32]cancelable
}

type cancelable struct {
	session Session
	key     uint32
}

// NewServer returns a server of the backend's sessions. Without TLS, it declines to encrypt.
func NewServer(backend Backend, tls *TLS, log hclog.Logger) *Server {
	return &Server{
		backend:      backend,
		tls:          tls,
		log:          log,
		logins:       semaphore.NewWeighted(maxLogins),
		loginTimeout: loginTimeout,
		mockSecret:   rand.Text(),
		sessions:     map[int32]cancelable{},
	}
}

// Serve runs a connection to its end, and closes it. When ctx ends, it
// interrupts the session and tells the client why.
func (s *Server) Serve(ctx context.Context, socket net.Conn) {
	defer socket.Close()
	c := newConn(ctx, socket, s.log)
	defer c.cancel(nil)
	defer context.AfterFunc(c.ctx, c.interrupt)()
	params, err := s.login(c)
	if errors.Is(err, errDiverted) {
		s.Divert(c.ctx, c.rewound())
		return
	}
	if err == nil {
		err = s.run(c, params)
	}
	c.farewell(err)
}

// run opens a session and serves it, until the error that ends it.
func (s *Server) run(c *conn, params map[string]string) error {
	session, err := s.backend.Open(c.ctx, c, params)
	if err != nil {
		return err
	}
	c.session = session
	defer session.Close()

	id, key := session.ID(), s.register(session)
	defer s.unregister(id)
	defer context.AfterFunc(c.ctx, func() { s.cancel(id, key) })()
	c.put((&pgproto3.BackendKeyData{ProcessID: uint32(id), SecretKey: key}).Encode(c.out))
	return c.serve()
}

func (s *Server) register(session Session) (key uint32) {
	var random [4]byte
	rand.Read(random[:])
	key = binary.BigEndian.Uint32(random[:])
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[session.ID()] = cancelable{session, key}
	return key
}

func (s *Server) unregister(id int32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, id)
}

// cancel holds the lock throughout, so that it cannot meet a session's Close.
func (s *Server) cancel(id int32, key uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if target, ok := s.sessions[id]; ok && subtle.ConstantTimeEq(int32(target.key), int32(key)) == 1 {
		target.session.Cancel()
	}
}

func violation(format string, args ...any) *pgerror.Error {
	return pgerror.New(pgerror.ProtocolViolation, format, args...)
}
