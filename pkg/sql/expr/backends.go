package expr

import (
	"slices"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// declareBackends declares the functions that watch and signal other sessions.
func (r *registry) declareBackends() {
	const pid = types.Int4
	declare := func(name string, args signature, result types.Kind, b body) {
		r.function(name, args, result, b).is(Volatile).inSession()
	}
	declare("pg_blocking_pids", signature{pid}, types.Int4.Array(), blockingPIDs)
	declare("pg_isolation_test_session_is_blocked", signature{pid, types.Int4.Array()}, types.Bool, isBlockedBy)
	declare("pg_cancel_backend", signature{pid}, types.Bool, func(c *call, a []types.Value) (types.Value, error) {
		found, err := c.env.Session.CancelBackend(int32(a[0].Int))
		return types.BoolValue(found), err
	})
	declare("pg_terminate_backend", signature{pid}, types.Bool, terminateBackend)
	declare("pg_terminate_backend", signature{pid, types.Int8}, types.Bool, terminateBackend)
}

func blockingPIDs(c *call, a []types.Value) (types.Value, error) {
	blockers, err := c.env.Session.Blockers(c.env.Context, int32(a[0].Int))
	if err != nil {
		return types.Null, err
	}
	b := c.builder()
	for _, pid := range blockers {
		b.Add(types.Int4, types.IntValue(pid))
	}
	return b.Array()
}

func isBlockedBy(c *call, a []types.Value) (types.Value, error) {
	blockers, err := c.env.Session.Blockers(c.env.Context, int32(a[0].Int))
	blocked := false
	for pid := range types.ArrayOf(c.kind(1), a[1]).All() {
		if pid.Null {
			return types.Null, pgerror.New(pgerror.NullValueNotAllowed, "array must not contain nulls")
		}
		blocked = blocked || slices.Contains(blockers, int32(pid.Int))
	}
	return types.BoolValue(blocked), err
}

func terminateBackend(c *call, a []types.Value) (types.Value, error) {
	const foreverMillis = 1e12 // which a time.Duration still holds
	var wait time.Duration
	if len(a) == 2 {
		if a[1].Int < 0 {
			return types.Null, pgerror.New(pgerror.NumericValueOutOfRange, `"timeout" must not be negative`)
		}
		wait = time.Duration(min(a[1].Int, foreverMillis)) * time.Millisecond
	}
	ended, err := c.env.Session.TerminateBackend(c.env.Context, int32(a[0].Int), wait)
	return types.BoolValue(ended), err
}
