package backup

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"
)

// progress prints a line each second while bytes are read, and one at their end.
type progress struct {
	out   io.Writer
	verb  string
	total int64

	mu      sync.Mutex
	done    int64
	printed time.Time
}

func (p *progress) add(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done == 0 {
		p.printed = time.Now()
	}
	if p.done += int64(bytes); bytes > 0 && (p.done == p.total || time.Since(p.printed) >= time.Second) {
		fmt.Fprintf(p.out, "%s %.1f of %.1f MB (%d%%).\n", p.verb, float64(p.done)/1e6, float64(p.total)/1e6, 100*p.done/max(p.total, 1))
		p.printed = time.Now()
	}
}

// watch returns a reader that counts, and that fails once ctx has ended.
func (p *progress) watch(ctx context.Context, r io.Reader) io.Reader { return watched{ctx, r, p} }

type watched struct {
	ctx      context.Context
	reader   io.Reader
	progress *progress
}

func (w watched) Read(b []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	n, err := w.reader.Read(b)
	w.progress.add(n)
	return n, err
}
