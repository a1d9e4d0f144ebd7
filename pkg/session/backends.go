package session

// The SQL functions that watch and signal other sessions.

import (
	"context"
	"slices"
	"time"

	"drupe/pkg/pgerror"
)

// ErrTerminated ends a session for pg_terminate_backend, or for a shutdown.
var ErrTerminated = pgerror.New(pgerror.AdminShutdown,
	"terminating connection due to administrator command").WithSeverity(pgerror.Fatal)

// Blockers gives zero for a prepared transaction that has no session.
func (f functions) Blockers(ctx context.Context, pid int32) ([]int32, error) {
	locks, err := f.host.Locks(ctx)
	var blockers []int32
	for _, l := range locks {
		if int32(l.Session) == pid {
			for _, b := range l.Blockers {
				blockers = append(blockers, int32(b))
			}
		}
	}
	slices.Sort(blockers)
	return slices.Compact(blockers), err
}

func (f functions) findBackend(pid int32) *Session {
	target := f.host.Sessions.find(pid)
	if target == nil {
		f.warn(pgerror.GeneralWarning, "PID %d is not a PostgreSQL backend process", pid)
	}
	return target
}

func (f functions) CancelBackend(pid int32) bool {
	target := f.findBackend(pid)
	if target != nil {
		target.Cancel()
	}
	return target != nil
}

func (f functions) TerminateBackend(ctx context.Context, pid int32, wait time.Duration) (bool, error) {
	target := f.findBackend(pid)
	if target == nil {
		return false, nil
	}
	if target.client.Terminate(ErrTerminated); wait == 0 {
		return true, context.Cause(ctx) // which has ended if the session is its own target
	}
	select {
	case <-target.closed:
		return true, nil
	case <-time.After(wait):
		f.warn(pgerror.GeneralWarning, "backend with PID %d did not terminate within %d milliseconds", pid, wait.Milliseconds())
		return false, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}
