package catalog

import (
	"drupe/pkg/heap"
	"drupe/pkg/types"
)

type entry struct {
	*Object
	row     heap.RowID
	initial bool // every node starts with it, and it has no row
}

// directory finds the same entries in four ways. In a draft, a zero entry
// hides a committed one.
type directory struct {
	byOID        map[types.OID]entry
	byName       map[key]entry
	byStorage    map[heap.StorageID]entry
	byConstraint map[types.OID]entry
	// users has the objects that depend on each. A draft's may list too many.
	users map[types.OID]map[types.OID]bool
}

func newDirectory() directory {
	return directory{
		byOID: map[types.OID]entry{}, byName: map[key]entry{}, byStorage: map[heap.StorageID]entry{},
		byConstraint: map[types.OID]entry{}, users: map[types.OID]map[types.OID]bool{},
	}
}

func byOID(d *directory) map[types.OID]entry        { return d.byOID }
func byConstraint(d *directory) map[types.OID]entry { return d.byConstraint }
func byName(d *directory) map[key]entry             { return d.byName }

// put files e under every key of o and of its parts, and returns what undoes that.
func (d *directory) put(o *Object, e entry) (undo []func()) {
	for _, id := range o.storages() {
		undo = append(undo, put(d.byStorage, id, e))
	}
	for _, oid := range o.constraintOIDs() {
		undo = append(undo, put(d.byConstraint, oid, e))
	}
	if e.Object != nil {
		d.link(o)
	}
	for _, part := range o.withParts() {
		if e.Object != nil {
			e.Object = part
		}
		undo = append(undo, put(d.byOID, part.OID, e))
		for _, k := range part.keys() {
			undo = append(undo, put(d.byName, k, e))
		}
	}
	return undo
}

func put[K comparable](m map[K]entry, k K, e entry) (undo func()) {
	old, found := m[k]
	m[k] = e
	return func() {
		if m[k] = old; !found {
			delete(m, k)
		}
	}
}

func (d *directory) link(o *Object) {
	for _, dependency := range o.Dependencies() {
		on := dependency.On.OID
		if d.users[on] == nil {
			d.users[on] = map[types.OID]bool{}
		}
		d.users[on][o.OID] = true
	}
}

func (d *directory) unlink(o *Object) {
	for _, dependency := range o.Dependencies() {
		on := dependency.On.OID
		if delete(d.users[on], o.OID); len(d.users[on]) == 0 {
			delete(d.users, on)
		}
	}
}

func (d *directory) merge(draft *directory) {
	for oid, e := range draft.byOID {
		if old := d.byOID[oid]; old.isWhole() {
			d.unlink(old.Object)
		}
		if e.isWhole() {
			d.link(e.Object)
		}
	}
	merge(d.byOID, draft.byOID)
	merge(d.byConstraint, draft.byConstraint)
	merge(d.byName, draft.byName)
	merge(d.byStorage, draft.byStorage)
}

func (e entry) isWhole() bool { return e.Object != nil && e.Whole() == e.OID }

func merge[K comparable](m, draft map[K]entry) {
	for k, e := range draft {
		if m[k] = e; e.Object == nil {
			delete(m, k)
		}
	}
}
