package session

import (
	"context"
	"slices"
	"strconv"

	"drupe/pkg/pgerror"
	"drupe/pkg/spill"
	"drupe/pkg/sql/exec"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// portal is one run of a statement, which the client may fetch in parts.
type portal struct {
	prepared *prepared // nil in the simple protocol
	params   []types.Value
	columns  []Column // nil if it returns no rows

	planned *planned // nil until it starts
	run     Run
	program *exec.Program // nil unless it is running
	tag     string        // empty if it counts the rows that are fetched

	after       savepointSerial // the latest savepoint before it
	ownsContext bool            // the session has left the run's context to it
	failed      bool

	rows *vector.Batch // of which some are yet to be sent
	sent int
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
	env.Memory = spill.Quota{Budget: s.host.Budget, WorkBytes: p.run.Settings.WorkBytes}
	s.transactor.Connect(&p.run)
	return err
}

// launch starts the portal's plan.
func (s *Session) launch(p *portal) error {
	if p.program, p.planned.idle = p.planned.idle, nil; p.program == nil {
		p.program = exec.Compile(p.planned.plan.Root)
	}
	s.tx.running++
	s.current = p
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
	for _, p := range s.portals {
		if p.program == nil {
			continue
		}
		for _, use := range p.planned.tables {
			if slices.Contains(tables, use.table.OID) {
				return pgerror.New(pgerror.ObjectInUse,
					`cannot %s "%s" because it is being used by active queries in this session`, command, use.table.Name)
			}
		}
	}
	return nil
}

// fetch sends up to limit rows, or all if it is zero.
func (s *Session) fetch(p *portal, limit int) (tag string, suspended bool, err error) {
	count := 0
	for limit == 0 || count < limit {
		if p.rows == nil && p.program != nil {
			if p.rows, err = p.program.Next(); err != nil {
				return "", false, err
			}
		}
		if p.rows == nil {
			return s.finish(p, count), false, nil
		}
		n := p.rows.Rows - p.sent
		if limit > 0 {
			n = min(n, limit-count)
		}
		if err := s.client.Rows(p.columns, p.rows, p.sent, p.sent+n, &p.run.Style); err != nil {
			return "", false, err
		}
		if count, p.sent = count+n, p.sent+n; p.sent == p.rows.Rows {
			p.rows, p.sent = nil, 0
		}
		if err := context.Cause(s.interrupts.ctx); err != nil {
			return "", false, err
		}
	}
	return "", true, nil
}

func (s *Session) finish(p *portal, rows int) (tag string) {
	s.stop(p)
	s.releaseSnapshots()
	if p.tag == "" {
		return "SELECT " + strconv.Itoa(rows)
	}
	return p.tag
}
