package ddl

import (
	"cmp"
	"slices"

	"drupe/pkg/access"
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
	o, err := e.create(catalog.Sequence, s.NewName)
	if o == nil {
		return err
	}
	o.Sequence = &sequence.Descriptor{OID: o.OID, Name: o.Name, Unlogged: s.Unlogged}
	return e.redefine(o, s.SequenceOptions)
}

// alterSequence takes a mode that keeps nextval out.
func (e Env) alterSequence(s *bind.AlterSequence) error {
	o, err := e.lock(catalog.Sequence, s.Name, lock.ShareRowExclusive, s.IfExists)
	if o == nil {
		return err
	}
	return e.redefine(o, s.SequenceOptions)
}

func (e Env) redefine(o *catalog.Object, options bind.SequenceOptions) (err error) {
	d := *o.Sequence
	switch name := options.OwnedBy; {
	case name == nil:
	case d.Owner.Identity:
		err = e.linked(o, "cannot change ownership of identity sequence")
	case name.Column == "":
		d.Owner = sequence.Owner{}
	default:
		d.Owner, err = e.lockOwner(*name, o)
	}
	if err != nil {
		return err
	}
	return e.configure(o.WithSequence(&d), options.Options)
}

// linked refuses what cannot be done to a sequence that a column owns.
func (e Env) linked(o *catalog.Object, message string) error {
	return pgerror.New(pgerror.FeatureNotSupported, "%s", message).
		WithDetail(`Sequence "%s" is linked to table "%s".`, o.Name, e.Get(o.Sequence.Owner.Table).Name)
}

var errOtherSchema = pgerror.New(pgerror.ObjectNotInPrerequisiteState, "sequence must be in same schema as table it is linked to")

func (e Env) lockOwner(name bind.ColumnName, of *catalog.Object) (sequence.Owner, error) {
	o, err := e.lock(catalog.Table, name.Table, lock.AccessShare, false)
	if err != nil {
		return sequence.Owner{}, err
	}
	switch i := slices.IndexFunc(o.Table.Columns, func(c table.Column) bool { return c.Name == name.Column }); {
	case o.Owner != cmp.Or(of.Owner, e.Path.Role):
		return sequence.Owner{}, pgerror.New(pgerror.ObjectNotInPrerequisiteState, "sequence must have same owner as table it is linked to")
	case o.Parent != of.Parent:
		return sequence.Owner{}, errOtherSchema
	case i < 0:
		return sequence.Owner{}, pgerror.New(pgerror.UndefinedColumn, `column "%s" of relation "%s" does not exist`, name.Column, o.Name)
	default:
		return sequence.Owner{Table: o.OID, Column: o.Table.Columns[i].ID}, nil
	}
}

// configure applies options to a sequence that is new or locked, and stores it.
func (e Env) configure(o *catalog.Object, options sequence.Options) error {
	if err := sequence.CheckNode(e.Expr.Content); err != nil {
		return err
	}
	d := *o.Sequence
	if options.Unlogged != nil {
		d.Unlogged = *options.Unlogged
	}
	if d.Storage == 0 || options != (sequence.Options{}) {
		d.Initial, d.Storage = e.Catalog.Counters.Position(&d), e.Catalog.NewStorage()
		if err := d.Configure(options); err != nil {
			return err
		}
	}
	return e.put(o.WithSequence(&d))
}

// lockOwned locks the sequences that a locked table owns.
func (e Env) lockOwned(owner types.OID) (owned []*catalog.Object, err error) {
	for _, o := range e.Catalog.Children(e.Tx, owner, catalog.Sequence) {
		if o, err = e.LockOID(o.OID, lock.AccessExclusive); err != nil {
			return nil, err
		}
		if o != nil && o.Sequence.Owner.Table == owner { // it may have changed meanwhile
			owned = append(owned, o)
		}
	}
	return owned, nil
}

// spreadPersistence has a table's sequences follow its SET LOGGED or SET UNLOGGED.
func (e Env) spreadPersistence(old, t *table.Descriptor) error {
	if old.Unlogged == t.Unlogged {
		return nil
	}
	owned, err := e.lockOwned(t.OID)
	for i := 0; err == nil && i < len(owned); i++ {
		err = e.configure(owned[i], sequence.Options{Unlogged: &t.Unlogged})
	}
	return err
}

// columnSequences is the bind.Sequences of a table in a schema.
type columnSequences struct {
	env    Env
	schema types.OID
}

func (s columnSequences) Create(t *table.Descriptor, owner table.Column, name catalog.Name, options sequence.Options) (_ types.OID, err error) {
	e := s.env
	if name.Name == "" {
		name.Name, err = e.chooseName(s.schema, t, owner.Name, sequenceLabel)
	} else if schema := e.Schema(name.Schema); name.Schema != "" && (schema == nil || schema.OID != s.schema) {
		err = errOtherSchema
	}
	if err != nil {
		return 0, err
	}
	o := &catalog.Object{Kind: catalog.Sequence, OID: e.Catalog.NewOID(), Parent: s.schema, Name: name.Name}
	if old := e.Get(t.OID); old != nil {
		o.Owner = old.Owner
	}
	if err := e.Require(e.Get(s.schema), access.Create); err != nil {
		return 0, err
	}
	o.Sequence = &sequence.Descriptor{
		OID: o.OID, Name: o.Name, Unlogged: t.Unlogged,
		Owner: sequence.Owner{Table: t.OID, Column: owner.ID, Identity: owner.Identity != table.NoIdentity},
	}
	return o.OID, e.configure(o, options)
}

func (s columnSequences) Alter(oid types.OID, options sequence.Options) error {
	o, err := s.env.LockOID(oid, lock.ShareRowExclusive)
	if o == nil {
		return cmp.Or[error](err, sequence.Gone(oid))
	}
	return s.env.configure(o, options)
}
