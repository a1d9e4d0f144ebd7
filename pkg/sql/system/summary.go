package system

// The views of pg_catalog that are for people to read.

import (
	"drupe/pkg/access"
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

func (s *Source) ownerName(o *catalog.Object) *string {
	if owner := s.listing.Get(o.Owner); owner != nil {
		return &owner.Name
	}
	return nil
}

type tableSummary struct {
	SchemaName, TableName string
	TableOwner            *string
	HasIndexes            bool
}

func (s *Source) tableSummaries(add func(tableSummary)) {
	for o := range s.objects(catalog.Table, catalog.View) {
		if relkind(o) == 'r' {
			add(tableSummary{s.schemaOf(o).Name, o.Name, s.ownerName(o), o.Table != nil && len(o.Table.Indexes) > 0})
		}
	}
}

type viewSummary struct {
	SchemaName, ViewName  string
	ViewOwner, Definition *string
}

func (s *Source) viewSummaries(add func(viewSummary)) {
	for o := range s.objects(catalog.View) {
		if relkind(o) == 'v' {
			add(viewSummary{s.schemaOf(o).Name, o.Name, s.ownerName(o), s.text(s.viewText(o, false))})
		}
	}
}

type indexSummary struct {
	SchemaName, TableName, IndexName string
	IndexDef                         *string
}

func (s *Source) indexSummaries(add func(indexSummary)) {
	for o := range s.objects(catalog.Index) {
		add(indexSummary{s.schemaOf(o).Name, o.Table.Name, o.Name, s.text(s.indexText(o, false))})
	}
}

type sequenceSummary struct {
	SchemaName, SequenceName                               string
	SequenceOwner                                          *string
	DataType                                               reference
	StartValue, MinValue, MaxValue, IncrementBy, CacheSize int64
	Cycle                                                  bool
	LastValue                                              *int64
}

func (s *Source) sequenceSummaries(add func(sequenceSummary)) {
	for o := range s.objects(catalog.Sequence) {
		if s.Names.CheckAccess(o) != nil {
			continue
		}
		d := o.Sequence
		at := s.Names.Catalog.Counters.Position(d)
		add(sequenceSummary{
			s.schemaOf(o).Name, o.Name, s.ownerName(o), reference{d.Kind.OID(), d.Kind.String()},
			d.Start, d.Min, d.Max, d.Increment, d.Cache, d.Cycle, choose(at.Called && s.Names.Can(o, access.Select|access.Usage), &at.Last, nil),
		})
	}
}

type policy struct {
	LocalOID    types.OID
	PolicyType  byte
	NumSegments int
	DistKey     []heap.ColumnID
}

func idsAt(t *table.Descriptor, positions []int) (ids []heap.ColumnID) {
	for _, position := range positions {
		ids = append(ids, t.Columns[position].ID)
	}
	return ids
}

func (s *Source) policies(add func(policy)) {
	for o := range s.objects(catalog.Table) {
		add(policy{o.OID, choose[byte](o.Table.Policy.Distribution == table.Replicated, 'r', 'p'), s.Session.ClusterSize(), idsAt(o.Table, o.Table.Policy.Key)})
	}
}
