package expr

import (
	"bytes"
	"context"
	"math"
	"slices"

	"drupe/pkg/types"
)

// Equal reports whether two expressions are the same tree. Either may be nil.
func Equal(a, b *Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Op == b.Op && a.Type == b.Type && a.Index == b.Index && a.Func == b.Func &&
		identical(a.Value, b.Value) && slices.EqualFunc(a.Args, b.Args, Equal)
}

// identical is stricter than SQL's equality: it tells 1.0 from 1.00.
func identical(a, b types.Value) bool {
	return a.Null == b.Null && a.Int == b.Int && a.Scale == b.Scale &&
		math.Float64bits(a.Float) == math.Float64bits(b.Float) && bytes.Equal(a.Bytes, b.Bytes)
}

// Walk visits every node of e, parents first. A nil e has none.
func Walk(e *Expr, visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		Walk(arg, visit)
	}
}

// Rewrite returns e with subtrees replaced, and leaves e alone. It offers each
// node to replace, parents first; on nil it goes on to the node's arguments.
// The result shares what did not change. A nil e gives nil.
func Rewrite(e *Expr, replace func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if replacement := replace(e); replacement != nil {
		return replacement
	}
	return mapArgs(e, func(arg *Expr) *Expr { return Rewrite(arg, replace) })
}

// mapArgs returns e, or a copy of it if f changes an argument.
func mapArgs(e *Expr, f func(*Expr) *Expr) *Expr {
	result := e
	for i, arg := range e.Args {
		mapped := f(arg)
		if mapped == arg {
			continue
		}
		if result == e {
			result = new(*e)
			result.Args = slices.Clone(e.Args)
		}
		result.Args[i] = mapped
	}
	return result
}

// Contains reports whether a node of e, which may be nil, matches.
func Contains(e *Expr, match func(*Expr) bool) bool {
	found := false
	Walk(e, func(node *Expr) { found = found || match(node) })
	return found
}

func hasColumn(e *Expr) bool { return Contains(e, func(node *Expr) bool { return node.Op == Column }) }

// VolatilityOf returns that of the least stable function in e, which may be nil.
func VolatilityOf(e *Expr) Volatility {
	v := Immutable
	Walk(e, func(node *Expr) { v = max(v, ownVolatility(node)) })
	return v
}

func ownVolatility(e *Expr) Volatility {
	switch e.Op {
	case Call:
		return e.function().volatility
	case Subquery:
		return Stable
	default:
		return Immutable
	}
}

// IsStrict reports whether e is NULL whenever one of its Args is.
func IsStrict(e *Expr) bool { return e.Op == Not || e.Op == Call && !e.function().takesNulls }

// NeedsSession reports whether e, which may be nil, uses Env.Session and so
// cannot go to a segment.
func NeedsSession(e *Expr) bool {
	return Contains(e, func(node *Expr) bool { return node.Op == Call && node.function().session })
}

// Fold replaces the immutable subtrees of e, which may be nil, with their
// values. One that fails stays, to raise its error if a row reaches it.
func Fold(e *Expr) *Expr {
	if e == nil || len(e.Args) == 0 {
		return e
	}
	e = mapArgs(e, Fold)
	if value, ok := foregone(e); ok {
		return NewConst(e.Type, value)
	}
	if ownVolatility(e) != Immutable || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Const }) {
		return e
	}
	value, err := Compile(e).Scalar(&noEnv)
	if err != nil {
		return e
	}
	return NewConst(e.Type, value)
}

// foregone returns e's value if one constant argument settles it. As in PostgreSQL,
// the others then cannot fail.
func foregone(e *Expr) (types.Value, bool) {
	for i, arg := range e.Args {
		switch {
		case arg.Op != Const:
		case arg.Value.Null:
			if IsStrict(e) || e.Op == In && i == 0 {
				return types.Null, true
			}
		case e.Op == And && arg.Value.Int == 0, e.Op == Or && arg.Value.Int != 0:
			return arg.Value, true
		}
	}
	return types.Null, false
}

// AsCondition simplifies e, which may be nil, for a reader that asks only whether it is true.
func AsCondition(e *Expr) *Expr {
	var settle func(e *Expr, unknownIs bool) *Expr
	settle = func(e *Expr, unknownIs bool) *Expr {
		switch {
		case e.Op == Const && e.Value.Null:
			return NewBool(unknownIs)
		case e.Op == And || e.Op == Or || e.Op == Not:
			return mapArgs(e, func(arg *Expr) *Expr { return settle(arg, unknownIs != (e.Op == Not)) })
		default:
			return e
		}
	}
	if e == nil {
		return nil
	}
	if settled := settle(e, false); settled != e {
		return Fold(settled)
	}
	return e
}

// noEnv serves immutable functions, which read nothing from it.
// Its context has ended, so a slow function gives up and is left to the run,
// where a cancel can reach it.
var noEnv = func() Env {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return Env{Context: ctx}
}()

// Comparison is a comparison operator, as the set of outcomes that it accepts.
type Comparison uint8

// The comparisons.
const (
	Less Comparison = 1 << iota
	Equals
	Greater
	LessOrEqual    = Less | Equals
	GreaterOrEqual = Greater | Equals
	notEqual       = Less | Greater
)

// Flip returns the comparison that holds with the operands swapped.
func (c Comparison) Flip() Comparison { return c&Equals | c&Less<<2 | c&Greater>>2 }

// AsComparison takes apart a call of =, <, <=, > or >=. Both operands have the
// same kind, and are ordered as by types.Compare.
func AsComparison(e *Expr) (op Comparison, left, right *Expr, ok bool) {
	if e.Op != Call {
		return 0, nil, nil, false
	}
	if op = e.function().comparison; op == 0 || op == notEqual {
		return 0, nil, nil, false
	}
	return op, e.Args[0], e.Args[1], true
}

// AsNullTest returns the operand of an IS NULL, or nil if e is something else.
func AsNullTest(e *Expr) *Expr {
	if e.Op != Call || e.function().name != string(IsNull) {
		return nil
	}
	return e.Args[0]
}

// StripCasts sees through casts that keep the value, its order and its hash:
// to a wider integer, and between varchar and text.
func StripCasts(e *Expr) *Expr {
	isText := func(k types.Kind) bool { return k == types.Text || k == types.Varchar }
	for e.Op == Call && e.function().relabels {
		from, to := e.Args[0].Type.Kind, e.Type.Kind
		if kept := from == to || isInteger(from) && isInteger(to) || isText(from) && isText(to); !kept {
			break
		}
		e = e.Args[0]
	}
	return e
}
