package dispatch

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const beatsPerTimeout = 5

// ear tells a silent peer from a slow one, and from one that nobody listens to.
type ear struct {
	source io.Reader
	// edges moves on when a read starts and when it ends, so it stands at an odd
	// number only while a reader waits and no bytes come.
	edges atomic.Uint64
}

func (e *ear) Read(b []byte) (int, error) {
	e.edges.Add(1)
	defer e.edges.Add(1)
	return e.source.Read(b)
}

// watch calls beat at intervals, until ctx ends or a read has waited for the timeout.
// It counts beats and not time, so that a node that was itself frozen does not blame its peer.
func (c *Conn) watch(ctx context.Context, timeout time.Duration, beat func()) error {
	ticker := time.NewTicker(timeout / beatsPerTimeout)
	defer ticker.Stop()
	var last uint64
	for silent := 0; silent < beatsPerTimeout; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		beat()
		if edges := c.ear.edges.Load(); edges == last && edges%2 == 1 {
			silent++
		} else {
			last, silent = edges, 0
		}
	}
	return fmt.Errorf("no heartbeat for %s", timeout)
}
