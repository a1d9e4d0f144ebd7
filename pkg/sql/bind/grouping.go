package bind

// The select list is bound over the input row, before it is known whether the
// query is grouped, or how. So an aggregate or set-returning call first becomes
// a Column far past the end of any row, and placeCalls renumbers at the end.

import (
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
)

const (
	firstAggregate = maxWork
	firstSet       = 2 * maxWork
)

func isAggregate(index int) bool { return firstAggregate <= index && index < firstSet }
func isSet(index int) bool       { return firstSet <= index }

// firstColumn returns the first Column in e whose index matches, or nil.
func firstColumn(e *expr.Expr, matches func(index int) bool) (found *expr.Expr) {
	expr.Walk(e, func(node *expr.Expr) {
		if found == nil && node.Op == expr.Column && matches(node.Index) {
			found = node
		}
	})
	return found
}

// placeCalls makes each expression refer to the row that its stage really gets.
func (s *selection) placeCalls() error {
	s.Aggregates, s.Sets = s.aggregates, s.sets
	s.Grouped = len(s.GroupBy) > 0 || len(s.Aggregates) > 0 || s.Having != nil
	if !s.Grouped && len(s.Sets) == 0 {
		return nil
	}
	width := s.width()
	if s.Grouped {
		width = len(s.GroupBy) + len(s.Aggregates)
	}
	var ungrouped *expr.Expr
	place := func(e *expr.Expr) *expr.Expr {
		if key := indexOf(s.GroupBy, e); key >= 0 && e.Op != expr.Const {
			return expr.NewColumn(key, e.Type)
		}
		switch {
		case e.Op != expr.Column:
		case isSet(e.Index):
			return expr.NewColumn(width+e.Index-firstSet, e.Type)
		case isAggregate(e.Index):
			return expr.NewColumn(len(s.GroupBy)+e.Index-firstAggregate, e.Type)
		case s.Grouped && ungrouped == nil:
			ungrouped = e
		}
		return nil
	}
	for i, target := range s.Targets {
		s.Targets[i] = expr.Rewrite(target, place)
	}
	for i, set := range s.Sets {
		s.Sets[i] = Series{set.Type, expr.Rewrite(set.Start, place), expr.Rewrite(set.Stop, place), expr.Rewrite(set.Step, place)}
	}
	s.Having = expr.Rewrite(s.Having, place)
	if ungrouped != nil {
		return errorAt(s.offsetOf(ungrouped), pgerror.GroupingError,
			`column "%s" must appear in the GROUP BY clause or be used in an aggregate function`, s.qualifiedName(ungrouped.Index))
	}
	return nil
}
