package expr

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// valueSet holds the items of an IN list.
type valueSet struct {
	kind    types.Kind
	ints    map[int64]bool
	keys    map[string]bool // by types.AppendKey, for the other kinds
	key     []byte
	hasNull bool
	// built is the moment that the set is good for. It is zero if the set serves all.
	built moment
}

func newValueSet(kind types.Kind, size int) *valueSet {
	if kind.Form() == types.Ints && kind != types.Numeric {
		return &valueSet{kind: kind, ints: make(map[int64]bool, size)}
	}
	return &valueSet{kind: kind, keys: make(map[string]bool, size)}
}

func (s *valueSet) add(x types.Value) {
	switch {
	case x.Null:
		s.hasNull = true
	case s.ints != nil:
		s.ints[x.Int] = true
	default:
		s.key = types.AppendKey(s.key[:0], s.kind, x)
		s.keys[string(s.key)] = true
	}
}

// has reports whether the set holds a value that is not NULL.
func (s *valueSet) has(x types.Value) bool {
	if s.ints != nil {
		return s.ints[x.Int]
	}
	s.key = types.AppendKey(s.key[:0], s.kind, x)
	return s.keys[string(s.key)]
}

// lookUp sets out[i] to whether the set holds value i, unless that is NULL.
func (s *valueSet) lookUp(out []int64, values *vector.Vector) {
	if s.ints != nil {
		for i, x := range values.Ints {
			out[i] = int64(bit(s.ints[x]))
		}
		return
	}
	for i := range out {
		if !values.IsNull(i) {
			out[i] = int64(bit(s.has(values.Value(i))))
		}
	}
}

// buildSet gathers the list's uniform items, unless it has for this moment.
func (v *Evaluator) buildSet(env *Env) error {
	if v.set != nil && (v.set.built.env == nil || v.set.built == env.moment()) {
		return nil
	}
	set := newValueSet(v.kind(0), len(v.args))
	for i := 1; i < len(v.args); i++ {
		item := &v.args[i]
		if item.expr.Op != Const {
			set.built = env.moment()
		}
		if item.uniform {
			x, err := item.Scalar(env)
			if err != nil {
				return err
			}
			set.add(x)
		}
	}
	v.set = set
	return nil
}

func (v *Evaluator) in(env *Env, in *vector.Batch, sel vector.Selection) error {
	subject, err := v.args[0].eval(env, in, sel)
	if err != nil {
		return err
	}
	if err := v.buildSet(env); err != nil {
		return err
	}
	out := &v.out
	out.Resize(types.Bool, subject.Len())
	v.set.lookUp(out.Ints, subject)
	for i := 1; v.set.built.env != nil && i < len(v.args); i++ {
		if v.args[i].uniform {
			continue
		}
		item, err := v.args[i].eval(env, in, sel)
		if err != nil {
			return err
		}
		for _, at := range dropNulls(v.compare(Equals, subject, item), item) {
			out.Ints[at] = 1
		}
		addNulls(out, item)
	}
	if v.set.hasNull || len(out.Nulls) > 0 { // a NULL item matters only without a match
		for i, found := range out.Ints {
			if found == 0 && v.set.hasNull {
				out.SetNull(i)
			} else if found != 0 && out.IsNull(i) {
				out.Nulls[i] = false
			}
		}
	}
	addNulls(out, subject)
	return nil
}
