package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// keyedInput is an input with a column for each of its keys. So a key is evaluated
// once for a row, however often that is spilled.
type keyedInput struct {
	input   operator
	columns []types.Type
	keys    []int
	view    vector.Batch
}

func (r *run) keyed(n plan.Node) keyedInput {
	return keyedInput{input: r.compile(n), columns: n.Types()}
}

const noGuard = -1

// compute returns a column for each expression, and adds those that the input lacks.
// They are evaluated only where the guard's column is true.
func (k *keyedInput) compute(r *run, exprs []*expr.Expr, guard int) (positions []int) {
	all := columnsAt(0, k.columns)
	for _, e := range exprs {
		if e.Op == expr.Column {
			positions = append(positions, e.Index)
			continue
		}
		if guard != noGuard {
			e = &expr.Expr{Op: expr.Case, Type: e.Type, Args: []*expr.Expr{all[guard], e, expr.NewConst(e.Type, types.Null)}}
		}
		positions, all = append(positions, len(all)), append(all, e)
	}
	if len(all) > len(k.columns) {
		k.input, k.columns = r.project(k.input, all), typesOf(all)
	}
	return positions
}

// keysOf returns the key columns of some of the input's rows.
func (k *keyedInput) keysOf(b *vector.Batch) *vector.Batch {
	k.view.Rows, k.view.Columns = b.Rows, k.view.Columns[:0]
	for _, c := range k.keys {
		k.view.Columns = append(k.view.Columns, b.Columns[c])
	}
	return &k.view
}

func (k *keyedInput) close() {
	clear(k.view.Columns)
	k.input.close()
}

// columnsAt refers to columns that lie side by side.
func columnsAt(first int, columns []types.Type) (exprs []*expr.Expr) {
	for i, t := range columns {
		exprs = append(exprs, expr.NewColumn(first+i, t))
	}
	return exprs
}

func typesOf(exprs []*expr.Expr) (columns []types.Type) {
	for _, e := range exprs {
		columns = append(columns, e.Type)
	}
	return columns
}
