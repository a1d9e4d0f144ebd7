package plan

import (
	"slices"

	"drupe/pkg/sql/expr"
)

// Preset is the root of a plan that has parameters of its own. Before its input
// starts, it evaluates them and puts them after the statement's.
type Preset struct {
	Unary
	First  int // the number of the statement's own parameters
	Values []*expr.Expr
}

// parameter returns a new parameter that starts with a value.
func (b builder) parameter(value *expr.Expr) *expr.Expr {
	b.preset.Values = append(b.preset.Values, value)
	return expr.NewParam(b.preset.First+len(b.preset.Values)-1, value.Type)
}

// hoist turns into parameters those parts of e, which may be nil, that need the
// session but have one value throughout a run. What is left may suit a segment.
func (b builder) hoist(e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(part *expr.Expr) *expr.Expr {
		if !expr.NeedsSession(part) {
			return part
		}
		if isVolatile(part) || hasColumn(part) {
			return nil
		}
		if i := slices.IndexFunc(b.preset.Values, func(v *expr.Expr) bool { return expr.Equal(v, part) }); i >= 0 {
			return expr.NewParam(b.preset.First+i, part.Type)
		}
		return b.parameter(part)
	})
}
