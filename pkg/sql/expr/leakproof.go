package expr

import (
	"slices"

	"drupe/pkg/types"
)

// IsLeakproof reports whether e tells nothing of a row but its result: no error
// or effect of it depends on a column.
func IsLeakproof(e *Expr) bool {
	return !Contains(e, func(node *Expr) bool {
		return node.Op == Subquery && len(node.Args) > 0 ||
			node.Op == Call && !isHarmless(node) && Contains(node, func(arg *Expr) bool { return arg.Op == Column })
	})
}

func isHarmless(call *Expr) bool {
	f := call.function()
	if f.syntax == asCast {
		widens := f.coercion == Implicit && slices.Contains(integerKinds, call.Args[0].Type.Kind) && slices.Contains(numberKinds, call.Type.Kind)
		return call.Type.Mod == 0 && (widens || f.relabels && call.Type.Kind == types.Text)
	}
	return f.syntax == asKeyword || f.syntax == asOperator && f.comparison != 0
}
