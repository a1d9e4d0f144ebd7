package rewrite

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// expand returns rel without subqueries, and with only those CTEScans that must be.
func (r *rewriter) expand(rel logical.Relation) logical.Relation {
	if scan, ok := rel.(*logical.CTEScan); ok {
		return r.readCTE(scan.CTE, scan.Columns)
	}
	rel = postpone(rel)
	parts := logical.PartsOf(rel)
	for _, input := range parts.Inputs {
		*input = r.expand(*input)
	}
	if a, ok := rel.(*logical.Aggregate); ok {
		takeOrder(a)
	}
	if !parts.HasExpr(hasSubquery) {
		return rel
	}
	switch n := rel.(type) {
	case *logical.Filter:
		return r.keepingOrder(n.Input, r.filterBySubqueries(n.Input, expr.Conjuncts(n.Condition)))
	case *logical.Join:
		return r.joinBySubqueries(n)
	case *logical.Values, *logical.Limit:
		// These refer to no column of their own input, so the values come from beside them.
		if beside := r.attach(logical.OneRow(), parts.Exprs...); !isOneRow(beside) {
			return r.keepingOrder(rel, &logical.Join{Left: beside, Right: rel})
		}
		return rel
	case *logical.Insert:
		n.Input = r.attach(n.Input, parts.Exprs[:len(n.Row)]...)
		if !isOneRow(r.attach(logical.OneRow(), parts.Exprs[len(n.Row):]...)) {
			r.fail(pgerror.Unsupported("a correlated or quantified subquery in ON CONFLICT DO UPDATE"))
		}
		return rel
	case *logical.Aggregate:
		input := n.Input
		for i := range n.Calls {
			if c := &n.Calls[i]; c.Filter != nil {
				input = r.attach(input, &c.Filter)
				input = r.attachIf(input, guard{}.and(expr.IsTrue, c.Filter), c.Exprs()...)
			}
		}
		n.Input = r.keepingOrder(n.Input, r.attach(input, parts.Exprs...))
		return rel
	default:
		input := *parts.Inputs[0]
		*parts.Inputs[0] = r.keepingOrder(input, r.attach(input, parts.Exprs...))
		return rel
	}
}

func hasSubquery(e *expr.Expr) bool {
	return expr.Contains(e, func(node *expr.Expr) bool { return node.Op == expr.Subquery })
}

func isOneRow(rel logical.Relation) bool {
	v, ok := rel.(*logical.Values)
	return ok && len(v.Rows) == 1 && len(v.Columns) == 0
}

// keepingOrder gives the rows of joined the order that they had in rel.
func (*rewriter) keepingOrder(rel, joined logical.Relation) logical.Relation {
	if input, _ := logical.Unfiltered(joined); input != rel && joined != rel {
		if keys := logical.OrderOf(rel); keys != nil {
			return &logical.Sort{Input: joined, Keys: slices.Clone(keys)}
		}
	}
	return joined
}

// postpone computes a select list above the Sort or Limit over it, where that
// saves work, or an error in a row that nobody wants. As in PostgreSQL, volatile
// columns are computed in the order of the result.
func postpone(rel logical.Relation) logical.Relation {
	below, limited := rel, false
	var link *logical.Relation
	var keys logical.Set
	if limit, ok := below.(*logical.Limit); ok {
		link, below, limited = &limit.Input, limit.Input, limit.Count != nil
	}
	if sort, ok := below.(*logical.Sort); ok {
		link, below, keys = &sort.Input, sort.Input, logical.PartsOf(sort).Uses()
	}
	c, ok := below.(*logical.Compute)
	if !ok || link == nil {
		return rel
	}
	late, early := lists.Partition(lists.UpTo(len(c.Columns)), func(i int) bool {
		return !keys.Holds(c.Columns[i]) && (limited || expr.IsVolatile(c.Exprs[i]) || expr.NeedsSession(c.Exprs[i]))
	})
	*link = computeSome(c.Input, c, early)
	return computeSome(rel, c, late)
}

func computeSome(input logical.Relation, c *logical.Compute, which []int) logical.Relation {
	if len(which) == 0 {
		return input
	}
	return &logical.Compute{Input: input, Columns: lists.Pick(c.Columns, which), Exprs: lists.Pick(c.Exprs, which)}
}

// takeOrder has the calls that mind the order of their rows ask for it, so that
// the input need not keep it.
func takeOrder(a *logical.Aggregate) {
	order := logical.OrderOf(a.Input)
	for i := range a.Calls {
		if c := &a.Calls[i]; c.MindsOrder() && len(c.OrderBy) == 0 && !c.Distinct {
			c.OrderBy = lists.Map(order, func(key logical.SortKey) expr.OrderKey {
				return expr.OrderKey{Expr: key.Column.Expr(), Direction: key.Direction}
			})
		}
	}
}

// joinBySubqueries evaluates each subquery of ON on the side whose columns it uses.
func (r *rewriter) joinBySubqueries(j *logical.Join) logical.Relation {
	if j.Kind == logical.Inner {
		on := expr.Conjuncts(j.On)
		j.On = nil
		return r.filterBySubqueries(j, on)
	}
	left, right := logical.Outputs(j.Left), logical.Outputs(j.Right)
	if j.Kind == logical.Full && expr.Contains(j.On, func(e *expr.Expr) bool { return e.Op == expr.Subquery && left.UsedBy(e) && right.UsedBy(e) }) {
		return r.halves(j)
	}
	j.On = replaceSubqueries(j.On, guard{}, func(e *expr.Expr, g guard) *expr.Expr {
		switch {
		case !right.UsedBy(e):
			j.Left = r.attachIf(j.Left, g.keeping(avoids(right)), &e)
		case !left.UsedBy(e):
			j.Right = r.attachIf(j.Right, g.keeping(avoids(left)), &e)
		default: // the right side becomes lateral
			j.Right = r.attachIf(j.Right, g, &e)
		}
		left, right = logical.Outputs(j.Left), logical.Outputs(j.Right)
		return e
	})
	return j
}

// halves makes a full join, which cannot be lateral, of a left and an anti one.
func (r *rewriter) halves(j *logical.Join) logical.Relation {
	if hasEffects(j) {
		r.fail(pgerror.Unsupported("a volatile FULL JOIN whose condition has a subquery of both sides"))
		return j
	}
	u := &logical.Union{Columns: logical.ColumnsOf(j)}
	for _, kind := range []logical.JoinKind{logical.Left, logical.Anti} {
		copied, names := r.copy(j)
		half, ok := copied.(*logical.Join)
		if !ok {
			return j
		}
		padded := &logical.Compute{}
		if half.Kind = kind; kind == logical.Anti {
			half.Left, half.Right = half.Right, half.Left
			padded.Columns = r.fresh(logical.ColumnsOf(j.Left))
			for i, c := range logical.ColumnsOf(j.Left) {
				names[c.Var], padded.Exprs = padded.Columns[i].Var, append(padded.Exprs, expr.NewConst(c.Type, types.Null))
			}
		}
		padded.Input = r.joinBySubqueries(half)
		u.Inputs = append(u.Inputs, logical.Result{Relation: padded, Columns: lists.Map(u.Columns, names.Column)})
	}
	return u
}
