package exec

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// call feeds one aggregate function.
type call struct {
	*run
	node        *plan.Call
	accumulator expr.Accumulator
	out         []*vector.Vector

	filter   *expr.Evaluator // may be nil
	filtered pickedRows
	args     projection

	// With DISTINCT, seen has the rows that the accumulator has had: its arguments,
	// and then the group.
	seen     *grouper
	seenKey  vector.Batch
	groupIDs vector.Vector
	unseen   subset
	ids      []int32
}

func newCall(r *run, n *plan.Call, inputs []*expr.Expr, grouped bool) *call {
	c := &call{run: r, node: n, accumulator: n.Aggregate.NewAccumulator(), args: newProjection(inputs)}
	if n.Stage == plan.Final {
		return c
	}
	if c.filter = compileOptional(n.Aggregate.Filter); n.Aggregate.Distinct {
		key := typesOf(inputs)
		if grouped {
			key = append(key, types.Int4.Type())
		}
		c.seen = newGrouper(key, key)
	}
	return c
}

// reset starts again with that many empty groups.
func (c *call) reset(groups int) {
	c.shed()
	c.accumulator.Reset(&c.Env.Env)
	c.accumulator.Grow(groups)
	if c.seen != nil {
		c.seen.open(c.Memory)
	}
}

// shed frees an accumulator that has grown beyond the needs of one batch.
func (c *call) shed() {
	size := c.accumulator.Size()
	if c.handledBytes += size; size > vector.BatchBytes {
		c.accumulator = c.node.Aggregate.NewAccumulator()
	}
}

// add takes in a batch. Nil ids mean group zero.
func (c *call) add(b *vector.Batch, ids []int32) error {
	if c.filter != nil {
		sel, err := selectRows(c.Env, c.filter, b)
		if err != nil || sel.Count(b.Rows) == 0 {
			return err
		}
		b, ids = c.filtered.pick(b, ids, sel)
	}
	args, err := c.args.eval(c.Env, b)
	switch {
	case err != nil:
		return err
	case c.node.Stage == plan.Final:
		return c.accumulator.Merge(ids, args.Rows, args.Columns)
	case c.seen == nil:
		return c.accumulator.Add(ids, args.Rows, args.Columns)
	}
	c.seenKey = vector.Batch{Rows: args.Rows, Columns: append(c.seenKey.Columns[:0], args.Columns...)}
	if ids != nil {
		c.groupIDs.Resize(types.Int4, len(ids))
		for i, id := range ids {
			c.groupIDs.Ints[i] = int64(id)
		}
		c.seenKey.Columns = append(c.seenKey.Columns, &c.groupIDs)
	}
	return c.addUnseen(&c.seenKey)
}

// addUnseen takes in those rows that are new to c.seen.
func (c *call) addUnseen(rows *vector.Batch) error {
	fresh, err := c.seen.unseen(rows)
	if len(fresh) == 0 || err != nil {
		return err
	}
	columns, width := c.unseen.of(rows, fresh).Columns, len(c.args.evaluators)
	if c.ids = c.ids[:0]; len(columns) > width {
		for _, id := range columns[width].Ints {
			c.ids = append(c.ids, int32(id))
		}
	}
	return c.accumulator.Add(c.ids, len(fresh), columns[:width])
}

// catchUp follows the last add. It takes in the rows that DISTINCT has set aside.
func (c *call) catchUp() error {
	for c.seen != nil {
		rows, err := c.seen.nextPart(c.run)
		if rows == nil {
			return err
		}
		if err := drain(rows, c.addUnseen); err != nil {
			return err
		}
	}
	return nil
}

// finish sets c.out for the groups in [from, to).
func (c *call) finish(from, to int) error {
	if c.node.Stage == plan.Partial {
		return c.accumulator.States(from, to, c.out)
	}
	return c.accumulator.Results(from, to, c.out[0])
}

func (c *call) close() {
	c.shed()
	c.args.release()
	c.filtered.rows.release()
	c.unseen.release()
	clear(c.seenKey.Columns)
	if c.seen != nil {
		c.seen.close()
	}
}

// pickedRows is a buffer for some rows of a batch, with their groups.
type pickedRows struct {
	rows subset
	ids  []int32
}

func (p *pickedRows) pick(b *vector.Batch, ids []int32, sel vector.Selection) (*vector.Batch, []int32) {
	if ids != nil && sel != nil {
		p.ids = slices.Grow(p.ids[:0], len(sel))
		for _, row := range sel {
			p.ids = append(p.ids, ids[row])
		}
		ids = p.ids
	}
	return p.rows.of(b, sel), ids
}
