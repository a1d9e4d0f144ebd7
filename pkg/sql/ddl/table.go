package ddl

import (
	"reflect"
	"slices"
	"strings"

	"drupe/pkg/catalog"
	"drupe/pkg/lock"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (e Env) createTable(s *bind.CreateTable) error {
	if free, err := e.reserve(s.Name, s.IfNotExists); !free {
		return err
	}
	edited, err := e.edit(&table.Descriptor{OID: e.Catalog.NewOID(), Name: s.Name, Storage: e.Catalog.NewStorage()}, s.Edit)
	if err != nil {
		return err
	}
	return e.put(catalog.Relation{Table: edited.Table})
}

func (e Env) alterTable(s *bind.AlterTable) error {
	r, err := e.lock(bind.TableKind, s.Name, s.Mode, s.IfExists)
	if r.Table == nil {
		return err
	}
	return e.alter(r.Table, s.Edit)
}

// createIndex takes a mode that conflicts with itself, as PostgreSQL's need not:
// here an index is a part of its table's descriptor.
func (e Env) createIndex(s *bind.CreateIndex) error {
	r, err := e.lock(bind.TableKind, s.Table, lock.ShareRowExclusive, false)
	if err != nil {
		return err
	}
	if s.Name != "" {
		if free, err := e.reserve(s.Name, s.IfNotExists); !free {
			return err
		}
	}
	return e.alter(r.Table, s.Edit)
}

// edit applies an edit, and gives each new index its ids and a name.
func (e Env) edit(old *table.Descriptor, edit bind.Edit) (*bind.Edited, error) {
	edited, err := edit(old, e.Expr, columnSequences{e})
	if err != nil {
		return nil, err
	}
	t := edited.Table
	for i := range t.Indexes {
		x := &t.Indexes[i]
		if x.OID == 0 {
			x.OID, x.Storage = e.Catalog.NewOID(), e.Catalog.NewStorage()
		}
		if x.Name == "" {
			if x.Name, err = e.chooseName(t, keyNames(t, x), indexLabels[x.Constraint]); err != nil {
				return nil, err
			}
		}
	}
	for _, notice := range edited.Notices {
		e.Notice(notice)
	}
	return edited, nil
}

var indexLabels = [...]string{table.NoConstraint: "idx", table.UniqueConstraint: "key", table.PrimaryKey: "pkey"}

func keyNames(t *table.Descriptor, x *table.Index) string {
	if x.Constraint == table.PrimaryKey {
		return ""
	}
	names := make([]string, len(x.Key))
	for i, k := range x.Key {
		names[i] = t.Columns[k.Column].Name
	}
	return strings.Join(names, "_")
}

func indexNamed(t *table.Descriptor, name string) int {
	return slices.IndexFunc(t.Indexes, func(x table.Index) bool { return x.Name == name })
}

// alter brings a locked table's descriptor, rows and indexes into line with an edit.
func (e Env) alter(old *table.Descriptor, edit bind.Edit) error {
	old, err := e.Catalog.Editable(old)
	if err != nil {
		return err
	}
	edited, err := e.edit(old, edit)
	if err != nil || edited.Rewrite == nil && reflect.DeepEqual(old, edited.Table) {
		return err
	}
	t := edited.Table
	if t.LastColumnID > old.LastColumnID {
		e.Catalog.SpendColumns(t)
	}
	if edited.Rewrite != nil {
		// CREATE UNIQUE INDEX has let readers in, whose storage is about to go.
		if _, err := e.lockOID(t.OID, lock.AccessExclusive); err != nil {
			return err
		}
		e.renewStorage(t)
		t.RewrittenBy = e.Gxid()
	}
	if err := e.put(catalog.Relation{Table: t}); err != nil {
		return err
	}
	if err := e.conform(old, edited); err != nil {
		return err
	}
	for i, x := range t.Indexes {
		if !slices.Contains(old.Storages(), x.Storage) {
			if err := e.BuildIndex(t, i); err != nil {
				return err
			}
		}
	}
	return e.dropOwned(t.OID, edited.Cascade, func(d *sequence.Descriptor) bool {
		i := t.Position(d.Owner.Column)
		return i < 0 || d.Owner.Identity && !isIdentityOf(t.Columns[i], d)
	})
}

func isIdentityOf(c table.Column, d *sequence.Descriptor) bool {
	return c.Identity != table.NoIdentity && c.Sequences[0] == d.OID
}

// conform copies the rows if they need it, and settles the doubts about them.
func (e Env) conform(old *table.Descriptor, edited *bind.Edited) error {
	// The indexes are not built yet, and the constraints have errors of their own.
	bare := edited.Table.Clone()
	bare.Indexes, bare.Checks = nil, nil
	for i := range bare.Columns {
		bare.Columns[i].NotNull = false
	}
	if edited.Rewrite != nil {
		q := &logical.Query{}
		q.Relation = &logical.Insert{Input: q.Vars.Scan(old), Table: bare, Row: edited.Rewrite, Columns: q.Vars.Row(bare)}
		if _, err := e.Run(q); err != nil {
			return err
		}
	}
	one := expr.NewConst(types.Int8.Type(), types.IntValue(1))
	for _, doubt := range edited.Doubts {
		q := &logical.Query{}
		q.Relation = &logical.Limit{Input: &logical.Filter{Input: q.Vars.Scan(bare), Condition: doubt.Broken}, Count: one}
		switch found, err := e.Run(q); {
		case err != nil:
			return err
		case found:
			return doubt.Error
		}
	}
	return nil
}

// renewStorage empties a table and its indexes in a way that a rollback undoes.
func (e Env) renewStorage(t *table.Descriptor) {
	t.Storage = e.Catalog.NewStorage()
	for i := range t.Indexes {
		t.Indexes[i].Storage = e.Catalog.NewStorage()
	}
	for i := range t.Columns {
		t.Columns[i].Missing = nil
	}
}

func (e Env) truncate(s *bind.Truncate) error {
	var change catalog.Change
	for _, name := range s.Names {
		r, err := e.lock(bind.TableKind, name, lock.AccessExclusive, false)
		if err != nil {
			return err
		}
		emptied := r.Table.Clone()
		e.renewStorage(emptied)
		change.Remove, change.Add = append(change.Remove, emptied.OID), append(change.Add, catalog.Relation{Table: emptied})
	}
	if err := e.ChangeCatalog(change); err != nil || !s.RestartIdentity {
		return err
	}
	for _, oid := range change.Remove {
		owned, err := e.lockOwned(oid, everySequence)
		for i := 0; err == nil && i < len(owned); i++ {
			err = e.configure(*owned[i], sequence.Options{Restart: &types.Null})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
