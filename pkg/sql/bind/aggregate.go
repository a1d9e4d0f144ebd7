package bind

// Calls of aggregates and of GROUPING. One belongs to the innermost query whose
// columns it uses, which need not be the one in which it stands.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// calls are those of one level that need a step of their own. Each has a Var,
// which stands for it in expressions.
type calls struct {
	aggregates       []expr.Aggregate
	aggregateColumns []logical.Column
	groupings        []groupingCall
	windows          []*window
	namedWindows     map[string]*namedWindow
	sets             []*setCall
	callKinds        map[logical.Var]callKind
}

type callKind uint8

const (
	aggregateCall callKind = iota + 1
	groupingOperation
	windowCall
	pendingSet // whose ProjectSet has not been added
)

func (s *scope) newCall(kind callKind, t types.Type) logical.Column {
	if s.callKinds == nil {
		s.callKinds = map[logical.Var]callKind{}
	}
	column := s.vars.New(t)
	s.callKinds[column.Var] = kind
	return column
}

// kindOf returns zero unless e stands for one of the calls.
func (c *calls) kindOf(e *expr.Expr) callKind {
	if e.Op != expr.Column {
		return 0
	}
	return c.callKinds[logical.Var(e.Index)]
}

// firstCall returns the first call of one of the kinds in exprs, or nil.
func (c *calls) firstCall(exprs []**expr.Expr, kinds ...callKind) *expr.Expr {
	for _, e := range exprs {
		if call := firstColumn(*e, func(e *expr.Expr) bool { return slices.Contains(kinds, c.kindOf(e)) }); call != nil {
			return call
		}
	}
	return nil
}

func misplaced(kind callKind, bar string, offset int32) error {
	switch kind {
	case aggregateCall:
		return errorAt(offset, pgerror.GroupingError, "aggregate functions are not allowed in %s", bar)
	case groupingOperation:
		return errorAt(offset, pgerror.GroupingError, "grouping operations are not allowed in %s", bar)
	case windowCall:
		return errorAt(offset, pgerror.WindowingError, "window functions are not allowed in %s", bar)
	}
	err := errorAt(offset, pgerror.FeatureNotSupported, "set-returning functions are not allowed in %s", bar)
	if bar == "CASE" || bar == "COALESCE" {
		return err.WithHint(lateralHint)
	}
	return err
}

const lateralHint = "You might be able to move the set-returning function into a LATERAL FROM item."

// owner runs bind, which binds the arguments of a call and returns them, and gives
// the scope of the query that the call belongs to. If that is another, bind runs
// again as if outside the subqueries between, which then need only the result.
func (s *scope) owner(kind callKind, offset int32, bind func() ([]**expr.Expr, error)) (*scope, error) {
	used, forget := s.watch(), s.frame.mark()
	args, err := bind()
	if err != nil {
		return nil, err
	}
	at := cmp.Or(used(), s)
	if call := s.firstCall(args, windowCall, pendingSet); call != nil && s.kindOf(call) == windowCall {
		return nil, errorAt(s.offsetOf(call), pgerror.GroupingError, "aggregate function calls cannot contain window function calls")
	} else if call != nil {
		return nil, errorAt(s.offsetOf(call), pgerror.FeatureNotSupported, "aggregate function calls cannot contain set-returning function calls").
			WithHint(lateralHint)
	}
	if at.home != s.frame {
		forget()
		defer s.enter(at.home)()
		if args, err = bind(); err != nil {
			return nil, err
		}
	}
	if call := at.firstCall(args, aggregateCall, groupingOperation); call != nil {
		return nil, errorAt(at.offsetOf(call), pgerror.GroupingError, "aggregate function calls cannot be nested")
	}
	if at.barsAggregates != "" {
		return nil, misplaced(kind, at.barsAggregates, offset)
	}
	return at, nil
}

