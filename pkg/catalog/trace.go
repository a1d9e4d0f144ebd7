package catalog

// A plan is good for as long as each look-up that made it gives the same answer.
// Those that found nothing count too, since a new table can hide an old one. They
// are only repeated after the catalog has changed.

import (
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/types"
)

// Trace is what a Reader has looked up and locked.
type Trace struct {
	path    Path
	version uint64 // of the catalog, when the answers were last known to hold
	oids    map[types.OID]*Object
	names   map[key]*Object
	torn    bool // one question has had two answers
	locks   []lock.Lock
	locked  map[lock.Lock]bool

	// WritesTemporary and WritesPermanent say what it locked for more than reading.
	WritesTemporary, WritesPermanent bool
}

// StartTrace gives r a new Trace.
func (r *Reader) StartTrace() {
	r.Trace = &Trace{
		path: r.Path, version: r.Catalog.version.Load(),
		oids: map[types.OID]*Object{}, names: map[key]*Object{}, locked: map[lock.Lock]bool{},
	}
}

func remember[K comparable](t *Trace, answers map[K]*Object, k K, o *Object) {
	if earlier, asked := answers[k]; asked && earlier != o {
		t.torn = true
	}
	answers[k] = o
}

func (t *Trace) addLock(l lock.Lock, temporary bool) {
	if !t.locked[l] {
		t.locked[l], t.locks = true, append(t.locks, l)
	}
	if l.Mode > lock.AccessShare {
		t.WritesTemporary, t.WritesPermanent = t.WritesTemporary || temporary, t.WritesPermanent || !temporary
	}
}

// Taken returns the locks, in the order in which they were taken.
func (t *Trace) Taken() []lock.Lock { return t.locks }

// Locks reports whether the trace has a lock on a relation.
func (t *Trace) Locks(oid types.OID) bool {
	return slices.ContainsFunc(t.locks, func(l lock.Lock) bool { return l.Object == lock.Table(oid) })
}

// Repeat takes a trace's locks again, and reports whether its answers still hold.
func (r *Reader) Repeat(t *Trace) (bool, error) {
	if t.torn || t.path.Temp != r.Path.Temp || t.path.Role != r.Path.Role || t.path.User != r.Path.User || !slices.Equal(t.path.Search, r.Path.Search) {
		return false, nil
	}
	for _, l := range t.locks {
		if !r.holds(t) { // or it might wait for what the statement no longer names
			return false, nil
		}
		if err := r.Tx.Lock(r.Ctx, l); err != nil {
			return false, err
		}
	}
	return r.holds(t), nil
}

func (r *Reader) holds(t *Trace) bool {
	version := r.Catalog.version.Load()
	if version == t.version {
		return true
	}
	for oid, o := range t.oids {
		if r.Catalog.Get(r.Tx, oid) != o {
			return false
		}
	}
	for k, o := range t.names {
		if r.Catalog.named(r.Tx, k) != o {
			return false
		}
	}
	t.version = version
	return true
}
