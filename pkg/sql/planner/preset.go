package planner

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
)

// parameters are those that a plan adds to its statement's.
type parameters struct {
	preset  plan.Preset
	hoisted []hoisted
	looping map[int]bool // a Loop sets these, for each of its rows
}

type hoisted struct{ value, param *expr.Expr }

// parameter returns a new one, which starts as NULL.
func (p *parameters) parameter(t types.Type) *expr.Expr {
	p.preset.Count++
	return expr.NewParam(p.preset.First+p.preset.Count-1, t)
}

// hoist turns into parameters those parts of e, which may be nil, that need the
// session but have one value throughout a run. What is left may suit a segment.
func (p *parameters) hoist(e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(part *expr.Expr) *expr.Expr {
		if !expr.NeedsSession(part) {
			return part
		}
		if !p.isSteady(part) {
			return nil
		}
		if i := slices.IndexFunc(p.hoisted, func(h hoisted) bool { return expr.Equal(h.value, part) }); i >= 0 {
			return p.hoisted[i].param
		}
		param := p.parameter(part.Type)
		row := &plan.Values{Leaf: plan.Leaf{Columns: []types.Type{part.Type}}, Rows: [][]*expr.Expr{{part}}}
		p.hoisted = append(p.hoisted, hoisted{part, param})
		p.preset.Settings = append(p.preset.Settings, plan.Setting{Query: row, Params: []int{param.Index}})
		return param
	})
}

func (p *parameters) isSteady(e *expr.Expr) bool {
	return !expr.IsVolatile(e) && !expr.Contains(e, func(node *expr.Expr) bool {
		return node.Op == expr.Column || node.Op == expr.Param && p.looping[node.Index]
	})
}
