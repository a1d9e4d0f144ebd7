package expr

// Every node is evaluated for a selection of its input's rows, and gives a
// dense vector with one value for each. Only a Column looks at the selection;
// kernels never do. A conditional passes each arm the rows that reach it, so no
// other row can raise an error there. Selections ascend.

import (
	"errors"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// maxVectorBytes bounds one node's result, well within a Span's offsets.
const maxVectorBytes = 512 << 20

// Evaluator evaluates one expression, on one goroutine at a time. It can be
// reused for any number of runs. Each result lasts until the next call.
type Evaluator struct {
	call
	args []Evaluator
	// uniform is set if all rows have the same value.
	uniform bool
	// usesSession is set if any part of the whole expression does.
	usesSession bool
	values      []types.Value // one row of the arguments
	repeats     *repeats      // may be nil
	*buffers
}

// buffers are made when a node first sees a batch, which most never do.
type buffers struct {
	out      vector.Vector
	view     vector.Vector // shares an argument's slices, and is never written
	repeated vector.Vector // of a uniform node
	vectors  []*vector.Vector
	selected vector.Selection
	split    split
	set      *valueSet
}

// Compile returns an evaluator of e.
func Compile(e *Expr) *Evaluator {
	v := new(Evaluator)
	v.compile(e, NeedsSession(e))
	v.findRepeats()
	return v
}

func (v *Evaluator) compile(e *Expr, usesSession bool) {
	v.usesSession = usesSession
	v.expr, v.uniform = e, e.Op != Column && ownVolatility(e) != Volatile
	v.args = make([]Evaluator, len(e.Args))
	for i, arg := range e.Args {
		v.args[i].compile(arg, usesSession)
		v.uniform = v.uniform && v.args[i].uniform
	}
	if e.Op == Call {
		v.values = make([]types.Value, len(e.Args))
	}
}

var oneRow = vector.Batch{Rows: 1}

// Scalar evaluates an expression that refers to no column.
func (v *Evaluator) Scalar(env *Env) (types.Value, error) {
	switch v.expr.Op {
	case Const:
		return v.expr.Value, nil
	case Param:
		return env.Params[v.expr.Index], nil
	case Call:
		for i := range v.args {
			var err error
			if v.values[i], err = v.args[i].Scalar(env); err != nil {
				return types.Null, err
			}
		}
		v.env = env
		x, err := v.invoke(v.expr.function())
		if len(x.Bytes) > ampleBytes && err == nil {
			err = v.charge(len(x.Bytes))
		}
		return x, err
	default:
		out, err := v.compute(env, &oneRow, v.begin(env, &oneRow, nil))
		if err != nil {
			return types.Null, err
		}
		return out.Value(0), nil
	}
}

// invoke applies f to v.values.
func (v *Evaluator) invoke(f *function) (types.Value, error) {
	if !f.takesNulls {
		for i := range v.values {
			if v.values[i].Null {
				return types.Null, nil
			}
		}
	}
	return f.body(&v.call, v.values)
}

// Eval returns the value for each row of in. The result may be a column of in,
// and must not be changed.
func (v *Evaluator) Eval(env *Env, in *vector.Batch) (*vector.Vector, error) {
	out, err := v.TryEval(env, in)
	if errors.Is(err, errTooMany) {
		return v.evalInPieces(env, in)
	}
	return out, err
}

// begin readies v for a batch, and returns sel, or nil if sel has every row.
func (v *Evaluator) begin(env *Env, in *vector.Batch, sel vector.Selection) vector.Selection {
	if v.buffers == nil {
		v.buffers = &buffers{selected: vector.Selection{}}
	}
	v.env = env
	if len(sel) == in.Rows {
		return nil
	}
	return sel
}

func (v *Evaluator) eval(env *Env, in *vector.Batch, sel vector.Selection) (*vector.Vector, error) {
	n := sel.Count(in.Rows)
	if v.expr.Op == Column && n == in.Rows {
		return in.Columns[v.expr.Index], nil
	}
	sel = v.begin(env, in, sel)
	switch {
	case n == 0:
		v.out.Reset(v.expr.Type.Kind)
		return &v.out, nil
	case v.uniform:
		x, err := v.Scalar(env)
		if err != nil {
			return nil, err
		}
		if v.repeated.Len() != n || !identical(x, v.repeated.Value(0)) {
			v.repeated.Repeat(v.expr.Type.Kind, x, n)
		}
		return &v.repeated, nil
	}
	if out, err := v.onceEach(env, in, sel); out != nil || err != nil {
		return out, err
	}
	return v.compute(env, in, sel)
}

// compute evaluates v for one or more rows.
func (v *Evaluator) compute(env *Env, in *vector.Batch, sel vector.Selection) (*vector.Vector, error) {
	switch v.expr.Op {
	case Column:
		v.out.Select(in.Columns[v.expr.Index], sel)
		return &v.out, nil
	case And, Or:
		return &v.out, v.connective(env, in, sel)
	case Not:
		return &v.out, v.not(env, in, sel)
	case In:
		return &v.out, v.in(env, in, sel)
	case Case, Switch:
		return &v.out, v.caseOf(env, in, sel)
	case Coalesce:
		return &v.out, v.coalesce(env, in, sel)
	default:
		return v.apply(env, in, sel)
	}
}

// evalArgs sets v.vectors.
func (v *Evaluator) evalArgs(env *Env, in *vector.Batch, sel vector.Selection) (err error) {
	v.vectors = vector.Sized(v.vectors, len(v.args))
	for i := range v.args {
		if v.vectors[i], err = v.args[i].eval(env, in, sel); err != nil {
			return err
		}
	}
	return nil
}

func (v *Evaluator) apply(env *Env, in *vector.Batch, sel vector.Selection) (*vector.Vector, error) {
	if err := v.evalArgs(env, in, sel); err != nil {
		return nil, err
	}
	f, n := v.expr.function(), sel.Count(in.Rows)
	switch {
	case f.relabels:
		v.view = *v.vectors[0]
		v.view.Kind = v.expr.Type.Kind
		return &v.view, nil
	case f.comparison != 0:
		v.out.Resize(types.Bool, n)
		clear(v.out.Ints)
		for _, i := range v.compare(f.comparison, v.vectors[0], v.vectors[1]) {
			v.out.Ints[i] = 1
		}
	case f.kernel == nil || !v.runKernel(f, n):
		return &v.out, v.applyByRow(f, n)
	}
	if !f.takesNulls {
		for _, arg := range v.vectors {
			addNulls(&v.out, arg)
		}
	}
	return &v.out, nil
}

func (v *Evaluator) runKernel(f *function, n int) bool {
	v.out.Resize(v.expr.Type.Kind, n)
	return f.kernel(&v.call, &v.out, v.vectors)
}

func (v *Evaluator) applyByRow(f *function, n int) error {
	v.out.Reset(v.expr.Type.Kind)
	ints, strings := v.out.Form == types.Ints && v.out.Kind != types.Numeric, v.out.Form == types.Bytes
	for row := range n {
		hasNull := false
		for i, arg := range v.vectors {
			arg.Load(row, &v.values[i])
			hasNull = hasNull || v.values[i].Null
		}
		if hasNull && !f.takesNulls {
			v.out.AppendNull()
			continue
		}
		// The usual results go in field by field, since copying a Value costs as much as many a body.
		switch x, err := f.body(&v.call, v.values); {
		case err != nil:
			return err
		case ints && !x.Null:
			v.out.AppendInt(x.Int)
		case strings && !x.Null && len(v.out.Data)+len(x.Bytes) <= ampleBytes:
			v.out.AppendBytes(x.Bytes)
		default:
			if err := v.appendResult(x); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendBounded(out *vector.Vector, x types.Value) error {
	if len(out.Data)+len(x.Bytes) > maxVectorBytes {
		return pgerror.New(pgerror.ProgramLimitExceeded, "the values of one batch of rows exceed %d MB", maxVectorBytes>>20)
	}
	out.Append(x)
	return nil
}

// addNulls makes out NULL wherever arg is.
func addNulls(out, arg *vector.Vector) {
	if len(out.Nulls) == 0 {
		out.Nulls = append(out.Nulls, arg.Nulls...)
		return
	}
	for i, null := range arg.Nulls {
		out.Nulls[i] = bit(out.Nulls[i])|bit(null) != 0
	}
}

// bit compiles to a flag read, so loops that count with it do not branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
