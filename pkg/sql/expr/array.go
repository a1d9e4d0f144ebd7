package expr

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Quantifier says how many of an array's elements must pass a comparison.
type Quantifier string

// The quantifiers.
const (
	Any Quantifier = "ANY"
	All Quantifier = "ALL"
)

func (r *registry) declareArrays() {
	array, integer := types.Int4.Array(), types.Int4
	r.add(asSpecial, "ARRAY", nil, array, func(c *call, elements []types.Value) (types.Value, error) {
		b := c.builder()
		for _, v := range elements {
			b.Add(integer, v)
		}
		return b.Array()
	}).onNulls()
	r.function("cardinality", signature{array}, integer, func(_ *call, a []types.Value) (types.Value, error) {
		x := types.ArrayOf(array, a[0])
		return types.IntValue(x.Len()), nil
	})
	r.function("array_length", signature{array, integer}, integer, func(_ *call, a []types.Value) (types.Value, error) {
		if x := types.ArrayOf(array, a[0]); a[1].Int >= 1 && int(a[1].Int) <= x.Rank {
			return types.IntValue(x.Dimensions()[a[1].Int-1].Len), nil
		}
		return types.Null, nil
	})
	for _, op := range comparisons {
		for _, q := range []Quantifier{Any, All} {
			r.add(asKeyword, op.name+string(q), signature{types.Int8, array}, types.Bool, quantify(op.Comparison, q)).onNulls()
		}
	}
}

func quantify(op Comparison, q Quantifier) body {
	decisive := bit(q == Any) // the outcome of one comparison that settles all
	return func(_ *call, a []types.Value) (types.Value, error) {
		if a[1].Null {
			return types.Null, nil
		}
		result := types.BoolValue(q == All)
		for v := range types.ArrayOf(types.Int4.Array(), a[1]).All() {
			if a[0].Null || v.Null {
				result = types.Null
			} else if op.test(types.Int8, a[0], v) == decisive {
				return types.BoolValue(q == Any), nil
			}
		}
		return result, nil
	}
}

func unsupportedArray(element types.Kind) error {
	return pgerror.Unsupported("an array of %s", element)
}

// Array builds ARRAY[...], and casts the elements in place. With cast, it is
// the operand of a cast to integer[], which applies to each element.
func (t *Typer) Array(cast bool, elements ...*Expr) (array *Expr, err error) {
	switch {
	case len(elements) == 0 && cast:
		return NewConst(types.Int4.Array().Type(), types.Value{}), nil
	case len(elements) == 0:
		return nil, pgerror.New(pgerror.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
	case !cast:
		common, err := commonKind("ARRAY", elements)
		if err != nil {
			return nil, err
		}
		if common != types.Int4 {
			return nil, unsupportedArray(common)
		}
	}
	for i, e := range elements {
		if e.Type.Kind == types.Int4.Array() {
			return nil, unsupportedArray(types.Int4.Array())
		}
		if elements[i], err = t.Cast(e, types.Int4.Type(), Explicit); err != nil {
			return nil, err
		}
	}
	return newCall(builtins.only(asSpecial, "ARRAY"), types.Int4.Array().Type(), elements...), nil
}

// Quantified builds subject operator ANY (array), or the same with ALL.
func (t *Typer) Quantified(operator string, q Quantifier, subject, array *Expr) (*Expr, error) {
	element := types.Int4
	if array.Type.Kind == types.Unknown {
		element = types.Unknown
	} else if array.Type.Kind != types.Int4.Array() {
		return nil, pgerror.New(pgerror.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	id, err := resolveOperator(operator, signature{subject.Type.Kind, element})
	if err != nil {
		return nil, err
	}
	switch f := builtins.entries[id]; {
	case f.result != types.Bool:
		return nil, pgerror.New(pgerror.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	case !isInteger(f.args[0]) || element == types.Unknown && f.args[1] == types.Int8:
		return nil, unsupportedArray(f.args[1])
	default:
		if subject, err = t.Cast(subject, f.args[0].Type(), Implicit); err != nil {
			return nil, err
		}
		return t.apply(builtins.only(asKeyword, operator+string(q)), []*Expr{subject, array})
	}
}
