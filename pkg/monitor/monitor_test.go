package monitor

import (
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/prometheus/client_golang/prometheus"
)

func TestLifeOfANode(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s, url := Serve(listener, hclog.NewNullLogger()), "http://"+listener.Addr().String()
	defer s.Close()
	want := func(path string, status int) {
		t.Helper()
		response, err := http.Get(url + path)
		if err != nil || response.StatusCode != status {
			t.Fatalf("%s: got %v, %v, want %d", path, response, err, status)
		}
		response.Body.Close()
	}
	want("/healthz", http.StatusOK)
	want("/readyz", http.StatusServiceUnavailable)
	want("/metrics", http.StatusServiceUnavailable)

	var ready, left atomic.Bool
	entered := make(chan struct{})
	s.Show(Subject{
		Metrics: prometheus.NewRegistry(),
		Ready: func() error {
			if ready.Load() {
				return nil
			}
			return errors.New("no")
		},
		Page: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			close(entered)
			<-r.Context().Done()
			left.Store(true)
		}),
	})
	want("/metrics", http.StatusOK)
	want("/readyz", http.StatusServiceUnavailable)
	ready.Store(true)
	want("/readyz", http.StatusOK)

	go func() {
		if response, err := http.Get(url); err == nil {
			response.Body.Close()
		}
	}()
	<-entered
	if s.Close(); !left.Load() {
		t.Error("Close has returned while a request uses the node")
	}
}
