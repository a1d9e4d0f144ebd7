package table

import (
	"reflect"

	"drupe/pkg/heap"
	"drupe/pkg/types"
)

// Pin holds what a name or a literal in stored SQL meant when it was stored, so
// that no renaming and no setting changes that.
type Pin struct {
	Offset int32     // in the text
	OID    types.OID // of the relation or the type that it needs, if any

	// These describe a relation as it was. Key is its primary key, if a GROUP BY
	// relies on that.
	Schema, Name string         `json:",omitempty"`
	Columns      []PinnedColumn `json:",omitempty"`
	Key          types.OID      `json:",omitempty"`

	// Kind and Value are what a literal was read as. The name of a type has a Kind too.
	Kind  types.Kind  `json:",omitzero"`
	Value types.Value `json:",omitzero"`
}

// PinnedColumn is a column under the name that stored SQL knows it by.
type PinnedColumn struct {
	ID   heap.ColumnID
	Name string
	Used bool
}

// Columns returns those that a check uses.
func (c Check) Columns() (ids []heap.ColumnID) {
	for _, column := range c.Pins[0].Columns {
		ids = append(ids, column.ID)
	}
	return ids
}

// SameTest reports whether two checks of a table are written alike, and mean the same.
func (c Check) SameTest(other Check) bool {
	return c.Expression == other.Expression && reflect.DeepEqual(c.Pins, other.Pins)
}
