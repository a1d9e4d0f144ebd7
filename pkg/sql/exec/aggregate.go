package exec

import (
	"math/bits"

	"drupe/pkg/spill"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// aggregate computes aggregate functions for each group, or for all rows.
//
// When its memory is full, a partial stage gives what it has and starts afresh. Any
// other finishes the groups that it has, and then turns to the rows that it set aside.
type aggregate struct {
	*run
	keyedInput
	groups  *grouper
	calls   []*call
	partial *reduction // nil unless it is the first of two stages, and has keys

	source    vector.Source // nil once it has ended
	next, end int           // the groups that are yet to be given
	known     pickedRows
	sel       vector.Selection
	out       *vector.Batch
}

func newAggregate(r *run, n *plan.Aggregate) operator {
	if len(n.GroupBy) > 0 && len(n.Calls) == 0 {
		return newDistinct(r, n)
	}
	columns := n.Types()
	a := &aggregate{run: r, keyedInput: r.keyed(n.Input), partial: newReduction(n), out: vector.NewBatch(columns)}
	a.keys = a.compute(r, n.GroupBy, noGuard)
	results := a.out.Columns[len(n.GroupBy):]
	for i := range n.Calls {
		c := newCall(r, &n.Calls[i], a.inputsOf(&n.Calls[i]), len(a.keys) > 0)
		width := len(c.node.Types())
		c.out, results = results[:width], results[width:]
		a.calls = append(a.calls, c)
	}
	a.groups = newGrouper(a.columns, columns[:len(n.GroupBy)])
	return a
}

// inputsOf returns what a call takes in. Strings are left to a projection, which can
// cut a batch short if they are large.
func (a *aggregate) inputsOf(c *plan.Call) (inputs []*expr.Expr) {
	if c.Stage == plan.Final {
		return columnsAt(c.State, c.Aggregate.StateTypes())
	}
	for _, e := range c.Aggregate.Inputs() {
		if c.Aggregate.Filter == nil && e.Type.Kind.Form() == types.Bytes {
			e = expr.NewColumn(a.compute(a.run, []*expr.Expr{e}, noGuard)[0], e.Type)
		}
		inputs = append(inputs, e)
	}
	return inputs
}

func (a *aggregate) start() error {
	a.groups.open(a.Memory)
	a.partial.reset()
	a.source, a.next, a.end = a.input, 0, 0
	return a.input.start()
}

func (a *aggregate) groupCount() int {
	if len(a.keys) == 0 {
		return 1
	}
	return a.groups.table.Len()
}

// stateBytes returns roughly what the accumulators hold.
func (a *aggregate) stateBytes() (bytes int) {
	for _, c := range a.calls {
		bytes += c.accumulator.Size()
	}
	return bytes
}

func (a *aggregate) Next() (_ *vector.Batch, err error) {
	for a.next == a.end {
		if a.source != nil {
			a.groups.clear()
		} else if a.source, err = a.groups.nextPart(a.run); a.source == nil {
			a.close() // the steps above may want the memory
			return nil, err
		}
		if b, err := a.fill(); b != nil || err != nil {
			return b, err
		}
	}
	from := a.next
	a.next = min(a.end, from+rowsPerBatch(a.groups.table.Size()+a.stateBytes(), a.end))
	a.sel = a.sel.Range(from, a.next)
	for c := range a.keys {
		a.out.Columns[c].Select(a.groups.table.Key(c), a.sel)
	}
	return a.give(from, a.next)
}

// give adds the calls' columns for some groups, whose keys are in a.out.
func (a *aggregate) give(from, to int) (*vector.Batch, error) {
	a.out.Rows = to - from
	for _, c := range a.calls {
		if err := c.finish(from, to); err != nil {
			return nil, err
		}
	}
	return a.emit(a.out)
}

// fill makes new groups, until the source ends or a partial stage is full. It returns
// a batch only if that has gone by ungrouped.
func (a *aggregate) fill() (*vector.Batch, error) {
	for _, c := range a.calls {
		c.reset(a.groupCount())
	}
	for full := false; !full; {
		b, err := a.source.Next()
		switch {
		case err != nil:
		case b == nil:
			full, err = true, a.endSource()
		case a.partial.skips(b.Rows):
			return a.passOn(b)
		default:
			full, err = a.add(b)
		}
		if err != nil {
			return nil, err
		}
	}
	a.next, a.end = 0, a.groupCount()
	return nil, nil
}

func (a *aggregate) endSource() error {
	a.source = nil
	a.input.close()
	for _, c := range a.calls {
		if err := c.catchUp(); err != nil {
			return err
		}
	}
	return a.groups.account.Need(a.groups.table.Size() + a.stateBytes())
}

func (a *aggregate) add(b *vector.Batch) (full bool, err error) {
	if len(a.keys) == 0 {
		if err := a.accumulate(b, nil, 1); err != nil {
			return false, err
		}
		return false, a.groups.account.Need(a.stateBytes())
	}
	ids, _, known, err := a.groups.find(b, a.keysOf(b))
	if err != nil || known.Count(b.Rows) == 0 {
		return false, err
	}
	b, ids = a.known.pick(b, ids, known)
	// Growing by powers of two copies the states less often than append would.
	if err := a.accumulate(b, ids, 1<<bits.Len(uint(a.groupCount()-1))); err != nil {
		return false, err
	}
	if a.partial == nil {
		return false, a.groups.charge(a.stateBytes())
	}
	if full = !a.groups.account.Fits(a.groups.table.Size() + a.stateBytes()); full {
		a.partial.flushed(a.groupCount())
	}
	return full, nil
}

func (a *aggregate) accumulate(b *vector.Batch, ids []int32, groups int) error {
	for _, c := range a.calls {
		c.accumulator.Grow(groups)
		if err := c.add(b, ids); err != nil {
			return err
		}
	}
	return nil
}

// passOn gives the state of each row by itself.
func (a *aggregate) passOn(b *vector.Batch) (*vector.Batch, error) {
	a.sel = a.sel.Range(0, b.Rows)
	if err := a.accumulate(b, a.sel, b.Rows); err != nil {
		return nil, err
	}
	for c, key := range a.keys {
		a.out.Columns[c].Select(b.Columns[key], nil)
	}
	return a.give(0, b.Rows)
}

func (a *aggregate) memoryUsage() spill.Usage {
	usage := a.groups.memoryUsage()
	for _, c := range a.calls {
		if c.seen != nil {
			usage.PeakBytes += c.seen.memoryUsage().PeakBytes
			usage.SpilledBytes += c.seen.memoryUsage().SpilledBytes
		}
	}
	return usage
}

func (a *aggregate) close() {
	a.source = nil
	a.known.rows.release()
	a.out.Reset()
	for _, c := range a.calls {
		c.close()
	}
	a.groups.close()
	a.keyedInput.close()
}
