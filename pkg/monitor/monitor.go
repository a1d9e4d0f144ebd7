// Package monitor is a node's HTTP port: /healthz, /readyz, /metrics, and on the
// QD the status page. It opens before recovery, so that a long one is not taken for a hang.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

const maxConnections = 128

// Subject is a node that has recovered.
type Subject struct {
	Metrics prometheus.Gatherer
	// Ready says why queries cannot work, if so.
	Ready func() error
	// Page takes every other path, unless it is nil.
	Page http.Handler
}

// Server answers for one node.
type Server struct {
	http    http.Server
	cancel  context.CancelFunc // ends the contexts of requests
	serving sync.WaitGroup

	mu      sync.RWMutex // each request holds it, so that Close can wait for them
	subject http.Handler // nil unless the node is open
}

// Serve starts a server, which says that the node is alive and not ready.
func Serve(listener net.Listener, log hclog.Logger) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	s, mux := &Server{cancel: cancel}, http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "alive") })
	mux.HandleFunc("/", s.serveSubject)
	s.http = http.Server{
		Handler: mux, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Warn}),
	}
	s.serving.Go(func() {
		if err := s.http.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the HTTP port has failed", "error", err)
		}
	})
	return s
}

func (s *Server) serveSubject(w http.ResponseWriter, r *http.Request) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.subject == nil {
		http.Error(w, "the node is recovering", http.StatusServiceUnavailable)
		return
	}
	s.subject.ServeHTTP(w, r)
}

// Show starts to answer for a node.
func (s *Server) Show(subject Subject) {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(subject.Metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := subject.Ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	if subject.Page != nil {
		mux.Handle("/", subject.Page)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subject = mux
}

// Close returns once nothing uses the node. It may be called again.
func (s *Server) Close() {
	s.cancel()
	s.http.Close()
	s.serving.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subject = nil
}
