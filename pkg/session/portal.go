package session

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/cursor"
	"drupe/pkg/sql/exec"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// portal is one run of a statement, which the client may fetch in parts.
type portal struct {
	prepared *prepared // nil in the simple protocol
	params   []types.Value
	lifted   batches         // the rows of an INSERT that runs as a COPY
	repeats  [][]types.Value // more of those, for a plan that Repeats
	columns  []Column        // nil if it returns no rows

	planned  *planned // nil until it starts
	run      Run
	program  *exec.Program // nil unless it is running
	affected int64
	tag      string // empty if it counts the rows that are fetched

	after       savepointSerial // the latest savepoint before it
	ownsContext bool            // the session has left the run's context to it
	failed      bool

	rows     *vector.Batch // come before the program's
	ended    bool          // it has given its last row
	position cursor.Cursor

	created  int64 // a timestamptz
	binary   bool  // it was declared so
	holding  holding
	fetching *bind.Fetch // that it has yet to run
}

func (s *Session) newPortal(of *prepared, params []types.Value, columns []Column) *portal {
	p := &portal{prepared: of, params: params, columns: columns, after: s.tx.serial, created: s.received}
	p.position.Open(p)
	return p
}

// Next makes the portal the source of its own position.
func (p *portal) Next() (rows *vector.Batch, err error) {
	if rows, p.rows = p.rows, nil; rows == nil && p.program != nil {
		rows, err = p.program.Next()
		err = p.planned.Conceal(err)
	}
	p.ended = rows == nil
	return rows, err
}

// open gives the portal its snapshot, and all else that a run needs.
func (s *Session) open(p *portal) error {
	command, err := s.nextCommand()
	p.run = Run{
		Tx: s.tx.local, Command: command, Explicit: s.tx.block == explicitBlock,
		Settings: s.settings.Values(), Fail: s.interrupts.cancel,
	}
	env := &p.run.Env
	env.Context, env.Params, env.Style = s.interrupts.ctx, p.params, s.style()
	env.StatementStart, env.Content, env.Session = s.received, s.host.Content, functions{s}
	if env.Repeats = p.repeats; p.repeats != nil {
		p.run.Settings = impatient(*p.run.Settings)
	}
	env.Memory, env.Debts = s.quota(), &s.debts
	s.transactor.Connect(&p.run)
	return err
}

func (s *Session) quota() spill.Quota {
	return spill.Quota{Budget: s.host.Budget, WorkBytes: s.settings.Values().WorkBytes}
}

// launch starts the portal's plan.
func (s *Session) launch(p *portal) error {
	if p.program, p.planned.idle = p.planned.idle, nil; p.program == nil {
		p.program = exec.Compile(p.planned.plan.Root)
	}
	if s.tx.running++; !p.ownsContext {
		s.current = p
	}
	return p.program.Start(&p.run.Env)
}

// stop ends the portal's plan, if it is running.
func (s *Session) stop(p *portal) {
	if p.program != nil {
		p.program.Close()
		s.countWrites(p.planned.targets, p.program.Touched())
		p.planned.idle, p.program, p.rows = p.program, nil, nil
		s.tx.running--
	}
	if s.current == p {
		s.current = nil
	}
}

// checkUnread refuses to remove the rows under one of the session's own
// portals, whose lock does not stop it.
func (s *Session) checkUnread(command string, tables []types.OID) error {
	command = strings.Replace(command, "TRUNCATE TABLE", "TRUNCATE", 1)
	for _, p := range s.portals {
		if p.program == nil {
			continue
		}
		if i := slices.IndexFunc(tables, p.planned.trace.Locks); i >= 0 {
			return pgerror.New(pgerror.ObjectInUse,
				`cannot %s "%s" because it is being used by active queries in this session`, command, s.host.Catalog.Get(s.tx.local, tables[i]).Name)
		}
	}
	return nil
}

// fetch sends up to limit rows, or all if it is zero.
func (s *Session) fetch(p *portal, limit int) (tag string, suspended bool, err error) {
	if p.fetching != nil {
		if err := s.fetchCursor(p, limit == 0); err != nil {
			return "", false, err
		}
	}
	move := cursor.Move{Count: cmp.Or(int64(limit), cursor.All)}
	count, err := p.position.Move(move, func(b *vector.Batch, from, to int) error { return s.send(p, b, from, to) })
	if err != nil || count == move.Count {
		return "", err == nil, err
	}
	return s.finish(p, int(count)), false, nil
}

func (s *Session) send(p *portal, rows *vector.Batch, from, to int) error {
	if err := s.client.Rows(p.columns, rows, from, to, &p.run.Style); err != nil {
		return err
	}
	return context.Cause(s.interrupts.ctx)
}

func (s *Session) finish(p *portal, rows int) (tag string) {
	s.stop(p)
	s.releaseSnapshots()
	if p.tag == "" {
		return "SELECT " + strconv.Itoa(rows)
	}
	return p.tag
}
