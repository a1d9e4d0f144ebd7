package catalog

// Dependencies are not stored. Each follows from its dependent's definition, so
// the two cannot disagree.

import (
	"cmp"
	"maps"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/xact"
)

// Address names an object, or a part of it that can be dropped alone.
type Address struct {
	OID types.OID
	// Column is zero for the whole object. With Default, only its default is meant.
	Column     heap.ColumnID
	Default    bool
	Constraint string // the name of a CHECK or of a foreign key
}

// Covers reports whether dropping a also drops b, as a part of it.
func (a Address) Covers(b Address) bool {
	return a == b || a == Address{OID: b.OID} || a == Address{OID: b.OID, Column: b.Column}
}

// Dependency says that one thing cannot exist without another.
type Dependency struct {
	Dependent, On Address
	// Automatic is set if the dependent is dropped without CASCADE, and unreported.
	Automatic bool
}

// Dependencies returns what o and its parts depend on.
func (o *Object) Dependencies() []Dependency {
	self := Address{OID: o.OID}
	list := []Dependency{{Dependent: self, On: Address{OID: o.Parent}}}
	add := func(dependent Address, on types.OID, column heap.ColumnID) {
		if on != 0 {
			list = append(list, Dependency{Dependent: dependent, On: Address{OID: on, Column: column}})
		}
	}
	addPins := func(dependent Address, pins []table.Pin) {
		for _, pin := range pins {
			add(dependent, pin.OID, 0)
			add(dependent, pin.Key, 0)
			for _, c := range pin.Columns {
				if c.Used {
					add(dependent, pin.OID, c.ID)
				}
			}
		}
	}
	switch o.Kind {
	case Sequence:
		if owner := o.Sequence.Owner; owner.Table != 0 {
			list = append(list, Dependency{self, Address{OID: owner.Table, Column: owner.Column}, true})
		}
	case View:
		addPins(self, o.View.Pins)
		for _, c := range o.View.Columns {
			add(self, c.Type.EnumOID(), 0)
		}
	case Table:
		for _, c := range slices.Backward(o.Table.Columns) { // as PostgreSQL reports them
			add(Address{OID: o.OID, Column: c.ID}, c.Type.EnumOID(), 0)
		}
		for _, c := range o.Table.Columns {
			addPins(Address{OID: o.OID, Column: c.ID, Default: true}, c.Pins)
			if c.Generated != nil {
				addPins(Address{OID: o.OID, Column: c.ID}, c.Generated.Pins)
			}
		}
		for _, c := range o.Table.Checks {
			addPins(Address{OID: o.OID, Constraint: c.Name}, c.Pins)
		}
		for _, k := range o.Table.ForeignKeys {
			key := Address{OID: o.OID, Constraint: k.Name}
			add(key, k.Parent, 0)
			add(key, k.Index, 0)
			for _, id := range k.ParentColumns {
				add(key, k.Parent, id)
			}
		}
	}
	return list
}

// Dependents returns what tx sees to depend on something or on a part of it,
// oldest first. The objects in a schema depend on it.
func (c *Catalog) Dependents(tx *xact.Tx, on Address) (found []Dependency) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	candidates := slices.Collect(maps.Keys(c.committed.users[on.OID]))
	if d := c.drafts[tx]; d != nil {
		candidates = slices.AppendSeq(candidates, maps.Keys(d.users[on.OID]))
	}
	slices.Sort(candidates)
	for _, oid := range slices.Compact(candidates) {
		if e := find(c, tx, oid, byOID); e.Object != nil {
			found = append(found, slices.DeleteFunc(e.Dependencies(), func(d Dependency) bool { return !on.Covers(d.On) })...)
		}
	}
	return found
}

// Children returns the objects of a kind that tx sees to depend on one, oldest
// first: those in a schema, or the sequences that a table owns.
func (c *Catalog) Children(tx *xact.Tx, parent types.OID, kind Kind) (children []*Object) {
	for _, d := range c.Dependents(tx, Address{OID: parent}) {
		if o := c.Get(tx, d.Dependent.OID); o != nil && o.Kind == kind {
			children = append(children, o)
		}
	}
	return slices.CompactFunc(children, func(a, b *Object) bool { return a.OID == b.OID })
}

func byAge(a, b *Object) int { return cmp.Compare(a.OID, b.OID) }
