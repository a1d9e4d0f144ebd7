package workload

import (
	"fmt"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// manage ends an open block as an outside transaction manager would. It stays
// with its verdict through any fault, so the outcome is never unknown.
func (s *session) manage(commit bool) (result outcome, err error) {
	defer func() { s.run.transactions[result].Add(1) }()
	gid := fmt.Sprintf("'xa %d'", s.run.managed.Add(1))
	err = s.exec("PREPARE TRANSACTION " + gid)
	if sqlState(err) != "" {
		return aborted, err
	}
	// After a lost connection the gid may be unknown: never prepared, or finished already.
	unsure := err != nil
	result, verdict := aborted, "ROLLBACK PREPARED "
	if commit && !unsure {
		result, verdict = committed, "COMMIT PREPARED "
	}
	for s.pause(pick(s, maxPause, maxPause, 5*maxPause)); s.ctx.Err() == nil; time.Sleep(retryDelay) {
		if s.conn, err = s.connect(store.Coordinator); err == nil {
			err = s.exec(verdict + gid)
			unsure = unsure || excused(err)
		}
		if err == nil || unsure && sqlState(err) == pgerror.UndefinedObject {
			if unsure {
				s.run.recovered.Add(1)
			}
			return result, nil
		}
		if !excused(err) {
			break
		}
		if s.hasTurn { // the test may want the clients paused before it brings the QD back
			s.endTurn()
			defer s.takeTurn()
		}
	}
	return inDoubt, fmt.Errorf("%s%s: %w", verdict, gid, err)
}
