package session

// A pipeline of INSERTs would cost a round trip to a segment for each. So one run
// makes the rows of many, in their order, and sends them together. It does so behind
// a savepoint: if some row is refused, all is undone, and the statements are run
// again one by one, so that the error is that of the right one. The same happens if
// it would have to wait, since the segments meet its keys in another order, and that
// could make a deadlock.

import (
	"fmt"
	"iter"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/bind"
	"drupe/pkg/types"
)

// impatient returns the settings for a batch.
func impatient(v settings.Values) *settings.Values {
	v.LockTimeout = time.Millisecond
	return &v
}

// ExecuteEach stands for a Bind of the unnamed portal and an Execute, with each of
// some lists of parameters. It returns how many of those it has done, which may be
// none, and the tag of each. An error is the first one's.
func (s *Session) ExecuteEach(statement string, lists iter.Seq2[[]Format, [][]byte]) (done int, tag string, err error) {
	st := s.prepared[statement]
	if st == nil || !st.repeats || s.tx.block == failedBlock {
		return 0, "", nil
	}
	s.enter()
	s.ClosePortal("")
	s.postQuery(st.text)
	s.interrupts.limit(s.settings.Values().StatementTimeout)
	done, tag, err = s.executeEach(st, lists)
	return done, tag, s.leave(err, st.text)
}

func (s *Session) executeEach(st *prepared, lists iter.Seq2[[]Format, [][]byte]) (done int, tag string, err error) {
	p := s.newPortal(st, nil, nil)
	if p.planned, err = s.replan(st); err != nil || !p.planned.plan.Repeats() {
		return 0, "", err
	}
	var all [][]types.Value
	for formats, raw := range lists {
		params, err := s.readParams(st, formats, raw)
		if err != nil {
			break // its own Bind will say so
		}
		all = append(all, params)
	}
	if len(all) == 0 {
		return 0, "", nil
	}
	p.params, p.repeats = all[0], all[1:]
	depth := len(s.tx.savepoints)
	s.transactor.Savepoint(s.tx.local)
	err = s.start(p, false)
	if s.stop(p); err != nil {
		s.transactor.RollbackTo(s.tx.local, depth)
	}
	s.transactor.Release(s.tx.local, depth)
	switch s.releaseSnapshots(); {
	case err == nil:
		st.runs += int64(len(p.repeats))
		return len(all), fmt.Sprint(writeTags[bind.Insert], p.affected/int64(len(all))), nil
	case pgerror.From(err).Code.BlamesData(), pgerror.Is(err, pgerror.LockNotAvailable), pgerror.Is(err, pgerror.DeadlockDetected):
		return 0, "", nil
	default:
		return 0, "", err
	}
}
