package bind

// GROUP BY, and the Aggregate that it and the calls of aggregates make.

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/pgerror"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

const inGroupBy = "GROUP BY"

// grouping is a GROUP BY clause.
type grouping struct {
	keys []*expr.Expr
	sets []keySet // nil without the clause
}

// keySet is a grouping set, as sorted positions in keys.
type keySet []int

func (g *grouping) inEverySet(key int) bool {
	return !slices.ContainsFunc(g.sets, func(set keySet) bool { return !set.has(key) })
}

func (k keySet) has(key int) bool {
	_, found := slices.BinarySearch(k, key)
	return found
}

// groupKeys binds an expression, or a list of them in parentheses.
func (s *selection) groupKeys(item *pg.Node) (set keySet, err error) {
	if row := item.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
		for _, arg := range row.Args {
			keys, err := s.groupKeys(arg)
			if err != nil {
				return nil, err
			}
			set = append(set, keys...)
		}
		return asSet(set), nil
	}
	key, err := s.groupKey(item)
	if err != nil {
		return nil, err
	}
	if call := s.firstCall([]**expr.Expr{&key}, aggregateCall, groupingOperation, windowCall); call != nil {
		return nil, misplaced(s.kindOf(call), inGroupBy, s.offsetOf(call))
	}
	g := &s.grouping
	i := s.keyIndex(key)
	if i < 0 {
		i, g.keys = len(g.keys), append(g.keys, key)
	}
	return keySet{i}, cmp.Or(checkTargetCount(len(g.keys)), s.spend(1))
}

func (s *selection) groupKey(item *pg.Node) (*expr.Expr, error) {
	i, err := s.namedTarget(inGroupBy, item)
	if err != nil {
		return nil, err
	}
	if i < 0 {
		return s.barring(inGroupBy, inGroupBy, "").keyExpr(item, forEquality)
	}
	s.targets[i].value, err = s.key(s.targets[i].value, forEquality, item)
	return s.targets[i].value, err
}

// keyIndex returns -1 if e is not a key. A constant is one only where GROUP BY names it.
func (s *selection) keyIndex(e *expr.Expr) int {
	return slices.IndexFunc(s.grouping.keys, func(key *expr.Expr) bool { return key == e || e.Op != expr.Const && s.equal(key, e) })
}

func (s *selection) isGrouped() bool {
	return s.grouping.sets != nil || len(s.aggregates)+len(s.groupings) > 0 || s.having != nil
}

// group adds the Aggregate and HAVING, if the query has them, and makes all that
// comes later refer to its columns.
func (s *selection) group() error {
	if !s.isGrouped() {
		return nil
	}
	g := &s.grouping
	if g.sets == nil {
		g.sets = []keySet{nil}
	}
	step := &logical.Aggregate{Calls: s.aggregates, Columns: s.aggregateColumns}
	keys := s.columnsFor(g.keys)
	var number *expr.Expr
	if len(g.sets) > 1 {
		number, keys = s.repeatForSets(keys)
	}
	step.GroupBy = keys
	if err := cmp.Or(s.regroup(step), s.spend(0)); err != nil {
		return err
	}
	if step.Input = s.input; number != nil {
		step.GroupBy = append(step.GroupBy, logical.ColumnOf(number))
		s.addPhantoms(step)
		number = step.GroupBy[len(keys)].Expr()
	}
	s.input = step
	if err := s.addGroupings(number); err != nil {
		return err
	}
	s.input = filter(s.input, s.having)
	if s.readsWork && len(s.aggregates) > 0 {
		first := slices.IndexFunc(s.references, func(r reference) bool { return s.kindOf(r.column) == aggregateCall })
		return errorAt(s.references[first].offset, pgerror.InvalidRecursion,
			"aggregate functions are not allowed in a recursive query's recursive term")
	}
	return nil
}

// afterGrouping points at the expressions that are evaluated for each group.
func (s *selection) afterGrouping() (exprs []**expr.Expr) {
	for i := range s.targets {
		exprs = append(exprs, &s.targets[i].value)
	}
	for _, w := range s.windows {
		exprs = append(exprs, w.exprs()...)
	}
	for _, set := range s.sets {
		if !set.added {
			exprs = append(exprs, pointers(set.Args)...)
		}
	}
	return append(exprs, &s.having)
}

// regroup replaces each key by its column, and checks what is left.
func (s *selection) regroup(step *logical.Aggregate) error {
	var ungrouped *expr.Expr
	dependent := s.dependentColumns()
	place := func(e *expr.Expr) *expr.Expr {
		if key := s.keyIndex(e); key >= 0 {
			return step.GroupBy[key].Expr()
		}
		if !s.owns(e) || s.kindOf(e) != 0 {
			return nil
		}
		column := logical.ColumnOf(e)
		if carried, ok := dependent[column.Var]; !ok {
			ungrouped = cmp.Or(ungrouped, e)
		} else if !carried {
			dependent[column.Var], step.Carried = true, append(step.Carried, column)
			s.useKey(e)
		}
		return nil
	}
	for _, e := range s.afterGrouping() {
		*e = expr.Rewrite(*e, place)
	}
	if ungrouped != nil {
		return s.ungroupedColumn(ungrouped)
	}
	for _, call := range step.Calls {
		for i := 0; call.WithinGroup() && i < len(call.Args); i++ {
			if call.Args[i] = expr.Rewrite(call.Args[i], place); ungrouped != nil {
				return s.ungroupedColumn(ungrouped).WithDetail("Direct arguments of an ordered-set aggregate must use only grouped columns.")
			}
		}
	}
	return nil
}

func (l *level) ungroupedColumn(column *expr.Expr) *pgerror.Error {
	at, name := l.referenceTo(column), l.qualifiedName(column)
	if at.fromSubquery {
		return errorAt(at.offset, pgerror.GroupingError, `subquery uses ungrouped column "%s" from outer query`, name)
	}
	return errorAt(at.offset, pgerror.GroupingError,
		`column "%s" must appear in the GROUP BY clause or be used in an aggregate function`, name)
}

// dependentColumns maps to false the columns of each table whose primary key is
// in every grouping set.
func (s *selection) dependentColumns() map[logical.Var]bool {
	dependent := map[logical.Var]bool{}
	for _, r := range s.relations {
		ungrouped := func(c table.IndexColumn) bool {
			key := s.keyIndex(r.scan.Columns[c.Column].Expr())
			return key < 0 || !s.grouping.inEverySet(key)
		}
		if r.scan != nil && slices.ContainsFunc(r.scan.Table.Indexes, func(x table.Index) bool {
			return x.Constraint == table.PrimaryKey && !slices.ContainsFunc(x.Key, ungrouped)
		}) {
			for _, c := range r.scan.Columns {
				dependent[c.Var] = false
			}
		}
	}
	return dependent
}
