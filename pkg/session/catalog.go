package session

// The catalog as SQL functions and pg_catalog see it.

import (
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/system"
	"drupe/pkg/table"
)

// relation finds what a string such as public."T" names.
func (s *Session) relation(text string) (*catalog.Object, error) {
	names := s.reader()
	name, err := bind.ParseName(&names, text)
	if err != nil {
		return nil, err
	}
	o, err := names.Find(catalog.Relations, name)
	if o == nil && err == nil {
		return nil, name.Undefined()
	}
	return o, err
}

func (f functions) Schemas(implicit bool) (list []string) {
	names := f.reader()
	for _, o := range names.Schemas(implicit) {
		list = append(list, o.Name)
	}
	return list
}

// described is the session as pg_catalog shows it: a system.Session.
type described struct {
	*Session
	source system.Source
}

func (f functions) Catalog() expr.Catalog {
	d := &f.described
	d.Session, d.source = f.Session, system.Source{Session: d, Names: f.reader(), Style: f.style(), ShowsDistribution: f.settings.Values().DumpDistribution}
	d.source.Names.Browsing = true
	return &d.source
}

// Listing is the same throughout a statement. A later one keeps it if nothing that it rests on has changed.
func (d *described) Listing() *catalog.Listing {
	t, version := &d.tx, d.host.Catalog.Version()
	if l := &t.listed; l.Listing == nil || l.command != t.command && (l.version != version || l.moment != t.moment) {
		*l = listed{d.host.Catalog.Listing(t.local, t.moment, d.transactor.Sees), version, t.moment, 0}
	}
	t.listed.command = t.command
	return t.listed.Listing
}

// listed is a transaction's latest listing, with what that was made from and who used it last.
type listed struct {
	*catalog.Listing
	version uint64
	moment  *catalog.Moment
	command snapshot.CommandID
}

func (d *described) ClusterSize() int { return d.host.Segments }

func (d *described) EstimatedRows(t *table.Descriptor) float64 {
	return d.host.Statistics.Rows(t.Storage)
}

func (d *described) StoredBytes(storages []heap.StorageID) (int64, error) {
	r := d.errand()
	defer r.Fail(nil)
	return d.transactor.Measure(r, storages)
}

func (d *described) Settings() (rows []system.Setting) {
	for _, row := range d.settings.Describe() {
		rows = append(rows, system.Setting(row))
	}
	return rows
}
