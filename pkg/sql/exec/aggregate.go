package exec

import (
	"math/bits"

	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// aggregate computes aggregate functions for each group, or for all rows.
type aggregate struct {
	unary
	node   *plan.Aggregate
	keys   projection
	groups *hashed.Groups // nil if all rows are one group
	calls  []*call

	filled bool
	next   int // the first group that has not been given
	sel    vector.Selection
	out    *vector.Batch
}

func newAggregate(r *run, n *plan.Aggregate) operator {
	columns := n.Types()
	a := &aggregate{unary: r.over(n.Input), node: n, keys: newProjection(n.GroupBy), out: vector.NewBatch(columns)}
	if len(n.GroupBy) > 0 {
		a.groups = hashed.NewGroups(columns[:len(n.GroupBy)])
		if len(n.Calls) == 0 {
			return distinct{a}
		}
	}
	results := a.out.Columns[len(n.GroupBy):]
	for i := range n.Calls {
		c := newCall(&n.Calls[i], a.groups != nil)
		width := len(c.node.Types())
		c.out, results = results[:width], results[width:]
		a.calls = append(a.calls, c)
	}
	return a
}

func (a *aggregate) start() error {
	a.filled, a.next = false, 0
	if a.groups != nil {
		a.groups.Reset(budgetBytes)
	}
	for _, c := range a.calls {
		c.reset(a.Env)
		c.accumulator.Grow(a.groupCount())
	}
	return a.input.start()
}

func (a *aggregate) groupCount() int {
	if a.groups == nil {
		return 1
	}
	return a.groups.Len()
}

// size returns roughly the bytes that the operator holds.
func (a *aggregate) size() int {
	size := 0
	if a.groups != nil {
		size = a.groups.Size()
	}
	for _, c := range a.calls {
		size += c.size()
	}
	return size
}

func (a *aggregate) Next() (*vector.Batch, error) {
	if !a.filled {
		if err := drain(a.input, a.add); err != nil {
			return nil, err
		}
		a.filled = true
	}
	from, groups := a.next, a.groupCount()
	if from == groups {
		return nil, nil
	}
	a.next = min(groups, from+rowsPerBatch(a.size(), groups))
	a.out.Rows, a.sel = a.next-from, rowRange(a.sel, from, a.next)
	for c := range a.keys.evaluators {
		a.out.Columns[c].Select(a.groups.Key(c), a.sel)
	}
	for _, c := range a.calls {
		if err := c.finish(from, a.next); err != nil {
			return nil, err
		}
	}
	return a.emit(a.out)
}

// group returns the group of each row, and the rows that started new ones.
func (a *aggregate) group(b *vector.Batch) (ids []int32, fresh vector.Selection, err error) {
	if a.groups == nil {
		return nil, nil, nil
	}
	keys, err := a.keys.eval(a.Env, b)
	if err != nil {
		return nil, nil, err
	}
	ids, fresh = a.groups.Find(keys)
	return ids, fresh, nil
}

func (a *aggregate) add(b *vector.Batch) error {
	ids, fresh, err := a.group(b)
	if err != nil {
		return err
	}
	// Growing by powers of two copies the states less often than append would.
	room := 1 << bits.Len(uint(a.groupCount()-1))
	for _, c := range a.calls {
		c.accumulator.Grow(room)
		if err := c.add(a.Env, b, ids, len(fresh)); err != nil {
			return err
		}
	}
	return checkBudget(a.size())
}

func (a *aggregate) close() {
	a.handledBytes += a.size()
	a.keys.release()
	a.out.Reset()
	for _, c := range a.calls {
		c.release()
	}
	a.input.close()
}

// distinct is an aggregate without calls. It gives each group as soon as it
// appears, so that a limit above can stop early.
type distinct struct{ *aggregate }

func (d distinct) Next() (*vector.Batch, error) {
	for {
		b, err := d.input.Next()
		if b == nil {
			return nil, err
		}
		_, fresh, err := d.group(b)
		if err != nil {
			return nil, err
		}
		if len(fresh) > 0 {
			d.out.Select(&d.keys.out, fresh)
			return d.out, nil
		}
	}
}
