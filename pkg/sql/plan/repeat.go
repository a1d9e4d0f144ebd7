package plan

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
)

// Repeats reports whether one run can do the work of many that differ in their
// parameters: the plan only inserts a fixed number of rows, and reads no table.
func (p *Plan) Repeats() bool {
	root := p.Root
	if preset, ok := root.(*Preset); ok && !slices.ContainsFunc(preset.Settings, varies) {
		root = preset.Input
	}
	returns := len(root.Types()) > 0
	if f, ok := root.(*Followed); ok && lists.All(f.Steps, insertsEntries) {
		root = f.Input
	}
	n, ok := root.(*Scatter)
	return ok && !returns && !n.Placed && !n.Addressed && listedRows(n.Input) > 0
}

func insertsEntries(s Step) bool {
	n, ok := s.Node.(*Scatter)
	return ok && n.Table.Indexed != ""
}

// varies reports whether a setting might differ between two runs of a transaction.
func varies(s Setting) bool {
	list, ok := s.Query.(*Values)
	return !ok || slices.ContainsFunc(slices.Concat(list.Rows...), func(e *expr.Expr) (varies bool) {
		expr.Walk(e, func(e *expr.Expr) { varies = varies || e.Op == expr.Param })
		return varies || expr.VolatilityOf(e) == expr.Volatile
	})
}

// listedRows returns the number of rows that n gives, if they are those of a VALUES
// list, and otherwise zero.
func listedRows(node Node) int {
	switch n := node.(type) {
	case *Check, *Project:
		return listedRows(n.Inputs()[0])
	case *Values:
		return len(n.Rows)
	default:
		return 0
	}
}
