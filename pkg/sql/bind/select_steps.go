package bind

// The steps of a SELECT above its WHERE, from the bottom up.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

func (s *selection) steps() (rows, error) {
	if err := s.group(); err != nil {
		return rows{}, err
	}
	s.addWindows()
	isKey := make([]bool, len(s.targets))
	for _, key := range s.order {
		isKey[key.target] = true
	}
	for _, target := range s.distinctOn {
		isKey[target] = true
	}
	if !s.postpones(isKey) {
		isKey = nil
	}
	s.project(isKey)
	keys := lists.Map(s.order, func(k sortKey) logical.SortKey {
		return logical.SortKey{Column: s.targetColumn(k.target), Direction: k.Direction}
	})
	s.removeDuplicates(keys)
	if s.withTies {
		s.keepTies(keys)
	}
	if len(keys) > 0 {
		s.input = &logical.Sort{Input: s.input, Keys: keys}
	}
	for _, step := range s.locks {
		step.Input, s.input = s.input, step
	}
	if len(s.locks) == 0 {
		s.project(nil)
	}
	if s.count != nil || s.offset != nil {
		s.input = &logical.Limit{Input: s.input, Count: s.count, Offset: s.offset}
	}
	s.project(nil)
	return rows{s.input, s.targets[:s.width]}, nil
}

// postpones reports whether the targets that are not keys wait until the rows
// are sorted and locked. PostgreSQL calls volatile and set-returning functions in
// the order of the result.
func (s *selection) postpones(isKey []bool) bool {
	if len(s.locks) > 0 {
		return true
	}
	if len(s.order) == 0 || s.distinct {
		return false
	}
	worthIt := false
	for i, target := range s.targets {
		hasSet := firstColumn(target.value, s.isPendingSet) != nil
		if hasSet && (isKey[i] || s.withTies) {
			return false
		}
		worthIt = worthIt || !isKey[i] && (hasSet || expr.VolatilityOf(target.value) == expr.Volatile)
	}
	return worthIt
}

// project makes columns of the chosen targets, or with nil of all that have a type.
func (s *selection) project(chosen []bool) {
	var places []*output
	for i := range s.targets {
		if target := &s.targets[i]; (chosen == nil || chosen[i]) && !isUntyped(target.value) &&
			(!s.owns(target.value) || s.isPendingSet(target.value)) {
			places = append(places, target)
		}
	}
	for i, column := range s.columnsFor(lists.Map(places, func(o *output) *expr.Expr { return o.value })) {
		places[i].value = column.Expr()
	}
}

// columnsFor adds the steps that exprs need. A column from outside gets a Var of
// its own, since an outer join above may make that one NULL.
func (s *selection) columnsFor(exprs []*expr.Expr) []logical.Column {
	s.addSets(&s.input, exprs)
	return s.compute(&s.input, exprs, s.owns)
}

func (s *selection) targetColumn(i int) logical.Column { return logical.ColumnOf(s.targets[i].value) }

func (s *selection) removeDuplicates(keys []logical.SortKey) {
	switch {
	case s.distinct:
		columns := lists.Map(valuesOf(s.targets), logical.ColumnOf)
		s.input = &logical.Aggregate{Input: s.input, GroupBy: unique(columns)}
	case s.distinctOn != nil:
		on := unique(lists.Map(s.distinctOn, s.targetColumn))
		within := slices.DeleteFunc(slices.Clone(keys), func(k logical.SortKey) bool { return slices.Contains(on, k.Column) })
		number := s.number("row_number", on, within)
		s.input = filter(s.input, s.op(number, "=", bigint(1)))
	}
}

// keepTies does the work of FETCH ... WITH TIES. The Limit is left to skip, and to
// deal with a count that is not positive.
func (s *selection) keepTies(keys []logical.SortKey) {
	place := s.number("rank", nil, slices.Clone(keys))
	if s.offset != nil {
		place = s.op(place, "-", must(s.typer.Coalesce(s.offset, bigint(0))))
	}
	s.input = filter(s.input, must(s.typer.Is(expr.IsNotFalse, s.op(place, "<=", s.count))))
	s.count = onlyIf(s.op(s.count, "<=", bigint(0)), s.count)
}

// number adds a call of a window function that counts rows.
func (s *selection) number(function string, partition []logical.Column, order []logical.SortKey) *expr.Expr {
	call, column := must(s.typer.WindowFunction(function, nil)), s.vars.New(types.Int8.Type())
	s.input = &logical.Window{
		Input: s.input, PartitionBy: partition, OrderBy: order,
		Calls: []expr.WindowCall{call}, Columns: []logical.Column{column},
	}
	return column.Expr()
}
