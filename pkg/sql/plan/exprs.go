package plan

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/types"
)

func tabulate[T any](n int, f func(int) T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = f(i)
	}
	return out
}

func mapped[T, U any](in []T, f func(T) U) []U {
	return tabulate(len(in), func(i int) U { return f(in[i]) })
}

// partition splits a list into the elements that pass a test and the others.
func partition[T any](in []T, test func(T) bool) (pass, fail []T) {
	for _, x := range in {
		if test(x) {
			pass = append(pass, x)
		} else {
			fail = append(fail, x)
		}
	}
	return pass, fail
}

func upTo(n int) []int { return tabulate(n, func(i int) int { return i }) }

func typesOf(exprs []*expr.Expr) []types.Type {
	return mapped(exprs, func(e *expr.Expr) types.Type { return e.Type })
}

// columnsOf returns a reference to each column of a row.
func columnsOf(row []types.Type) []*expr.Expr {
	return tabulate(len(row), func(i int) *expr.Expr { return expr.NewColumn(i, row[i]) })
}

// isIdentity reports whether the expressions give a node's row as it is.
func isIdentity(exprs []*expr.Expr, input Node) bool {
	return slices.EqualFunc(exprs, columnsOf(input.Types()), expr.Equal)
}

// eachColumn visits the columns that e, which may be nil, refers to.
func eachColumn(e *expr.Expr, visit func(column int)) {
	expr.Walk(e, func(node *expr.Expr) {
		if node.Op == expr.Column {
			visit(node.Index)
		}
	})
}

// substitute replaces each column reference in e, which may be nil.
func substitute(e *expr.Expr, replacement func(column *expr.Expr) *expr.Expr) *expr.Expr {
	return expr.Rewrite(e, func(node *expr.Expr) *expr.Expr {
		if node.Op != expr.Column {
			return nil
		}
		return replacement(node)
	})
}

func isVolatile(e *expr.Expr) bool { return expr.VolatilityOf(e) == expr.Volatile }

// isFixed reports whether e has one value throughout a run, on every node.
func isFixed(e *expr.Expr) bool { return !isVolatile(e) && !expr.NeedsSession(e) && !hasColumn(e) }

func hasColumn(e *expr.Expr) (found bool) {
	eachColumn(e, func(int) { found = true })
	return found
}

// conjunctsOf returns conditions that all hold just when e, which may be nil,
// does. They are folded, and none is the constant true.
func conjunctsOf(e *expr.Expr) []*expr.Expr { return appendConjuncts(nil, expr.Fold(e)) }

func appendConjuncts(list []*expr.Expr, e *expr.Expr) []*expr.Expr {
	switch {
	case e == nil || e.Op == expr.Const && !e.Value.Null && e.Value.Int != 0:
	case e.Op == expr.And:
		for _, arg := range e.Args {
			list = appendConjuncts(list, arg)
		}
	default:
		list = append(list, e)
	}
	return list
}

// conjunction is the inverse of conjunctsOf.
func conjunction(conjuncts []*expr.Expr) *expr.Expr {
	switch len(conjuncts) {
	case 0:
		return nil
	case 1:
		return conjuncts[0]
	default:
		return &expr.Expr{Op: expr.And, Type: types.Bool.Type(), Args: conjuncts}
	}
}

// seriesArgs points at the arguments of every series.
func seriesArgs(sets []bind.Series) []**expr.Expr {
	var args []**expr.Expr
	for i := range sets {
		args = append(args, &sets[i].Start, &sets[i].Stop, &sets[i].Step)
	}
	return args
}

// evaluated points at the expressions that the node evaluates for each row.
func (n *Aggregate) evaluated() []**expr.Expr {
	args := addresses(n.GroupBy)
	for i := range n.Calls {
		if c := &n.Calls[i]; c.Stage != Final {
			args = append(append(args, addresses(c.Aggregate.Args)...), &c.Aggregate.Filter)
		}
	}
	return args
}

func addresses(exprs []*expr.Expr) []**expr.Expr {
	return tabulate(len(exprs), func(i int) **expr.Expr { return &exprs[i] })
}

// foldAll folds expressions where they are, and returns them.
func foldAll(exprs []**expr.Expr) []*expr.Expr {
	return mapped(exprs, func(e **expr.Expr) *expr.Expr {
		*e = expr.Fold(*e)
		return *e
	})
}
