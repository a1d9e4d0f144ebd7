// Package ddl runs CREATE, ALTER, DROP and TRUNCATE.
//
// A statement locks what it names, and then changes the catalog and the rows in
// steps, each of which sees those before it. None needs undoing after an error,
// since the transaction or its savepoint is rolled back.
package ddl

import (
	"fmt"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Session takes a statement's steps, on every node that it stands for. Each sees
// all that has committed by then, whatever the transaction's snapshot.
type Session interface {
	ChangeCatalog(catalog.Change) error
	// Run runs a query or an insert, and reports whether it gave any row.
	Run(*logical.Query) (bool, error)
	BuildIndex(d *table.Descriptor, index int) error
	Gxid() snapshot.Gxid
	Notice(*pgerror.Error)
}

// Env is what a statement runs in.
type Env struct {
	Session
	Expr    *expr.Env
	Catalog *catalog.Catalog
	Tx      *xact.Tx
}

// Define runs a statement.
func (e Env) Define(s bind.Definition) error {
	switch s := s.(type) {
	case *bind.CreateTable:
		return e.createTable(s)
	case *bind.AlterTable:
		return e.alterTable(s)
	case *bind.CreateIndex:
		return e.createIndex(s)
	case *bind.CreateSequence:
		return e.createSequence(s)
	case *bind.AlterSequence:
		return e.alterSequence(s)
	case *bind.Rename:
		return e.rename(s)
	case *bind.Drop:
		return e.drop(s)
	case *bind.Truncate:
		return e.truncate(s)
	}
	return fmt.Errorf("nothing runs a %T", s)
}

// put adds a relation, or replaces the one with its OID.
func (e Env) put(r catalog.Relation) error {
	change := catalog.Change{Add: []catalog.Relation{r}}
	if e.Catalog.FindOID(e.Tx, r.OID()).OID() != 0 {
		change.Remove = []types.OID{r.OID()}
	}
	return e.ChangeCatalog(change)
}

// kindOf returns the kind of what has a name in r, or "" if r is zero.
func kindOf(r catalog.Relation, name string) bind.RelationKind {
	switch {
	case r.Sequence != nil:
		return bind.SequenceKind
	case r.Table == nil:
		return ""
	case r.Table.Name == name:
		return bind.TableKind
	}
	return bind.IndexKind
}

// lock locks a relation of a kind, or of any if that is "". With ifExists, it
// gives notice of a missing one and returns zero.
func (e Env) lock(kind bind.RelationKind, name string, mode lock.Mode, ifExists bool) (catalog.Relation, error) {
	r, err := e.Catalog.LockName(e.Expr.Context, e.Tx, name, mode)
	switch found := kindOf(r, name); {
	case err != nil:
		return r, err
	case found == "":
		return r, e.unless(ifExists, pgerror.New(pgerror.UndefinedTable, `relation "%s" does not exist`, name))
	case kind != "" && found != kind:
		return catalog.Relation{}, kind.Mismatch(name)
	}
	return r, nil
}

func (e Env) lockOID(oid types.OID, mode lock.Mode) (catalog.Relation, error) {
	return e.Catalog.LockOID(e.Expr.Context, e.Tx, oid, mode)
}

// reserve reports whether a new relation can have a name.
func (e Env) reserve(name string, ifNotExists bool) (bool, error) {
	taken, err := e.Catalog.Reserve(e.Expr.Context, e.Tx, name)
	if taken && err == nil {
		return false, e.unless(ifNotExists, catalog.Exists(name))
	}
	return err == nil, err
}

// unless returns the error, or only gives notice of it if the statement allows for it.
func (e Env) unless(allowed bool, err *pgerror.Error) error {
	if !allowed {
		return err
	}
	e.Notice(bind.Skipping(err))
	return nil
}

// chooseName reserves a name for an index or a sequence of t, which takes the
// place of any table with its OID.
func (e Env) chooseName(t *table.Descriptor, columns, label string) (string, error) {
	own := map[string]bool{t.Name: true}
	for _, x := range t.Indexes {
		own[x.Name] = true
	}
	for _, c := range t.Checks {
		own[c.Name] = true
	}
	for attempt := 0; ; attempt++ {
		name := bind.MakeName(t.Name, columns, label, attempt)
		if own[name] {
			continue
		}
		taken, err := e.Catalog.Reserve(e.Expr.Context, e.Tx, name)
		freed := label != sequenceLabel && e.Catalog.Find(e.Tx, name).OID() == t.OID // by a dropped index
		if !taken || freed || err != nil {
			return name, err
		}
	}
}

// rename, like PostgreSQL's, lets ALTER TABLE and ALTER INDEX name any relation.
func (e Env) rename(s *bind.Rename) error {
	var kind bind.RelationKind
	mode := lock.AccessExclusive
	switch {
	case s.Kind == bind.SequenceKind:
		kind = s.Kind
	case s.Kind == bind.IndexKind && kindOf(e.Catalog.Find(e.Tx, s.Name), s.Name) == bind.IndexKind:
		kind, mode = s.Kind, lock.ShareUpdateExclusive
	}
	r, err := e.lock(kind, s.Name, mode, s.IfExists)
	if r.OID() == 0 {
		return err
	}
	if _, err := e.reserve(s.NewName, false); err != nil {
		return err
	}
	if r.Sequence != nil {
		renamed := *r.Sequence
		renamed.Name = s.NewName
		return e.put(catalog.Relation{Sequence: &renamed})
	}
	t := r.Table.Clone()
	if x := indexNamed(t, s.Name); x >= 0 {
		t.Indexes[x].Name = s.NewName
	} else {
		t.Name = s.NewName
	}
	return e.put(catalog.Relation{Table: t})
}
