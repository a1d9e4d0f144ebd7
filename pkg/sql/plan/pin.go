package plan

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/table"
)

// Pin is direct dispatch: it lists the values that a scan's filter leaves to
// the columns that place a row. They are evaluated when the plan runs.
type Pin struct {
	// Values has a list for each column of the distribution key, or if
	// BySegmentID, one for gp_segment_id.
	Values      [][]*expr.Expr
	BySegmentID bool
}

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
		return allowedValues(&expr.Expr{Op: expr.And, Args: conditions}, column)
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

// allowedValues returns values such that a condition holds only if the column
// equals one of them, or nil if it knows of none.
func allowedValues(e *expr.Expr, column int) (values []*expr.Expr) {
	switch e.Op {
	case expr.And:
		for _, arg := range e.Args {
			if v := allowedValues(arg, column); v != nil && (values == nil || len(v) < len(values)) {
				values = v
			}
		}
	case expr.Or:
		for _, arg := range e.Args {
			v := allowedValues(arg, column)
			if v == nil {
				return nil
			}
			values = append(values, v...)
		}
	case expr.In:
		if isColumn(e.Args[0], column) && !slices.ContainsFunc(e.Args[1:], isComputed) {
			values = e.Args[1:]
		}
	default:
		if c, op, value, ok := asRestriction(e); ok && c == column && op == expr.Equals && !isComputed(value) {
			values = []*expr.Expr{value}
		}
	}
	return values
}

// isComputed reports whether e is more than a constant or a parameter, perhaps
// cast. Such a value could raise an error that the filter guards against.
func isComputed(e *expr.Expr) bool {
	operand := e
	for operand.Op == expr.Call && len(operand.Args) == 1 {
		operand = operand.Args[0]
	}
	return operand.Op != expr.Const && operand.Op != expr.Param || !isFixed(e)
}
