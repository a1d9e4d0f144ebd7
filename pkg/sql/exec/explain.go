package exec

import (
	"cmp"
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
)

// forecast knows those of a plan's parameters that can be had without running it.
type forecast struct {
	env     Env
	unknown map[int]bool
}

// Senders returns a function that says how many segments a fragment of the plan
// would run on. It runs no query, and calls no volatile function.
func Senders(p *plan.Plan, env *Env) func(*plan.Dispatch) int {
	f := &forecast{env: *env, unknown: map[int]bool{}}
	if preset, ok := p.Root.(*plan.Preset); ok {
		f.env.Params = slices.Concat(env.Params[:preset.First], make([]types.Value, preset.Count))
		for i := range preset.Count {
			f.unknown[preset.First+i] = true
		}
		for _, s := range preset.Settings {
			if v, ok := s.Query.(*plan.Values); ok && len(v.Rows) == 1 {
				f.set(s.Params, v.Rows[0])
			}
		}
	}
	return f.senders
}

func (f *forecast) set(params []int, values []*expr.Expr) {
	for i, param := range params {
		if !f.hidden(values[i]) {
			value, err := expr.Compile(values[i]).Scalar(&f.env.Env)
			f.env.Params[param], f.unknown[param] = value, err != nil
		}
	}
}

// hidden reports whether only a run can tell the value of e.
func (f *forecast) hidden(e *expr.Expr) bool {
	e = cmp.Or(expr.AsElements(e), e)
	return expr.IsVolatile(e) || expr.Contains(e, func(e *expr.Expr) bool { return e.Op == expr.Param && f.unknown[e.Index] })
}

func (f *forecast) senders(n *plan.Dispatch) int {
	if n.Pin != nil && n.Pin.Entries != nil {
		return mostSegments(&n.Pin.Entries.Dispatch)
	}
	if n.Pin == nil || !slices.ContainsFunc(slices.Concat(n.Pin.Values...), f.hidden) {
		if segments, err := newTargets(nil, n).pinned(&f.env); err == nil {
			return max(1, len(segments))
		}
	}
	if n.Single {
		return 1
	}
	return mostSegments(n)
}

// mostSegments takes each of a pin's keys to be on a segment of its own.
func mostSegments(n *plan.Dispatch) int {
	keys := 1
	for _, values := range n.Pin.Values {
		if slices.ContainsFunc(values, func(e *expr.Expr) bool { return expr.AsElements(e) != nil }) {
			return n.Segments
		}
		keys = min(keys*max(1, len(values)), n.Segments)
	}
	return keys
}
