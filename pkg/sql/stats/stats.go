// Package stats describes the rows of tables, for the planner.
//
// Nothing is stored and nothing runs in the background. When the planner asks for
// a table that the Cache lacks, or that has changed much, each node takes a Survey
// of a few dozen pages, and Describe combines those.
package stats

import "drupe/pkg/vector"

// Table is what is known of a table's rows. Nobody changes one after sharing it.
type Table struct {
	Rows    float64  // in the whole cluster; a replicated row counts once
	Columns []Column // as in the table's descriptor
	// Sample is some rows drawn evenly from the table, with all of its columns.
	// Long strings may be cut short, and other long values NULL.
	Sample *vector.Batch
}

// Column is what is known of a column's values.
type Column struct {
	Distinct  float64 // values that are not NULL; at least one
	NullShare float64
	Bytes     float64 // that an average value takes in a vector
}
