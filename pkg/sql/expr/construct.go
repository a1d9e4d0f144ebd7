package expr

import (
	"slices"

	"drupe/pkg/types"
)

var logicalNames = map[Op]string{And: "AND", Or: "OR", Not: "NOT"}

// Logical builds an And, an Or or a Not.
func (t *Typer) Logical(op Op, args ...*Expr) (*Expr, error) {
	e := &Expr{Op: op, Type: types.Bool.Type(), Args: make([]*Expr, len(args))}
	for i, arg := range args {
		var err error
		if e.Args[i], err = t.Boolean(logicalNames[op], arg); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// Test is a postfix predicate, which is never NULL.
type Test string

// The tests.
const (
	IsNull       Test = "IS NULL"
	IsNotNull    Test = "IS NOT NULL"
	IsTrue       Test = "IS TRUE"
	IsNotTrue    Test = "IS NOT TRUE"
	IsFalse      Test = "IS FALSE"
	IsNotFalse   Test = "IS NOT FALSE"
	IsUnknown    Test = "IS UNKNOWN"
	IsNotUnknown Test = "IS NOT UNKNOWN"
)

// Is applies a test to e.
func (t *Typer) Is(test Test, e *Expr) (*Expr, error) {
	if test != IsNull && test != IsNotNull {
		var err error
		if e, err = t.Boolean(string(test), e); err != nil {
			return nil, err
		}
	}
	if e.Type.Kind == types.Record {
		test = rowConstructor + test
	}
	return t.apply(builtins.only(asKeyword, string(test)), []*Expr{e})
}

const isDistinctFrom = "IS DISTINCT FROM"

// IsDistinct builds a IS DISTINCT FROM b.
func (t *Typer) IsDistinct(a, b *Expr) (*Expr, error) {
	equal, err := t.Operator("=", a, b)
	if err != nil {
		return nil, err
	}
	return newCall(builtins.only(asKeyword, isDistinctFrom), equal.Type, equal.Args...), nil
}

// NullIf builds NULLIF(a, b).
func (t *Typer) NullIf(a, b *Expr) (*Expr, error) {
	equal, err := t.Operator("=", a, b)
	if err != nil {
		return nil, err
	}
	// PostgreSQL compares these without widening, so the result has a's kind.
	if k := equal.Args[0].Type.Kind; a.Type.Kind == types.Float4 || isInteger(k) && isInteger(a.Type.Kind) {
		equal.Args[0] = a
	}
	return newCall(builtins.only(asSpecial, "NULLIF"), equal.Args[0].Type, equal.Args...), nil
}

// Coalesce builds COALESCE.
func (t *Typer) Coalesce(args ...*Expr) (*Expr, error) {
	args = slices.Clone(args)
	common, err := t.Unify("COALESCE", args)
	if err != nil {
		return nil, err
	}
	return &Expr{Op: Coalesce, Type: common, Args: args}, nil
}

// Greatest builds GREATEST.
func (t *Typer) Greatest(args ...*Expr) (*Expr, error) { return t.extreme("GREATEST", args) }

// Least builds LEAST.
func (t *Typer) Least(args ...*Expr) (*Expr, error) { return t.extreme("LEAST", args) }

func (t *Typer) extreme(name string, args []*Expr) (*Expr, error) {
	args = slices.Clone(args)
	common, err := t.Unify(name, args)
	if err != nil {
		return nil, err
	}
	return newCall(builtins.only(asSpecial, name), common, args...), checkComparable(Less, common, common)
}

// In builds subject IN (list). NOT IN is its Not.
func (t *Typer) In(subject *Expr, list ...*Expr) (*Expr, error) {
	args := append([]*Expr{subject}, list...)
	if _, err := commonKind("IN", args); err == nil && len(list) > 1 && !slices.ContainsFunc(list, hasColumn) {
		if _, err := t.Unify("IN", args); err != nil {
			return nil, err
		}
		if _, err := t.Operator("=", args[:2]...); err != nil {
			return nil, err
		}
		return &Expr{Op: In, Type: types.Bool.Type(), Args: args}, nil
	}
	tests := args[1:]
	for i, item := range list {
		var err error
		if tests[i], err = t.Operator("=", subject, item); err != nil {
			return nil, err
		}
	}
	if len(tests) == 1 {
		return tests[0], nil
	}
	return t.Logical(Or, tests...)
}

// When is an arm of a CASE.
type When struct{ Condition, Result *Expr }

// Case builds CASE. With a subject, the arms' conditions are values to compare
// it with. The subject and the default result may be nil.
func (t *Typer) Case(subject *Expr, arms []When, otherwise *Expr) (*Expr, error) {
	if otherwise == nil {
		otherwise = NewConst(types.Type{}, types.Null)
	}
	// The default comes first, as it does in PostgreSQL's choice of a type.
	conditions, results := make([]*Expr, len(arms)), []*Expr{otherwise}
	for i, arm := range arms {
		conditions[i], results = arm.Condition, append(results, arm.Result)
	}
	e := &Expr{Op: Case}
	var err error
	if subject != nil {
		if subject, err = t.switchSubject(subject, conditions); err != nil {
			return nil, err
		}
		e.Op, e.Args = Switch, []*Expr{subject}
	} else {
		for i, condition := range conditions {
			if conditions[i], err = t.Boolean("CASE/WHEN", condition); err != nil {
				return nil, err
			}
		}
	}
	if e.Type, err = t.Unify("CASE", results); err != nil {
		return nil, err
	}
	for i, condition := range conditions {
		e.Args = append(e.Args, condition, results[i+1])
	}
	e.Args = append(e.Args, results[0])
	return e, nil
}

// switchSubject casts a subject, and in place its values, to one kind in which
// all can be compared, so that the subject is evaluated only once.
func (t *Typer) switchSubject(subject *Expr, values []*Expr) (*Expr, error) {
	var err error
	if subject.Type.Kind == types.Unknown {
		if subject, err = t.Cast(subject, types.Text.Type(), Implicit); err != nil {
			return nil, err
		}
	}
	for i, value := range values {
		equal, err := t.Operator("=", subject, value)
		if err != nil {
			return nil, err
		}
		values[i] = equal.Args[1]
	}
	common, err := t.Unify("CASE/WHEN", values)
	if err != nil {
		return nil, err
	}
	return t.Cast(subject, unmodified(common), Implicit)
}
