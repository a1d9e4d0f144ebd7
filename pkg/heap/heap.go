// Package heap stores versioned rows.
package heap

import "drupe/pkg/types"

// StorageID names the rows of one table until it is truncated or dropped.
type StorageID uint64

// ColumnID names a column for as long as its table exists.
type ColumnID uint16

// Bound tells a scan that its caller wants only rows whose value in a column
// lies between Min and Max, inclusive; a NULL leaves that end open. The scan
// skips pages that hold no such row, and filters nothing else.
type Bound struct {
	Column   int // a position among the scan's columns
	Min, Max types.Value
}
