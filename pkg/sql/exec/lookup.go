package exec

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

const maxCombinations = 1 << 16

// lookup works out the ranges of an index scan, for each run.
type lookup struct {
	node    *plan.Lookup
	scalars scalars
	failed  bool

	values [][]types.Value // of each column in node.Equal
	keys   []types.Value   // the prefixes, one after another
	out    table.Lookup
}

func newLookup(n *plan.Lookup) *lookup {
	if n == nil {
		return nil
	}
	return &lookup{node: n, values: make([][]types.Value, len(n.Equal)), out: table.Lookup{Index: n.Index, Order: n.Order}}
}

// evaluate returns nil if l is. If a value fails, it asks for every row: the
// filter raises the error, if a row gets that far.
func (l *lookup) evaluate(env *Env) *table.Lookup {
	if l == nil {
		return nil
	}
	l.scalars.rewind()
	l.failed, l.out.Ranges = false, l.out.Ranges[:0]
	count := l.evaluateEqual(env)
	low, high := l.eval(env, l.node.Min), l.eval(env, l.node.Max)
	switch {
	case l.failed:
		l.out.Ranges = append(l.out.Ranges, table.Range{Min: types.Null, Max: types.Null})
		return &l.out
	case l.node.Min != nil && low.Null, l.node.Max != nil && high.Null:
		return &l.out
	}
	l.keys = slices.Grow(l.keys[:0], count*len(l.values))
	for choice := range count {
		first := len(l.keys)
		for _, values := range l.values {
			l.keys, choice = append(l.keys, values[choice%len(values)]), choice/len(values)
		}
		l.out.Ranges = append(l.out.Ranges, table.Range{Equal: slices.Clip(l.keys[first:]), Min: low, Max: high})
	}
	return &l.out
}

// evaluateEqual sets l.values, and returns the number of their combinations.
func (l *lookup) evaluateEqual(env *Env) int {
	count := 1
	for c, exprs := range l.node.Equal {
		values, err := l.scalars.appendKeys(l.values[c][:0], env, exprs)
		if len(exprs) == 0 {
			values = append(values, types.Null)
		}
		// Arrays can be of any length, and their combinations too many to list.
		l.failed = l.failed || err != nil || count > 1 && count*len(values) > maxCombinations
		l.values[c], count = values, count*len(values)
	}
	return count
}

func (l *lookup) eval(env *Env, e *expr.Expr) types.Value {
	value, err := l.scalars.eval(env, e)
	l.failed = l.failed || err != nil
	return value
}

// release lets go of the parameters' bytes.
func (l *lookup) release() {
	if l == nil {
		return
	}
	clear(l.keys)
	clear(l.out.Ranges)
	for _, values := range l.values {
		clear(values)
	}
}
