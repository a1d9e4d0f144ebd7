package session

import (
	"cmp"
	"context"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// FindDatabase returns the one that a client asks for, if it takes connections.
func (h *Host) FindDatabase(name string) (types.OID, error) {
	switch o := (&catalog.Reader{Catalog: h.Catalog}).In(catalog.Databases, 0, name); {
	case o == nil:
		return 0, catalog.Database.Missing(name)
	case o.OID == catalog.BareTemplate:
		return 0, pgerror.New(pgerror.ObjectNotInPrerequisiteState, `database "%s" is not currently accepting connections`, name)
	default:
		return o.OID, nil
	}
}

// Enter makes a new session one of its database's. It waits for whoever is
// dropping, renaming or copying that.
func (s *Session) Enter(ctx context.Context, name string) error {
	tx := s.host.Xacts.Begin(lock.SessionID(s.id))
	defer tx.Abort()
	names := catalog.Reader{Catalog: s.host.Catalog, Ctx: ctx, Tx: tx}
	o, err := names.LockOID(s.settings.Values().Database, lock.AccessShare)
	if err == nil && (o == nil || o.Name != name) {
		return catalog.Database.Missing(name).WithDetail("It seems to have just been dropped or renamed.")
	}
	s.entered.Store(uint32(s.settings.Values().Database))
	return err
}

// inDatabase returns the sessions that have entered one, except for self.
func (r *Registry) inDatabase(database types.OID, self *Session) (others []*Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.sessions {
		if s != self && s.entered.Load() == uint32(database) {
			others = append(others, s)
		}
	}
	return others
}

// vacancyPatience is PostgreSQL's. A client that has just closed its connection
// may still have its session.
const vacancyPatience = 5 * time.Second

func (s *Session) checkNonePrepared(database types.OID) error {
	for _, r := range s.host.Xacts.Prepared.List() {
		if r.External != nil && r.External.Database == database {
			return pgerror.New(pgerror.ObjectInUse, `database "%s" is being used by a prepared transaction`, s.host.Catalog.Get(nil, database).Name)
		}
	}
	return nil
}

func (d definer) AwaitVacancy(database types.OID, force bool) (int, error) {
	s := d.s
	if err := s.checkNonePrepared(database); err != nil {
		return 0, err
	}
	others := s.host.Sessions.inDatabase(database, s)
	for i := 0; force && i < len(others); i++ {
		if _, err := (functions{s}).TerminateBackend(s.interrupts.ctx, others[i].id, 0); err != nil {
			return 0, err
		}
	}
	patience, cancel := context.WithTimeout(s.interrupts.ctx, vacancyPatience)
	defer cancel()
	for _, other := range others {
		select {
		case <-other.closed:
		case <-patience.Done():
		}
	}
	// A session may have prepared a transaction before it left.
	return len(s.host.Sessions.inDatabase(database, s)), cmp.Or(context.Cause(s.interrupts.ctx), s.checkNonePrepared(database))
}
