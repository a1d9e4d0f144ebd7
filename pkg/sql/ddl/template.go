package ddl

import (
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// copier makes the copies of a database's objects, which refer to one another.
type copier struct {
	Env
	oids map[types.OID]types.OID
}

// oid returns that of a copy. What is built in is not copied.
func (c copier) oid(original types.OID) types.OID {
	if _, given := c.oids[original]; !given {
		if o := c.Get(original); original == 0 || o != nil && catalog.IsSystemSchema(o.Parent) {
			return original
		}
		c.oids[original] = c.Catalog.NewOID()
	}
	return c.oids[original]
}

// copyDatabase fills a new database from a vacant one.
func (e Env) copyDatabase(from, to types.OID) error {
	var originals, copies []*catalog.Object
	for _, schema := range e.Catalog.Children(e.Tx, from, catalog.Schema) {
		if schema.Temporary {
			continue
		}
		originals = append(originals, schema)
		for _, kind := range []catalog.Kind{catalog.Type, catalog.Sequence, catalog.Table, catalog.View} {
			originals = append(originals, e.Catalog.Children(e.Tx, schema.OID, kind)...)
		}
	}
	c := copier{e, map[types.OID]types.OID{from: to}}
	for _, o := range originals {
		c.oid(o.OID) // in the order of their age
	}
	for _, o := range originals {
		copies = append(copies, c.object(*o))
	}
	err := e.ChangeCatalog(catalog.Change{Add: copies})
	for i := 0; err == nil && i < len(copies); i++ {
		if copies[i].Kind == catalog.Table {
			err = e.copyRows(originals[i].Table, copies[i].Table)
		}
	}
	return err
}

func (c copier) object(o catalog.Object) *catalog.Object {
	o.OID, o.Parent = c.oid(o.OID), c.oid(o.Parent)
	o.MemberOIDs, o.Defaults = slices.Clone(o.MemberOIDs), slices.Clone(o.Defaults)
	for i, oid := range o.MemberOIDs {
		o.MemberOIDs[i] = c.oid(oid)
	}
	for i, d := range o.Defaults {
		o.Defaults[i].OID = c.oid(d.OID)
	}
	switch o.Kind {
	case catalog.Table:
		o.Table = c.table(o.Table)
	case catalog.Sequence:
		d := *o.Sequence
		d.OID, d.Owner.Table, d.Storage, d.Initial = o.OID, c.oid(d.Owner.Table), c.Catalog.NewStorage(), c.Catalog.Counters.Position(o.Sequence)
		o.Sequence = &d
	case catalog.View:
		v := *o.View
		v.Columns, v.Pins = c.columns(v.Columns), c.pins(v.Pins)
		o.View = &v
	}
	return &o
}

func (c copier) table(t *table.Descriptor) *table.Descriptor {
	t = t.Clone()
	t.OID, t.Columns, t.RewrittenBy = c.oid(t.OID), c.columns(t.Columns), 0
	for i, column := range t.Columns {
		if f := column.Generated; f != nil {
			t.Columns[i].Generated = &table.Formula{Text: f.Text, Pins: c.pins(f.Pins)}
		}
	}
	for i, x := range t.Indexes {
		t.Indexes[i].OID = c.oid(x.OID)
		t.Indexes[i].ChangeFormulas(func(f *table.Formula) { f.Pins, f.Type = c.pins(f.Pins), c.typeOf(f.Type) })
	}
	for i, check := range t.Checks {
		t.Checks[i].OID, t.Checks[i].Pins = c.oid(check.OID), c.pins(check.Pins)
	}
	for i, k := range t.ForeignKeys {
		t.ForeignKeys[i].OID, t.ForeignKeys[i].Parent, t.ForeignKeys[i].Index = c.oid(k.OID), c.oid(k.Parent), c.oid(k.Index)
	}
	c.renewStorage(t)
	return t
}

func (c copier) columns(columns []table.Column) []table.Column {
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].DefaultOID, columns[i].Pins, columns[i].Type = c.oid(column.DefaultOID), c.pins(column.Pins), c.typeOf(column.Type)
	}
	return columns
}

func (c copier) typeOf(t types.Type) types.Type {
	if enum := c.Get(t.EnumOID()); enum != nil {
		t.Shape = types.EnumType(c.oid(enum.OID), enum.Name, enum.Members).Shape
	}
	return t
}

func (c copier) pins(pins []table.Pin) []table.Pin {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		pins[i].OID, pins[i].Key = c.oid(pin.OID), c.oid(pin.Key)
	}
	return pins
}

func (e Env) copyRows(from, to *table.Descriptor) error {
	row := make([]*expr.Expr, len(from.Columns))
	for i, c := range from.Columns {
		row[i] = expr.NewColumn(i, c.Type)
	}
	if err := e.conform(from, &bind.Edited{Table: to, Rewrite: row}); err != nil {
		return err
	}
	return e.buildIndexes(from, to)
}
