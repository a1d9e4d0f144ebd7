// Package catalogtest gives a test a catalog in memory.
package catalogtest

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/hashicorp/go-hclog"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Catalog is read and changed in one transaction, which never ends.
type Catalog struct {
	catalog.Reader
	t      testing.TB
	access *table.Access
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// New returns a catalog that has only its initial objects.
func New(t testing.TB) *Catalog {
	config := store.Config{FS: vfs.NewMem(), Dir: "/", Log: hclog.NewNullLogger(), Halt: func(err error) { panic(err) }}
	s := must(store.Create(config, store.Identity{Content: store.Coordinator}))
	t.Cleanup(func() { s.Close() })
	h, xacts := must(heap.Open(s)), must(xact.Open(s))
	c := &Catalog{t: t, Reader: catalog.Reader{
		Catalog: must(catalog.Open(s, h, xacts)), Ctx: t.Context(), Tx: xacts.Begin(1),
		Path: catalog.Path{Database: catalog.FirstDatabase, Search: []string{"public"}, Role: catalog.FirstSuperuser},
	}}
	c.access = &table.Access{
		Tables: &table.Tables{Store: s, Heap: h, Xacts: xacts}, Ctx: c.Ctx, Tx: c.Tx,
		View: xacts.View(c.Tx, 1, xacts.Snapshot(), snapshot.Latest),
	}
	return c
}

// Object returns a table as one of schema public.
func (c *Catalog) Object(d *table.Descriptor) *catalog.Object {
	return &catalog.Object{Kind: catalog.Table, OID: d.OID, Parent: c.Schema("public").OID, Name: d.Name, Owner: catalog.FirstSuperuser, Table: d}
}

// Put adds or replaces a table, after giving it and its indexes the OIDs and names that they lack.
func (c *Catalog) Put(d *table.Descriptor) {
	d.OID = cmp.Or(d.OID, c.Catalog.NewOID())
	for i := range d.Indexes {
		x := &d.Indexes[i]
		x.OID, x.Name = cmp.Or(x.OID, c.Catalog.NewOID()), cmp.Or(x.Name, fmt.Sprint(d.Name, "_", i))
	}
	c.access.View.Command++
	if err := c.Catalog.Apply(c.Ctx, c.access, catalog.Change{Remove: []types.OID{d.OID}, Add: []*catalog.Object{c.Object(d)}}); err != nil {
		c.t.Fatal(err)
	}
}
