package system

// Databases, schemas, relations and their columns.
//
// An OID need only be unique within its catalog. So a table's row type, a view's
// rule and an index's constraint have the OID of the relation.

import (
	"fmt"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/sql/bind"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

var relationKinds = []catalog.Kind{catalog.Table, catalog.Index, catalog.Sequence, catalog.View}

type database struct {
	OID, DatDBA                 types.OID
	DatName                     string
	DatIsTemplate, DatAllowConn bool
	DatACL                      []string
}

func (s *Source) databases(add func(database)) {
	for o := range s.objects(catalog.Database) {
		add(database{o.OID, o.Owner, o.Name, catalog.IsTemplate(o.OID), o.OID != catalog.BareTemplate, s.Names.ACLItems(o)})
	}
}

type namespace struct {
	OID, NspOwner types.OID
	NspName       string
	NspACL        []string
}

func (s *Source) namespaces(add func(namespace)) {
	for o := range s.objects(catalog.Schema) {
		add(namespace{o.OID, o.Owner, o.Name, s.Names.ACLItems(o)})
	}
}

type initialPrivileges struct {
	ObjOID, ClassOID types.OID
	PrivType         byte
	InitPrivs        []string
}

// initialPrivileges keeps pg_dump from dumping those of what is built in.
func (s *Source) initialPrivileges(add func(initialPrivileges)) {
	for o := range s.objects(catalog.Schema, catalog.View) {
		if catalog.IsSystemSchema(o.OID) || catalog.IsSystemSchema(o.Parent) {
			add(initialPrivileges{o.OID, addressOf(o).catalog, 'i', s.Names.ACLItems(o)})
		}
	}
}

type class struct {
	OID, RelNamespace, RelType, RelOwner, RelAM, RelFileNode types.OID
	RelName                                                  string
	RelHasIndex, RelHasRules, RelHasTriggers                 bool
	RelPersistence, RelKind, RelReplIdent                    byte
	RelNAtts, RelChecks                                      int
	RelACL, RelOptions                                       []string
}

func relkind(o *catalog.Object) byte {
	switch {
	case o.Kind == catalog.Table || o.Kind == catalog.View && o.View.AsTable:
		return 'r'
	case o.Kind == catalog.View:
		return 'v'
	default:
		return choose[byte](o.Kind == catalog.Index, 'i', 'S')
	}
}

func (s *Source) classes(add func(class)) {
	for o := range s.objects(relationKinds...) {
		c := class{
			OID: o.OID, RelName: o.Name, RelNamespace: o.Parent, RelOwner: o.Owner, RelKind: relkind(o), RelNAtts: len(o.Columns()),
			RelPersistence: choose[byte](s.schemaOf(o).Temporary, 't', 'p'), RelReplIdent: 'n', RelACL: s.Names.ACLItems(o),
		}
		switch t := o.Table; o.Kind {
		case catalog.Table:
			c.RelType, c.RelAM, c.RelFileNode, c.RelReplIdent = o.OID, heapMethod, types.OID(t.Storage), 'd'
			c.RelHasIndex, c.RelNAtts, c.RelChecks = len(t.Indexes) > 0, int(t.LastColumnID), len(t.Checks)
			if c.RelHasTriggers = s.hasTriggers(o); s.ShowsDistribution {
				c.RelOptions = []string{bind.DistributionOption + "=" + distributionText(t)}
			}
		case catalog.Index:
			c.RelAM, c.RelFileNode, c.RelNAtts = btreeMethod, types.OID(indexOf(o).Storage), len(indexOf(o).Key)
		case catalog.Sequence:
			c.RelFileNode = types.OID(o.Sequence.Storage)
		default:
			c.RelType, c.RelHasRules = o.OID, o.View.Text != ""
			if o.View.Barrier {
				c.RelOptions = append(c.RelOptions, "security_barrier=true")
			}
			if o.View.Invoker {
				c.RelOptions = append(c.RelOptions, "security_invoker=true")
			}
		}
		add(c)
	}
}

// withEstimates returns pg_class with reltuples, which changes while the catalog does not.
func (s *Source) withEstimates(classes *vector.Batch) *vector.Batch {
	rows, estimates := &vector.Batch{Rows: classes.Rows, Columns: slices.Clone(classes.Columns)}, vector.New(types.Float4)
	for _, oid := range rows.Columns[0].Ints {
		estimate := -1.0
		if o := s.listing.Get(types.OID(oid)); o.Table != nil && s.Names.Sees(s.listing.Get(o.Whole())) {
			estimate = s.Session.EstimatedRows(o.Table)
		}
		estimates.Append(types.Value{Float: float64(float32(estimate))})
	}
	rows.Columns[slices.IndexFunc(relationNamed("pg_class").View.Columns, func(c table.Column) bool { return c.Name == "reltuples" })] = estimates
	return rows
}

type attribute struct {
	AttRelID, AttTypID, AttCollation              types.OID
	AttName                                       string
	AttNum                                        heap.ColumnID
	AttLen                                        int16
	AttStatTarget, AttNDims, AttTypMod            int32
	AttAlign, AttStorage, AttIdentity             byte
	AttByVal, AttNotNull, AttHasDef, AttIsDropped bool
}

var identityLetters = [...]byte{table.IdentityByDefault: 'd', table.IdentityAlways: 'a'}

func attributeOf(o *catalog.Object, c table.Column) attribute {
	l := layoutOf(c.Type.Kind)
	return attribute{
		AttRelID: o.OID, AttName: c.Name, AttNum: c.ID, AttTypID: c.Type.OID(), AttTypMod: c.Type.Typmod(), AttStatTarget: -1,
		AttLen: l.TypLen, AttByVal: l.TypByVal, AttAlign: l.TypAlign, AttStorage: l.TypStorage, AttCollation: l.TypCollation,
		AttNDims: choose[int32](c.Type.Kind.IsArray(), 1, 0), AttNotNull: c.NotNull, AttHasDef: hasDefault(c), AttIdentity: identityLetters[c.Identity],
	}
}

func hasDefault(c table.Column) bool { return c.Default != "" && c.Identity == table.NoIdentity }

func (s *Source) attributes(add func(attribute)) {
	for o := range s.objects(relationKinds...) {
		if o.Kind == catalog.Index {
			labels := o.Table.KeyLabels(indexOf(o))
			for i, k := range indexOf(o).Key {
				add(attributeOf(o, table.Column{ID: heap.ColumnID(i + 1), Name: labels[i], Type: o.Table.KeyColumn(k).Type}))
			}
			continue
		}
		var last heap.ColumnID
		addDropped := func(until heap.ColumnID) {
			for last < until {
				last++
				a := attributeOf(o, table.Column{ID: last, Name: fmt.Sprintf("........pg.dropped.%d........", last), Type: types.Int4.Type()})
				a.AttTypID, a.AttStatTarget, a.AttIsDropped = 0, 0, true
				add(a)
			}
		}
		for _, c := range o.Columns() {
			addDropped(c.ID - 1)
			add(attributeOf(o, c))
			last = c.ID
		}
		if o.Kind == catalog.Table {
			addDropped(o.Table.LastColumnID)
		}
	}
}

type columnDefault struct {
	OID, AdRelID types.OID
	AdNum        heap.ColumnID
	AdBin        string
}

func (s *Source) defaults(add func(columnDefault)) {
	for o := range s.objects(catalog.Table) {
		for _, c := range o.Table.Columns {
			if hasDefault(c) {
				add(columnDefault{c.DefaultOID, o.OID, c.ID, expressionHandle(o, c.DefaultOID)})
			}
		}
	}
}

type sequenceRow struct {
	SeqRelID, SeqTypID                               types.OID
	SeqStart, SeqIncrement, SeqMax, SeqMin, SeqCache int64
	SeqCycle                                         bool
}

func (s *Source) sequences(add func(sequenceRow)) {
	for o := range s.objects(catalog.Sequence) {
		d := o.Sequence
		add(sequenceRow{o.OID, d.Kind.OID(), d.Start, d.Increment, d.Max, d.Min, d.Cache, d.Cycle})
	}
}

type rule struct {
	OID, EvClass types.OID
	EvAction     string
}

func (s *Source) rules(add func(rule)) {
	for o := range s.objects(catalog.View) {
		if o.View.Text != "" {
			add(rule{o.OID, o.OID, expressionHandle(o, o.OID)})
		}
	}
}
