package planner

// A constraint that a segment cannot keep by itself is kept by steps that follow the
// write. The write gives the QD the columns that they need of each row, as it was and
// as it is, and they take all of those rows at once.

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
)

// writing is what a write does to the rows of a table.
type writing struct {
	table *table.Descriptor
	// before and after are the table's columns, and then gp_segment_id. An INSERT has
	// no before, and a DELETE no after. With ON CONFLICT DO UPDATE, before is all NULL
	// for a row that is inserted.
	before, after []logical.Column
	// altered has the positions in which the two may differ. It is nil without both.
	altered []int
	inserts bool // though it has both
	sequels []sequel

	// arbitrated are the global indexes that an Arbitrate keeps, with its prompt sequels.
	arbitrated []int
	prompt     []sequel
}

// sequel is a step that follows a write.
type sequel struct {
	title string
	uses  []int // positions in before and after
	plan  func(written relation) plan.Node
}

// newWriting takes the new version of a row that begins with the table's columns, or nil.
func newWriting(t *table.Descriptor, before, after []logical.Column, set []*expr.Expr) *writing {
	w := &writing{table: t, before: before, after: after}
	if set != nil {
		w.altered = append([]int{}, lists.Filter(lists.UpTo(len(set)), func(i int) bool { return !isColumn(set[i], i) })...)
		if w.alters(t.Policy.Key...) {
			w.altered = append(w.altered, len(set))
		}
	}
	return w
}

// addSequels finds all that must follow a write.
func (b *builder) addSequels(w *writing, links []logical.Link) {
	for i, x := range w.table.Indexes {
		if x.Global != nil && !slices.Contains(w.arbitrated, i) {
			b.keepEntries(w, i)
		}
	}
	b.oweKeys(w, links)
}

// alters reports whether the write may give or take a value in one of some columns.
func (w *writing) alters(positions ...int) bool { return w.inserts || w.replaces(positions...) }

// replaces is alters for the rows that were there before.
func (w *writing) replaces(positions ...int) bool {
	return w.altered == nil || slices.ContainsFunc(positions, func(p int) bool { return slices.Contains(w.altered, p) })
}

// used returns the positions that the sequels need, in order.
func (w *writing) used() (positions []int) {
	for _, s := range slices.Concat(w.prompt, w.sequels) {
		positions = append(positions, s.uses...)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// olds returns the positions that an update has to give of the versions that it
// replaces, and their columns.
func (w *writing) olds() ([]int, []logical.Column) {
	if w.before == nil || w.after == nil {
		return nil, nil
	}
	return w.used(), lists.Pick(w.before, w.used())
}

// needs adds what the sequels use of the columns that the write itself has.
func (w *writing) needs(own []logical.Column, need logical.Set) logical.Set {
	if w.used() == nil {
		return need
	}
	return need.With(logical.SetOf(lists.Pick(own, w.used())...))
}

// changedIn keeps the rows that the write has changed in some columns, and that have
// a version: w.before or w.after.
func (b *builder) changedIn(written relation, w *writing, positions []int, version []logical.Column) relation {
	if w.before == nil || w.after == nil {
		return written
	}
	image := func(version []logical.Column) *expr.Expr {
		return expr.Image(logical.Exprs(lists.Pick(version, positions))...)
	}
	differs := expr.Negation(expr.Equals.Of(image(w.before), image(w.after)))
	if segment := len(w.table.Columns); w.inserts && version[segment] == w.before[segment] {
		differs = expr.Conjunction(expr.IsNotNull.Of(version[segment].Expr()), differs)
	}
	return b.filter(written, []*expr.Expr{differs})
}

// followed adds a write's sequels to it. With ends, nothing else follows it.
func (b *builder) followed(written relation, w *writing, ends bool) relation {
	if w.sequels == nil {
		return written
	}
	n := &plan.Followed{Unary: written.input(), Sequels: b.sequels(written.columns, w.sequels), Width: len(written.columns), Ends: ends}
	if ends {
		n.Width = 0
	}
	return relation{node: n, columns: written.columns[:n.Width]}
}

func (b *builder) sequels(columns layout, list []sequel) plan.Sequels {
	work := plan.WorkID(b.vars.New(types.Void.Type()).Var)
	return plan.Sequels{Work: work, Steps: lists.Map(list, func(s sequel) plan.Step {
		return plan.Step{Title: s.title, Node: s.plan(relation{node: &plan.WorkScan{Leaf: leafOf(columns), Work: work}, columns: columns})}
	})}
}
