package system

// information_schema, which shows only what the user has to do with.

import (
	"iter"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (s *Source) shown(kinds ...catalog.Kind) iter.Seq[*catalog.Object] {
	return func(yield func(*catalog.Object) bool) {
		for o := range s.objects(kinds...) {
			if s.Names.CheckAccess(o) == nil && s.Names.Sees(o) && !yield(o) {
				return
			}
		}
	}
}

type standardSchema struct {
	CatalogName, SchemaName string
	SchemaOwner             *string
}

func (s *Source) standardSchemas(add func(standardSchema)) {
	for o := range s.shown(catalog.Schema) {
		add(standardSchema{s.Names.Database(), o.Name, s.ownerName(o)})
	}
}

type tableName struct{ TableCatalog, TableSchema, TableName string }

func (s *Source) nameOf(o *catalog.Object) tableName {
	return tableName{s.Names.Database(), s.schemaOf(o).Name, o.Name}
}

// writable says which of a relation's columns a statement can write, or is nil if none.
func (s *Source) writable(o *catalog.Object) []bool {
	if o.Kind == catalog.Table {
		return slices.Repeat([]bool{true}, max(1, len(o.Table.Columns)))
	}
	return s.printer(false).Writable(o)
}

type standardTable struct {
	tableName
	TableType        string
	IsInsertableInto bool
}

func (s *Source) standardTables(add func(standardTable)) {
	for o := range s.shown(catalog.Table, catalog.View) {
		kind := choose(relkind(o) == 'v', "VIEW", "BASE TABLE")
		add(standardTable{s.nameOf(o), choose(s.schemaOf(o).Temporary, "LOCAL TEMPORARY", kind), s.writable(o) != nil})
	}
}

type standardView struct {
	tableName
	ViewDefinition                *string
	IsUpdatable, IsInsertableInto bool
}

func (s *Source) standardViews(add func(standardView)) {
	for o := range s.shown(catalog.View) {
		if writable := s.writable(o) != nil; relkind(o) == 'v' {
			add(standardView{s.nameOf(o), choose(s.Names.Owns(o), s.text(s.viewText(o, false)), nil), writable, writable})
		}
	}
}

type viewTable struct {
	tableName
	ViewCatalog, ViewSchema, ViewName string
}

func (s *Source) viewTables(add func(viewTable)) {
	for o := range s.shown(catalog.View) {
		view, seen := s.nameOf(o), map[types.OID]bool{}
		for _, pin := range o.View.Pins {
			if used := s.listing.Get(pin.OID); pin.Kind == types.Unknown && used != nil && !seen[pin.OID] {
				seen[pin.OID] = true
				add(viewTable{s.nameOf(used), view.TableCatalog, view.TableSchema, view.TableName})
			}
		}
	}
}

type standardColumn struct {
	tableName
	measures
	ColumnName, DataType, UDTCatalog, UDTSchema, UDTName               string
	OrdinalPosition                                                    heap.ColumnID
	DTDIdentifier                                                      int
	IsGenerated                                                        string
	ColumnDefault, IdentityGeneration, GenerationExpression            *string
	IdentityStart, IdentityIncrement, IdentityMaximum, IdentityMinimum *int64
	IsNullable, IsIdentity, IdentityCycle, IsUpdatable                 bool
}

// measures are what the standard asks of a type's size.
type measures struct {
	CharacterMaximumLength, CharacterOctetLength                             *int
	NumericPrecision, NumericPrecisionRadix, NumericScale, DatetimePrecision *int
}

func measuresOf(t types.Type) (m measures) {
	const maxCharacterBytes, maxStringBytes = 4, 1 << 30
	switch precision, scale := t.Digits(); t.Kind {
	case types.Text, types.Varchar, types.Bpchar:
		length, given := t.Length()
		m.CharacterMaximumLength, m.CharacterOctetLength = choose(given, &length, nil), new(choose(given, length*maxCharacterBytes, maxStringBytes))
	case types.Int2, types.Int4, types.Int8:
		m.NumericPrecision, m.NumericPrecisionRadix, m.NumericScale = new(8*int(t.Kind.Size())), new(2), new(0)
	case types.Float4, types.Float8:
		m.NumericPrecision, m.NumericPrecisionRadix = new(choose(t.Kind == types.Float4, 24, 53)), new(2)
	case types.Numeric:
		if m.NumericPrecisionRadix = new(10); t.Mod != 0 {
			m.NumericPrecision, m.NumericScale = &precision, &scale
		}
	case types.Date:
		m.DatetimePrecision = new(0)
	case types.Time, types.Timetz, types.Timestamp, types.Timestamptz, types.Interval:
		m.DatetimePrecision = &scale
	}
	return m
}

func (s *Source) standardColumns(add func(standardColumn)) {
	for o := range s.shown(catalog.Table, catalog.View) {
		name, writable := s.nameOf(o), s.writable(o)
		for i, c := range o.Columns() {
			row := standardColumn{
				tableName: name, measures: measuresOf(c.Type), ColumnName: c.Name, OrdinalPosition: c.ID, DTDIdentifier: int(c.ID),
				DataType: c.Type.Kind.String(), UDTCatalog: name.TableCatalog, UDTSchema: catalog.SystemSchemaName, UDTName: c.Type.Kind.Name(),
				IsNullable: !c.NotNull, IsUpdatable: writable != nil && writable[i],
			}
			if enum := s.listing.Get(c.Type.EnumOID()); enum != nil {
				row.DataType, row.UDTSchema, row.UDTName = "USER-DEFINED", s.schemaOf(enum).Name, choose(c.Type.Kind.IsArray(), "_", "")+enum.Name
			}
			if c.Type.Kind.AsArray().IsArray() {
				row.DataType = "ARRAY"
			}
			if row.IsGenerated = choose(c.Generated != nil, "ALWAYS", "NEVER"); c.Generated != nil {
				row.GenerationExpression = s.text(s.Expression(expressionHandle(o, c.DefaultOID), false))
			} else if hasDefault(c) {
				row.ColumnDefault = s.text(s.Expression(expressionHandle(o, c.DefaultOID), false))
			} else if c.Identity != table.NoIdentity {
				d := s.listing.Get(c.Pins[0].OID).Sequence
				row.IsIdentity, row.IdentityGeneration = true, new(choose(c.Identity == table.IdentityAlways, "ALWAYS", "BY DEFAULT"))
				row.IdentityStart, row.IdentityIncrement, row.IdentityMaximum, row.IdentityMinimum = &d.Start, &d.Increment, &d.Max, &d.Min
				row.IdentityCycle = d.Cycle
			}
			add(row)
		}
	}
}

type standardSequence struct {
	SequenceCatalog, SequenceSchema, SequenceName, DataType string
	NumericPrecision                                        *int
	StartValue, MinimumValue, MaximumValue, Increment       int64
	CycleOption                                             bool
}

func (s *Source) standardSequences(add func(standardSequence)) {
	for o := range s.shown(catalog.Sequence) {
		if d := o.Sequence; !d.Owner.Identity {
			add(standardSequence{
				s.Names.Database(), s.schemaOf(o).Name, o.Name, d.Kind.String(), measuresOf(d.Kind.Type()).NumericPrecision,
				d.Start, d.Min, d.Max, d.Increment, d.Cycle,
			})
		}
	}
}
