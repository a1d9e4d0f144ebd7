package exec

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// slidingRows is the latest of a series of numbered rows.
type slidingRows struct {
	rows, spare *vector.Batch
	first       int // the number of the first row held
	sel         vector.Selection
}

func newSlidingRows(columns []types.Type) slidingRows {
	return slidingRows{rows: vector.NewBatch(columns), spare: vector.NewBatch(columns)}
}

func (s *slidingRows) reset() {
	s.rows.Reset()
	s.first = 0
}

func (s *slidingRows) value(column, row int) types.Value {
	return s.rows.Columns[column].Value(row - s.first)
}

// dropBefore may forget the rows before one. It waits until they are half of all,
// so that copying the others takes linear time.
func (s *slidingRows) dropBefore(row int) {
	n := row - s.first
	if n <= 0 || n < s.rows.Rows/2 {
		return
	}
	if s.spare.Reset(); n < s.rows.Rows {
		s.sel = s.sel.Range(n, s.rows.Rows)
		s.spare.AppendRows(s.rows, s.sel)
	}
	s.rows, s.spare, s.first = s.spare, s.rows, row
}

// windowArgs holds a call's arguments for the rows that pass its filter.
type windowArgs struct {
	exprs  projection
	values slidingRows

	filter   *expr.Evaluator // may be nil
	filtered subset
	// With a filter, passed counts the rows that passed it before each row from
	// firstRow on, and at last all of them.
	passed   []int
	firstRow int
}

func newWindowArgs(args []*expr.Expr, filter *expr.Expr) windowArgs {
	columns := make([]types.Type, len(args))
	for i, arg := range args {
		columns[i] = arg.Type
	}
	return windowArgs{exprs: newProjection(args), values: newSlidingRows(columns), filter: compileOptional(filter)}
}

func (a *windowArgs) arguments() *windowArgs { return a }

func (a *windowArgs) bytes() int { return a.values.rows.Size() + 8*len(a.passed) }

func (a *windowArgs) reset() {
	a.values.reset()
	a.passed, a.firstRow = append(a.passed[:0], 0), 0
}

func (a *windowArgs) release() {
	a.exprs.release()
	a.filtered.release()
}

func (a *windowArgs) add(env *Env, b *vector.Batch) error {
	if a.filter != nil {
		sel, err := a.filter.Select(&env.Env, b)
		if err != nil {
			return err
		}
		before, n := a.passed[len(a.passed)-1], 0
		for row := range int32(b.Rows) {
			if n < len(sel) && sel[n] == row {
				n++
			}
			a.passed = append(a.passed, before+n)
		}
		if n == 0 {
			return nil
		}
		b = a.filtered.of(b, sel)
	}
	values, err := a.exprs.eval(env, b)
	if err == nil {
		a.values.rows.AppendRows(values, nil)
	}
	return err
}

// index returns where in a.values.rows the arguments of the rows from this one on start.
func (a *windowArgs) index(row int) int {
	if a.filter != nil {
		row = a.passed[row-a.firstRow]
	}
	return row - a.values.first
}

func (a *windowArgs) dropBefore(row int) {
	if a.filter == nil {
		a.values.dropBefore(row)
	} else if n := row - a.firstRow; n > 0 && n >= len(a.passed)/2 {
		a.passed, a.firstRow = slices.Delete(a.passed, 0, n), row
		a.values.dropBefore(a.passed[0])
	}
}