func (s *scope) aggregate(name string, n *pg.FuncCall) (*expr.Expr, error) {
	var a expr.Aggregate
	at, err := s.owner(aggregateCall, n.Location, func() (_ []**expr.Expr, err error) {
		a, err = s.barring(s.barsAggregates, s.barsWindows, "").aggregateCall(name, n)
		return a.Exprs(), err
	})
	if err != nil {
		return nil, err
	}
	i := len(at.aggregates) - 1
	for i >= 0 && !s.sameAggregate(&a, &at.aggregates[i]) {
		i--
	}
	if i < 0 {
		i, at.aggregates = len(at.aggregates), append(at.aggregates, a)
		at.aggregateColumns = append(at.aggregateColumns, at.newCall(aggregateCall, a.Type))
	}
	return at.refer(at.aggregateColumns[i].Expr(), n.Location), s.spend(len(at.aggregates))
}

// aggregateCall types a call, which may be over a window.
func (s *scope) aggregateCall(name string, n *pg.FuncCall) (a expr.Aggregate, err error) {
	args, err := s.exprs(n.Args...)
	if err != nil {
		return a, err
	}
	condition, err := s.scalar("FILTER").condition("FILTER", n.AggFilter)
	if err != nil {
		return a, err
	}
	keys, err := s.orderKeys(n.AggOrder)
	if err != nil {
		return a, err
	}
	if n.AggWithinGroup {
		a, err = s.typer.OrderedSet(name, args, keys)
	} else {
		a, err = s.typer.Aggregate(name, args)
		a.OrderBy = keys
	}
	a.Distinct, a.Filter = n.AggDistinct, condition
	switch {
	case err != nil:
		return a, blame(err, n.Location, args, n.Args)
	case n.AggWithinGroup:
		return a, nil
	case len(args) == 0 && !n.AggStar:
		return a, errorAt(n.Location, pgerror.WrongObjectType, "%s(*) must be used to call a parameterless aggregate function", name)
	}
	for i := 0; err == nil && i < min(len(a.Args), len(n.Args)); i++ {
		if a.Args[i], err = s.orText(a.Args[i], n.Args[i]); err == nil && a.Distinct {
			_, err = s.key(a.Args[i], forEquality, n.Args[i])
		}
	}
	for i := 0; err == nil && a.Distinct && i < len(keys); i++ {
		isKey := func(arg *expr.Expr) bool { return s.equal(expr.StripCasts(arg), expr.StripCasts(keys[i].Expr)) }
		if !slices.ContainsFunc(a.Args, isKey) {
			err = errorAt(location(n.AggOrder[i]), pgerror.InvalidColumnReference,
				"in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
	}
	return a, err
}

// groupingCall is GROUPING(args).
type groupingCall struct {
	args   []*expr.Expr
	nodes  []*pg.Node
	column logical.Column
}

const maxGroupingArgs = 31

func (s *scope) groupingFunction(n *pg.GroupingFunc) (*expr.Expr, error) {
	if len(n.Args) > maxGroupingArgs {
		return nil, errorAt(n.Location, pgerror.TooManyArguments, "GROUPING must have fewer than %d arguments", maxGroupingArgs+1)
	}
	call := groupingCall{nodes: n.Args}
	at, err := s.owner(groupingOperation, n.Location, func() (_ []**expr.Expr, err error) {
		call.args, err = s.exprs(n.Args...)
		return pointers(call.args), err
	})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(at.groupings, func(other groupingCall) bool { return slices.EqualFunc(call.args, other.args, s.equal) })
	if i < 0 {
		call.column = at.newCall(groupingOperation, types.Int4.Type())
		i, at.groupings = len(at.groupings), append(at.groupings, call)
	}
	return at.refer(at.groupings[i].column.Expr(), n.Location), nil
}

func pointers(exprs []*expr.Expr) []**expr.Expr {
	list := make([]**expr.Expr, len(exprs))
	for i := range exprs {
		list[i] = &exprs[i]
	}
	return list
}
