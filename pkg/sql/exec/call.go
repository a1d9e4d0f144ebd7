package exec

import (
	"slices"

	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Roughly what an accumulator takes for a group, apart from the value.
const stateBytes = 24

// call feeds one aggregate function.
type call struct {
	node        *plan.Call
	accumulator expr.Accumulator
	out         []*vector.Vector
	heldBytes   int

	filter   *expr.Evaluator // may be nil
	filtered pickedRows
	args     projection

	// With DISTINCT, seen has the arguments that each group has had.
	seen     *hashed.Groups
	seenKey  vector.Batch
	groupIDs vector.Vector
	unseen   pickedRows
}

func newCall(n *plan.Call, grouped bool) *call {
	c := &call{node: n, accumulator: n.Aggregate.NewAccumulator()}
	if n.Stage == plan.Final {
		var states []*expr.Expr
		for i, t := range n.Aggregate.StateTypes() {
			states = append(states, expr.NewColumn(n.State+i, t))
		}
		c.args = newProjection(states)
		return c
	}
	c.filter, c.args = compileOptional(n.Aggregate.Filter), newProjection(n.Aggregate.Inputs())
	if n.Aggregate.Distinct {
		var key []types.Type
		for _, arg := range n.Aggregate.Inputs() {
			key = append(key, arg.Type)
		}
		if grouped {
			key = append(key, types.Int4.Type())
		}
		c.seen = hashed.NewGroups(key)
	}
	return c
}

func (c *call) reset(env *Env) {
	c.accumulator.Reset(&env.Env)
	c.heldBytes = 0
	if c.seen != nil {
		c.seen.Reset(budgetBytes)
	}
}

func (c *call) size() int {
	if c.seen == nil {
		return c.heldBytes
	}
	return c.heldBytes + c.seen.Size()
}

// add takes in a batch, in which some groups are new. Nil ids mean group zero.
func (c *call) add(env *Env, b *vector.Batch, ids []int32, newGroups int) error {
	c.heldBytes += newGroups * stateBytes
	if c.filter != nil {
		sel, err := selectRows(env, c.filter, b)
		if err != nil || sel.Count(b.Rows) == 0 {
			return err
		}
		b, ids = c.filtered.pick(b, ids, sel)
	}
	args, err := c.args.eval(env, b)
	if err != nil {
		return err
	}
	if newGroups > 0 && c.node.Aggregate.Type.Kind.Form() == types.Bytes {
		c.heldBytes += newGroups * (copySize(args.Columns[0], nil) / args.Rows)
	}
	if c.node.Stage == plan.Final {
		return c.accumulator.Merge(ids, args.Rows, args.Columns)
	}
	if c.seen != nil {
		fresh, err := c.findUnseen(args, ids)
		if len(fresh) == 0 {
			return err
		}
		args, ids = c.unseen.pick(args, ids, fresh)
	}
	return c.accumulator.Add(ids, args.Rows, args.Columns)
}

// findUnseen returns the rows whose arguments are new to their groups.
func (c *call) findUnseen(args *vector.Batch, ids []int32) (vector.Selection, error) {
	c.seenKey = vector.Batch{Rows: args.Rows, Columns: append(c.seenKey.Columns[:0], args.Columns...)}
	if ids != nil {
		c.groupIDs.Resize(types.Int4, len(ids))
		for i, id := range ids {
			c.groupIDs.Ints[i] = int64(id)
		}
		c.seenKey.Columns = append(c.seenKey.Columns, &c.groupIDs)
	}
	_, fresh := c.seen.Find(&c.seenKey)
	return fresh, nil
}

// finish sets c.out for the groups in [from, to).
func (c *call) finish(from, to int) error {
	if c.node.Stage == plan.Partial {
		return c.accumulator.States(from, to, c.out)
	}
	return c.accumulator.Results(from, to, c.out[0])
}

func (c *call) release() {
	c.args.release()
	c.filtered.rows.release()
	c.unseen.rows.release()
	clear(c.seenKey.Columns)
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
