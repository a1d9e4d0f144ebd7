package bind

// Set-returning calls in a select list. Those that are nested equally deep run in
// step, and the innermost run first.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

type setCall struct {
	expr.SetCall
	names   []string // of the columns
	columns []logical.Column
	offset  int32
	depth   int  // of the calls within it
	added   bool // to a ProjectSet
}

func (c *calls) isPendingSet(e *expr.Expr) bool { return c.kindOf(e) == pendingSet }

// setOf returns the pending call that gives the column e, or nil.
func (c *calls) setOf(e *expr.Expr) *setCall {
	if !c.isPendingSet(e) {
		return nil
	}
	return c.sets[slices.IndexFunc(c.sets, func(set *setCall) bool { return slices.Contains(set.columns, logical.ColumnOf(e)) })]
}

// setFunction binds a call, and returns the value that it has in each of its rows.
func (s *scope) setFunction(name string, n *pg.FuncCall) (*expr.Expr, error) {
	args, err := s.exprs(n.Args...)
	if err != nil {
		return nil, err
	}
	call, names, err := s.typer.SetFunction(name, args)
	if err != nil {
		return nil, blame(err, n.Location, args, n.Args)
	}
	if s.barsSets != "" {
		return nil, misplaced(pendingSet, s.barsSets, n.Location)
	}
	if call.NeedsColumns() && s.barsAggregates != inFromFunction {
		return nil, pgerror.New(pgerror.FeatureNotSupported, "could not determine row type for result of %s", name).
			WithHint("Call the function in the FROM clause using a column definition list.")
	}
	i := slices.IndexFunc(s.sets, func(other *setCall) bool {
		return other.Func == call.Func && slices.EqualFunc(other.Args, call.Args, s.equal)
	})
	if i < 0 {
		set := &setCall{SetCall: call, names: names, offset: n.Location}
		set.columns = lists.Map(call.Columns, func(t types.Type) logical.Column { return s.newCall(pendingSet, t) })
		s.eachSet(call.Args, func(inner *setCall) { set.depth = max(set.depth, inner.depth+1) })
		i, s.sets = len(s.sets), append(s.sets, set)
	}
	if err := s.spend(len(s.sets)); err != nil {
		return nil, err
	}
	if columns := s.sets[i].columns; len(columns) > 1 {
		return s.record(s.fieldsOf(relationOf(name, names, columns), n.Location))
	}
	return s.refer(s.sets[i].columns[0].Expr(), n.Location), nil
}

func (c *calls) eachSet(exprs []*expr.Expr, visit func(*setCall)) {
	for _, e := range exprs {
		expr.Walk(e, func(node *expr.Expr) {
			if set := c.setOf(node); set != nil {
				visit(set)
			}
		})
	}
}

// addSets adds to a relation the calls that exprs need, and that it lacks.
func (c *calls) addSets(to *logical.Relation, exprs []*expr.Expr) {
	if len(c.sets) == 0 {
		return
	}
	var needed []*setCall
	var need func(*setCall)
	need = func(set *setCall) {
		if !set.added {
			set.added, needed = true, append(needed, set)
			c.eachSet(set.Args, need)
		}
	}
	c.eachSet(exprs, need)
	slices.SortStableFunc(needed, func(a, b *setCall) int { return a.depth - b.depth })
	var step *logical.ProjectSet
	for i, set := range needed {
		if i == 0 || set.depth != needed[i-1].depth {
			step = &logical.ProjectSet{Input: *to}
			*to = step
		}
		step.Calls, step.Columns = append(step.Calls, set.SetCall), append(step.Columns, set.columns...)
		for _, column := range set.columns {
			delete(c.callKinds, column.Var)
		}
	}
}
