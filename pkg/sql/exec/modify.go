package exec

import (
	"slices"

	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// change makes and checks the new versions of rows.
type change struct {
	set         projection
	constraints constraints
	router      *table.Router // nil if no row can move
	leaving     vector.Selection
}

func newChange(t *table.Descriptor, n *plan.Change) *change {
	if n == nil {
		return nil
	}
	c := &change{set: newProjection(n.Set), constraints: newConstraints(t, n.Checks)}
	if n.Segments > 0 {
		c.router = table.NewRouter(t, n.Segments)
	}
	return c
}

func (c *change) apply(env *Env, old *vector.Batch) (*vector.Batch, error) {
	rows, err := c.set.eval(env, old)
	if err == nil {
		_, err = c.constraints.test(env, rows)
	}
	return rows, err
}

// split finds the rows that belong on another segment. If there are none, nil
// stands for those that stay.
func (c *change) split(env *Env, rows *vector.Batch) (staying, leaving vector.Selection) {
	if c.router == nil {
		return nil, nil
	}
	routes := c.router.Route(rows)
	if staying = routes[env.Content]; len(staying) == rows.Rows {
		return nil, nil
	}
	c.leaving = c.leaving[:0]
	for segment, sel := range routes {
		if segment != int(env.Content) {
			c.leaving = append(c.leaving, sel...)
		}
	}
	slices.Sort(c.leaving)
	return staying, c.leaving
}

// recheck holds the newest versions of rows that others have updated since the
// snapshot: their columns, gp_segment_id, row id and extras.
type recheck struct {
	where *expr.Evaluator // may be nil
	rows  *vector.Batch
}

func newRecheck(n *plan.Writes, where *expr.Expr) recheck {
	columns := append(append(n.Table.Types(), types.Int4.Type(), types.Int8.Type()), n.Extras...)
	return recheck{compileOptional(where), vector.NewBatch(columns)}
}

// add takes the changed rows of a result for the ids.
func (c *recheck) add(env *Env, result *table.Result, ids []int64, extras []*vector.Vector) {
	if len(result.Changed) == 0 {
		return
	}
	width := len(result.Newest.Columns)
	for i, v := range result.Newest.Columns {
		c.rows.Columns[i].AppendRows(v, nil)
	}
	for _, row := range result.Changed {
		c.rows.Columns[width].AppendInt(int64(env.Content))
		c.rows.Columns[width+1].AppendInt(ids[row])
	}
	for i, v := range extras {
		c.rows.Columns[width+2+i].AppendRows(v, result.Changed)
	}
	c.rows.Rows += len(result.Changed)
}

// qualifying returns the rows that still meet the condition, or nil if all do.
func (c *recheck) qualifying(env *Env) (vector.Selection, error) {
	if c.where == nil {
		return nil, nil
	}
	return selectRows(env, c.where, c.rows)
}

// modify updates or deletes the rows of its input.
type modify struct {
	writer
	node    *plan.Modify
	change  *change // nil to delete
	storage Writer

	recheck       recheck
	retried, part subset
}

func newModify(r *run, n *plan.Modify) *modify {
	m := &modify{node: n, change: newChange(n.Table, n.Change), recheck: newRecheck(&n.Writes, n.Where)}
	m.writer = newWriter(r, &n.Writes, m.modifyAll)
	return m
}

func (m *modify) extras(b *vector.Batch) []*vector.Vector {
	return b.Columns[min(m.width+2, len(b.Columns)):][:len(m.node.Extras)]
}

func (m *modify) rowIDs(b *vector.Batch) []int64 {
	return b.Columns[min(m.width+1, len(b.Columns)-1)].Ints
}

func (m *modify) modifyAll() error {
	m.storage = m.Storage.Writer(m.node.Table)
	if err := drain(m.input, m.modifyBatch); err != nil {
		return err
	}
	return m.storage.Flush()
}

func (m *modify) modifyBatch(b *vector.Batch) error {
	m.recheck.rows.Reset()
	if err := m.attempt(b, m.node.Claim); err != nil || m.recheck.rows.Rows == 0 {
		return err
	}
	// The changed rows are locked now, so they cannot come back a second time.
	sel, err := m.recheck.qualifying(m.Env)
	if err != nil || sel.Count(m.recheck.rows.Rows) == 0 {
		return err
	}
	return m.attempt(m.retried.of(m.recheck.rows, sel), table.Locked)
}

func (m *modify) attempt(old *vector.Batch, claim table.Claim) error {
	if m.change == nil {
		return m.delete(old, m.node.Moves, claim)
	}
	rows, err := m.change.apply(m.Env, old)
	if err != nil {
		return err
	}
	staying, leaving := m.change.split(m.Env, rows)
	rows = m.located(rows, old.Columns[m.width+1:]...)
	for _, position := range m.node.Olds {
		rows.Columns = append(rows.Columns, old.Columns[position])
	}
	if staying.Count(rows.Rows) > 0 {
		if err := m.update(m.part.of(rows, staying), claim); err != nil {
			return err
		}
	}
	if len(leaving) == 0 {
		return nil
	}
	return m.delete(m.part.of(rows, leaving), true, claim)
}

func (m *modify) update(rows *vector.Batch, claim table.Claim) error {
	result, err := m.storage.Update(m.rowIDs(rows), m.stored(rows), claim)
	if err != nil {
		return err
	}
	return m.settle(rows, result)
}

func (m *modify) delete(rows *vector.Batch, moved bool, claim table.Claim) error {
	result, err := m.storage.Delete(m.rowIDs(rows), moved, claim)
	if err != nil {
		return err
	}
	return m.settle(rows, result)
}

func (m *modify) settle(rows *vector.Batch, result *table.Result) error {
	m.recheck.add(m.Env, result, m.rowIDs(rows), m.extras(rows))
	if len(result.Done) == 0 {
		return nil
	}
	return m.give(rows, result.Done)
}

func (m *modify) close() {
	m.storage = nil
	m.part.release()
	m.writer.close()
}
