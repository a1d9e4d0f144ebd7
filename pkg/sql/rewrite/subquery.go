package rewrite

// A subquery that refers to nothing outside itself runs once, first, and becomes
// a parameter. Any other is joined to the rows that its expression is evaluated for.
//
// Joins know only true and false. Where ANY can be NULL and that matters, further
// joins look for a row whose test is NULL.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// subquery is a logical.Subquery that has been expanded.
type subquery struct {
	*logical.Subquery
	correlated bool
	values     []*expr.Expr // of its columns, once it has become parameters
}

func (r *rewriter) subquery(e *expr.Expr) *subquery {
	q := r.query.Subqueries[e.Index]
	if s := r.subqueries[q]; s != nil {
		return s
	}
	if r.subqueries == nil {
		r.subqueries = map[*logical.Subquery]*subquery{}
	}
	s := &subquery{Subquery: q}
	r.subqueries[q] = s
	q.Relation = r.expand(q.Relation)
	if q.Kind == logical.Any && hasSubquery(q.Test) {
		q.Relation = r.attach(q.Relation, &q.Test)
	}
	s.correlated = !logical.Free(q.Relation).IsEmpty()
	return s
}

// instance is a copy of a subquery, for the arguments of one expression.
type instance struct {
	logical.Result
	test *expr.Expr
}

func (r *rewriter) instance(s *subquery, args []*expr.Expr) instance {
	rel, names := r.copy(s.Relation)
	given := logical.Substituting(s.Params, args)
	given.Apply(rel)
	return instance{logical.Result{Relation: rel, Columns: lists.Map(s.Columns, names.Column)}, given.Expr(names.Expr(s.Test))}
}

// attach replaces the subqueries in some expressions of input's rows, and returns
// input with the columns that take their places.
func (r *rewriter) attach(input logical.Relation, exprs ...**expr.Expr) logical.Relation {
	return r.attachIf(input, guard{}, exprs...)
}

// attachIf is attach, for expressions that only some rows reach.
func (r *rewriter) attachIf(input logical.Relation, reached guard, exprs ...**expr.Expr) logical.Relation {
	joined := map[int][]*expr.Expr{} // one subquery may give several columns
	for _, e := range exprs {
		*e = replaceSubqueries(*e, reached, func(e *expr.Expr, g guard) *expr.Expr {
			values := joined[e.Index]
			if values == nil {
				input, values = r.evaluate(input, e, g)
			}
			if len(g.terms) == 0 {
				joined[e.Index] = values
			}
			return values[e.Value.Int]
		})
	}
	return input
}

// evaluate returns input with what it needs of a subquery, and the subquery's values.
func (r *rewriter) evaluate(input logical.Relation, e *expr.Expr, g guard) (logical.Relation, []*expr.Expr) {
	s := r.subquery(e)
	if !s.correlated && s.Kind != logical.Any {
		return input, r.onceIf(s, g)
	}
	input, s, args := r.guarded(input, s, e.Args, g)
	input, args = r.arguments(input, args)
	if s.Kind == logical.Scalar {
		one, values := r.oneRow(r.instance(s, args).Result)
		return &logical.Join{Kind: logical.Left, Left: input, Right: one.Relation}, values(logical.Exprs(one.Columns))
	}
	marks := lists.Map(r.searches(input, s, args), func(search instance) *expr.Expr {
		j := &logical.Join{Kind: logical.Mark, Left: input, Right: search.Relation, On: search.test, Mark: r.Vars.New(types.Bool.Type())}
		input = j
		return j.Mark.Expr()
	})
	if len(marks) == 1 {
		return input, marks
	}
	unknown := expr.Choice(expr.Disjunction(marks[1:]...), expr.NewConst(types.Bool.Type(), types.Null), expr.NewBool(false))
	return input, []*expr.Expr{expr.Disjunction(marks[0], unknown)}
}

// arguments computes those that must not be evaluated again for each row of the subquery.
func (r *rewriter) arguments(input logical.Relation, args []*expr.Expr) (logical.Relation, []*expr.Expr) {
	return input, lists.Map(args, func(arg *expr.Expr) *expr.Expr {
		if !expr.IsVolatile(arg) {
			return arg
		}
		var c logical.Column
		input, c = r.column(input, arg)
		return c.Expr()
	})
}

// once makes parameters of a subquery that is the same for all rows.
func (r *rewriter) once(s *subquery) []*expr.Expr {
	if s.values != nil {
		return s.values
	}
	limited := func(rows int64) logical.Relation {
		return &logical.Limit{Input: s.Relation, Count: expr.NewBigint(rows)}
	}
	var one logical.Result
	var values func([]*expr.Expr) []*expr.Expr
	switch {
	case s.Kind == logical.Exists:
		rel, found := r.column(limited(1), expr.NewBool(true))
		one = logical.Result{Relation: rel, Columns: []logical.Column{found}}
		values = func(params []*expr.Expr) []*expr.Expr { return []*expr.Expr{expr.IsTrue.Of(params[0])} }
	case hasOneRowAtMost(s.Relation):
		one, values = r.oneRow(s.Result)
	default:
		one, values = r.oneRow(logical.Result{Relation: limited(2), Columns: s.Columns})
	}
	one.Relation = r.finish(one.Relation)
	params := lists.Tabulate(len(one.Columns), func(i int) int { return r.Params + i })
	r.Settings, r.Params = append(r.Settings, Setting{one, params}), r.Params+len(params)
	s.values = values(lists.Tabulate(len(params), func(i int) *expr.Expr { return expr.NewParam(params[i], one.Columns[i].Type) }))
	return s.values
}

