package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/vector"
)

// runningAggregate is an aggregate over frames that start where their partition
// does. It takes each row once, and keeps none that it has taken.
type runningAggregate struct {
	windowArgs
	framer
	accumulator expr.Accumulator
	taken       extent // the rows that the accumulator has had

	views   []*vector.Vector
	result  vector.Vector
	results vector.Vector // of each different frame
	sel     vector.Selection
}

func newRunningAggregate(w *window, n *expr.WindowCall) *runningAggregate {
	a := n.Aggregate
	r := &runningAggregate{windowArgs: newWindowArgs(a.Args, a.Filter), framer: newFramer(w, n.Frame), accumulator: a.NewAccumulator()}
	for range a.Args {
		r.views = append(r.views, new(vector.Vector))
	}
	return r
}

func (r *runningAggregate) start() error {
	r.restart(0)
	return r.framer.start()
}

func (r *runningAggregate) size() int { return r.accumulator.Size() }

func (r *runningAggregate) restart(row int) {
	r.accumulator.Reset(&r.window.Env.Env)
	r.accumulator.Grow(1)
	r.taken = extent{row, row}
}

// settle takes what it can of a frame that is not complete, so as not to hold it.
func (r *runningAggregate) settle(int) (_ int, err error) {
	if r.waits && len(r.frames) == 0 {
		err = r.take(r.open)
	}
	return r.taken.to, err
}

// take brings the accumulator up to a frame.
func (r *runningAggregate) take(frame extent) error {
	if frame.from != r.taken.from {
		r.restart(frame.from)
	}
	from, to := r.index(r.taken.to), r.index(frame.to)
	if r.taken = frame; from == to {
		return nil
	}
	for i, v := range r.values.rows.Columns {
		r.views[i].Slice(v, from, to)
	}
	return r.accumulator.Add(nil, to-from, r.views)
}

func (r *runningAggregate) compute(next []place, out *vector.Vector) error {
	r.results.Reset(out.Kind)
	r.sel = r.sel[:0]
	for i, frame := range r.frames[:len(next)] {
		if i == 0 || frame != r.taken {
			if err := r.take(frame); err != nil {
				return err
			}
			if err := r.accumulator.Results(0, 1, &r.result); err != nil {
				return err
			}
			r.results.Append(r.result.Value(0))
		}
		r.sel = append(r.sel, int32(r.results.Len()-1))
	}
	r.pass(len(next))
	out.Select(&r.results, r.sel)
	return nil
}
