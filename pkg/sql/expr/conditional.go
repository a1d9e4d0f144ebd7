package expr

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// split shares rows out among the arms of a conditional, and puts the arms'
// results back in order.
type split struct {
	rest   vector.Selection // the rows that no arm has claimed; never nil
	places []place          // by row number
	parts  []*vector.Vector
}

// place is where a row's result is.
type place struct{ part, position int32 }

const unclaimed = -1

func (s *split) start(rows int, sel vector.Selection) {
	s.places, s.parts = vector.Sized(s.places, rows), s.parts[:0]
	s.rest = vector.Sized(s.rest, sel.Count(rows))
	for i := range s.rest {
		row := sel.Row(i)
		s.rest[i], s.places[row].part = int32(row), unclaimed
	}
}

// claim takes some of the remaining rows, whose results are in part.
func (s *split) claim(rows vector.Selection, part *vector.Vector) {
	id := int32(len(s.parts))
	for i, row := range rows {
		s.places[row] = place{id, int32(i)}
	}
	s.parts = append(s.parts, part)
	n := 0
	for _, row := range s.rest {
		s.rest[n] = row
		n += bit(s.places[row].part == unclaimed)
	}
	s.rest = s.rest[:n]
}

// merge sets v.out to the results of the n rows of sel, which are all claimed.
func (v *Evaluator) merge(sel vector.Selection, n int) error {
	s, out, kind := &v.split, &v.out, v.expr.Type.Kind
	if scale, ok := s.plainInts(); ok {
		out.Resize(kind, n)
		out.Scale = scale
		for i := range out.Ints {
			p := s.places[sel.Row(i)]
			part := s.parts[p.part]
			out.Ints[i] = part.Ints[p.position]
			if part.IsNull(int(p.position)) {
				out.SetNull(i)
			}
		}
		return nil
	}
	out.Reset(kind)
	for i := range n {
		p := s.places[sel.Row(i)]
		if err := v.appendResult(s.parts[p.part].Value(int(p.position))); err != nil {
			return err
		}
	}
	return nil
}

// plainInts reports whether all parts hold integers at one scale.
func (s *split) plainInts() (scale int16, ok bool) {
	for _, part := range s.parts {
		if part.Len() == 0 {
			continue
		}
		if part.Form != types.Ints || ok && part.Scale != scale {
			return 0, false
		}
		scale, ok = part.Scale, true
	}
	return scale, ok
}

func (v *Evaluator) caseOf(env *Env, in *vector.Batch, sel vector.Selection) (err error) {
	s, arms := &v.split, v.args
	s.start(in.Rows, sel)
	var subject *vector.Vector
	if v.expr.Op == Switch {
		if subject, err = arms[0].eval(env, in, sel); err != nil {
			return err
		}
		arms = arms[1:]
		for i, row := range s.rest {
			s.places[row].position = int32(i) // until it is claimed, in subject
		}
	}
	for len(s.rest) > 0 {
		hits := s.rest
		if len(arms) > 1 {
			if subject == nil {
				hits, err = arms[0].narrow(env, in, s.rest)
			} else {
				hits, err = v.matching(env, in, subject, &arms[0])
			}
			if err != nil {
				return err
			}
			arms = arms[1:]
		}
		part, err := arms[0].eval(env, in, hits)
		if err != nil {
			return err
		}
		s.claim(hits, part)
		arms = arms[1:]
	}
	return v.merge(sel, sel.Count(in.Rows))
}

// matching returns the remaining rows whose subject equals their value.
func (v *Evaluator) matching(env *Env, in *vector.Batch, subject *vector.Vector, value *Evaluator) (vector.Selection, error) {
	values, err := value.eval(env, in, v.split.rest)
	if err != nil {
		return nil, err
	}
	v.selected = v.selected[:0]
	for i, row := range v.split.rest {
		a, b := subject.Value(int(v.split.places[row].position)), values.Value(i)
		if !a.Null && !b.Null && types.Compare(subject.Kind, a, b) == 0 {
			v.selected = append(v.selected, row)
		}
	}
	return v.selected, nil
}

func (v *Evaluator) coalesce(env *Env, in *vector.Batch, sel vector.Selection) error {
	s := &v.split
	s.start(in.Rows, sel)
	for arg := range v.args {
		part, err := v.args[arg].eval(env, in, s.rest)
		if err != nil {
			return err
		}
		n := 0
		for i, row := range s.rest {
			s.places[row], s.rest[n] = place{int32(arg), int32(i)}, row
			n += bit(part.IsNull(i))
		}
		s.rest, s.parts = s.rest[:n], append(s.parts, part)
	}
	return v.merge(sel, sel.Count(in.Rows))
}

// connective evaluates AND or OR, in which a row leaves at the first argument
// that decides it.
func (v *Evaluator) connective(env *Env, in *vector.Batch, sel vector.Selection) error {
	s, out, decisive := &v.split, &v.out, int64(bit(v.expr.Op == Or))
	s.start(in.Rows, sel)
	out.Resize(types.Bool, len(s.rest))
	for i, row := range s.rest {
		out.Ints[i], s.places[row].position = 1-decisive, int32(i)
	}
	for arg := range v.args {
		truth, err := v.args[arg].eval(env, in, s.rest)
		if err != nil {
			return err
		}
		undecided := s.rest[:0]
		for i, row := range s.rest {
			at := int(s.places[row].position)
			if truth.IsNull(i) {
				out.SetNull(at)
			} else if truth.Ints[i] == decisive {
				out.Ints[at] = decisive
				if out.IsNull(at) {
					out.Nulls[at] = false
				}
				continue
			}
			undecided = append(undecided, row)
		}
		s.rest = undecided
	}
	return nil
}

func (v *Evaluator) not(env *Env, in *vector.Batch, sel vector.Selection) error {
	truth, err := v.args[0].eval(env, in, sel)
	if err != nil {
		return err
	}
	v.out.Resize(types.Bool, truth.Len())
	for i, x := range truth.Ints {
		v.out.Ints[i] = x ^ 1
	}
	addNulls(&v.out, truth)
	return nil
}
