package bind

// Grouping sets. Each row is repeated for every set, with the set's number and
// with NULL for the keys that the set lacks, and one Aggregate groups by all of
// those. An empty set must give its row even if there is no input, so it gets a
// phantom row too, which every call's filter turns away.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

const (
	maxGroupingSets = 4096
	maxCube         = 12
)

func (s *selection) groupBy(n *pg.SelectStmt) error {
	if len(n.GroupClause) == 0 {
		return nil
	}
	sets := []keySet{nil}
	for _, item := range n.GroupClause {
		factors, err := s.groupingSets(item)
		if err != nil {
			return err
		}
		if len(sets)*len(factors) > maxGroupingSets {
			return tooManySets(n.GroupClause[0])
		}
		if sets, err = s.product(sets, factors); err != nil {
			return err
		}
	}
	if n.GroupDistinct {
		slices.SortFunc(sets, slices.Compare)
		sets = slices.CompactFunc(sets, slices.Equal)
	}
	s.grouping.sets = sets
	return nil
}

func tooManySets(item *pg.Node) error {
	return errorAt(location(item), pgerror.StatementTooComplex, "too many grouping sets present (maximum %d)", maxGroupingSets)
}

// product returns the union of each of left with each of right.
func (b *binder) product(left, right []keySet) (sets []keySet, err error) {
	for _, x := range left {
		for _, y := range right {
			sets = append(sets, asSet(slices.Concat(x, y)))
			if err := b.spend(len(x) + len(y)); err != nil {
				return nil, err
			}
		}
	}
	return sets, nil
}

// groupingSets returns those that an item of GROUP BY stands for.
func (s *selection) groupingSets(item *pg.Node) (sets []keySet, err error) {
	n := item.GetGroupingSet()
	if n == nil {
		set, err := s.groupKeys(item)
		return []keySet{set}, err
	}
	if n.Kind == pg.GroupingSetKind_GROUPING_SET_CUBE && len(n.Content) > maxCube {
		return nil, errorAt(n.Location, pgerror.TooManyColumns, "CUBE is limited to %d elements", maxCube)
	}
	if n.Kind != pg.GroupingSetKind_GROUPING_SET_SETS {
		sets = []keySet{nil}
	}
	for _, element := range n.Content {
		more, err := s.groupingSets(element)
		switch {
		case err != nil:
		case n.Kind == pg.GroupingSetKind_GROUPING_SET_ROLLUP:
			more, err = s.product(sets[len(sets)-1:], more)
		case n.Kind == pg.GroupingSetKind_GROUPING_SET_CUBE:
			more, err = s.product(sets, more)
		}
		if err != nil {
			return nil, err
		}
		if sets = append(sets, more...); len(sets) > maxGroupingSets {
			return nil, tooManySets(item)
		}
	}
	return sets, nil
}

// repeatForSets returns the number of a row's set, and its keys in that set.
func (s *selection) repeatForSets(keys []logical.Column) (number *expr.Expr, _ []logical.Column) {
	g := &s.grouping
	numbers := &logical.Values{Columns: []logical.Column{s.vars.New(types.Int4.Type())}}
	for i := range g.sets {
		numbers.Rows = append(numbers.Rows, []*expr.Expr{integer(i)})
	}
	s.input, number = &logical.Join{Left: s.input, Right: numbers}, numbers.Columns[0].Expr()
	values := exprsOf(keys)
	for key := range values {
		var within []*expr.Expr
		for i, set := range g.sets {
			if set.has(key) {
				within = append(within, integer(i))
			}
		}
		if len(within) < len(g.sets) {
			values[key] = onlyIf(must(s.typer.In(number, within...)), values[key])
		}
	}
	return number, s.columnsFor(values)
}

// addPhantoms gives each empty set a row. The set's number is the last key.
func (s *selection) addPhantoms(step *logical.Aggregate) {
	var empty []int
	for i, set := range s.grouping.sets {
		if len(set) == 0 {
			empty = append(empty, i)
		}
	}
	if len(empty) == 0 {
		return
	}
	// The keys already have Vars that the rest of the query uses, and that only
	// their Compute gives. Those move up to the Union.
	last := len(step.GroupBy) - 1
	union := &logical.Union{Columns: slices.Concat(step.GroupBy[:last], s.newColumns([]types.Type{types.Int4.Type(), types.Bool.Type()}))}
	genuine, passed := logical.Result{Relation: step.Input}, map[int]*expr.Expr{}
	if keys, ok := step.Input.(*logical.Compute); ok {
		for _, key := range keys.Columns {
			passed[int(key.Var)] = key.Expr()
		}
		keys.Columns = s.newColumns(typesOf(keys.Columns))
		genuine.Columns = keys.Columns
	}
	genuine.Columns = s.compute(&genuine.Relation, append(exprsOf(genuine.Columns), step.GroupBy[last].Expr(), boolean(true)), isColumn)
	step.GroupBy[last] = union.Columns[last]
	isGenuine := union.Columns[last+1].Expr()
	for i := range step.Calls {
		call := &step.Calls[i]
		for _, e := range call.Exprs() {
			*e = expr.Rewrite(*e, func(e *expr.Expr) *expr.Expr {
				if s.owns(e) && passed[e.Index] == nil {
					column := s.vars.New(e.Type)
					genuine.Columns, union.Columns = append(genuine.Columns, logical.ColumnOf(e)), append(union.Columns, column)
					passed[e.Index] = column.Expr()
				}
				if !isColumn(e) {
					return nil
				}
				return passed[e.Index]
			})
		}
		call.Filter = connect(expr.And, isGenuine, call.Filter)
	}
	phantoms := &logical.Values{Columns: s.newColumns(typesOf(union.Columns))}
	for _, set := range empty {
		row := lists.Map(typesOf(union.Columns), null)
		row[last], row[last+1] = integer(set), boolean(false)
		phantoms.Rows = append(phantoms.Rows, row)
	}
	union.Inputs = []logical.Result{genuine, {Relation: phantoms, Columns: slices.Clone(phantoms.Columns)}}
	step.Input = union
}

// addGroupings computes the calls of GROUPING from the number of the set, which
// is nil if there is only one.
func (s *selection) addGroupings(number *expr.Expr) error {
	if len(s.groupings) == 0 {
		return nil
	}
	step := &logical.Compute{Input: s.input}
	for _, call := range s.groupings {
		masks := make([]int, len(s.grouping.sets))
		for i, arg := range call.args {
			key := s.keyIndex(arg)
			if key < 0 {
				return errorAt(location(call.nodes[i]), pgerror.GroupingError,
					"arguments to GROUPING must be grouping expressions of the associated query level")
			}
			for j, set := range s.grouping.sets {
				if masks[j] <<= 1; !set.has(key) {
					masks[j]++
				}
			}
		}
		value := integer(masks[0])
		if number != nil {
			var arms []expr.When
			for j, mask := range masks[1:] {
				arms = append(arms, expr.When{Condition: integer(j + 1), Result: integer(mask)})
			}
			value = must(s.typer.Case(number, arms, value))
		}
		step.Columns, step.Exprs = append(step.Columns, call.column), append(step.Exprs, value)
		if err := s.spend(len(masks) * len(call.args)); err != nil {
			return err
		}
	}
	s.input = step
	return nil
}
