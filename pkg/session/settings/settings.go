package settings

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// Settings is one session's settings. Every change makes a new Values, so a
// transaction ends by moving pointers, and equal pointers mean no change.
type Settings struct {
	initial   *Values // what RESET returns to
	committed *Values // what a rollback returns to
	session   *Values // what a commit keeps: without SET LOCAL
	current   *Values
	reported  *Values // what the client knows; nil at first
	// mentioned holds the custom names that were set, which exist from then on,
	// even after a rollback.
	mentioned map[string]bool
}

// Row is a line of SHOW ALL.
type Row struct{ Name, Setting, Description string }

// Values returns the values in force. The pointer changes whenever one does.
func (s *Settings) Values() *Values { return s.current }

// Get returns a setting's proper name and its value, as SHOW gives them.
func (s *Settings) Get(name string) (canonicalName, value string, err error) {
	key := strings.ToLower(name)
	if found, ok := byName[key]; ok {
		return found.name, found.show(s.current), nil
	}
	if value, ok := s.current.custom[key]; ok || s.mentioned[key] {
		return key, value, nil
	}
	return "", "", unrecognized(name)
}

// All lists the settings by name, without the custom ones.
func (s *Settings) All() []Row {
	rows := make([]Row, len(table))
	for i, t := range table {
		rows[i] = Row{t.name, t.show(s.current), t.description}
	}
	return rows
}

// Set gives a setting a value, until the transaction ends if local is set.
func (s *Settings) Set(name, value string, local bool) error {
	found, err := s.current.permitted(name, anyTime)
	if err != nil {
		return err
	}
	next := s.current.clone()
	if err := found.set(next, found.name, value); err != nil {
		return err
	}
	s.install(found, next, local)
	return nil
}

// Reset gives a setting the value that the session started with, or a mode of
// the transaction the value that the transaction started with.
func (s *Settings) Reset(name string, local bool) error {
	found, err := s.current.permitted(name, anyTime)
	if err != nil {
		return err
	}
	next, from := s.current.clone(), s.initial
	if found.scope == inTransaction {
		from = s.committed
	}
	found.copy(next, from)
	s.install(found, next, local)
	return nil
}

// ResetAll resets everything but the modes of the transaction, and who the user is.
func (s *Settings) ResetAll() {
	session, next := s.initial.clone(), s.initial.clone()
	session.Identity, next.Identity, next.Transaction = s.session.Identity, s.current.Identity, s.current.Transaction
	s.session, s.current = session, next
}

func (s *Settings) install(changed *setting, next *Values, local bool) {
	s.current = next
	if !local && changed.scope != inTransaction {
		s.session = s.session.clone()
		changed.copy(s.session, next)
		s.session.Transaction = s.session.defaultTransaction
	}
	if _, ok := next.custom[changed.name]; ok {
		if s.mentioned == nil {
			s.mentioned = map[string]bool{}
		}
		s.mentioned[changed.name] = true
	}
}

// Commit ends a transaction, keeping what SET did and dropping SET LOCAL.
func (s *Settings) Commit() { s.committed, s.current = s.session, s.session }

// Rollback ends a transaction, undoing all of its changes.
func (s *Settings) Rollback() { s.session, s.current = s.committed, s.committed }

// Savepoint is the state of the settings at one moment of a transaction.
type Savepoint struct{ session, current *Values }

// Savepoint returns the present state.
func (s *Settings) Savepoint() Savepoint { return Savepoint{s.session, s.current} }

// RollbackTo undoes all changes since a savepoint.
func (s *Settings) RollbackTo(p Savepoint) { s.session, s.current = p.session, p.current }

// Release keeps the changes since a savepoint, except that READ ONLY ends with it.
func (s *Settings) Release(p Savepoint) {
	if s.current.Transaction != p.current.Transaction {
		s.current = s.current.clone()
		s.current.Transaction = p.current.Transaction
	}
}

// Report passes on the settings that drivers track: all of them at the first
// call, and then those that have changed since the last.
func (s *Settings) Report(report func(name, value string)) {
	if s.reported == s.current {
		return
	}
	for i := range table {
		if t := &table[i]; t.reported {
			if value := t.show(s.current); s.reported == nil || value != t.show(s.reported) {
				report(t.name, value)
			}
		}
	}
	s.reported = s.current
}

// changeable finds a setting that may be given a value now.
func changeable(name string, now scope) (*setting, error) {
	key := strings.ToLower(name)
	s, ok := byName[key]
	switch {
	case !ok && customName.MatchString(key):
		return custom(key), nil
	case !ok && strings.Contains(key, "."):
		return nil, pgerror.New(pgerror.InvalidName, `invalid configuration parameter name "%s"`, name).
			WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	case !ok:
		return nil, unrecognized(name)
	}
	var refusal string
	switch {
	case s.scope == anyTime || s.scope == now || s.scope == inTransaction && now == anyTime:
		return s, nil
	case s.scope == inTransaction:
		refusal = "cannot be set outside a transaction"
	case s.scope == atConnect && now == anyTime:
		refusal = "cannot be set after connection start"
	case s.scope == atConnect:
		refusal = "can only be set at connection start"
	case s.scope == atNodeStart:
		refusal = "cannot be changed without restarting the server"
	default:
		refusal = "cannot be changed"
	}
	return nil, pgerror.New(pgerror.CantChangeRuntimeParam, `parameter "%s" %s`, s.name, refusal)
}

// missing are well-known settings of PostgreSQL that Drupe lacks.
var missing = strings.Fields(`
	constraint_exclusion deadlock_timeout escape_string_warning idle_session_timeout lc_messages lc_monetary
	lc_numeric lc_time log_statement session_replication_role tcp_keepalives_count tcp_keepalives_idle
	tcp_keepalives_interval`)

func unrecognized(name string) error {
	if slices.Contains(missing, strings.ToLower(name)) {
		return pgerror.Unsupported("the setting %s", name)
	}
	return pgerror.New(pgerror.UndefinedObject, `unrecognized configuration parameter "%s"`, name)
}
