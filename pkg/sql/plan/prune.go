package plan

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
)

// places says where each column of a row went. A dropped one is nowhere.
type places []int

const nowhere = -1

// placesOf returns the places of a row of which only some columns are kept.
func placesOf(kept []int, width int) places {
	p := slices.Repeat(places{nowhere}, width)
	for place, column := range kept {
		p[column] = place
	}
	return p
}

func (p places) move(e *expr.Expr) *expr.Expr {
	return substitute(e, func(column *expr.Expr) *expr.Expr { return expr.NewColumn(p[column.Index], column.Type) })
}

// needs flags the columns of a row that somebody reads.
type needs []bool

func (n needs) columns() []int {
	return slices.DeleteFunc(upTo(len(n)), func(column int) bool { return !n[column] })
}

func (n needs) addKeys(keys []bind.SortKey) needs {
	for _, key := range keys {
		n[key.Column] = true
	}
	return n
}

func (p places) moveKeys(keys []bind.SortKey) places {
	for i := range keys {
		keys[i].Column = p[keys[i].Column]
	}
	return p
}

// pruneExactly is prune, for a reader that takes only the needed columns, in
// their order: the client, or the network.
func pruneExactly(node Node, need needs) (Node, places) {
	columns, kept := columnsOf(node.Types()), need.columns()
	moved := prune(node, need)
	exprs := mapped(kept, func(column int) *expr.Expr { return moved.move(columns[column]) })
	if !isIdentity(exprs, node) {
		node = &Project{Unary{node}, exprs}
	}
	return node, placesOf(kept, len(need))
}

// prune changes a node to give fewer columns, among them all that are needed.
// It may change need.
func prune(node Node, need needs) places {
	switch n := node.(type) {
	case *Scan:
		return n.prune(need)
	case *Filter:
		return n.pruneInput(need, &n.Predicate)
	case *Project:
		return n.prune(need)
	case *ProjectSet:
		width := len(need) - len(n.Sets)
		moved := n.pruneInput(need[:width], seriesArgs(n.Sets)...)
		first := len(n.Input.Types())
		return append(moved, tabulate(len(n.Sets), func(i int) int { return first + i })...)
	case *Aggregate:
		// A Final node's input is a Partial one, whose columns all stay put.
		input := slices.Repeat(needs{n.Stage == Final}, len(n.Input.Types()))
		n.pruneInput(input, n.evaluated()...)
	case *Sort:
		return prune(n.Input, need.addKeys(n.Keys)).moveKeys(n.Keys)
	case *Limit:
		return prune(n.Input, need)
	case *Gather:
		var moved places
		n.Fragment.Root, moved = pruneExactly(n.Fragment.Root, need.addKeys(n.Merge))
		return moved.moveKeys(n.Merge)
	}
	return upTo(len(need))
}

// pruneInput keeps the input's needed columns and those in the expressions,
// which it rewrites.
func (u *Unary) pruneInput(need needs, exprs ...**expr.Expr) places {
	for _, e := range exprs {
		eachColumn(*e, func(column int) { need[column] = true })
	}
	moved := prune(u.Input, need)
	for _, e := range exprs {
		*e = moved.move(*e)
	}
	return moved
}

func (n *Project) prune(need needs) places {
	for i, e := range n.Exprs {
		need[i] = need[i] || isVolatile(e)
	}
	kept := need.columns()
	n.Exprs = mapped(kept, func(column int) *expr.Expr { return n.Exprs[column] })
	n.pruneInput(make(needs, len(n.Input.Types())), addresses(n.Exprs)...)
	return placesOf(kept, len(need))
}

func (n *Scan) prune(need needs) places {
	n.Columns = need.columns()
	n.Width = len(n.Columns)
	eachColumn(n.Filter, func(column int) {
		if !need[column] {
			need[column], n.Columns = true, append(n.Columns, column)
		}
	})
	moved := placesOf(n.Columns, len(need))
	n.Filter = moved.move(n.Filter)
	for i := range n.Bounds {
		n.Bounds[i].Column = moved[n.Bounds[i].Column]
	}
	return moved
}
