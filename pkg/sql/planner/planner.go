// Package planner turns what a statement means into steps that run.
package planner

import (
	"errors"

	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/stats"
	"drupe/pkg/table"
)

// Context is what a plan depends on besides its statement.
type Context struct {
	Params int // how many the statement has
	// Segments is the number in the cluster. With none, as in utility mode,
	// everything runs on this node.
	Segments int
	// Statistics is asked only if there is a choice that depends on them.
	Statistics func(*table.Descriptor) (*stats.Table, error)
}

// Build plans a statement, and leaves it as it was.
func Build(q *logical.Query, c Context) (*plan.Plan, error) { return nil, errors.New("not yet") }
