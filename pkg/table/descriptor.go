// Package table reads and writes the rows of a table on one node, and keeps
// its heap and its indexes in step.
package table

import (
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/types"
)

// Descriptor is all that a node needs in order to read or write a table.
// Nobody changes one after sharing it.
type Descriptor struct {
	OID     types.OID
	Name    string
	Storage heap.StorageID
	Columns []Column // in the order of their ids; a dropped one is simply absent
	Policy  Policy
	Indexes []Index
	Checks  []Check
	// ForeignKeys are those of which it is the child. No segment needs them.
	ForeignKeys []ForeignKey `json:",omitempty" cbor:"-"`
	// Unlogged is only shown: every table is durable.
	Unlogged bool `json:",omitempty" cbor:"-"`
	// LastColumnID is the highest ever given, since old rows keep dropped columns.
	LastColumnID heap.ColumnID
	// RewrittenBy last copied the rows to new storage, where a snapshot that does
	// not see it would find none. It is zero if nothing has.
	RewrittenBy snapshot.Gxid
	// Indexed is set if the rows are the entries of a global index. It names the table.
	Indexed string `json:"-" cbor:",omitempty"`
}

// Column describes one column of a table.
type Column struct {
	ID      heap.ColumnID
	Name    string
	Type    types.Type
	NotNull bool
	// Default is SQL text, or empty. That of an identity has one pin, for its sequence.
	Default    string
	Pins       []Pin
	DefaultOID types.OID
	Identity   Identity
	Comment    string
	// Generated makes the value from the rest of the row. It has only Text and Pins.
	Generated *Formula `json:",omitempty" cbor:"-"`
	// Missing is the value in the rows that were written before the column was
	// added, as vector.AppendValue writes it. If empty, that value is NULL.
	Missing []byte
}

// DropDefault leaves the column without a default.
func (c *Column) DropDefault() { c.Default, c.Pins, c.DefaultOID = "", nil, 0 }

// Identity says whether a column is GENERATED ... AS IDENTITY.
type Identity uint8

// The identities. The numbers are stored on disk.
const (
	NoIdentity Identity = iota
	IdentityByDefault
	IdentityAlways
)

// Index describes an ordered index.
type Index struct {
	OID        types.OID
	Name       string
	Storage    heap.StorageID
	Key        []IndexColumn
	Unique     bool
	Constraint Constraint
	Where      *Formula `json:",omitempty"` // of a partial index
	// Method is empty for btree. It is only shown: every index is a B-tree.
	Method string `json:",omitempty" cbor:"-"`
	// Global is set if rows that agree in a unique key can be on different segments.
	Global *Global `json:",omitempty"`

	Comment, ConstraintComment string
}

// IndexColumn is one column of an index's key.
type IndexColumn struct {
	Column     int      // a position in the table's Columns, or Computed
	Formula    *Formula `json:",omitempty"`
	Descending bool
	NullsFirst bool
	Class      string `json:",omitempty" cbor:"-"` // the operator class, which is only shown
}

// Constraint says whether an index was declared as a constraint, whose name it has.
type Constraint uint8

// The constraints. The numbers are stored on disk.
const (
	NoConstraint Constraint = iota
	UniqueConstraint
	PrimaryKey
)

// Check is a CHECK constraint.
type Check struct {
	OID     types.OID
	Name    string
	Comment string
	// Expression is SQL text. The first of its Pins has the columns that it uses.
	Expression string
	Pins       []Pin
	NotValid   bool // rows that are older than the constraint may break it
}

// Distribution is a way to spread rows over the segments.
type Distribution uint8

// The distributions. The numbers are stored on disk.
const (
	Hashed Distribution = iota
	Random
	Replicated
)

// Policy says which segments hold a row.
type Policy struct {
	Distribution Distribution
	Key          []int // positions in Columns, if Hashed
	// Defaulted is set if nobody chose the policy, so that a new key may replace it.
	Defaulted bool
}

// Types returns the type of each column.
func (d *Descriptor) Types() []types.Type {
	ts := make([]types.Type, len(d.Columns))
	for i, c := range d.Columns {
		ts[i] = c.Type
	}
	return ts
}

// Storages returns the table's own storage and that of each index.
func (d *Descriptor) Storages() []heap.StorageID {
	ids := []heap.StorageID{d.Storage}
	for _, x := range d.Indexes {
		if ids = append(ids, x.Storage); x.Global != nil {
			ids = append(ids, x.Global.Rows, x.Global.Keys)
		}
	}
	return ids
}

// Position returns the position of the column with an id, or -1.
func (d *Descriptor) Position(id heap.ColumnID) int {
	return slices.IndexFunc(d.Columns, func(c Column) bool { return c.ID == id })
}

// Clone returns a copy whose columns, indexes, checks and keys can be changed.
func (d *Descriptor) Clone() *Descriptor {
	c := *d
	c.Columns, c.Indexes, c.Checks = slices.Clone(d.Columns), slices.Clone(d.Indexes), slices.Clone(d.Checks)
	c.Policy.Key, c.ForeignKeys = slices.Clone(d.Policy.Key), slices.Clone(d.ForeignKeys)
	for i := range c.Indexes {
		c.Indexes[i].Key = slices.Clone(c.Indexes[i].Key)
	}
	return &c
}
