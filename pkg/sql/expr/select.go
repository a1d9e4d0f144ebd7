package expr

import (
	"errors"

	"drupe/pkg/vector"
)

// Select returns the rows of in for which a boolean expression is true. The
// result is never nil, and must not be changed.
func (v *Evaluator) Select(env *Env, in *vector.Batch) (vector.Selection, error) {
	sel, err := v.narrow(env, in, nil)
	if errors.Is(err, errTooMany) {
		return v.selectInPieces(env, in)
	}
	return sel, err
}

// narrow returns the rows of sel for which v is true.
func (v *Evaluator) narrow(env *Env, in *vector.Batch, sel vector.Selection) (vector.Selection, error) {
	sel = v.begin(env, in, sel)
	truth, err := v.onceEach(env, in, sel)
	switch {
	case sel.Count(in.Rows) == 0 || err != nil:
		return v.selected[:0], err
	case truth != nil:
		return v.whereTrue(truth, sel), nil
	case v.expr.Op == And && len(v.args) > 0:
		for i := range v.args {
			if sel, err = v.args[i].narrow(env, in, sel); err != nil {
				return nil, err
			}
		}
		return sel, nil
	case v.expr.Op == Or:
		return v.narrowAny(env, in, sel)
	case v.expr.Op == Call && v.expr.function().comparison != 0:
		if err := v.evalArgs(env, in, sel); err != nil {
			return nil, err
		}
		a, b := v.vectors[0], v.vectors[1]
		return toRows(dropNulls(dropNulls(v.compare(v.expr.function().comparison, a, b), a), b), sel), nil
	}
	if truth, err = v.eval(env, in, sel); err != nil {
		return nil, err
	}
	return v.whereTrue(truth, sel), nil
}

func (v *Evaluator) whereTrue(truth *vector.Vector, sel vector.Selection) vector.Selection {
	v.selected = vector.Sized(v.selected, truth.Len())
	return toRows(dropNulls(selectRange(v.selected, truth.Ints, 1, 0), truth), sel)
}

// narrowAny tries each argument on the rows that those before it left.
func (v *Evaluator) narrowAny(env *Env, in *vector.Batch, sel vector.Selection) (vector.Selection, error) {
	s := &v.split
	s.start(in.Rows, sel)
	v.selected = append(v.selected[:0], s.rest...)
	for i := range v.args {
		hits, err := v.args[i].narrow(env, in, s.rest)
		if err != nil {
			return nil, err
		}
		s.claim(hits, nil)
	}
	n := 0
	for _, row := range v.selected {
		v.selected[n] = row
		n += bit(s.places[row].part != unclaimed)
	}
	return v.selected[:n], nil
}

// dropNulls removes the positions at which v is NULL, in place.
func dropNulls(positions vector.Selection, v *vector.Vector) vector.Selection {
	nulls := v.Nulls
	if len(nulls) == 0 {
		return positions
	}
	n := 0
	for _, i := range positions {
		positions[n] = i
		n += bit(!nulls[i])
	}
	return positions[:n]
}

// toRows turns positions within sel into row numbers, in place.
func toRows(positions, sel vector.Selection) vector.Selection {
	if sel != nil {
		for i, position := range positions {
			positions[i] = sel[position]
		}
	}
	return positions
}
