package expr

import (
	"context"
	"strings"

	"drupe/pkg/types"
)

// Advisory is a lock whose meaning is up to the application.
type Advisory struct {
	Key    int64
	Pair   bool // the key was given as two integers, which are a space of their own
	Shared bool
	Xact   bool // it ends with the transaction, and not with the session
}

// Advisories is the part of a Session that holds advisory locks.
type Advisories interface {
	// LockAdvisory reports whether it got the lock.
	LockAdvisory(ctx context.Context, a Advisory, wait bool) (bool, error)
	// UnlockAdvisory undoes one LockAdvisory, and reports whether there was one.
	UnlockAdvisory(a Advisory) bool
	UnlockAdvisories()
}

// IsAdvisory reports whether an expression takes or frees an advisory lock.
func IsAdvisory(e *Expr) bool {
	return Contains(e, func(e *Expr) bool { return e.Op == Call && strings.Contains(e.function().name, "_advisory_") })
}

func (r *registry) declareAdvisories() {
	type action func(*Env, Advisory) (bool, error)
	declare := func(name string, result types.Kind, xact bool, act action) {
		for _, keys := range []signature{{types.Int8}, {types.Int4, types.Int4}} {
			for _, suffix := range []string{"", "_shared"} {
				r.function(name+suffix, keys, result, func(c *call, a []types.Value) (types.Value, error) {
					l := Advisory{Key: a[0].Int, Pair: len(keys) == 2, Shared: suffix != "", Xact: xact}
					if l.Pair {
						l.Key = a[0].Int<<32 | int64(uint32(a[1].Int))
					}
					done, err := act(c.env, l)
					return types.BoolValue(done && result == types.Bool), err
				}).is(Volatile).inSession()
			}
		}
	}
	await := func(env *Env, a Advisory) (bool, error) { return env.Session.LockAdvisory(env.Context, a, true) }
	try := func(env *Env, a Advisory) (bool, error) { return env.Session.LockAdvisory(env.Context, a, false) }
	declare("pg_advisory_lock", types.Void, false, await)
	declare("pg_advisory_xact_lock", types.Void, true, await)
	declare("pg_try_advisory_lock", types.Bool, false, try)
	declare("pg_try_advisory_xact_lock", types.Bool, true, try)
	declare("pg_advisory_unlock", types.Bool, false, func(env *Env, a Advisory) (bool, error) { return env.Session.UnlockAdvisory(a), nil })
	// Applications make their keys with this.
	r.function("hashtext", signature{types.Text}, types.Int4, func(_ *call, a []types.Value) (types.Value, error) {
		return types.IntValue(int32(types.HashText(a[0].Bytes))), nil
	})
	r.function("pg_advisory_unlock_all", nil, types.Void, func(c *call, _ []types.Value) (types.Value, error) {
		c.env.Session.UnlockAdvisories()
		return types.Value{}, nil
	}).is(Volatile).inSession()
}
