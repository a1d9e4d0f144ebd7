package expr

import (
	"bytes"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Quantifier says how many of an array's elements must pass a comparison.
type Quantifier string

// The quantifiers.
const (
	Any Quantifier = "ANY"
	All Quantifier = "ALL"
)

type quantifiedKey struct {
	operator FuncID
	Quantifier
}

const equalsAny = "= " + string(Any)

func (r *registry) deriveQuantified(id FuncID) {
	operator := r.entries[id]
	for _, q := range []Quantifier{Any, All} {
		r.quantified[quantifiedKey{id, q}] = FuncID(len(r.entries))
		f := r.add(asKeyword, operator.name+" "+string(q), nil, types.Bool, quantify(id, q)).like(operator).onNulls()
		f.format = func(_ *Expr, args []string) string { return "(" + args[0] + " " + f.name + " (" + args[1] + "))" }
		if operator.comparison == Equals && q == Any || operator.comparison == notEqual && q == All {
			f.with(membershipKernel(q))
		}
	}
}

// Quantified builds subject operator ANY (array), or the same with ALL.
func (t *Typer) Quantified(operator string, q Quantifier, subject, array *Expr) (*Expr, error) {
	array = asArray(array)
	if k := array.Type.Kind; k != types.Unknown && !k.IsArray() {
		return nil, pgerror.New(pgerror.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	test, err := t.Operator(operator, subject, NewConst(array.Type.Element(), types.Null))
	if err != nil {
		return nil, err
	}
	element := test.Args[1].Type
	switch element.Mod = 0; {
	case test.Type.Kind != types.Bool:
		return nil, pgerror.New(pgerror.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
	case element.Kind.IsArray() || !element.Kind.HasArray():
		return nil, noArrayOf(element.Kind)
	}
	if array, err = t.Cast(array, element.Array(), Implicit); err != nil {
		return nil, err
	}
	return newCall(builtins.quantified[quantifiedKey{test.Func, q}], test.Type, test.Args[0], array), nil
}

// AsAnyOf takes apart subject = ANY (array), and gives nils for anything else.
// The elements have the subject's kind, and are equal as by types.Compare.
func AsAnyOf(e *Expr) (subject, array *Expr) {
	if e.Op != Call || e.function().name != equalsAny || e.function().kernel == nil {
		return nil, nil
	}
	return e.Args[0], e.Args[1]
}

func quantify(id FuncID, q Quantifier) body {
	decisive := types.BoolValue(q == Any) // the outcome of one test that settles all
	return func(c *call, a []types.Value) (types.Value, error) {
		if a[1].Null {
			return types.Null, nil
		}
		array, result := c.array(a, 1), types.BoolValue(q == All)
		inner := c.innerCall(id, c.expr.Type, c.expr.Args[0].Type, c.expr.Args[1].Type.Element())
		for i := range array.Len() {
			x, err := types.Null, error(nil)
			if inner.row = append(inner.row[:0], a[0], array.At(i)); !a[0].Null && !inner.row[1].Null {
				x, err = inner.expr.function().body(inner, inner.row)
			}
			if err != nil || !x.Null && x.Int == decisive.Int {
				return x, err
			}
			if x.Null {
				result = x
			}
		}
		return result, nil
	}
}

// arraySet is the set of an array's elements.
type arraySet struct {
	array []byte
	*valueSet
}

// membershipKernel serves = ANY and <> ALL if all rows share one array.
func membershipKernel(q Quantifier) kernel {
	const fewRows = 4 // for which a search is quicker than making a set
	return func(c *call, out *vector.Vector, args []*vector.Vector) bool {
		subject, arrays := args[0], args[1]
		first := arrays.Spans[0]
		if len(arrays.Spans) < fewRows || first.Len == 0 || len(arrays.Nulls) > 0 || !allEqual(arrays.Spans) {
			return false
		}
		set := state[arraySet](c)
		if !bytes.Equal(set.array, arrays.Bytes(0)) {
			array := types.ArrayOf(arrays.Kind, arrays.Value(0))
			set.array, set.valueSet = append(set.array[:0], arrays.Bytes(0)...), newValueSet(subject.Kind, array.Len())
			for x := range array.All() {
				set.add(x)
			}
		}
		set.lookUp(out.Ints, subject)
		for i, found := range out.Ints {
			if out.Ints[i] ^= int64(bit(q == All)); found == 0 && set.hasNull {
				out.SetNull(i)
			}
		}
		addNulls(out, subject)
		return true
	}
}
