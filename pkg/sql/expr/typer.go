package expr

import (
	"errors"
	"slices"
	"strings"

	"drupe/pkg/pgerror"
	"drupe/pkg/types"
)

// Typer builds the expressions of one statement. Its methods leave their
// arguments alone, except where they say so.
type Typer struct {
	// Params holds the parameters' types. One that is Unknown, or past the end,
	// is filled in when it is first cast.
	Params []types.Type
	// Style is for reading literals.
	Style *types.Style
	// Casts, unless it is nil, notes what Cast last made of each expression.
	Casts map[*Expr]*Expr
}

// argumentError is an error that is one argument's fault.
type argumentError struct {
	error
	arg *Expr
}

func (e argumentError) Unwrap() error { return e.error }

// Culprit returns the argument that a Typer's error is about, such as a bad
// literal, or nil if the error is about the whole construct.
func Culprit(err error) *Expr {
	e, _ := errors.AsType[argumentError](err)
	return e.arg
}

const addCastsHint = "You might need to add explicit type casts."

// Operator applies a prefix or binary operator. LIKE is "~~", ILIKE is "~~*",
// and a leading "!" negates either.
func (t *Typer) Operator(name string, args ...*Expr) (*Expr, error) {
	id, err := resolveOperator(name, args)
	if err != nil {
		return nil, err
	}
	return t.apply(id, args)
}

func resolveOperator(name string, args []*Expr) (FuncID, error) {
	given := signatureOf(args)
	if (name == "@?" || name == "@@") && given[0] == types.JSONB {
		return 0, pgerror.Unsupported("jsonpath")
	}
	ids := builtins.overloads[overloadKey{asOperator, name}]
	best := bestOverloads(ids, guessOperands(ids, given))
	if _, other := enumAmong(args); other != nil {
		best = nil
	}
	if len(best) == 1 {
		return best[0], nil
	}
	written, plural := name+" "+args[len(args)-1].Type.Base(), "type. You might need to add an explicit type cast."
	if len(given) == 2 {
		written, plural = args[0].Type.Base()+" "+written, "types. "+addCastsHint
	}
	if len(best) == 0 {
		return 0, pgerror.New(pgerror.UndefinedFunction, "operator does not exist: %s", written).
			WithHint("No operator matches the given name and argument %s", plural)
	}
	return 0, pgerror.New(pgerror.AmbiguousFunction, "operator is not unique: %s", written).
		WithHint("Could not choose a best candidate operator. " + addCastsHint)
}

// guessOperands returns the signature to try for a binary operator: an unknown
// operand is like the other, and a real meets any other number as a double.
func guessOperands(ids []FuncID, given signature) signature {
	if len(given) != 2 || given[0] == given[1] {
		return given
	}
	var guess types.Kind
	switch {
	case slices.Contains(given, types.Unknown):
		guess = max(given[0], given[1])
	case slices.Contains(given, types.Float4) &&
		canCast(given[0], types.Float8, Implicit) && canCast(given[1], types.Float8, Implicit):
		guess = types.Float8
	default:
		return given
	}
	for _, id := range ids {
		if args := builtins.entries[id].args; slices.Equal(args, signature{guess, guess}) {
			return args
		}
	}
	return given
}

// Function applies a function that is not an aggregate.
func (t *Typer) Function(name string, args ...*Expr) (*Expr, error) {
	id, err := resolveFunction(asFunction, name, signatureOf(args))
	if err != nil {
		if completed := arrange(name, args, nil); len(completed) > len(args) {
			return t.NamedFunction(name, args, nil)
		}
		return nil, err
	}
	return t.apply(id, args)
}

func resolveFunction(s syntax, name string, given signature) (FuncID, error) {
	best := bestOverloads(builtins.overloads[overloadKey{s, name}], given)
	if len(best) == 1 {
		return best[0], nil
	}
	names := make([]string, len(given))
	for i, k := range given {
		names[i] = k.String()
	}
	written := name + "(" + strings.Join(names, ", ") + ")"
	if len(best) > 1 {
		return 0, pgerror.New(pgerror.AmbiguousFunction, "function %s is not unique", written).
			WithHint("Could not choose a best candidate function. " + addCastsHint)
	}
	return 0, noSuchFunction(name, written)
}

// apply casts args to what a function takes, and calls it.
func (t *Typer) apply(id FuncID, args []*Expr) (_ *Expr, err error) {
	f := builtins.entries[id]
	var element types.Type
	if slices.ContainsFunc(f.args, isPolymorphic) {
		if element, err = f.elementType(args); err != nil {
			return nil, err
		}
	}
	if slices.Contains(f.args, types.Enum) {
		element, _ = enumAmong(args)
	}
	e := newCall(id, instantiate(f.result, element), slices.Clone(args)...)
	for i, arg := range args {
		want, how := f.args.at(i), Implicit
		switch {
		case want == anyNonArray && f.syntax == asOperator, // of || with a string
			want == anyKind && arg.Op == Param && arg.Type.Kind == types.Unknown:
			want, how = types.Text, Assignment
		case want == anyKind:
			continue
		}
		if e.Args[i], err = t.Cast(arg, instantiate(want, element), how); err != nil {
			return nil, err
		}
	}
	if f.compares != 0 {
		err = checkComparable(f.compares, e.Args[0].Type, e.Args[min(1, len(args)-1)].Type)
	}
	return e, err
}
