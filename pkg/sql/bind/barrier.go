package bind

// A view may hide rows from a role that cannot read its tables. If one of that role's
// conditions ran on such a row, an error could quote it: WHERE secret::int = 0. So for
// that role every such view is what PostgreSQL calls a security barrier, and only the
// conditions that are leakproof are tested beneath it.

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"drupe/pkg/catalog"
	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// borrowings counts the relations so far that only a view lets the role read.
func (c *checker) borrowings() int {
	if c == nil {
		return 0
	}
	return c.borrowed
}

// behindBarrier returns the rows of a view that has borrowed some relation.
func behindBarrier(rows logical.Relation) logical.Relation {
	hides := logical.Contains(rows, func(r logical.Relation) bool {
		return !logical.Is[*logical.Scan](r) && !logical.Is[*logical.Compute](r) && !logical.Is[*logical.Sort](r)
	})
	if !hides {
		return rows
	}
	return &logical.Limit{Input: rows, Barrier: true}
}

// among returns a condition for the rows of t that its views show and that meet a
// statement's own. Either may be nil.
func (t *target) among(shown, own *expr.Expr) *expr.Expr {
	if shown == nil || own == nil || !t.borrowed {
		return connect(expr.And, shown, own)
	}
	conditions := []*expr.Expr{shown}
	for _, c := range expr.Conjuncts(own) {
		if !expr.IsLeakproof(c) {
			c = onlyIf(shown, guardSubqueries(shown, c))
		}
		conditions = append(conditions, c)
	}
	return connect(expr.And, conditions...)
}

// guardSubqueries gives them NULLs for a row that is hidden, since they are joined
// to the rows before any CASE around them is evaluated.
func guardSubqueries(shown, e *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Subquery {
			return nil
		}
		guarded := *node
		guarded.Args = lists.Map(node.Args, func(arg *expr.Expr) *expr.Expr { return onlyIf(shown, guardSubqueries(shown, arg)) })
		return &guarded
	})
}

func viewOptions(v *catalog.ViewDefinition, options []*pg.Node) error {
	for _, item := range options {
		option := item.GetDefElem()
		flag := map[string]*bool{"security_barrier": &v.Barrier, "security_invoker": &v.Invoker}[option.Defname]
		if flag == nil {
			return unsupported(option.Location, "the option %s of a view", option.Defname)
		}
		var err error
		if *flag, err = optionFlag(option); err != nil {
			return err
		}
	}
	return nil
}
