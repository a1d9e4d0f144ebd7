package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

// An operator keeps no more evaluators than this for its scalars.
const maxScalarEvaluators = 1024

// scalars evaluates expressions that refer to no column. Its operator asks for
// the same ones in the same order in every run, so it finds an evaluator by
// counting. Constants and parameters, the bulk of a VALUES list, need none.
type scalars struct {
	evaluators []*expr.Evaluator
	next       int
}

// rewind starts a run.
func (s *scalars) rewind() { s.next = 0 }

// eval returns the value of e, which lasts until the next run. That of nil is
// NULL.
func (s *scalars) eval(env *Env, e *expr.Expr) (types.Value, error) {
	switch {
	case e == nil:
		return types.Null, nil
	case e.Op == expr.Const:
		return e.Value, nil
	case e.Op == expr.Param:
		return env.Params[e.Index], nil
	case s.next == maxScalarEvaluators:
		return expr.Compile(e).Scalar(&env.Env)
	case s.next == len(s.evaluators):
		s.evaluators = append(s.evaluators, expr.Compile(e))
	}
	s.next++
	return s.evaluators[s.next-1].Scalar(&env.Env)
}
