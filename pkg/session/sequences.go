package session

import (
	"slices"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/snapshot"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// sequences is what a session remembers of those that it has used. No rollback undoes it.
type sequences struct {
	used   map[types.OID]*usedSequence
	latest *usedSequence // of the last nextval
	kept   int           // by the last search for dropped ones
}

type usedSequence struct {
	*sequence.Descriptor
	counter   *sequence.Counter
	temporary bool
	// locked is when the descriptor was locked and read, so that a statement does so only once.
	locked moment
	rights access.Privileges // of the role, at that moment

	current    int64
	hasCurrent bool
}

// moment changes between any two statements, and between two fetches from a portal.
type moment struct {
	tx       *xact.Tx
	command  snapshot.CommandID
	received int64
}

func (s *Session) lockSequence(oid types.OID, mode lock.Mode) (*catalog.Object, error) {
	if err := sequence.CheckNode(s.host.Content); err != nil {
		return nil, err
	}
	names := s.reader()
	switch o, err := names.LockOID(oid, mode); {
	case err != nil:
		return nil, err
	case o == nil:
		return nil, sequence.Gone(oid)
	case o.Kind != catalog.Sequence:
		return nil, catalog.Sequence.Mismatch(o.Name)
	default:
		return o, names.CheckAccess(o)
	}
}

// useSequence asks for one of the privileges.
func (s *Session) useSequence(oid types.OID, needed access.Privileges) (*usedSequence, error) {
	u, err := s.refreshSequence(oid)
	if err == nil && u.rights&needed == 0 {
		return nil, denied("permission denied for sequence %s", u.Name)
	}
	return u, err
}

func (s *Session) refreshSequence(oid types.OID) (*usedSequence, error) {
	now, u := moment{s.tx.local, s.tx.command, s.received}, s.sequences.latest
	if u == nil || u.OID != oid {
		u = s.sequences.used[oid]
	}
	if u != nil && u.locked == now {
		return u, nil
	}
	o, err := s.lockSequence(oid, lock.RowExclusive)
	if err != nil {
		return nil, err
	}
	if u == nil {
		s.forgetDroppedSequences()
		u = &usedSequence{temporary: o.Parent == s.temporary.schema}
		s.sequences.used[oid] = u
	}
	names := s.reader()
	u.rights, _ = names.Rights(o)
	if u.locked = now; u.Descriptor != o.Sequence {
		u.Descriptor, u.counter = o.Sequence, s.host.Catalog.Counters.Of(o.Sequence)
	}
	return u, nil
}

// forgetDroppedSequences looks for them whenever the number remembered has doubled.
func (s *Session) forgetDroppedSequences() {
	q := &s.sequences
	if len(q.used) < 2*q.kept {
		return
	}
	kept := map[types.OID]*usedSequence{}
	for oid, u := range q.used {
		// One that this transaction has dropped may come back.
		if s.host.Catalog.Get(s.tx.local, oid) != nil || s.host.Catalog.Get(nil, oid) != nil {
			kept[oid] = u
		}
	}
	q.used, q.kept = kept, len(kept)
}

func (f functions) NextValue(oid types.OID) (int64, error) {
	return f.next(f.useSequence(oid, access.Usage|access.Update))
}

func (f functions) NextIdentity(oid types.OID) (int64, error) { return f.next(f.refreshSequence(oid)) }

func (f functions) next(u *usedSequence, err error) (int64, error) {
	if err == nil && !u.temporary {
		err = f.checkWritable("nextval()")
	}
	if err != nil {
		return 0, err
	}
	value, err := u.counter.Next(u.Descriptor)
	if err == nil {
		u.current, u.hasCurrent, f.sequences.latest = value, true, u
	}
	return value, err
}

func (f functions) SetValue(oid types.OID, value int64, called bool) error {
	u, err := f.useSequence(oid, access.Update)
	if err == nil && !u.temporary {
		err = f.checkWritable("setval()")
	}
	if err == nil {
		err = u.counter.Set(u.Descriptor, sequence.Position{Last: value, Called: called})
	}
	if err == nil && called {
		u.current, u.hasCurrent = value, true
	}
	return err
}

func (f functions) CurrentValue(oid types.OID) (int64, error) {
	u, err := f.useSequence(oid, access.Usage|access.Select)
	if err != nil {
		return 0, err
	}
	if !u.hasCurrent {
		return 0, pgerror.New(pgerror.ObjectNotInPrerequisiteState, `currval of sequence "%s" is not yet defined in this session`, u.Name)
	}
	return u.current, nil
}

func (f functions) LastValue() (int64, error) {
	u := f.sequences.latest
	if u == nil || f.host.Catalog.Get(f.tx.local, u.OID) == nil {
		return 0, pgerror.New(pgerror.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	return f.CurrentValue(u.OID)
}

func (f functions) SequencePosition(oid types.OID) (last int64, called bool, err error) {
	o, err := f.lockSequence(oid, lock.AccessShare)
	if err != nil {
		return 0, false, err
	}
	p := f.host.Catalog.Counters.Position(o.Sequence)
	return p.Last, p.Called, nil
}

func (f functions) SerialSequence(tableName, column string) (string, error) {
	t, err := f.relation(tableName)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(t.Columns(), func(c table.Column) bool { return c.Name == column })
	if i < 0 {
		return "", pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, column, t.Name)
	}
	names := f.reader()
	for _, o := range f.host.Catalog.Children(f.tx.local, t.OID, catalog.Sequence) {
		if o.Sequence.Owner.Column == t.Columns()[i].ID {
			return names.FullName(o).Quoted(), nil
		}
	}
	return "", nil
}
