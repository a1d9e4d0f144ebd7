package session

// The SQL functions that watch and signal other sessions.

import (
	"context"
	"slices"
	"time"

	"drupe/pkg/catalog"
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

// findBackend returns nil or a session that the role may signal. The words are for errors.
func (f functions) findBackend(pid int32, verb, participle, noun string) (*Session, error) {
	target, names := f.host.Sessions.find(pid), f.reader()
	switch {
	case target == nil:
		f.warn(pgerror.GeneralWarning, "PID %d is not a PostgreSQL backend process", pid)
	case names.As(target.login).IsSuperuser() && !names.IsSuperuser():
		return nil, denied("must be a superuser to %s superuser %s", verb, noun)
	case !names.HasRightsOf(target.login) && !names.HasRightsOf(catalog.SignalBackend):
		return nil, denied("must be a member of the role whose %s is being %s or member of pg_signal_backend", noun, participle)
	}
	return target, nil
}

func (f functions) CancelBackend(pid int32) (bool, error) {
	target, err := f.findBackend(pid, "cancel", "canceled", "query")
	if target != nil {
		target.Cancel()
	}
	return target != nil, err
}

func (f functions) TerminateBackend(ctx context.Context, pid int32, wait time.Duration) (bool, error) {
	target, err := f.findBackend(pid, "terminate", "terminated", "process")
	if target == nil {
		return false, err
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
