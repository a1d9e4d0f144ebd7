package ddl

import (
	"slices"

	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

func (e Env) newGlobal() *table.Global {
	return &table.Global{Rows: e.Catalog.NewStorage(), Keys: e.Catalog.NewStorage()}
}

// buildIndexes fills the storage that a table's indexes did not have before.
func (e Env) buildIndexes(old, t *table.Descriptor) (err error) {
	had := old.Storages()
	for i, x := range t.Indexes {
		if x.Global != nil && !slices.Contains(had, x.Global.Rows) && err == nil {
			err = e.buildEntries(t, i)
		}
		if !slices.Contains(had, x.Storage) && err == nil {
			err = e.BuildIndex(t, i)
		}
	}
	return err
}

// buildEntries has the segments send each other their keys, and look for duplicates
// among those that they get.
func (e Env) buildEntries(t *table.Descriptor, i int) error {
	entries, q := t.Entries(i), &logical.Query{}
	scan := q.Vars.Scan(unindexed(t))
	conditions, entry := logical.Entry(t, i, scan.Columns)
	q.Relation = &logical.Insert{Input: logical.Where(scan, conditions...), Table: unindexed(entries), Row: entry, Columns: q.Vars.Row(entries)}
	if _, err := e.Run(q); err != nil {
		return err
	}
	return e.BuildIndex(entries, 0)
}

// unindexed returns a table whose indexes are not built yet.
func unindexed(t *table.Descriptor) *table.Descriptor {
	t = t.Clone()
	t.Indexes = nil
	return t
}
