package session

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
)

// discard with ALL leaves the session as it was when it logged in, for a pool to
// give to another client.
func (s *Session) discard(p *portal, what bind.Discard) error {
	p.tag = "DISCARD " + string(what)
	all := what == bind.DiscardAll
	if all {
		if s.tx.block != noBlock {
			return pgerror.New(pgerror.ActiveSQLTransaction, "DISCARD ALL cannot run inside a transaction block")
		}
		s.closeAllPortals()
		s.deallocateAll()
		functions{s}.UnlockAdvisories()
		s.settings.ResetIdentity()
		s.settings.ResetAll()
	}
	// No client can tell that ALL keeps the cache, and the next one gains by it.
	if what == bind.DiscardPlans {
		s.cache = cache{}
		for _, named := range s.prepared {
			if named.statement != nil {
				named.statement.planned = nil
			}
		}
	}
	if all || what == bind.DiscardSequences {
		s.sequences = sequences{}
	}
	if s.temporary.schema == 0 || !all && what != bind.DiscardTemp {
		return nil
	}
	if err := s.open(p); err != nil {
		return err
	}
	return s.ddl(p).Discard(s.temporary.schema)
}
