package session

import (
	"slices"

	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/parse"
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
	counter *sequence.Counter
	// locked is when the descriptor was locked and read, so that a statement does so only once.
	locked moment

	current    int64
	hasCurrent bool
}

// moment changes between any two statements, and between two fetches from a portal.
type moment struct {
	tx       *xact.Tx
	command  snapshot.CommandID
	received int64
}

func (s *Session) lockSequence(oid types.OID, mode lock.Mode) (*sequence.Descriptor, error) {
	if err := sequence.CheckNode(s.host.Content); err != nil {
		return nil, err
	}
	r, err := s.host.Catalog.LockOID(s.interrupts.ctx, s.tx.local, oid, mode)
	if r.Sequence != nil || err != nil {
		return r.Sequence, err
	}
	if name := (functions{s}).RelationName(oid); name != "" {
		return nil, bind.SequenceKind.Mismatch(parse.QualifiedName(name)[0])
	}
	return nil, sequence.Gone(oid)
}

func (s *Session) useSequence(oid types.OID) (*usedSequence, error) {
	now, u := moment{s.tx.local, s.tx.command, s.received}, s.sequences.latest
	if u == nil || u.OID != oid {
		u = s.sequences.used[oid]
	}
	if u != nil && u.locked == now {
		return u, nil
	}
	d, err := s.lockSequence(oid, lock.RowExclusive)
	if err != nil {
		return nil, err
	}
	if u == nil {
		s.forgetDroppedSequences()
		u = &usedSequence{}
		s.sequences.used[oid] = u
	}
	if u.locked = now; u.Descriptor != d {
		u.Descriptor, u.counter = d, s.host.Catalog.Counters.Of(d)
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
		if s.host.Catalog.FindOID(s.tx.local, oid).OID() != 0 || s.host.Catalog.FindOID(nil, oid).OID() != 0 {
			kept[oid] = u
		}
	}
	q.used, q.kept = kept, len(kept)
}

func (f functions) NextValue(oid types.OID) (int64, error) {
	u, err := f.useSequence(oid)
	if err == nil {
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
	u, err := f.useSequence(oid)
	if err == nil {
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
	u, err := f.useSequence(oid)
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
	if u == nil || f.host.Catalog.FindOID(f.tx.local, u.OID).Sequence == nil {
		return 0, pgerror.New(pgerror.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	return f.CurrentValue(u.OID)
}

func (f functions) SequencePosition(oid types.OID) (last int64, called bool, err error) {
	d, err := f.lockSequence(oid, lock.AccessShare)
	if err != nil {
		return 0, false, err
	}
	p := f.host.Catalog.Counters.Position(d)
	return p.Last, p.Called, nil
}

func (f functions) SerialSequence(tableName, column string) (string, error) {
	name, err := relationName(tableName)
	if err != nil {
		return "", err
	}
	t := f.host.Catalog.Find(f.tx.local, name).Table
	if t == nil || t.Name != name {
		return "", undefinedRelation(name)
	}
	i := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == column })
	if i < 0 {
		return "", pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, column, name)
	}
	for _, d := range f.host.Catalog.OwnedBy(f.tx.local, t.OID) {
		if d.Owner.Column == t.Columns[i].ID {
			return "public." + parse.QuoteName(d.Name), nil
		}
	}
	return "", nil
}

// Sequence implements bind.Catalog.
func (b binding) Sequence(name string) types.OID {
	d := b.host.Catalog.Find(b.tx.local, name).Sequence
	if d == nil {
		return 0
	}
	b.planned.fleeting = true
	return d.OID
}
