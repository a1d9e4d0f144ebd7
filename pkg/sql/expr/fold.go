package expr

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// fold is the simple way to define an aggregate: rows are taken one at a time,
// in order, into a string of bytes. It runs in one stage, and is NULL for no
// rows. Unless it takes NULLs, it skips the rows whose first argument is one.
type fold struct {
	// step returns the state after one more row. The state is nil before the
	// first, and step may change it or append to it.
	step func(c *call, state []byte, args []types.Value) ([]byte, error)
	// finish leaves the state alone. The result may share its bytes, or c.buf.
	finish func(c *call, state []byte) (types.Value, error)
}

// fold declares an aggregate.
func (r *registry) fold(name string, args signature, result types.Kind, f fold) *function {
	return r.aggregate(name, args, result, aggregation{mindsOrder: true, accumulate: func(a *Aggregate) Accumulator {
		return &folder{fold: f, call: call{expr: newCall(a.Func, a.Type, a.Args...)}, row: make([]types.Value, len(a.Args))}
	}})
}

func (r *registry) declareStringAgg() {
	for _, k := range []types.Kind{types.Text, types.Bytea} {
		r.fold("string_agg", signature{k, k}, k, fold{
			step: func(_ *call, state []byte, a []types.Value) ([]byte, error) {
				if state != nil {
					state = append(state, a[1].Bytes...)
				}
				return append(state, a[0].Bytes...), checkLength(int64(len(state) + len(a[0].Bytes)))
			},
			finish: func(_ *call, state []byte) (types.Value, error) { return types.Value{Bytes: state}, nil },
		})
	}
}

// oneStage completes the accumulator of an aggregate that is not Splittable.
type oneStage struct{}

func (oneStage) Merge([]int32, int, []*vector.Vector) error { panic("the aggregate has one stage") }
func (oneStage) States(int, int, []*vector.Vector) error    { panic("the aggregate has one stage") }

// folder runs a fold.
type folder struct {
	oneStage
	fold
	call       call
	row        []types.Value
	states     [][]byte
	stateBytes int
}

func (f *folder) Size() int       { return 24*len(f.states) + f.stateBytes }
func (f *folder) Grow(groups int) { f.states = grown(f.states, groups) }

func (f *folder) Reset(env *Env) {
	clear(f.states)
	f.call.env, f.states, f.stateBytes = env, f.states[:0], 0
}

func (f *folder) Add(groups []int32, rows int, args []*vector.Vector) error {
	skipsNulls := !f.call.expr.function().takesNulls
	for i := range rows {
		if skipsNulls && args[0].IsNull(i) {
			continue
		}
		for j := range f.row {
			f.row[j] = args[j].Value(i)
		}
		g := groupOf(groups, i)
		state, err := f.step(&f.call, f.states[g], f.row)
		switch {
		case err != nil:
			return err
		case len(state) > maxVectorBytes:
			return pgerror.New(pgerror.ProgramLimitExceeded, "the result of %s exceeds %d MB", f.call.expr.function().name, maxVectorBytes>>20)
		case state == nil:
			state = []byte{}
		}
		f.stateBytes += cap(state) - cap(f.states[g])
		f.states[g] = state
	}
	return nil
}

func (f *folder) Results(from, to int, out *vector.Vector) error {
	return fillResults(out, f.call.expr.Type.Kind, from, to, func(g int) (types.Value, error) {
		if f.states[g] == nil {
			return types.Null, nil
		}
		return f.finish(&f.call, f.states[g])
	})
}
