package planner

import (
	"cmp"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// firstSegment pins a scan of a replicated table to the copy that has its locks.
var firstSegment = &plan.Pin{Values: [][]*expr.Expr{{expr.NewConst(types.Int4.Type(), types.IntValue(0))}}, BySegmentID: true}

// With more keys than this to try, every segment is likely to have one.
const maxPinChoices = 1024

// choices returns the number of keys that a pin allows, or one too many.
func choices(p *plan.Pin) int {
	if p.Entries != nil {
		return maxPinChoices // a key may be on two segments, or the index too new to tell
	}
	n := 1
	for _, values := range p.Values {
		n = min(n*countOf(values), maxPinChoices+1)
	}
	return n
}

// An array is taken to have this many elements.
const guessedElements = 65

func countOf(values []*expr.Expr) int {
	return len(values) + (guessedElements-1)*len(lists.Filter(values, func(e *expr.Expr) bool { return expr.AsElements(e) != nil }))
}

// orElements extends a test of values to the elements of arrays.
func orElements(usable func(*expr.Expr) bool) func(*expr.Expr) bool {
	return func(e *expr.Expr) bool { return usable(cmp.Or(expr.AsElements(e), e)) }
}

// narrower returns the pin with fewer choices. Either may be nil.
func narrower(p, q *plan.Pin) *plan.Pin {
	if p == nil || q != nil && choices(q) < choices(p) {
		return q
	}
	return p
}

// sameSegment reports whether two pins, which may be nil, surely name one and the same.
func sameSegment(p, q *plan.Pin) bool {
	return p != nil && q != nil && choices(p) == 1 && p.BySegmentID == q.BySegmentID &&
		slices.EqualFunc(p.Values, q.Values, func(a, b []*expr.Expr) bool { return slices.EqualFunc(a, b, expr.Equal) })
}

// pinOf returns the narrowest pin that conditions on a table's positions imply, or nil.
func (b *builder) pinOf(conditions []*expr.Expr, t *table.Descriptor) (best *plan.Pin) {
	if best = pinBy(conditions, []int{len(t.Columns)}); best != nil {
		best.BySegmentID = true
	}
	if t.Policy.Distribution == table.Hashed {
		best = narrower(best, pinBy(conditions, t.Policy.Key))
	}
	if best == nil {
		return b.globalPin(t, conditions)
	}
	return best
}

// pinBy returns the values that conditions leave to some columns, or nil if they are many.
func pinBy(conditions []*expr.Expr, key []int) *plan.Pin {
	filter := expr.Conjunction(conditions...)
	pin := &plan.Pin{Values: lists.Map(key, func(column int) []*expr.Expr { return expr.AllowedValues(filter, column, orElements(isPlain)) })}
	if choices(pin) == 0 || choices(pin) > maxPinChoices {
		return nil
	}
	return pin
}

// isPlain reports whether e is a constant or a parameter, perhaps cast. Any
// other value could raise an error that the filter guards against.
func isPlain(e *expr.Expr) bool {
	operand := e
	for operand.Op == expr.Call && len(operand.Args) == 1 {
		operand = operand.Args[0]
	}
	return (operand.Op == expr.Const || operand.Op == expr.Param) && expr.IsFixed(e)
}
