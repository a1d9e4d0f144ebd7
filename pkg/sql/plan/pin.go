package plan

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// Pin is direct dispatch: it lists the values that a scan's filter leaves to
// the columns that place a row. They are evaluated when the plan runs.
type Pin struct {
	// Values has a list for each column of the distribution key, or if
	// BySegmentID, one for gp_segment_id.
	Values      [][]*expr.Expr
	BySegmentID bool
}

// firstSegment pins a scan of a replicated table to the copy that has its locks.
var firstSegment = &Pin{Values: [][]*expr.Expr{{expr.NewConst(types.Int4.Type(), types.IntValue(0))}}, BySegmentID: true}

// With more keys than this to try, every segment is likely to have one.
const maxPinChoices = 1024

// choices returns the number of keys that the pin allows, or one too many.
func (p *Pin) choices() int {
	n := 1
	for _, values := range p.Values {
		n = min(n*len(values), maxPinChoices+1)
	}
	return n
}

// pinOf returns the narrowest pin that conditions on a table imply, or nil.
func pinOf(conditions []*expr.Expr, t *table.Descriptor) *Pin {
	allowed := func(column int) []*expr.Expr {
		return allowedValues(&expr.Expr{Op: expr.And, Args: conditions}, column, isPlain)
	}
	pins := []*Pin{{Values: [][]*expr.Expr{allowed(len(t.Columns))}, BySegmentID: true}}
	if t.Policy.Distribution == table.Hashed {
		pins = append(pins, &Pin{Values: mapped(t.Policy.Key, allowed)})
	}
	var best *Pin
	for _, pin := range pins {
		if n := pin.choices(); 0 < n && n <= maxPinChoices && (best == nil || n < best.choices()) {
			best = pin
		}
	}
	return best
}

// allowedValues returns usable values such that a condition holds only if the
// column equals one of them, or nil if it knows of none.
func allowedValues(e *expr.Expr, column int, usable func(*expr.Expr) bool) (values []*expr.Expr) {
	switch e.Op {
	case expr.And:
		for _, arg := range e.Args {
			if v := allowedValues(arg, column, usable); v != nil && (values == nil || len(v) < len(values)) {
				values = v
			}
		}
	case expr.Or:
		for _, arg := range e.Args {
			v := allowedValues(arg, column, usable)
			if v == nil {
				return nil
			}
			values = append(values, v...)
		}
	case expr.In:
		if isColumn(e.Args[0], column) && !slices.ContainsFunc(e.Args[1:], func(v *expr.Expr) bool { return !usable(v) }) {
			values = e.Args[1:]
		}
	default:
		if c, op, value, ok := asRestriction(e); ok && c == column && op == expr.Equals && usable(value) {
			values = []*expr.Expr{value}
		}
	}
	return values
}

// isPlain reports whether e is a constant or a parameter, perhaps cast. Any
// other value could raise an error that the filter guards against.
func isPlain(e *expr.Expr) bool {
	operand := e
	for operand.Op == expr.Call && len(operand.Args) == 1 {
		operand = operand.Args[0]
	}
	return (operand.Op == expr.Const || operand.Op == expr.Param) && isFixed(e)
}
