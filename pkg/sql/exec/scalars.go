package exec

import (
	"cmp"
	"slices"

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

// appendKeys adds the values of a list that are not NULL, which equals nothing.
func (s *scalars) appendKeys(keys []types.Value, env *Env, list []*expr.Expr) ([]types.Value, error) {
	for _, e := range list {
		array := expr.AsElements(e)
		value, err := s.eval(env, cmp.Or(array, e))
		switch {
		case err != nil:
			return keys, err
		case array == nil || value.Null:
			keys = append(keys, value)
		default:
			keys = slices.AppendSeq(keys, types.ArrayOf(array.Type.Kind, value).All())
		}
	}
	return slices.DeleteFunc(keys, func(key types.Value) bool { return key.Null }), nil
}
