package ddl

import (
	"reflect"
	"slices"
	"strings"

	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/sequence"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (e Env) createTable(s *bind.CreateTable) error {
	o, err := e.create(catalog.Table, s.NewName)
	switch {
	case o == nil:
		return err
	case s.OnCommit != nil && !e.IsTemporary(o):
		return pgerror.New(pgerror.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables")
	case s.OnCommit != nil:
		o.OnCommit = *s.OnCommit
	}
	o.Table = &table.Descriptor{OID: o.OID, Name: o.Name, Storage: e.Catalog.NewStorage(), Unlogged: s.Unlogged}
	edited, err := e.edit(o, s.Edit)
	if err != nil {
		return err
	}
	t := edited.Table
	if err := e.put(o.WithTable(t)); err != nil || s.Rows == nil {
		return err
	}
	q := *s.Rows
	insert := &logical.Insert{Input: q.Relation, Table: t, Columns: q.Vars.Row(t)}
	for _, c := range q.Columns {
		insert.Row = append(insert.Row, c.Expr())
	}
	q.Result = logical.Result{Relation: insert}
	return e.Fill(&q)
}

func (e Env) alterTable(s *bind.AlterTable) error {
	kind := s.Kind
	if s.OnViews {
		kind = ""
	}
	switch o, err := e.lock(kind, s.Name, s.Mode, s.IfExists); {
	case o == nil:
		return err
	case o.Kind == catalog.View:
		return e.alterView(o, s.Edit)
	case o.Kind != catalog.Table:
		return s.Kind.Mismatch(o.Name)
	default:
		return e.alter(o, s.Edit)
	}
}

// createIndex takes a mode that conflicts with itself, as PostgreSQL's need not:
// here an index is a part of its table's descriptor.
func (e Env) createIndex(s *bind.CreateIndex) error {
	o, err := e.lock(catalog.Table, s.Table, lock.ShareRowExclusive, false)
	if err == nil {
		err = e.Require(e.Get(o.Parent), access.Create)
	}
	if err != nil {
		return err
	}
	if s.Name != "" {
		if free, err := e.reserve(&catalog.Object{Kind: catalog.Index, Parent: o.Parent, Name: s.Name}, s.IfNotExists); !free {
			return err
		}
	}
	return e.alter(o, s.Edit)
}

// edit applies an edit, and gives each new part its ids and a name.
func (e Env) edit(o *catalog.Object, edit bind.Edit) (*bind.Edited, error) {
	edited, err := edit(o, bind.Site{Env: e.Expr, Catalog: e.Reader, Sequences: columnSequences{e, o.Parent}})
	if err != nil {
		return nil, err
	}
	t := edited.Table
	for i := range t.Indexes {
		x := &t.Indexes[i]
		if x.OID == 0 {
			x.OID = e.Catalog.NewOID()
		}
		if x.Storage == 0 {
			x.Storage = e.Catalog.NewStorage()
		}
		if x.Global != nil && x.Global.Rows == 0 {
			x.Global = e.newGlobal()
		}
		if x.Name == "" {
			if x.Name, err = e.chooseName(o.Parent, t, keyNames(t, x), indexLabels[x.Constraint]); err != nil {
				return nil, err
			}
		}
	}
	for i, c := range t.Checks {
		if c.OID == 0 {
			t.Checks[i].OID = e.Catalog.NewOID()
		}
	}
	for i, c := range t.Columns {
		if c.DefaultOID == 0 && (c.Default != "" || c.Generated != nil) {
			t.Columns[i].DefaultOID = e.Catalog.NewOID()
		}
	}
	for _, notice := range edited.Notices {
		e.Notice(notice)
	}
	return edited, e.completeForeignKeys(o, t)
}

var indexLabels = [...]string{table.NoConstraint: "idx", table.UniqueConstraint: "key", table.PrimaryKey: "pkey"}

func keyNames(t *table.Descriptor, x *table.Index) string {
	if x.Constraint == table.PrimaryKey {
		return ""
	}
	return strings.Join(t.KeyLabels(x), "_")
}

func indexNamed(t *table.Descriptor, name string) int {
	return slices.IndexFunc(t.Indexes, func(x table.Index) bool { return x.Name == name })
}

// alter brings a locked table's descriptor, rows and indexes into line with an edit.
func (e Env) alter(o *catalog.Object, edit bind.Edit) error {
	old, err := e.Catalog.Editable(e.Table(o))
	if err != nil {
		return err
	}
	edited, err := e.edit(o.WithTable(old), edit)
	for i := 0; err == nil && i < len(edited.Retyped); i++ {
		err = e.checkRetyped(o, edited.Retyped[i])
	}
	if err != nil || edited.Rewrite == nil && reflect.DeepEqual(old, edited.Table) {
		return err
	}
	t := edited.Table
	if t.LastColumnID > old.LastColumnID {
		e.Catalog.SpendColumns(t)
	}
	if edited.Rewrite != nil {
		// CREATE UNIQUE INDEX has let readers in, whose storage is about to go.
		if _, err := e.LockOID(t.OID, lock.AccessExclusive); err != nil {
			return err
		}
		e.renewStorage(t)
		t.RewrittenBy = e.Gxid()
	}
	for i, x := range t.Indexes {
		if x.Global != nil && !slices.Contains(old.Storages(), x.Global.Rows) {
			t.Indexes[i].Global = &table.Global{Rows: x.Global.Rows, Keys: x.Global.Keys, BuiltBy: e.Gxid()}
		}
	}
	if err := e.put(o.WithTable(t)); err != nil {
		return err
	}
	if err := e.spreadPersistence(old, t); err != nil {
		return err
	}
	if err := e.dropLost(o, edited); err != nil {
		return err
	}
	if err := e.conform(old, edited); err != nil {
		return err
	}
	if err := e.buildIndexes(old, t); err != nil {
		return err
	}
	return e.validateForeignKeys(old, edited.Retyped)
}

// conform copies the rows if they need it, and settles the doubts about them.
func (e Env) conform(old *table.Descriptor, edited *bind.Edited) error {
	bare := unindexed(edited.Table)
	bare.Checks = nil // the constraints have errors of their own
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
		x := &t.Indexes[i]
		if x.Storage = e.Catalog.NewStorage(); x.Global != nil {
			x.Global = e.newGlobal()
		}
	}
	for i := range t.Columns {
		t.Columns[i].Missing = nil
	}
}

func (e Env) emptied(o *catalog.Object) *catalog.Object {
	t := o.Table.Clone()
	e.renewStorage(t)
	return o.WithTable(t)
}

func (e Env) truncate(s *bind.Truncate) error {
	var tables []*catalog.Object
	seen := map[types.OID]bool{}
	for _, name := range s.Names {
		o, err := e.lockIf(catalog.Table, name, lock.AccessExclusive, false, func(o *catalog.Object) error { return e.Require(o, access.Truncate) })
		if err != nil {
			return err
		}
		if !seen[o.OID] {
			seen[o.OID], tables = true, append(tables, o)
		}
	}
	tables, err := e.withChildren(tables, s.Cascade)
	if err != nil {
		return err
	}
	if err := e.put(lists.Map(tables, e.emptied)...); err != nil || !s.RestartIdentity {
		return err
	}
	for _, o := range tables {
		owned, err := e.lockOwned(o.OID)
		for i := 0; err == nil && i < len(owned); i++ {
			if err = e.RequireOwner(owned[i]); err == nil {
				err = e.configure(owned[i], sequence.Options{Restart: &types.Null})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
