package session

import (
	"context"
	"sync"
	"time"

	"drupe/pkg/pgerror"
)

var (
	errCanceled = pgerror.New(pgerror.QueryCanceled, "canceling statement due to user request")
	errTimedOut = pgerror.New(pgerror.QueryCanceled, "canceling statement due to statement timeout")
)

// interrupter owns the context that statements run in. One context serves until
// something ends it, so a statement need not make its own. A portal that is still
// running when the session turns to something else keeps it, so that neither
// fails for the other's sake.
type interrupter struct {
	parent context.Context
	ctx    context.Context // the session's goroutine may read it without mu

	mu     sync.Mutex
	cancel context.CancelCauseFunc
	busy   bool
	timer  *time.Timer // of the running statement
}

// enter replaces a context that has ended, or was disowned.
func (in *interrupter) enter() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.busy = true
	if in.ctx == nil || in.ctx.Err() != nil {
		in.ctx, in.cancel = context.WithCancelCause(in.parent)
	}
}

func (in *interrupter) leave() {
	in.limit(0)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.busy = false
}

// disown leaves the context to the portal that runs in it.
func (in *interrupter) disown() { in.ctx = nil }

// resume is enter for the context of a portal that is running.
func (in *interrupter) resume(ctx context.Context, cancel context.CancelCauseFunc) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ctx != nil && in.ctx != ctx {
		in.cancel(nil)
	}
	in.ctx, in.cancel, in.busy = ctx, cancel, true
}

func (in *interrupter) interrupt(cause error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.busy {
		in.cancel(cause)
	}
}

// limit gives what starts now that long to run, or no limit if it is zero.
func (in *interrupter) limit(timeout time.Duration) {
	if in.timer == nil && timeout == 0 {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.timer != nil {
		in.timer.Stop()
		in.timer = nil
	}
	if timeout > 0 {
		var timer *time.Timer
		timer = time.AfterFunc(timeout, func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			if in.timer == timer {
				in.cancel(errTimedOut)
			}
		})
		in.timer = timer
	}
}

func (in *interrupter) close() {
	if in.cancel != nil {
		in.cancel(nil)
	}
}
