package catalog

import (
	"maps"

	"drupe/pkg/heap"
	"drupe/pkg/sequence"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Relation is a table with its indexes, or a sequence. It is zero if there is neither.
type Relation struct {
	Table    *table.Descriptor    `json:",omitempty"`
	Sequence *sequence.Descriptor `json:",omitempty"`
}

// OID returns the id by which the relation is locked, or zero.
func (r Relation) OID() types.OID {
	switch {
	case r.Table != nil:
		return r.Table.OID
	case r.Sequence != nil:
		return r.Sequence.OID
	}
	return 0
}

// Names returns the relation's own name, and then those of its indexes.
func (r Relation) Names() []string {
	if r.Sequence != nil {
		return []string{r.Sequence.Name}
	}
	names := []string{r.Table.Name}
	for _, x := range r.Table.Indexes {
		names = append(names, x.Name)
	}
	return names
}

func (r Relation) storages() []heap.StorageID {
	if r.Sequence != nil {
		return []heap.StorageID{r.Sequence.Storage}
	}
	return r.Table.Storages()
}

type entry struct {
	Relation
	row heap.RowID
}

// directory finds the same entries in three ways. In a draft, a zero entry
// hides a committed one.
type directory struct {
	byOID     map[types.OID]entry
	byName    map[string]entry
	byStorage map[heap.StorageID]entry
}

func newDirectory() directory {
	return directory{map[types.OID]entry{}, map[string]entry{}, map[heap.StorageID]entry{}}
}

// put files e under every key of r, and returns a function that undoes it.
func (d directory) put(r Relation, e entry) (undo func()) {
	undoOID, undoNames, undoStorages := put(d.byOID, e, r.OID()), put(d.byName, e, r.Names()...), put(d.byStorage, e, r.storages()...)
	return func() { undoOID(); undoNames(); undoStorages() }
}

func put[K comparable](m map[K]entry, e entry, keys ...K) (undo func()) {
	before := map[K]entry{}
	for _, k := range keys {
		if old, found := m[k]; found {
			before[k] = old
		}
		m[k] = e
	}
	return func() {
		for _, k := range keys {
			delete(m, k)
		}
		maps.Copy(m, before)
	}
}

func (d directory) merge(draft directory) {
	merge(d.byOID, draft.byOID)
	merge(d.byName, draft.byName)
	merge(d.byStorage, draft.byStorage)
}

func merge[K comparable](m, draft map[K]entry) {
	for k, e := range draft {
		if m[k] = e; e.OID() == 0 {
			delete(m, k)
		}
	}
}
