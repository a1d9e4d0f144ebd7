package bind

// Calls over windows. Those that partition and order alike share a step.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// window is a way to partition and order rows, with the calls over it.
type window struct {
	partition []*expr.Expr
	order     []expr.OrderKey
	calls     []expr.WindowCall
	columns   []logical.Column
}

// framed is what OVER says.
type framed struct {
	*window
	frame expr.Frame
}

// namedWindow is an item of the WINDOW clause, which is bound when first used.
type namedWindow struct {
	definition *pg.WindowDef
	framed
}

const inWindow = "window definitions"

// exprs points at the expressions of the window and of its calls.
func (w *window) exprs() []**expr.Expr {
	exprs := pointers(w.partition)
	for i := range w.order {
		exprs = append(exprs, &w.order[i].Expr)
	}
	for i := range w.calls {
		exprs = append(exprs, w.calls[i].Exprs()...)
	}
	return exprs
}

func (s *scope) declareWindows(items []*pg.Node) error {
	for _, item := range items {
		n := item.GetWindowDef()
		switch {
		case s.namedWindows[n.Name] != nil:
			return errorAt(n.Location, pgerror.WindowingError, `window "%s" is already defined`, n.Name)
		case n.Refname != "" && s.namedWindows[n.Refname] == nil:
			return undefinedWindow(n.Refname, n.Location)
		case s.namedWindows == nil:
			s.namedWindows = map[string]*namedWindow{}
		}
		s.namedWindows[n.Name] = &namedWindow{definition: n}
	}
	return checkTargetCount(len(items))
}

func undefinedWindow(name string, offset int32) error {
	return errorAt(offset, pgerror.UndefinedObject, `window "%s" does not exist`, name)
}

// unusedWindows checks the items of WINDOW that no call names.
func (s *selection) unusedWindows(n *pg.SelectStmt) (err error) {
	for i := 0; err == nil && i < len(n.WindowClause); i++ {
		_, err = s.namedWindow(n.WindowClause[i].GetWindowDef().Name, nowhere)
	}
	return err
}

func (s *scope) namedWindow(name string, offset int32) (_ *namedWindow, err error) {
	w := s.namedWindows[name]
	if w == nil {
		return nil, undefinedWindow(name, offset)
	}
	if w.window == nil {
		w.framed, err = s.windowDefinition(w.definition)
	}
	return w, err
}

func (s *scope) windowDefinition(n *pg.WindowDef) (_ framed, err error) {
	s = s.barring("", inWindow, "")
	w := &window{partition: make([]*expr.Expr, len(n.PartitionClause))}
	if w.order, err = s.orderKeys(n.OrderClause); err != nil {
		return framed{}, err
	}
	for i, item := range n.PartitionClause {
		if w.partition[i], err = s.keyExpr(item, forEquality); err != nil {
			return framed{}, err
		}
	}
	if n.Refname != "" {
		if err := s.copyWindow(w, n); err != nil {
			return framed{}, err
		}
	}
	frame, err := s.windowFrame(n, w.order)
	if i := slices.IndexFunc(s.windows, func(other *window) bool {
		return slices.EqualFunc(w.partition, other.partition, s.equal) && s.equalKeys(w.order, other.order)
	}); i >= 0 {
		return framed{s.windows[i], frame}, err
	}
	s.windows = append(s.windows, w)
	return framed{w, frame}, cmp.Or(err, s.spend(len(s.windows)))
}