// oneRow returns a query of one row or none, and a way to get the values of a
// scalar subquery from its columns.
func (r *rewriter) oneRow(q logical.Result) (logical.Result, func([]*expr.Expr) []*expr.Expr) {
	if hasOneRowAtMost(q.Relation) {
		return q, slices.Clone
	}
	a := &logical.Aggregate{Input: q.Relation, Calls: []expr.Aggregate{must(new(expr.Typer).Aggregate("count", nil))}}
	for _, c := range q.Columns {
		a.Calls = append(a.Calls, expr.AnyValue(c.Expr()))
	}
	a.Columns = lists.Map(a.Calls, func(c expr.Aggregate) logical.Column { return r.Vars.New(c.Type) })
	return logical.Result{Relation: a, Columns: slices.Clone(a.Columns)}, func(row []*expr.Expr) []*expr.Expr {
		return lists.Map(row[1:], func(value *expr.Expr) *expr.Expr { return expr.OnlyRow(row[0], value) })
	}
}

// filterBySubqueries makes semi and anti joins of the conditions that are no more than that.
func (r *rewriter) filterBySubqueries(input logical.Relation, conditions []*expr.Expr) logical.Relation {
	conditions, plain := lists.Partition(conditions, hasSubquery)
	input = logical.Where(input, plain...)
	for _, condition := range conditions {
		e, negated := condition, false
		for e.Op == expr.Not {
			e, negated = e.Args[0], !negated
		}
		if e.Op != expr.Subquery || slices.ContainsFunc(e.Args, hasSubquery) || !r.subquery(e).isSearch() {
			input = r.attach(input, &condition)
			input = logical.Where(input, condition)
			continue
		}
		var args []*expr.Expr
		if input, args = r.arguments(input, e.Args); !negated {
			search := r.instance(r.subquery(e), args)
			input = &logical.Join{Kind: logical.Semi, Left: input, Right: search.Relation, On: search.test}
			continue
		}
		for _, search := range r.searches(input, r.subquery(e), args) {
			input = &logical.Join{Kind: logical.Anti, Left: input, Right: search.Relation, On: search.test}
		}
	}
	return input
}

func (s *subquery) isSearch() bool {
	return s.Kind == logical.Any || s.Kind == logical.Exists && s.correlated
}

// searches returns the joins that settle EXISTS or ANY for the rows of input. A
// match in the first makes it true; failing that, one in another makes it NULL.
func (r *rewriter) searches(input logical.Relation, s *subquery, args []*expr.Expr) []instance {
	first := r.instance(s, args)
	if s.Kind == logical.Exists {
		return []instance{first}
	}
	own, others, simple := nullTests(first, input)
	if simple && len(own)+len(others) == 0 {
		return []instance{first}
	}
	if !s.correlated && !isPlain(s.Relation) { // all the joins must see the same rows
		cte := &logical.CTE{Result: logical.Result{Relation: r.finish(s.Relation), Columns: s.Columns}, Name: "subquery"}
		s.Relation = &logical.CTEScan{CTE: cte, Columns: slices.Clone(s.Columns)}
		s.Relation, s.Columns, s.Test = r.renamed(s)
		first = r.instance(s, args)
	}
	searches := []instance{first}
	unknown := func(narrow func(own, others []*expr.Expr) []*expr.Expr) {
		search := r.instance(s, args)
		own, others, _ := nullTests(search, input)
		conditions := narrow(own, others)
		// A lone comparison is NULL just when an operand is.
		if !simple || search.test.Op == expr.And {
			conditions = append(conditions, expr.IsNull.Of(search.test))
		}
		search.test = expr.Conjunction(conditions...)
		searches = append(searches, search)
	}
	if !simple {
		unknown(func(_, _ []*expr.Expr) []*expr.Expr { return nil })
		return searches
	}
	// Few rows have a NULL, so these two find their pairs without trying all.
	if own, _, _ = nullTests(first, input); len(own) > 0 {
		unknown(func(own, _ []*expr.Expr) []*expr.Expr { return []*expr.Expr{expr.Disjunction(own...)} })
	}
	if len(others) > 0 {
		unknown(func(_, others []*expr.Expr) []*expr.Expr { return []*expr.Expr{expr.Disjunction(others...)} })
	}
	return searches
}

// renamed returns the parts of s under new Vars, apart from its Params.
func (r *rewriter) renamed(s *subquery) (logical.Relation, []logical.Column, *expr.Expr) {
	rel, names := r.copy(s.Relation)
	return rel, lists.Map(s.Columns, names.Column), names.Expr(s.Test)
}

// nullTests returns IS NULL of each operand of a test that can be: those of the
// subquery's own rows, and the others. The test is simple if it can be NULL in no
// other way.
func nullTests(search instance, input logical.Relation) (own, others []*expr.Expr, simple bool) {
	test := search.test
	if test.Op == expr.Not {
		test = test.Args[0]
	}
	parts := []*expr.Expr{test}
	if search.test.Op == expr.And {
		parts = test.Args
	}
	inside := logical.Outputs(search.Relation)
	for _, part := range parts {
		if !expr.IsComparison(part) {
			return nil, nil, false
		}
		for _, operand := range part.Args {
			if inside.UsedBy(operand) && !isNeverNull(search.Relation, operand) {
				own = append(own, expr.IsNull.Of(operand))
			} else if !inside.UsedBy(operand) && !isNeverNull(input, operand) {
				others = append(others, expr.IsNull.Of(operand))
			}
		}
	}
	return own, others, true
}
