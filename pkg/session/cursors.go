package session

// A cursor is a portal that DECLARE made. As in PostgreSQL, FETCH reads any portal,
// and the protocol's Execute any cursor.

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/cursor"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// holding says what the end of a transaction does to a portal.
type holding uint8

const (
	notHeld holding = iota
	toHold          // WITH HOLD, in the transaction that declared it
	held            // it has all of its rows, and belongs to no transaction
)

func (s *Session) declare(p *portal, st *bind.Declare) error {
	if s.tx.block == noBlock && !st.Hold {
		return needsBlock("DECLARE CURSOR")
	}
	if s.portals[st.Name] != nil {
		return duplicateCursor(st.Name)
	}
	c := s.newPortal(&prepared{text: st.Text, statement: &statement{}}, p.params, columnsOf(st.Query.Columns))
	c.planned, c.run, c.ownsContext = p.planned, p.run, true
	c.run.Commit = nil
	c.run.Context, c.run.Fail = context.WithCancelCause(s.interrupts.parent)
	s.transactor.Connect(&c.run)
	if st.Hold {
		c.holding = toHold
	}
	if c.binary = st.Binary; c.binary {
		c.columns = inFormats(c.columns, []Format{Binary})
	}
	c.position.SetScrolling(st.Scrolling, c.run.Memory, typesOf(c.columns))
	s.portals[st.Name], p.tag = c, "DECLARE CURSOR"
	return s.drive(c, func() error { return s.read(c, bind.Select) })
}

func duplicateCursor(name string) error {
	return pgerror.New(pgerror.DuplicateCursor, `cursor "%s" already exists`, name)
}

func undefinedCursor(name string) error {
	return pgerror.New(pgerror.InvalidCursorName, `cursor "%s" does not exist`, name)
}

func typesOf(columns []Column) []types.Type {
	list := make([]types.Type, len(columns))
	for i, c := range columns {
		list[i] = c.Type
	}
	return list
}

// drive runs a portal on behalf of another statement, whose cancel stops it.
func (s *Session) drive(c *portal, step func() error) error {
	ctx := s.interrupts.ctx
	unlink := func() bool { return true }
	if c.ownsContext {
		unlink = context.AfterFunc(ctx, func() { c.run.Fail(context.Cause(ctx)) })
	}
	err := step()
	if !unlink() {
		err = cmp.Or(err, context.Cause(ctx))
	}
	if c.failed = err != nil; c.failed || c.ended {
		s.stop(c)
	}
	return err
}

// move runs MOVE at once, and leaves a FETCH until the client asks for its rows.
func (s *Session) move(p *portal, st *bind.Fetch) error {
	if p.tag = "FETCH"; !st.Quiet {
		p.fetching = st
		_, err := s.findCursor(st.Name)
		return err
	}
	rows, err := s.moveCursor(st, nil)
	p.tag = "MOVE " + strconv.FormatInt(rows, 10)
	return err
}

func (s *Session) findCursor(name string) (*portal, error) {
	switch c := s.portals[name]; {
	case c == nil:
		return nil, undefinedCursor(name)
	case c.failed || c.planned == nil || c.columns == nil || c.fetching != nil:
		return nil, cannotRun(name)
	default:
		return c, nil
	}
}

func cannotRun(portal string) error {
	return pgerror.New(pgerror.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, portal)
}

func (s *Session) moveCursor(st *bind.Fetch, emit cursor.Emit) (rows int64, err error) {
	c, err := s.findCursor(st.Name)
	if err != nil {
		return 0, err
	}
	err = s.drive(c, func() (err error) {
		rows, err = c.position.Move(st.Move, emit)
		return err
	})
	return rows, err
}

// fetchCursor runs a FETCH. Unless the client takes all of its rows at once, they
// are spooled, since the cursor may move on before the rest are wanted.
func (s *Session) fetchCursor(p *portal, atOnce bool) error {
	st := p.fetching
	if c := s.portals[st.Name]; c != nil && !slices.Equal(typesOf(c.columns), typesOf(p.columns)) {
		return errResultChanged
	}
	p.run.Style = s.style()
	emit := func(b *vector.Batch, from, to int) error { return s.send(p, b, from, to) }
	if !atOnce {
		p.position.SetScrolling(cursor.Scroll, s.quota(), typesOf(p.columns))
		emit = p.position.Add
	}
	rows, err := s.moveCursor(st, emit)
	p.tag, p.fetching = "FETCH "+strconv.FormatInt(rows, 10), nil
	return err
}

func (s *Session) closeCursor(name string) (tag string, err error) {
	if name == "" {
		s.closeAllPortals()
		return "CLOSE CURSOR ALL", nil
	}
	if s.portals[name] == nil {
		return "", undefinedCursor(name)
	}
	s.ClosePortal(name)
	return "CLOSE CURSOR", nil
}

func (s *Session) closeAllPortals() {
	for name := range s.portals {
		s.ClosePortal(name)
	}
}

// closePortals closes those of the transaction.
func (s *Session) closePortals() {
	for name, p := range s.portals {
		if p.holding != held {
			s.ClosePortal(name)
		}
	}
}

// endPortals comes before a commit. It runs to their ends the cursors that are to
// outlive the transaction, and closes the others.
func (s *Session) endPortals() error {
	for name, p := range s.portals {
		switch {
		case p.holding == held:
		case p.holding == notHeld || p.failed:
			s.ClosePortal(name)
		default:
			if err := s.drive(p, func() error { return p.position.Hold(p.run.Memory, typesOf(p.columns)) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepPortals comes after a commit.
func (s *Session) keepPortals() {
	for _, p := range s.portals {
		p.holding = held
	}
}
