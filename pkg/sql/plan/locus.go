package plan

import (
	"slices"

	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
)

// relation is a plan for some rows, and where they are.
type relation struct {
	node Node
	locus
}

// site is the kind of a locus.
type site uint8

const (
	entry       site = iota // all on the node that the client is connected to
	oneSegment              // all on one segment, which is chosen at run time
	partitioned             // each on exactly one of the segments
)

// locus says where the rows of a relation are.
type locus struct {
	site site
	// Rows that are equal in all columns of any one key are on the same segment.
	keys [][]int
	// pin, if not nil, names the only segments that have any.
	pin *Pin
}

// through returns the locus of rows that are made by the expressions.
func (l locus) through(exprs []*expr.Expr) locus {
	keys := l.keys
	l.keys = nil
	for _, key := range keys {
		moved := mapped(key, func(column int) int {
			return slices.IndexFunc(exprs, func(e *expr.Expr) bool { return isColumn(e, column) })
		})
		if !slices.Contains(moved, -1) {
			l.keys = append(l.keys, moved)
		}
	}
	return l
}

// colocates reports whether rows that agree in the expressions are together.
func (l locus) colocates(exprs []*expr.Expr) bool {
	return l.site != partitioned || len(l.through(exprs).keys) > 0
}

// isColumn reports whether e equals a column, and hashes as it does.
func isColumn(e *expr.Expr, column int) bool {
	e = expr.StripCasts(e)
	return e.Op == expr.Column && e.Index == column
}

// gather brings rows to the entry node, keeping an order that they have on
// each segment.
func (b builder) gather(r relation, order []bind.SortKey) relation {
	if r.site == entry {
		return r
	}
	return relation{node: &Gather{b.dispatch(r.node, r.locus), order}}
}

func (b builder) dispatch(root Node, l locus) Dispatch {
	return Dispatch{Fragment: newFragment(root), Segments: b.segments, Pin: l.pin, Single: l.site == oneSegment}
}

// evaluable moves rows, if need be, to where the expressions can be evaluated.
func (b builder) evaluable(r relation, exprs ...*expr.Expr) relation {
	if slices.ContainsFunc(exprs, expr.NeedsSession) {
		return b.gather(r, nil)
	}
	return r
}
