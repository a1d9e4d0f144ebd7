// Package session runs one client's statements and transaction blocks, on the
// QD or, in utility mode, on any one node.
//
// A statement is parsed, bound and planned once and then cached. Each run locks
// the statement's tables, checks that the plan still fits them, and only then
// takes its snapshot, so it sees the work of whoever it waited for.
package session

import (
	"context"
	"time"
	"unicode/utf8"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/types"
)

// Database is the name of the only database.
const Database = "postgres"

// Session is one client's state. One goroutine calls its methods, except Cancel.
type Session struct {
	host       *Host
	client     Client
	settings   *settings.Settings
	transactor Transactor
	interrupts interrupter

	tx       transaction
	cache    cache
	prepared map[string]*prepared
	portals  map[string]*portal
	// received is when the current message arrived, as a timestamptz.
	received int64
}

// New starts a session, whose statements all end when ctx does.
func New(ctx context.Context, host *Host, client Client, set *settings.Settings, t Transactor) *Session {
	s := &Session{
		host: host, client: client, settings: set, transactor: t, interrupts: interrupter{parent: ctx},
		prepared: map[string]*prepared{}, portals: map[string]*portal{},
	}
	s.settings.Report(client.ParameterStatus)
	return s
}

// ID is unique among the node's sessions.
func (s *Session) ID() int32 { return s.settings.Values().SessionID }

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
	s.abort()
	s.interrupts.close()
}

// enter starts the handling of a message.
func (s *Session) enter() {
	s.received = types.TimeValue(time.Now()).Int
	s.interrupts.enter(s.tx.running > 0)
}

// leave ends it. An error fails the transaction, and is given its position in text.
func (s *Session) leave(err error, text string) error {
	s.interrupts.leave()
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

func (s *Session) warn(code pgerror.Code, message string) {
	s.notice(pgerror.New(code, "%s", message).WithSeverity(pgerror.Warning))
}

// style is the session's, at the time of its transaction.
func (s *Session) style() types.Style {
	style := s.settings.Values().Style
	style.Now = s.tx.start
	return style
}
