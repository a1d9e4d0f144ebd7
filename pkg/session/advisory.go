package session

// Advisory locks are in the host's lock table only, which all of its clients share.

import (
	"context"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

// maxAdvisoryLocks bounds those of a session and its transaction together.
const maxAdvisoryLocks = 20_000

// advisories are the locks that outlast transactions.
type advisories struct {
	owner lock.Owner
	times map[lock.Lock]int // each must be unlocked as often as it was locked
}

func (f functions) advisoryLock(a expr.Advisory) lock.Lock {
	l := lock.Lock{Object: lock.Advisory(f.settings.Values().Database, a.Key, a.Pair), Mode: lock.Exclusive}
	if a.Shared {
		l.Mode = lock.Share
	}
	return l
}

func (f functions) LockAdvisory(ctx context.Context, a expr.Advisory, wait bool) (bool, error) {
	l, policy, locks := f.advisoryLock(a), lock.NoWait, f.host.Xacts.Locks
	if wait {
		policy = lock.Wait
	}
	if len(f.advisories.times)+len(f.tx.advisories) >= maxAdvisoryLocks {
		return false, pgerror.New(pgerror.OutOfMemory, "a session cannot hold more than %d advisory locks", maxAdvisoryLocks)
	}
	var granted bool
	var request *lock.Request
	switch {
	case !a.Xact:
		granted, request = locks.Ask(&f.advisories.owner, l, 0, policy)
	case f.tx.local != nil:
		granted, request = f.tx.local.Ask(l, policy)
	default:
		return false, pgerror.Unsupported("a transaction's advisory lock in the result of a write that has committed")
	}
	if request != nil {
		if err := locks.Await(ctx, request, f.settings.Values().LockTimeout); err != nil {
			return false, err
		}
	} else if !granted {
		return false, nil
	}
	if !a.Xact {
		f.advisories.times[l]++
		return true, nil
	}
	if f.tx.advisories == nil {
		f.tx.advisories = map[lock.Lock]bool{}
	}
	f.tx.advisories[l] = true
	return true, nil
}

func (f functions) UnlockAdvisory(a expr.Advisory) bool {
	switch l := f.advisoryLock(a); f.advisories.times[l] {
	case 0:
		f.warn(pgerror.GeneralWarning, "you don't own a lock of type %s", l.Mode)
		return false
	case 1:
		delete(f.advisories.times, l)
		f.host.Xacts.Locks.Drop(&f.advisories.owner, l)
	default:
		f.advisories.times[l]--
	}
	return true
}

func (f functions) UnlockAdvisories() {
	clear(f.advisories.times)
	f.host.Xacts.Locks.Release(&f.advisories.owner, 0)
}
