package expr

import (
	"slices"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// The pseudo-kinds of signatures. In one call, those of a family stand for the
// same kind or its array.
const (
	// anyKind stands for an argument of any kind, or a result that the Typer picks.
	anyKind types.Kind = 128 + iota

	// This family's arguments must agree exactly.
	anyElement
	anyNonArray
	anyArray

	// This family's arguments are converted to a common kind.
	anyCompatible
	anyCompatibleArray
)

var pseudoTypes = map[types.Kind]TypeRef{
	anyKind:            {2276, `"any"`},
	anyElement:         {2283, "anyelement"},
	anyNonArray:        {2776, "anynonarray"},
	anyArray:           {2277, "anyarray"},
	anyCompatible:      {5077, "anycompatible"},
	anyCompatibleArray: {5078, "anycompatiblearray"},
}

func isPolymorphic(k types.Kind) bool { return k > anyKind }

func isPolymorphicArray(k types.Kind) bool { return k == anyArray || k == anyCompatibleArray }

// element returns the kind that f's polymorphic arguments stand for, which is
// Unknown if all are, and whether they agree. No function mixes the families.
func (f *function) element(given signature) (element types.Kind, ok bool) {
	var seen []*Expr
	hasArray := isPolymorphicArray(f.result) || slices.ContainsFunc(f.args, isPolymorphicArray)
	for i, k := range given {
		want := f.args.at(i)
		if isPolymorphicArray(want) {
			k = k.AsArray()
		}
		switch {
		case !isPolymorphic(want) || k == types.Unknown:
			continue
		case isPolymorphicArray(want) != k.IsArray() && (hasArray || want == anyNonArray):
			return 0, false
		case hasArray:
			k = k.Element()
		}
		if want < anyCompatible && len(seen) > 0 && k != element {
			return 0, false
		}
		element, seen = k, append(seen, &Expr{Type: k.Type()})
	}
	if len(seen) > 1 {
		var err error
		element, err = commonKind("", seen)
		return element, err == nil
	}
	return element, true
}

// elementType returns the type that f's polymorphic arguments stand for.
func (f *function) elementType(args []*Expr) (types.Type, error) {
	kind, _ := f.element(signatureOf(args))
	switch {
	case kind == types.Unknown && slices.Max(f.args) >= anyCompatible:
		return types.Text.Type(), nil
	case kind == types.Unknown:
		return types.Type{}, pgerror.New(pgerror.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
	case !kind.HasArray() && isPolymorphicArray(f.result):
		return types.Type{}, noArrayOf(kind)
	}
	for i, arg := range args {
		if t := arg.Type; isPolymorphic(f.args.at(i)) && t.Kind.Element() == kind.Element() {
			t.Kind, t.Mod = kind, 0
			return t, nil
		}
	}
	return kind.Type(), nil
}

// instantiate returns the type that a kind of a signature stands for.
func instantiate(k types.Kind, element types.Type) types.Type {
	switch {
	case isPolymorphicArray(k) || k == types.Enum.Array():
		return element.Array()
	case isPolymorphic(k) || k == types.Enum:
		return element
	}
	return k.Type()
}

func noArrayOf(k types.Kind) error {
	return pgerror.New(pgerror.UndefinedObject, "could not find array type for data type %s", k)
}

// checkComparable refuses a comparison of the parts of arrays or records that
// those parts do not have.
func checkComparable(op Comparison, a, b types.Type) error {
	left, right := a.Fields(), b.Fields()
	for i := range min(len(left), len(right)) {
		if j, k := left[i].Type.Kind, right[i].Type.Kind; j != k {
			return pgerror.New(pgerror.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", j, k, i+1)
		}
		if err := checkComparable(op, left[i].Type, right[i].Type); err != nil {
			return err
		}
	}
	switch ordering := op != Equals && op != notEqual; {
	case len(left) != len(right) && a.Shape != "" && b.Shape != "":
		return pgerror.New(pgerror.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	case ordering && !a.HasOrder():
		return pgerror.New(pgerror.UndefinedFunction, "could not identify a comparison function for type %s", a.Kind.Element())
	case !a.HasEquality():
		return pgerror.New(pgerror.UndefinedFunction, "could not identify an equality operator for type %s", a.Kind.Element())
	}
	return nil
}
