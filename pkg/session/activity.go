package session

import (
	"net"
	"strings"
	"sync"
	"time"

	"drupe/pkg/pgerror"
	"drupe/pkg/session/settings"
	"drupe/pkg/sql/parse"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// maxShownBytes is how much of a statement's text others can see, as in PostgreSQL.
const maxShownBytes = 1023

var errIdleTooLong = pgerror.New(pgerror.IdleInTransactionTimeout,
	"terminating connection due to idle-in-transaction timeout").WithSeverity(pgerror.Fatal)

// Activity is what other sessions can see of one.
type Activity struct {
	Address  net.Addr
	Settings *settings.Values
	Active   bool
	Status   Status        // unless it is active
	Query    string        // the latest, without any password
	Tx       *xact.Tx      // nil if there is none; only its Xid may be called
	Copy     *CopyProgress // nil unless one is running
	// These are timestamptz, and zero for none.
	Start, TxStart, QueryStart, StateChange int64
}

// board is where a session posts its activity. It copies the text, and so
// neither allocates nor keeps a large one alive.
type board struct {
	mu sync.Mutex
	Activity
	text       [maxShownBytes]byte
	textLength int
}

func (b *board) read() Activity {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := b.Activity
	a.Query = parse.HidePassword(strings.ToValidUTF8(string(b.text[:b.textLength]), "")) // the cut may split a character
	return a
}

func now() int64 { return types.TimeValue(time.Now()).Int }

// postQuery says that the message which has just arrived is about a text.
func (s *Session) postQuery(text string) {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Active, b.QueryStart, b.StateChange, b.textLength = true, s.received, s.received, copy(b.text[:], text)
}

func (s *Session) postTransaction() {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Settings, b.Tx, b.TxStart = s.settings.Values(), s.tx.local, s.tx.start
}

// rest ends an answer, after which it is the client's turn.
func (s *Session) rest() {
	s.settings.Report(s.client.ParameterStatus)
	values, b := s.settings.Values(), &s.board
	if limit := values.IdleInTransactionTimeout; limit > 0 && s.Status() != Idle {
		if s.idleTimer == nil {
			s.idleTimer = time.AfterFunc(limit, func() { s.client.Terminate(errIdleTooLong) })
		} else {
			s.idleTimer.Reset(limit)
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Settings, b.Tx, b.TxStart = values, s.tx.local, s.tx.start
	b.Active, b.Status, b.StateChange = false, s.Status(), now()
}

// wake undoes the timer of rest.
func (s *Session) wake() {
	if s.idleTimer != nil {
		s.idleTimer.Stop()
	}
}
