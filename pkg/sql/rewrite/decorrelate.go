package rewrite

// A lateral join would run its right side again for each left row, and each run
// would be a dispatch. So its right side is peeled, from the top, and each step is
// done above the join, for all left rows at once, until what is left no longer
// refers to them. A step that counts or ranks rows is done for each left row by
// giving those serial numbers.
//
// Nothing here changes a relation, so a join that cannot be unnested stays whole.

import (
	"math"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/estimate"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

func (r *rewriter) decorrelate(rel logical.Relation) logical.Relation {
	for _, input := range logical.Inputs(rel) {
		*input = r.decorrelate(*input)
	}
	j, ok := rel.(*logical.Join)
	if !ok || !j.IsLateral() {
		return rel
	}
	l := lateral{r, j.Kind, j.Left, logical.Outputs(j.Left), expr.Conjuncts(j.On), j.Mark}
	if j.Kind == logical.Left {
		l.mark = r.Vars.New(types.Bool.Type())
	}
	if unnested := l.unnest(j.Right); unnested != nil {
		return unnested
	}
	return rel
}

// lateral is a join without its right side.
type lateral struct {
	*rewriter
	kind  logical.JoinKind
	left  logical.Relation
	outer logical.Set // the Vars of left
	on    []*expr.Expr
	// mark is that of a Mark join. A Left one has it too: true, or NULL without a match.
	mark logical.Column
}

// unnest returns the join with a right side, or nil if it must stay lateral.
func (l lateral) unnest(right logical.Relation) logical.Relation {
	if !logical.Free(right).Meets(l.outer) {
		return l.join(right, nil)
	}
	// Only these two leave how often a volatile function is called as it was.
	switch n := right.(type) {
	case *logical.Compute:
		return l.compute(n)
	case *logical.ProjectSet:
		if l.kind == logical.Inner {
			return l.above(n.Input, func(joined logical.Relation) logical.Relation {
				return &logical.ProjectSet{Input: joined, Calls: n.Calls, Columns: n.Columns, Ordinality: n.Ordinality}
			})
		}
	}
	if hasEffects(right) {
		return nil
	}
	switch n := right.(type) {
	case *logical.Filter:
		l.on = slices.Concat(expr.Conjuncts(n.Condition), l.on)
		return l.unnest(n.Input)
	case *logical.Sort:
		return l.unnest(n.Input)
	case *logical.Values:
		if len(n.Rows) == 1 {
			return l.compute(&logical.Compute{Input: logical.OneRow(), Columns: n.Columns, Exprs: n.Rows[0]})
		}
	case *logical.Aggregate:
		if len(n.GroupBy) == 0 {
			return l.aggregate(n)
		}
	case *logical.Limit:
		if ranked := l.limit(n); ranked != nil {
			return ranked
		}
	}
	if rel, conditions := l.pull(right); rel != nil {
		return l.join(rel, conditions)
	}
	return nil
}

// join makes the ordinary join, on more conditions.
func (l lateral) join(right logical.Relation, more []*expr.Expr) logical.Relation {
	j := &logical.Join{Kind: l.kind, Left: l.left, Right: right, On: expr.Conjunction(slices.Concat(more, l.on)...)}
	switch {
	case l.kind == logical.Mark:
		j.Mark = l.mark
	case l.kind == logical.Left && isOneRow(right) && j.On == nil:
		return computing(l.left, l.mark, expr.NewBool(true))
	case l.kind == logical.Left:
		j.Right = computing(right, l.mark, expr.NewBool(true))
	}
	return j
}

// above takes a step of an inner join's right side after the join with its input.
func (l lateral) above(input logical.Relation, step func(joined logical.Relation) logical.Relation) logical.Relation {
	on := l.on
	l.on = nil
	joined := l.unnest(input)
	if joined == nil {
		return nil
	}
	return logical.Where(step(joined), on...)
}

func (l lateral) compute(c *logical.Compute) logical.Relation {
	if hasEffects(c.Input) && !logical.Free(c.Input).Meets(l.outer) {
		return nil
	}
	if l.kind == logical.Inner {
		return l.above(c.Input, func(joined logical.Relation) logical.Relation {
			return &logical.Compute{Input: joined, Columns: c.Columns, Exprs: c.Exprs}
		})
	}
	if costlyColumns(c).UsedBy(expr.Conjunction(l.on...)) && slices.ContainsFunc(c.Exprs, expr.IsVolatile) {
		return nil
	}
	l.on = lists.Map(l.on, logical.Substituting(c.Columns, c.Exprs).Expr)
	joined := l.unnest(c.Input)
	if joined == nil || l.kind != logical.Left {
		return joined
	}
	return &logical.Compute{Input: joined, Columns: c.Columns, Exprs: onlyIf(l.mark.Expr(), c.Exprs)}
}

func onlyIf(condition *expr.Expr, exprs []*expr.Expr) []*expr.Expr {
	return lists.Map(exprs, func(e *expr.Expr) *expr.Expr { return expr.Choice(condition, e, nil) })
}

// numbered returns a join of a kind, on nothing, whose left rows have serial numbers.
func (l lateral) numbered(kind logical.JoinKind) (lateral, logical.Column) {
	var serial logical.Column
	l.left, serial = l.column(l.left, expr.Serial())
	l.kind, l.on = kind, nil
	return l, serial
}

// narrows reports whether the left rows match only a small part of the rows that
// pull gave. Then it is better to join first, and count or rank afterwards.
func (l lateral) narrows(right logical.Relation, conditions []*expr.Expr) bool {
	e := estimate.New(l.statistics)
	joined := e.Rows(&logical.Join{Left: l.left, Right: right, On: expr.Conjunction(conditions...)})
	l.fail(e.Err())
	return 4*joined < e.Rows(right)
}

// isBetterLateral reports whether only inequalities tie a step to the left rows, and
// it reads so much that one dispatch, which may find an index, costs less than the pairs.
func (l lateral) isBetterLateral(step logical.Relation) bool {
	const pairsPerDispatch = 20_000
	input, conditions := l.pullInput(step)
	if input == nil || len(conditions) == 0 || !lists.All(conditions, func(e *expr.Expr) bool {
		op, _, _, ok := expr.AsComparison(e)
		return ok && op != expr.Equals && logical.Outputs(input).UsedBy(e)
	}) {
		return false
	}
	e := estimate.New(l.statistics)
	rows := e.Rows(input)
	l.fail(e.Err())
	return rows > pairsPerDispatch
}

// aggregate unnests one without groups, which has one row for every left row.
func (l lateral) aggregate(a *logical.Aggregate) logical.Relation {
	if l.isBetterLateral(a) {
		return nil
	}
	results := l.fresh(a.Columns)
	values := logical.Exprs(results)
	var joined logical.Relation
	input, keys, conditions := l.partition(a, nil)
	if input == nil || l.narrows(input, conditions) {
		joined = l.aggregateEach(a, results)
	}
	if joined == nil && input != nil {
		grouped := &logical.Aggregate{Input: input, GroupBy: keys, Calls: a.Calls, Columns: results}
		joined = &logical.Join{Kind: logical.Left, Left: l.left, Right: grouped, On: expr.Conjunction(conditions...)}
		for i, c := range a.Calls {
			if empty := c.OfNothing(); !empty.Null {
				values[i] = &expr.Expr{Op: expr.Coalesce, Type: c.Type, Args: []*expr.Expr{values[i], expr.NewConst(c.Type, empty)}}
			}
		}
	}
	if joined == nil {
		return nil
	}
	matches := logical.Substituting(a.Columns, values).Expr(expr.Conjunction(append(slices.Clip(l.on), expr.NewBool(true))...))
	switch l.kind {
	case logical.Anti:
		return logical.Where(joined, expr.IsNotTrue.Of(matches))
	case logical.Mark:
		return computing(joined, l.mark, expr.IsTrue.Of(matches))
	case logical.Left:
		if values = append(values, expr.NewBool(true)); len(l.on) > 0 {
			values = onlyIf(matches, values)
		}
		return &logical.Compute{Input: joined, Columns: append(slices.Clip(a.Columns), l.mark), Exprs: values}
	default:
		return &logical.Compute{Input: logical.Where(joined, matches), Columns: a.Columns, Exprs: values}
	}
}

// aggregateEach joins first, and then makes a group of each left row.
func (l lateral) aggregateEach(a *logical.Aggregate, results []logical.Column) logical.Relation {
	each, serial := l.numbered(logical.Left)
	each.mark = l.Vars.New(types.Bool.Type())
	joined := each.unnest(a.Input)
	if joined == nil {
		return nil
	}
	calls := lists.Map(a.Calls, func(c expr.Aggregate) expr.Aggregate {
		c.Filter = expr.Conjunction(append([]*expr.Expr{each.mark.Expr()}, expr.Conjuncts(c.Filter)...)...)
		return c.Clone()
	})
	return &logical.Aggregate{Input: joined, GroupBy: []logical.Column{serial}, Carried: logical.ColumnsOf(l.left), Calls: calls, Columns: results}
}

// limit joins first, and then ranks the matches of each left row. It returns nil
// if it cannot, or if ranking first is better.
func (l lateral) limit(n *logical.Limit) logical.Relation {
	first, last, ok := rowRange(n)
	keepsOne := ok && first == 1 && last >= 1 && len(l.on) == 0
	switch {
	case !ok || l.kind != logical.Inner && !keepsOne:
		return nil
	case l.kind != logical.Inner && l.kind != logical.Left:
		return l.unnest(n.Input)
	case l.isBetterLateral(n):
		return nil
	}
	if input, _, conditions := l.partition(n, nil); input != nil && !l.narrows(input, conditions) {
		return nil
	}
	each, serial := l.numbered(l.kind)
	joined := each.unnest(n.Input)
	if joined == nil {
		return nil
	}
	return logical.Where(l.ranked(joined, []logical.Column{serial}, n), l.on...)
}

// rowRange returns the first and last row that a limit gives, if they are known.
func rowRange(n *logical.Limit) (first, last int64, ok bool) {
	offset, offsetKnown := constantCount(n.Offset)
	count, countKnown := constantCount(n.Count)
	if n.Count == nil {
		count, countKnown = math.MaxInt64, true
	}
	return offset + 1, offset + min(count, math.MaxInt64-offset), countKnown && (offsetKnown || n.Offset == nil) && offset < math.MaxInt64
}

// ranked applies a limit to each partition of some rows.
func (r *rewriter) ranked(rows logical.Relation, partition []logical.Column, n *logical.Limit) logical.Relation {
	first, last, _ := rowRange(n)
	rank := r.Vars.New(types.Int8.Type())
	return logical.Where(&logical.Window{
		Input: rows, PartitionBy: partition, OrderBy: slices.Clone(logical.OrderOf(n)),
		Calls: []expr.WindowCall{must(new(expr.Typer).WindowFunction("row_number", nil))}, Columns: []logical.Column{rank},
	}, expr.GreaterOrEqual.Of(rank.Expr(), expr.NewBigint(first)), expr.LessOrEqual.Of(rank.Expr(), expr.NewBigint(last)))
}
