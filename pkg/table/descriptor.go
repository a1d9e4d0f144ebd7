// Package table reads and writes the rows of a table on one node.
package table

import (
	"drupe/pkg/heap"
	"drupe/pkg/types"
)

// Descriptor is all that a node needs in order to read or write a table.
// Nobody changes one after sharing it.
type Descriptor struct {
	OID     types.OID
	Name    string
	Storage heap.StorageID
	Columns []Column
	Policy  Policy
}

// Column describes one column of a table.
type Column struct {
	ID      heap.ColumnID
	Name    string
	Type    types.Type
	NotNull bool
	Default string // SQL text; empty if there is none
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
}

// Types returns the type of each column.
func (d *Descriptor) Types() []types.Type {
	ts := make([]types.Type, len(d.Columns))
	for i, c := range d.Columns {
		ts[i] = c.Type
	}
	return ts
}
