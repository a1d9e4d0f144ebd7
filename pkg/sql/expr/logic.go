package expr

// Ways to take conditions apart and put them together, once they are typed.

import (
	"slices"

	"drupe/pkg/types"
)

// NewBool returns a boolean constant.
func NewBool(b bool) *Expr { return NewConst(types.Bool.Type(), types.BoolValue(b)) }

// NewBigint returns a bigint constant.
func NewBigint(n int64) *Expr { return NewConst(types.Int8.Type(), types.IntValue(n)) }

// Conjuncts returns conditions that all hold just when e, which may be nil, does.
// None is the constant true.
func Conjuncts(e *Expr) []*Expr { return appendOperands(nil, And, e) }

// Disjuncts returns conditions of which one holds just when e does.
func Disjuncts(e *Expr) []*Expr { return appendOperands(nil, Or, e) }

func appendOperands(list []*Expr, op Op, e *Expr) []*Expr {
	switch {
	case e == nil || op == And && e.Op == Const && !e.Value.Null && e.Value.Int != 0:
	case e.Op == op:
		for _, arg := range e.Args {
			list = appendOperands(list, op, arg)
		}
	default:
		list = append(list, e)
	}
	return list
}

// Conjunction is the inverse of Conjuncts. Of none it is nil.
func Conjunction(conjuncts ...*Expr) *Expr { return connect(And, conjuncts) }

// Disjunction is the inverse of Disjuncts.
func Disjunction(disjuncts ...*Expr) *Expr { return connect(Or, disjuncts) }

func connect(op Op, args []*Expr) *Expr {
	switch len(args) {
	case 0:
		return nil
	case 1:
		return args[0]
	default:
		return &Expr{Op: op, Type: types.Bool.Type(), Args: slices.Clip(args)}
	}
}

// Negation returns NOT e.
func Negation(e *Expr) *Expr { return &Expr{Op: Not, Type: e.Type, Args: []*Expr{e}} }

// Of applies the test to an operand of a type that it takes.
func (t Test) Of(e *Expr) *Expr {
	return newCall(builtins.only(asKeyword, string(t)), types.Bool.Type(), e)
}

// Is reports whether e applies the test.
func (t Test) Is(e *Expr) bool { return e.Op == Call && e.function().name == string(t) }

// IsComparison reports whether e is a comparison, and so NULL just when an operand is.
func IsComparison(e *Expr) bool { return e.Op == Call && e.function().comparison != 0 }

// Of applies the comparison to operands that are known to have it.
func (c Comparison) Of(a, b *Expr) *Expr {
	for _, op := range comparisons {
		if op.Comparison == c {
			if e, err := new(Typer).Operator(op.name, a, b); err == nil {
				return e
			}
		}
	}
	panic("no such comparison of " + a.Type.String() + " with " + b.Type.String())
}

// Choice returns CASE WHEN condition THEN result ELSE otherwise END, in which nil is NULL.
func Choice(condition, result, otherwise *Expr) *Expr {
	if otherwise == nil {
		otherwise = NewConst(result.Type, types.Null)
	}
	return &Expr{Op: Case, Type: result.Type, Args: []*Expr{condition, result, otherwise}}
}

// IsVolatile reports whether e, which may be nil, can differ between two calls.
func IsVolatile(e *Expr) bool { return VolatilityOf(e) == Volatile }

// IsFixed reports whether e has one value throughout a run, on every node.
func IsFixed(e *Expr) bool { return !IsVolatile(e) && !NeedsSession(e) && !hasColumn(e) }

// HasParam reports whether e, which may be nil, refers to a parameter.
func HasParam(e *Expr) bool { return Contains(e, func(node *Expr) bool { return node.Op == Param }) }

// AsColumn returns the Index of the column that e equals and hashes as, if there is one.
func AsColumn(e *Expr) (index int, ok bool) {
	e = StripCasts(e)
	return e.Index, e.Op == Column
}

// AsEquality takes apart a call of =.
func AsEquality(e *Expr) (left, right *Expr, ok bool) {
	op, left, right, ok := AsComparison(e)
	return left, right, ok && op == Equals
}

// AsRestriction takes apart a comparison of a column with a fixed value. The
// value is held, ordered and hashed as the column's own are: a comparison that
// converts the column, as of an integer with a numeric, is not one.
func AsRestriction(e *Expr) (column int, op Comparison, value *Expr, ok bool) {
	op, left, right, ok := AsComparison(e)
	if !ok {
		return 0, 0, nil, false
	}
	if column, ok = AsColumn(left); !ok {
		op, right = op.Flip(), left
		column, ok = AsColumn(e.Args[1])
	}
	return column, op, right, ok && IsFixed(right)
}

// AllowedValues returns usable values such that a condition holds only if the
// column equals one of them, or nil if it knows of none. One may be Elements.
func AllowedValues(e *Expr, column int, usable func(*Expr) bool) (values []*Expr) {
	switch {
	case e == nil:
	case e.Op == And:
		for _, arg := range e.Args {
			if v := AllowedValues(arg, column, usable); v != nil && (values == nil || len(v) < len(values)) {
				values = v
			}
		}
	case e.Op == Or:
		for _, arg := range e.Args {
			v := AllowedValues(arg, column, usable)
			if v == nil {
				return nil
			}
			values = append(values, v...)
		}
	case e.Op == In:
		if c, ok := AsColumn(e.Args[0]); ok && c == column && !slices.ContainsFunc(e.Args[1:], func(v *Expr) bool { return !usable(v) }) {
			values = slices.Clip(e.Args[1:])
		}
	default:
		if subject, array := AsAnyOf(e); subject != nil {
			if c, ok := AsColumn(subject); ok && c == column && usable(Elements(array)) {
				values = []*Expr{Elements(array)}
			}
		} else if c, op, value, ok := AsRestriction(e); ok && c == column && op == Equals && usable(value) {
			values = []*Expr{value}
		}
	}
	return values
}

// MayFail reports whether e could raise an error, other than an overflow, for a
// row that its query was not meant to reach.
func MayFail(e *Expr) bool {
	return Contains(e, func(node *Expr) bool {
		if node.Op != Call {
			return false
		}
		switch f := node.function(); f.syntax {
		case asCast:
			return f.coercion != Implicit
		case asOperator:
			return f.comparison == 0 && !slices.Contains([]string{"+", "-", "*", "||"}, f.name)
		default:
			return f.syntax != asKeyword && !IsSerial(node)
		}
	})
}