// copyWindow gives w what the window that n starts with has.
func (s *scope) copyWindow(w *window, n *pg.WindowDef) error {
	base, err := s.namedWindow(n.Refname, n.Location)
	switch {
	case err != nil:
		return err
	case len(w.partition) > 0:
		return errorAt(n.Location, pgerror.WindowingError, `cannot override PARTITION BY clause of window "%s"`, n.Refname)
	case len(w.order) > 0 && len(base.order) > 0:
		return errorAt(n.Location, pgerror.WindowingError, `cannot override ORDER BY clause of window "%s"`, n.Refname)
	case base.definition.FrameOptions != defaultFrame:
		err := errorAt(n.Location, pgerror.WindowingError, `cannot copy window "%s" because it has a frame clause`, n.Refname)
		if n.Name == "" && len(w.order) == 0 && n.FrameOptions == defaultFrame {
			return err.WithHint("Omit the parentheses in this OVER clause.")
		}
		return err
	}
	w.partition, w.order = slices.Clone(base.partition), append(w.order, base.order...)
	return nil
}

// over binds a call that has OVER.
func (s *scope) over(name string, n *pg.FuncCall) (*expr.Expr, error) {
	call, err := s.barring(s.barsAggregates, s.barsWindows, "").windowCall(name, n)
	if err != nil {
		return nil, err
	}
	switch inner := s.firstCall(call.Exprs(), windowCall, pendingSet); {
	case inner != nil && s.kindOf(inner) == windowCall:
		return nil, errorAt(s.offsetOf(inner), pgerror.WindowingError, "window function calls cannot be nested")
	case inner != nil:
		return nil, errorAt(s.offsetOf(inner), pgerror.FeatureNotSupported, "window function calls cannot contain set-returning function calls").
			WithHint(lateralHint)
	case s.barsWindows != "":
		return nil, misplaced(windowCall, s.barsWindows, n.Location)
	}
	var w framed
	if n.Over.Name == "" {
		w, err = s.windowDefinition(n.Over)
	} else if named, failure := s.namedWindow(n.Over.Name, n.Over.Location); failure != nil {
		err = failure
	} else {
		w = named.framed
	}
	if err != nil {
		return nil, err
	}
	call.Frame = w.frame
	i := slices.IndexFunc(w.calls, func(other expr.WindowCall) bool { return s.sameWindowCall(&call, &other) })
	if i < 0 {
		i, w.calls, w.columns = len(w.calls), append(w.calls, call), append(w.columns, s.newCall(windowCall, call.Type))
	}
	return s.refer(w.columns[i].Expr(), n.Location), s.spend(len(w.calls))
}

func (s *scope) windowCall(name string, n *pg.FuncCall) (call expr.WindowCall, err error) {
	isAggregate := n.AggWithinGroup || !expr.IsWindowFunction(name)
	if isAggregate {
		a, err := s.aggregateCall(name, n)
		if err != nil {
			return call, err
		}
		call = expr.WindowCall{Aggregate: &a, Type: a.Type}
	} else {
		args, err := s.exprs(n.Args...)
		if err != nil {
			return call, err
		}
		if call, err = s.typer.WindowFunction(name, args); err != nil {
			return call, blame(err, n.Location, args, n.Args)
		}
	}
	var refusal string
	switch {
	case n.AggWithinGroup:
		refusal = "OVER is not supported for ordered-set aggregate " + name
	case n.AggDistinct:
		refusal = "DISTINCT is not implemented for window functions"
	case len(n.AggOrder) > 0:
		refusal = "aggregate ORDER BY is not implemented for window functions"
	case n.AggFilter != nil && !isAggregate:
		refusal = "FILTER is not implemented for non-aggregate window functions"
	default:
		return call, nil
	}
	return call, errorAt(n.Location, pgerror.FeatureNotSupported, "%s", refusal)
}

func (s *selection) addWindows() {
	for _, w := range s.windows {
		if len(w.calls) == 0 {
			continue
		}
		keys := s.columnsFor(slices.Concat(w.partition, lists.Map(w.order, func(k expr.OrderKey) *expr.Expr { return k.Expr })))
		step := &logical.Window{Input: s.input, PartitionBy: unique(keys[:len(w.partition)]), Calls: w.calls, Columns: w.columns}
		for i, key := range w.order {
			step.OrderBy = append(step.OrderBy, logical.SortKey{Column: keys[len(w.partition)+i], Direction: key.Direction})
		}
		s.input = step
	}
}
