package expr

import "drupe/pkg/types"

// Uncast turns each comparison in e of a converted date or integer with a constant
// into one of the value as it is, which is quicker and can use an index. e may be nil.
func Uncast(e *Expr) *Expr {
	return Rewrite(e, func(node *Expr) *Expr {
		op, converted, constant, ok := AsComparison(node)
		if ok && converted.Op == Const {
			op, converted, constant = op.Flip(), constant, converted
		}
		if !ok || constant.Op != Const || constant.Value.Null || converted.Op != Call || converted.function().syntax != asCast {
			return nil
		}
		operand := converted.Args[0]
		from, to := operand.Type.Kind, converted.Type.Kind
		keepsOrder := from == types.Date && to == types.Timestamp || isInteger(from) && to == types.Numeric
		if converted.Type != to.Type() || !keepsOrder {
			return nil
		}
		back := Fold(newCall(builtins.casts[[2]types.Kind{to, from}], from.Type(), constant))
		if there := Fold(newCall(converted.Func, converted.Type, back)); there.Op != Const || types.Compare(to, there.Value, constant.Value) != 0 {
			return nil
		}
		return op.Of(Uncast(operand), back)
	})
}
