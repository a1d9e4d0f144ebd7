package table

import (
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lists"
	"drupe/pkg/types"
)

// ForeignKey is a constraint of a child table on the keys of a parent, which may be
// the same. Nobody changes its slices.
type ForeignKey struct {
	OID           types.OID
	Name, Comment string
	Columns       []heap.ColumnID

	Parent, Index types.OID
	ParentColumns []heap.ColumnID // one for each of Columns, in no order of the index's

	Full               bool // MATCH FULL
	OnUpdate, OnDelete Action
	// Cleared are the columns that OnDelete sets, if it names some.
	Cleared []heap.ColumnID

	Deferrable, Deferred bool // the latter initially
	NotValid             bool // rows that are older than the constraint may break it
}

// Action is what becomes of the rows that refer to a key that is gone. Its value is
// its letter in pg_constraint.
type Action byte

// The actions.
const (
	NoAction   Action = 'a'
	Restrict   Action = 'r'
	Cascade    Action = 'c'
	SetNull    Action = 'n'
	SetDefault Action = 'd'
)

// String returns the action as SQL spells it.
func (a Action) String() string {
	return map[Action]string{NoAction: "NO ACTION", Restrict: "RESTRICT", Cascade: "CASCADE", SetNull: "SET NULL", SetDefault: "SET DEFAULT"}[a]
}

// ForeignKey returns the one with a name, or nil.
func (d *Descriptor) ForeignKey(name string) *ForeignKey {
	if i := slices.IndexFunc(d.ForeignKeys, func(k ForeignKey) bool { return k.Name == name }); i >= 0 {
		return &d.ForeignKeys[i]
	}
	return nil
}

// DropForeignKey removes the one with a name, if there is one.
func (d *Descriptor) DropForeignKey(name string) {
	d.ForeignKeys = slices.DeleteFunc(d.ForeignKeys, func(k ForeignKey) bool { return k.Name == name })
}

// Positions is Position for each of some ids.
func (d *Descriptor) Positions(ids []heap.ColumnID) []int { return lists.Map(ids, d.Position) }

// Names returns those of some columns.
func (d *Descriptor) Names(ids []heap.ColumnID) []string {
	return lists.Map(ids, func(id heap.ColumnID) string { return d.Columns[d.Position(id)].Name })
}

// KeyOn returns the first index that makes just some columns unique, or -1.
func (d *Descriptor) KeyOn(ids []heap.ColumnID) int {
	return slices.IndexFunc(d.Indexes, func(x Index) bool {
		return x.IsKey() && len(x.Key) == len(ids) && lists.All(d.Positions(ids), func(position int) bool {
			return slices.ContainsFunc(x.Key, func(k IndexColumn) bool { return k.Column == position })
		})
	})
}
