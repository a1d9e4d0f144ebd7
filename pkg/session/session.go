// Package session runs one client's statements and transaction blocks, on the
// QD or, in utility mode, on any one node.
//
// A statement is parsed, bound and planned once and then cached. Each run locks
// the statement's tables, checks that the plan still fits them, and only then
// takes its snapshot, so it sees the work of whoever it waited for.
package session

import (
	"context"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/stats"
	"drupe/pkg/types"
)

// Session is one client's state. One goroutine calls its methods, except ID and Cancel.
type Session struct {
	id         int32
	login      types.OID // the role that authenticated
	host       *Host
	client     Client
	settings   *settings.Settings
	transactor Transactor
	twoPhase   TwoPhase // the same, or nil in utility mode
	interrupts interrupter
	board      board
	idleTimer  *time.Timer   // nil until it is needed
	closed     chan struct{} // by Close
	entered    atomic.Uint32 // the OID of its database, once Enter has locked that

	tx         transaction
	written    stats.Writes // by the transaction
	cache      cache
	sequences  sequences
	advisories advisories
	random     expr.Random
	temporary  temporary
	debts      debts
	described  described
	prepared   map[string]*prepared
	portals    map[string]*portal
	// current is the portal that runs in the interrupter's context, or nil.
	current *portal
	// received is when the current message arrived, as a timestamptz.
	received int64
}

// New starts a session, whose statements all end when ctx does.
func New(ctx context.Context, host *Host, client Client, set *settings.Settings, t Transactor) *Session {
	s := &Session{
		host: host, client: client, settings: set, transactor: t, interrupts: interrupter{parent: ctx},
		prepared: map[string]*prepared{}, portals: map[string]*portal{}, written: stats.Writes{},
	}
	s.id, s.closed = set.Values().SessionID, make(chan struct{})
	s.debts.s = s
	s.advisories = advisories{owner: lock.Owner{Session: lock.SessionID(s.id), Lasting: true}, times: map[lock.Lock]int{}}
	s.twoPhase, _ = t.(TwoPhase)
	s.login = set.Values().Login.OID
	set.SetCatalog(func() *catalog.Reader { return new(s.reader()) })
	s.board.Address, s.board.Start = client.Address(), now()
	s.rest()
	return s
}

// ID is unique among the cluster's open sessions.
func (s *Session) ID() int32 { return s.id }

// Status says whether a transaction block is open.
func (s *Session) Status() Status {
	switch s.tx.block {
	case explicitBlock:
		return InBlock
	case failedBlock:
		return InFailedBlock
	}
	return Idle
}

// Cancel interrupts the running statement, if there is one.
func (s *Session) Cancel() { s.interrupts.interrupt(errCanceled) }

// Close aborts whatever the client left open.
func (s *Session) Close() {
	s.wake()
	s.abort()
	s.closeAllPortals()
	functions{s}.UnlockAdvisories()
	s.dropTrace()
	s.interrupts.close()
	if s.temporary.schema != 0 {
		s.host.Catalog.Abandon(s.temporary.schema)
	}
	s.host.Sessions.remove(s)
	close(s.closed)
}

// enter starts the handling of a message.
func (s *Session) enter() { s.enterPortal(nil) }

// enterPortal does so for a message that runs a portal, which may be nil.
func (s *Session) enterPortal(p *portal) {
	s.wake()
	s.received = now()
	if s.current != nil && s.current != p {
		s.current.ownsContext, s.current = true, nil
		s.interrupts.disown()
	}
	if p == nil || p.program == nil {
		s.interrupts.enter()
		return
	}
	s.current, p.ownsContext = p, false
	s.interrupts.resume(p.run.Context, p.run.Fail)
}

// leave ends it. An error fails the transaction, and is given its position in text.
func (s *Session) leave(err error, text string) error {
	s.interrupts.leave()
	defer s.showTrace()
	if err == nil {
		return nil
	}
	s.Fail()
	e := pgerror.From(err)
	if e.Position > 0 {
		e.Position = 1 + utf8.RuneCountInString(text[:min(e.Position-1, len(text))])
	}
	return e
}

func (s *Session) notice(n *pgerror.Error) {
	if s.settings.Values().Shows(n.Severity) {
		s.client.Notice(n)
	}
}

func (s *Session) warn(code pgerror.Code, format string, args ...any) {
	s.notice(pgerror.New(code, format, args...).WithSeverity(pgerror.Warning))
}

// style is the session's, at the time of its transaction.
func (s *Session) style() types.Style {
	style := s.settings.Values().Style
	style.Now = s.tx.start
	return style
}
