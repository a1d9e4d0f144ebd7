package session

// Temporary objects. A session that ends only gives up its schema, and the sweeper
// drops that, as it does those that a crash has left.

import (
	"context"
	"net"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/types"
)

type temporary struct {
	schema      types.OID // zero until it is first needed
	hasOnCommit bool      // some table has been given ON COMMIT DELETE ROWS or DROP
}

func (d definer) ClaimTemporary() (types.OID, error) {
	s := d.s
	if s.settings.Values().Role == settings.Utility {
		return 0, pgerror.Unsupported("a temporary object in utility mode")
	}
	if s.temporary.schema == 0 {
		s.temporary.schema = s.host.Catalog.ClaimTemporary()
	}
	return s.temporary.schema, nil
}

// checkWrites is checkWritable for a plan, which may always write to temporary tables.
func (s *Session) checkWrites(p *planned, command string) error {
	if p.trace.WritesTemporary && !p.trace.WritesPermanent {
		return nil
	}
	return s.checkWritable(command)
}

// usedTemporary reports whether the transaction has a hold on the temporary schema.
func (s *Session) usedTemporary() bool {
	return s.tx.endsTables || s.temporary.schema != 0 && s.host.Catalog.Holds(s.tx.local, s.temporary.schema)
}

func (s *Session) endTables() error {
	if !s.tx.endsTables {
		return nil
	}
	p := &portal{}
	if err := s.open(p); err != nil {
		return err
	}
	return s.ddl(p).BeforeCommit()
}

// sweepPatience is how long the sweeper waits for a lock, and before it tries again.
const sweepPatience = time.Second

// Sweep drops the temporary schemas that have no session, until ctx ends. That
// takes every segment, so it may have to try many times.
func Sweep(ctx context.Context, host *Host, set *settings.Settings, t Transactor, failed func(error)) {
	s := New(ctx, host, nobody{}, set, t)
	defer s.Close()
	for {
		var retry <-chan time.Time
		for _, schema := range host.Catalog.Abandoned() {
			if err := s.sweep(schema.OID); err != nil {
				failed(err)
				retry = time.After(sweepPatience)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-host.Catalog.Abandonments():
		}
	}
}

func (s *Session) sweep(schema types.OID) error {
	s.enter()
	s.begin()
	s.tx.local.LockTimeout = sweepPatience
	p := &portal{}
	err := s.open(p)
	if err == nil {
		err = s.ddl(p).Discard(schema)
	}
	if err == nil {
		err = s.commit()
	}
	return s.leave(err, "")
}

// nobody is the client of the sweeper, which gives no results.
type nobody struct{ Client }

func (nobody) Notice(*pgerror.Error)       {}
func (nobody) ParameterStatus(_, _ string) {}
func (nobody) Address() net.Addr           { return nil }
