package expr

// The table of functions as others see it: the catalog, the manual and tests.

import (
	"cmp"
	"maps"
	"slices"

	"drupe/pkg/types"
)

// Class is what sort of entry a Routine is.
type Class uint8

// The classes.
const (
	ScalarClass Class = iota
	SetClass
	AggregateClass
	OrderedSetClass // an aggregate with WITHIN GROUP, whose last argument is the key
	WindowClass
	OperatorClass // prefix if it has one argument
	CastClass
)

// TypeRef is a type in a signature, which may be a pseudo-type such as anyarray.
type TypeRef struct {
	OID  types.OID
	Name string // as in SQL
}

// Routine describes one overload of a function, an operator or a cast.
type Routine struct {
	ID    FuncID // the same on every node of one build
	Class Class
	Name  string // empty for a cast
	Topic string // its heading in the manual

	Args     []TypeRef
	ArgNames []string // nil unless a call may give them
	Defaults int      // how many of the last arguments may be left out
	Variadic bool     // the last argument may be repeated
	Result   TypeRef

	Volatility Volatility
	Strict     bool

	Coercion Coercion // of a cast: the weakest that allows it
	Relabels bool     // a cast that leaves the representation alone
}

var classes = map[syntax]Class{
	asFunction: ScalarClass, asSet: SetClass, asAggregate: AggregateClass, asWindow: WindowClass,
	asOperator: OperatorClass, asCast: CastClass,
}

// Routines lists the table in its own order. It leaves out what is syntax, such
// as NULLIF, and the casts that PostgreSQL does not list either: those of whole
// arrays, of literals, and from a type to itself.
func Routines() []Routine {
	var list []Routine
	for id, f := range builtins.entries {
		class, listed := classes[f.syntax]
		if !listed || class == CastClass && !f.isListedCast() {
			continue
		}
		if class == AggregateClass && f.aggregation.orderedSet {
			class = OrderedSetClass
		}
		r := Routine{
			ID: FuncID(id), Class: class, Name: f.name, Topic: f.topic,
			ArgNames: slices.Clone(f.names), Defaults: len(f.defaults), Variadic: f.variadic, Result: typeRef(f.result),
			Volatility: f.volatility, Strict: !f.takesNulls, Coercion: f.coercion, Relabels: f.relabels,
		}
		for _, k := range f.args {
			r.Args = append(r.Args, typeRef(k))
		}
		list = append(list, r)
	}
	return list
}

func (f *function) isListedCast() bool {
	from, to := f.args[0], f.result
	return from != to && from != types.Unknown && !from.IsArray() && !to.IsArray()
}

func typeRef(k types.Kind) TypeRef {
	if k >= anyKind {
		return pseudoTypes[k]
	}
	return TypeRef{k.OID(), k.String()}
}

// PseudoTypes lists those that only signatures have.
func PseudoTypes() (list []TypeRef) {
	for _, k := range slices.Sorted(maps.Keys(pseudoTypes)) {
		list = append(list, pseudoTypes[k])
	}
	return list
}

// Category returns a kind's typcategory, and whether it wins ties within that.
func Category(k types.Kind) (letter byte, preferred bool) {
	switch {
	case k.Element() == types.Record:
		return 'P', false
	case k.AsArray().IsArray():
		return 'A', false
	}
	special := map[types.Kind]byte{types.Unknown: 'X', types.Char: 'Z', types.Enum: 'E'}
	letters := map[category]byte{
		boolCategory: 'B', numberCategory: 'N', stringCategory: 'S', timeCategory: 'D', spanCategory: 'T', pseudoCategory: 'P',
	}
	return cmp.Or(special[k], letters[categoryOf(k)], 'U'), isPreferred(k)
}
