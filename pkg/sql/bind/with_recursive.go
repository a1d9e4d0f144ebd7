package bind

// A WITH query is recursive if its name is met while it is being bound.

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/lists"
	"drupe/pkg/pgerror"
	"drupe/pkg/sql/logical"
	"drupe/pkg/types"
)

// progress is the state of a WITH query that is being bound.
type progress struct {
	hazards        int // how many of the binder's lie outside it
	selfReferences int
	// These are set once the left side of its UNION has been bound.
	inStep    bool
	work      logical.Var
	workTypes []types.Type
}

// forbidRecursion notes, until leave is called, a construct in which a recursive
// query may not read itself.
func (b *binder) forbidRecursion(within string) (leave func()) {
	b.hazards = append(b.hazards, within)
	return func() { b.hazards = b.hazards[:len(b.hazards)-1] }
}

// startStep lets c read itself, with the columns that its seed has.
func (b *binder) startStep(c *cte, seed rows) error {
	c.inStep, c.work = true, b.vars.New(types.Void.Type()).Var
	c.workTypes = lists.Map(seed.outputs, func(o output) types.Type {
		if isUntyped(o.value) {
			return types.Text.Type()
		}
		return o.value.Type
	})
	return c.name(seed)
}

func (b *binder) checkSelfReference(c *cte, offset int32) error {
	d := c.definition
	invalid := func(where string) error {
		return errorAt(offset, pgerror.InvalidRecursion, `recursive reference to query "%s" must not appear %s`, d.Ctename, where)
	}
	c.selfReferences++
	inside := b.defining[slices.Index(b.defining, c)+1:]
	switch n := d.Ctequery.GetSelectStmt(); {
	case slices.ContainsFunc(inside, func(other *cte) bool { return other.scope == c.scope }):
		return errorAt(d.Location, pgerror.FeatureNotSupported, "mutual recursion between WITH items is not implemented")
	case n == nil:
		return errorAt(d.Location, pgerror.InvalidRecursion, `recursive query "%s" must not contain data-modifying statements`, d.Ctename)
	case n.Op != pg.SetOperation_SETOP_UNION:
		return errorAt(d.Location, pgerror.InvalidRecursion,
			`recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, d.Ctename)
	case len(b.hazards) > c.hazards:
		return invalid("within " + b.hazards[len(b.hazards)-1])
	case !c.inStep && len(inside) > 0 && n.WithClause != nil:
		return invalid("within a subquery")
	case !c.inStep:
		return invalid("within its non-recursive term")
	case c.selfReferences > 1:
		return invalid("more than once")
	default:
		return nil
	}
}

// recursion makes the UNION that defines c. Its outputs have the common types of both sides.
func (b *binder) recursion(n *pg.SelectStmt, c *cte, seed, step branch, outputs []output) (branch, error) {
	for _, clause := range []struct {
		name string
		node *pg.Node
	}{{"ORDER BY", head(n.SortClause)}, {"OFFSET", n.LimitOffset}, {"LIMIT", n.LimitCount}} {
		if clause.node != nil {
			return branch{}, errorAt(location(clause.node), pgerror.FeatureNotSupported, "%s in a recursive query is not implemented", clause.name)
		}
	}
	for i, o := range outputs {
		if o.value.Type != c.workTypes[i] {
			return branch{}, errorAt(location(seed.outputs[i].origin), pgerror.DatatypeMismatch,
				`recursive query "%s" column %d has type %s in non-recursive term but type %s overall`,
				c.definition.Ctename, i+1, c.workTypes[i], o.value.Type).
				WithHint("Cast the output of the non-recursive term to the correct type.")
		}
	}
	recursion := &logical.Recursion{
		Seed: b.input(seed), Step: b.input(step), Distinct: !n.All,
		Columns: b.assignVars(outputs), Work: c.work, Name: c.definition.Ctename,
	}
	return branch{rows: rows{recursion, outputs}}, nil
}
