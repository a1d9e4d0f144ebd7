package exec

import (
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/vector"
)

// constraints are the NOT NULL and CHECK constraints of a table.
type constraints struct {
	table      *table.Descriptor
	checks     []logical.Check
	violations []*expr.Evaluator

	sel    vector.Selection
	before subset
}

func newConstraints(t *table.Descriptor, checks []logical.Check) constraints {
	c := constraints{table: t, checks: checks}
	for _, check := range checks {
		violation := &expr.Expr{Op: expr.Not, Type: check.Condition.Type, Args: []*expr.Expr{expr.Fold(check.Condition)}}
		c.violations = append(c.violations, expr.Compile(violation))
	}
	return c
}

// test finds the first row that breaks a constraint, and the first constraint
// that it breaks. The row is negative if a check itself fails.
func (c *constraints) test(env *Env, b *vector.Batch) (row int, failure error) {
	defer c.before.release()
	row, failure = c.table.CheckNotNull(b, &env.Style)
	for i, violation := range c.violations {
		rows := b
		if failure != nil {
			if row == 0 {
				break
			}
			c.sel = c.sel.Range(0, row)
			rows = c.before.of(b, c.sel)
		}
		sel, err := violation.Select(&env.Env, rows)
		if err != nil {
			return -1, err
		}
		if len(sel) > 0 {
			row = int(sel[0])
			failure = c.table.CheckViolation(c.checks[i].Name, b, row, &env.Style)
		}
	}
	return row, failure
}

// locator is an Env.Input that can say where a row of its latest batch came
// from, as the data of a COPY can.
type locator interface {
	Locate(row int, err error) error
}

// check passes on rows that meet their table's constraints.
type check struct {
	unary
	constraints constraints
	stored      vector.Batch // the table's own columns of the input
}

func newCheck(r *run, n *plan.Check) *check {
	return &check{unary: r.over(n.Input), constraints: newConstraints(n.Table, n.Checks)}
}

func (c *check) Next() (*vector.Batch, error) {
	b, err := c.input.Next()
	if b == nil {
		return nil, err
	}
	c.stored = vector.Batch{Rows: b.Rows, Columns: b.Columns[:len(c.constraints.table.Columns)]}
	row, err := c.constraints.test(c.Env, &c.stored)
	if err == nil {
		return b, nil
	}
	if input, ok := c.Input.(locator); ok && row >= 0 {
		err = input.Locate(row, err)
	}
	return nil, err
}
