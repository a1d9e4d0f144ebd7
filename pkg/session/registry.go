package session

import (
	"cmp"
	"slices"
	"sync"

	"drupe/pkg/pgerror"
	"drupe/pkg/store"
)

// idsPerNode is the size of each node's range of session ids. No two sessions of
// a cluster share an id, because the deadlock detector names lock owners by it.
const idsPerNode = 1 << 24

// SweeperID is the id of the QD's own session, which no client's has.
const SweeperID = idsPerNode - 1

// Registry holds a node's open sessions.
type Registry struct {
	base  int32
	limit int

	mu       sync.Mutex
	last     int32 // the offset from base that was given out last
	sessions map[int32]*Session
}

// NewRegistry returns a registry for at most limit sessions, which is below idsPerNode.
func NewRegistry(content store.ContentID, limit int) *Registry {
	return &Registry{base: int32(content-store.Coordinator) * idsPerNode, limit: limit, sessions: map[int32]*Session{}}
}

// Open adds the session that start makes for an unused id. It stays until its Close.
func (r *Registry) Open(start func(id int32) (*Session, error)) (*Session, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.sessions) >= r.limit {
		return nil, pgerror.New(pgerror.TooManyConnections, "sorry, too many clients already")
	}
	for taken := true; taken; _, taken = r.sessions[r.base+r.last] {
		r.last = r.last%(SweeperID-1) + 1
	}
	s, err := start(r.base + r.last)
	if err == nil {
		r.sessions[s.id] = s
	}
	return s, err
}

func (r *Registry) remove(s *Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sessions, s.id)
}

// find returns nil or a session, which may close at any moment.
func (r *Registry) find(id int32) *Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[id]
}

// Activities says what each session is doing, in the order of their ids.
func (r *Registry) Activities() []Activity {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := make([]Activity, 0, len(r.sessions))
	for _, s := range r.sessions {
		list = append(list, s.board.read())
	}
	slices.SortFunc(list, func(a, b Activity) int { return cmp.Compare(a.Settings.SessionID, b.Settings.SessionID) })
	return list
}
