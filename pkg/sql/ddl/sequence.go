package ddl

import (
	"cmp"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const sequenceLabel = "seq"

func (e Env) createSequence(s *bind.CreateSequence) error {
	if free, err := e.reserve(s.Name, s.IfNotExists); !free {
		return err
	}
	return e.redefine(sequence.Descriptor{OID: e.Catalog.NewOID(), Name: s.Name}, s.SequenceOptions)
}

// alterSequence takes a mode that keeps nextval out.
func (e Env) alterSequence(s *bind.AlterSequence) error {
	r, err := e.lock(bind.SequenceKind, s.Name, lock.ShareRowExclusive, s.IfExists)
	if r.Sequence == nil {
		return err
	}
	return e.redefine(*r.Sequence, s.SequenceOptions)
}

func (e Env) redefine(d sequence.Descriptor, o bind.SequenceOptions) error {
	if o.OwnedBy == nil {
		return e.configure(d, o.Options)
	}
	if d.Owner.Identity {
		return pgerror.New(pgerror.FeatureNotSupported, "cannot change ownership of identity sequence").
			WithDetail(`Sequence "%s" is linked to table "%s".`, d.Name, e.Catalog.FindOID(e.Tx, d.Owner.Table).Table.Name)
	}
	d.Owner = sequence.Owner{}
	if name := *o.OwnedBy; name.Table != "" {
		r, err := e.lock(bind.TableKind, name.Table, lock.AccessShare, false)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(r.Table.Columns, func(c table.Column) bool { return c.Name == name.Column })
		if i < 0 {
			return pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name.Column, name.Table)
		}
		d.Owner = sequence.Owner{Table: r.Table.OID, Column: r.Table.Columns[i].ID}
	}
	return e.configure(d, o.Options)
}

// configure applies options to a sequence that is new or locked, and stores it.
func (e Env) configure(d sequence.Descriptor, o sequence.Options) error {
	if err := sequence.CheckNode(e.Expr.Content); err != nil {
		return err
	}
	if d.Storage == 0 || o != (sequence.Options{}) {
		d.Initial, d.Storage = e.Catalog.Counters.Position(&d), e.Catalog.NewStorage()
		if err := d.Configure(o); err != nil {
			return err
		}
	}
	return e.put(catalog.Relation{Sequence: &d})
}

func everySequence(*sequence.Descriptor) bool { return true }

// lockOwned locks some of the sequences that a locked table owns.
func (e Env) lockOwned(owner types.OID, pick func(*sequence.Descriptor) bool) (owned []*sequence.Descriptor, err error) {
	for _, d := range e.Catalog.OwnedBy(e.Tx, owner) {
		if !pick(d) {
			continue
		}
		r, err := e.lockOID(d.OID, lock.AccessExclusive)
		if err != nil {
			return nil, err
		}
		if d = r.Sequence; d != nil && d.Owner.Table == owner && pick(d) { // it may have changed meanwhile
			owned = append(owned, d)
		}
	}
	return owned, nil
}

// columnSequences is a bind.Sequences.
type columnSequences struct{ Env }

func (e columnSequences) Use(name string) (types.OID, error) {
	oid, err := e.Expr.Session.RelationOID(name)
	if err != nil {
		return 0, err
	}
	r, err := e.lockOID(oid, lock.AccessShare)
	if err == nil && r.Sequence == nil {
		err = bind.SequenceKind.Mismatch(name)
	}
	return oid, err
}

func (e columnSequences) Create(t *table.Descriptor, owner table.Column, name string, o sequence.Options) (_ types.OID, err error) {
	if name == "" {
		name, err = e.chooseName(t, owner.Name, sequenceLabel)
	}
	if err != nil {
		return 0, err
	}
	d := sequence.Descriptor{
		OID: e.Catalog.NewOID(), Name: name,
		Owner: sequence.Owner{Table: t.OID, Column: owner.ID, Identity: owner.Identity != table.NoIdentity},
	}
	return d.OID, e.configure(d, o)
}

func (e columnSequences) Alter(oid types.OID, o sequence.Options) error {
	r, err := e.lockOID(oid, lock.ShareRowExclusive)
	if r.Sequence == nil {
		return cmp.Or[error](err, sequence.Gone(oid))
	}
	return e.configure(*r.Sequence, o)
}
