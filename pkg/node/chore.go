package node

import (
	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/session"
	"drupe/pkg/table"
)

// Chore is work other than a plan that every node does alike. One field is set,
// or the two that go together.
type Chore struct {
	Change *catalog.Change

	Table *table.Descriptor
	Index int // of Table, to be built

	Vacuum     []heap.StorageID
	Checkpoint bool

	// These have an answer. They are for Storage's methods of their names, and not for Do.
	Survey         *table.Descriptor
	Count, Measure []heap.StorageID
}

// Writes reports whether the chore is part of its transaction. One that is not
// can pass over a segment that is down.
func (c Chore) Writes() bool { return c.Change != nil || c.Table != nil }

// Do does a chore on this node.
func (s *Storage) Do(c Chore) error {
	n, a := s.node, &s.access
	switch {
	case c.Change != nil:
		return n.Catalog.Apply(a.Ctx, a, *c.Change)
	case c.Table != nil:
		return a.BuildIndex(c.Table, c.Index)
	case c.Checkpoint:
		n.Xacts.Checkpoint()
		return nil
	}
	n.Xacts.Sync() // so that the latest commits count as settled
	return n.vacuum.Round(a.Ctx, c.Vacuum)
}

// Chores is the part of a session.Transactor that is chores, given a way to have
// them done on every node that the session stands for.
type Chores func(*session.Run, Chore) error

// ChangeCatalog implements session.Transactor.
func (do Chores) ChangeCatalog(r *session.Run, change catalog.Change) error {
	return do(r, Chore{Change: &change})
}

// BuildIndex implements session.Transactor.
func (do Chores) BuildIndex(r *session.Run, d *table.Descriptor, index int) error {
	return do(r, Chore{Table: d, Index: index})
}

// Vacuum implements session.Transactor.
func (do Chores) Vacuum(r *session.Run, tables []*table.Descriptor) error {
	var c Chore
	for _, d := range tables {
		c.Vacuum = append(c.Vacuum, d.Storages()...)
	}
	return do(r, c)
}

// Checkpoint implements session.Transactor.
func (do Chores) Checkpoint(r *session.Run) error { return do(r, Chore{Checkpoint: true}) }
