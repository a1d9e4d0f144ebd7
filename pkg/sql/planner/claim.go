package planner

// A row that has changed since the snapshot is tested again before it is changed or
// locked. As in PostgreSQL, its newest version is paired with the same rows of other
// tables as before, whose columns travel with it as extras. What cannot be worked out
// again in that way, such as a subquery's value, must depend on no column that changed.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/table"
)

// claim is the rows of a table that a statement changes or locks.
type claim struct {
	target *logical.Scan
	input  logical.Relation
	where  []*expr.Expr
	// extras are the columns of input, other than the target's, that travel with a row.
	extras []logical.Column
	// direct is set if the segments can find the rows from the table alone.
	direct bool
	// repeats is set if input may have a row of the target more than once.
	repeats bool
}

// claim takes the Vars that are wanted of each row, once it is the statement's.
func (b *builder) claim(input logical.Relation, target *logical.Scan, wanted logical.Set) *claim {
	put(&b.claimed, target, true)
	c := &claim{target: target, input: input, direct: true}
	own, visible := logical.SetOf(target.Columns...), logical.Outputs(input)
	var frozen logical.Set
	test := func(e *expr.Expr) {
		for _, e := range expr.Conjuncts(b.hoist(e)) {
			if vars := logical.VarsIn(e); vars.Within(visible) && b.canRetest(target, e) {
				c.where = append(c.where, e)
			} else {
				frozen, c.direct = frozen.With(vars), false
			}
		}
	}
	for _, rel := range pathTo(input, target) {
		switch n := rel.(type) {
		case *logical.Filter:
			test(n.Condition)
			continue
		case *logical.Join:
			if frozen = frozen.With(logical.Free(n.Right)); n.Kind == logical.Inner {
				test(n.On)
			} else {
				frozen = frozen.With(logical.VarsIn(n.On))
			}
			c.repeats = c.repeats || n.Kind <= logical.Full
		case *logical.Sort, *logical.Lock:
		case *logical.ProjectSet:
			frozen, c.repeats = frozen.With(varsAt(logical.PartsOf(n).Exprs)), true
		case *logical.Compute:
			for i, e := range n.Exprs {
				if !orderVars(logical.OrderOf(input)).Holds(n.Columns[i]) || wanted.Holds(n.Columns[i]) {
					frozen = frozen.With(logical.VarsIn(e))
				}
			}
		default:
			frozen = frozen.With(varsAt(logical.PartsOf(n).Exprs))
		}
		c.direct = false
	}
	c.where = lists.Filter(c.where, func(e *expr.Expr) bool { return c.direct || own.UsedBy(e) })
	b.freeze(c, lists.Filter(target.Columns[:len(target.Table.Columns)], frozen.Holds))
	c.extras = lists.Filter(logical.ColumnsOf(c.input), wanted.With(logical.VarsIn(c.where...)).Without(own).Holds)
	return c
}

// canRetest reports whether each segment that has a row can test it by itself.
func (b *builder) canRetest(target *logical.Scan, e *expr.Expr) bool {
	if b.segments == 0 {
		return true
	}
	differs := expr.IsVolatile(e) || logical.SetOf(segmentIDOf(target)).UsedBy(e)
	return !expr.NeedsSession(e) && (!differs || target.Table.Policy.Distribution != table.Replicated)
}

// freeze keeps the values that some columns had, and demands that they still do.
func (b *builder) freeze(c *claim, columns []logical.Column) {
	if len(columns) == 0 {
		return
	}
	before := lists.Map(typesOf(columns), b.vars.New)
	for i, column := range columns {
		c.where = append(c.where, expr.Unchanged(column.Expr(), before[i].Expr()))
	}
	// A Sort stays on top, where a limit can see it.
	link := &c.input
	if sort, ok := c.input.(*logical.Sort); ok {
		link = &sort.Input
	}
	*link = &logical.Compute{Input: *link, Columns: before, Exprs: logical.Exprs(columns)}
}

// pathTo returns the relations between a scan and the top of a tree, from the bottom.
func pathTo(rel logical.Relation, target *logical.Scan) []logical.Relation {
	if rel == target {
		return []logical.Relation{}
	}
	for _, input := range logical.Inputs(rel) {
		if path := pathTo(*input, target); path != nil {
			return append(path, rel)
		}
	}
	return nil
}

// row returns the columns that a claimed row is tested on: the table's,
// gp_segment_id, the row's id, and the extras.
func (c *claim) row() layout { return slices.Concat(c.target.Columns, c.extras) }

func (c *claim) recheck() *expr.Expr { return c.row().restate(expr.Conjunction(c.where...)) }

// isHome reports whether some rows are still on the segments that store them, in a
// fragment that those can run one after another.
func (c *claim) isHome(r relation) bool {
	return r.onSegments() && !r.moves && r.together.Holds(segmentIDOf(c.target))
}
