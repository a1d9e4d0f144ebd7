package expr

// A part of an expression that depends on one column of strings or dates is
// evaluated only once for the rows of a batch that repeat a value.

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

type repeats struct {
	vector.Repeats
	column        int
	selected, out vector.Vector
}

// Results of findRepeats that are no column.
const (
	noColumn    = -1
	manyColumns = -2
)

// findRepeats marks the largest such parts, and returns the only column that v depends on.
func (v *Evaluator) findRepeats() (column int) {
	switch e := v.expr; {
	case e.Op == Column && (e.Type.Kind == types.Date || e.Type.Kind.Form() == types.Bytes):
		return e.Index
	case v.uniform:
		return noColumn
	case e.Op == Column || ownVolatility(e) == Volatile:
		column = manyColumns
	default:
		column = noColumn
	}
	for i := range v.args {
		if c := v.args[i].findRepeats(); column == noColumn {
			column = c
		} else if c != noColumn && c != column {
			column = manyColumns
		}
	}
	if column >= 0 && !v.isQuick() {
		for i := range v.args {
			v.args[i].repeats = nil
		}
		v.repeats = &repeats{column: column}
	}
	return column
}

// isQuick reports whether v takes no longer than finding repeats would.
func (v *Evaluator) isQuick() bool {
	switch e := v.expr; e.Op {
	case Column, And, Not:
	case Call:
		f := e.function()
		if !f.relabels && (f.comparison == 0 || e.Args[0].Type.Kind == types.Bpchar) {
			return false
		}
	default:
		return false
	}
	for i := range v.args {
		if !v.args[i].uniform && !v.args[i].isQuick() {
			return false
		}
	}
	return true
}

// onceEach is compute, but gives nil unless most of the rows are repeats.
func (v *Evaluator) onceEach(env *Env, in *vector.Batch, sel vector.Selection) (*vector.Vector, error) {
	r := v.repeats
	if r == nil {
		return nil, nil
	}
	column := in.Columns[r.column]
	if sel != nil {
		r.selected.Select(column, sel)
		column = &r.selected
	}
	if !r.Find(column) {
		return nil, nil
	}
	values, err := v.compute(env, in, toRows(r.Rows, sel))
	if err != nil {
		return nil, err
	}
	r.out.Select(values, r.Places)
	return &r.out, nil
}
