package planner

// Joins that can be done in any order make a graph. Its leaves are the relations that
// they join. The right side of a left, semi, anti or mark join is a dependent leaf: it
// can be joined, as a whole and on its own condition, to any rows that have the columns
// which that refers to.

import (
	"cmp"
	"math/bits"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// leafSet has a bit for each leaf.
type leafSet uint64

const maxLeaves = 64

func (s leafSet) within(t leafSet) bool { return s&^t == 0 }
func (s leafSet) meets(t leafSet) bool  { return s&t != 0 }
func (s leafSet) first() int            { return bits.TrailingZeros64(uint64(s)) }

type graph struct {
	*builder
	leaves     []*leaf
	conditions []condition
	classes    []class
	carried    []carried
	joinCount  int
}

type leaf struct {
	rel     logical.Relation
	outputs logical.Set
	built   relation
	// These are of a dependent leaf, whose kind is not Inner.
	link
	requires leafSet
}

// link is what two sides are joined on.
type link struct {
	kind   logical.JoinKind
	mark   logical.Column
	equal  []logical.Equality
	others []*expr.Expr
	after  []*expr.Expr // are tested on the result
}

func (l *link) exprs() []*expr.Expr {
	exprs := slices.Concat(l.others, l.after)
	for _, eq := range l.equal {
		exprs = append(exprs, eq.Left, eq.Right)
	}
	return exprs
}

// condition is one that every row of the result meets.
type condition struct {
	*expr.Expr
	uses leafSet
	// An equality has the leaves that each of its sides uses.
	left, right leafSet
}

// class is columns that are all equal in the result, one in each of some leaves.
// Any two of those can be joined by it, whichever the statement names.
type class struct {
	members []member // those with the fewest values first
	leaves  leafSet
	vars    logical.Set
}

type member struct {
	column *expr.Expr
	leaf   leafSet
}

// in returns the member that stands for the class in some leaves.
func (c *class) in(s leafSet) *expr.Expr {
	return c.members[slices.IndexFunc(c.members, func(m member) bool { return m.leaf.meets(s) })].column
}

// carried is a column that rows have until all that use it have been joined.
type carried struct {
	leaf, users leafSet
	needed      bool // by the steps above the graph
	bytes       float64
}

// isFlat reports whether a join can be reordered with those around it.
func isFlat(j *logical.Join) bool { return j.Kind != logical.Full && !j.IsLateral() }

// joins plans a join, or a filter of one, with all the joins beneath it.
func (b *builder) joins(rel logical.Relation, need logical.Set) relation {
	g := &graph{builder: b}
	switch j, ok := rel.(*logical.Join); {
	case ok && j.Kind == logical.Full:
		g.addLeaf(j.Left)
		g.addDependent(j, 1)
	case ok && j.IsLateral():
		return b.loop(j, need)
	default:
		g.add(rel, true)
	}
	g.classify()
	return g.assemble(g.search(g.buildLeaves(need)), need)
}

// add takes in a relation, and returns its leaves. A volatile condition must be
// tested as often as the statement says, so only those at the top are taken apart.
func (g *graph) add(rel logical.Relation, top bool) (leaves leafSet) {
	input, conditions := logical.Unfiltered(rel)
	j, ok := input.(*logical.Join)
	if !ok || g.joinCount == maxLeaves-1 || !isFlat(j) || !top && (expr.IsVolatile(j.On) || slices.ContainsFunc(conditions, expr.IsVolatile)) {
		return g.addLeaf(rel)
	}
	g.joinCount++
	if leaves = g.add(j.Left, false); j.Kind == logical.Inner {
		leaves |= g.add(j.Right, false)
		conditions = append(expr.Conjuncts(j.On), conditions...)
	} else {
		leaves |= g.addDependent(j, leaves)
	}
	for _, e := range conditions {
		c := condition{Expr: g.hoist(e), uses: g.usedBy(e)}
		if c.uses == 0 || expr.IsVolatile(e) {
			c.uses = leaves
		} else if a, b, ok := expr.AsEquality(c.Expr); ok {
			c.left, c.right = g.usedBy(a), g.usedBy(b)
		}
		g.conditions = append(g.conditions, c)
	}
	return leaves
}

func (g *graph) addLeaf(rel logical.Relation) leafSet {
	g.leaves = append(g.leaves, &leaf{rel: rel, outputs: logical.Outputs(rel)})
	return 1 << (len(g.leaves) - 1)
}

// addDependent takes in the right side of a join, whose left side is some leaves.
func (g *graph) addDependent(j *logical.Join, left leafSet) leafSet {
	requires := g.usedBy(j.On)
	if expr.IsVolatile(j.On) {
		requires = left
	}
	added := g.addLeaf(j.Right)
	l := g.leaves[added.first()]
	l.kind, l.mark, l.requires = j.Kind, j.Mark, requires
	l.equal, l.others = logical.Equalities(expr.Conjuncts(g.hoist(j.On)), logical.Outputs(j.Left), l.outputs)
	if j.Kind >= logical.Semi && !l.outputs.UsedBy(j.On) { // all that matters is whether there is a row
		l.rel = &logical.Limit{Input: l.rel, Count: expr.NewBigint(1)}
	}
	if j.Kind == logical.Mark {
		l.outputs.Add(j.Mark.Var)
	}
	return added
}

func (g *graph) usedBy(e *expr.Expr) (leaves leafSet) {
	vars := logical.VarsIn(e)
	for i, l := range g.leaves {
		if vars.Meets(l.outputs) {
			leaves |= 1 << i
		}
	}
	return leaves
}

// isFree reports whether s is one leaf, and not a dependent one.
func (g *graph) isFree(s leafSet) bool {
	return bits.OnesCount64(uint64(s)) == 1 && g.leaves[s.first()].kind == logical.Inner
}

// classify makes classes of the conditions that equate two columns, and gives each
// leaf those that are its own.
func (g *graph) classify() {
	g.conditions = slices.DeleteFunc(g.conditions, func(c condition) bool {
		if g.isFree(c.uses) {
			g.restrict(c.uses, c.Expr)
			return true
		}
		if !g.isFree(c.left) || !g.isFree(c.right) {
			return false
		}
		a, b := expr.StripCasts(c.Args[0]), expr.StripCasts(c.Args[1])
		if isReference(a) && isReference(b) {
			g.equate(member{a, c.left}, member{b, c.right})
		}
		return isReference(a) && isReference(b)
	})
}

func (g *graph) restrict(s leafSet, e *expr.Expr) {
	l := g.leaves[s.first()]
	l.rel = logical.Where(l.rel, e)
}

func (g *graph) equate(a, b member) {
	vars := logical.VarsIn(a.column, b.column)
	old, others := lists.Partition(g.classes, func(c class) bool { return c.vars.Meets(vars) })
	var merged class
	for _, c := range append(old, class{members: []member{a, b}, vars: vars}) {
		for _, m := range c.members {
			if !merged.leaves.meets(m.leaf) {
				merged.members, merged.leaves = append(merged.members, m), merged.leaves|m.leaf
			} else if !merged.vars.UsedBy(m.column) {
				g.restrict(m.leaf, expr.Equals.Of(merged.in(m.leaf), m.column))
			}
		}
		merged.vars = merged.vars.With(c.vars)
	}
	g.classes = slices.Concat(others, []class{merged})
}

// widen adds to some Vars all that equal one of them.
func (g *graph) widen(s logical.Set) logical.Set {
	for _, c := range g.classes {
		if c.vars.Meets(s) {
			s = s.With(c.vars)
		}
	}
	return s
}

// buildLeaves plans each leaf, and returns them as paths.
func (g *graph) buildLeaves(need logical.Set) []*path {
	type use struct {
		vars logical.Set
		by   leafSet
	}
	uses := lists.Map(g.conditions, func(c condition) use { return use{logical.VarsIn(c.Expr), c.uses} })
	uses = append(uses, lists.Map(g.classes, func(c class) use { return use{c.vars, c.leaves} })...)
	for i, l := range g.leaves {
		uses = append(uses, use{logical.VarsIn(l.exprs()...), l.requires | 1<<i})
	}
	all := need
	for _, u := range uses {
		all = all.With(u.vars)
	}
	paths := make([]*path, len(g.leaves))
	for i, l := range g.leaves {
		l.built = g.build(l.rel, all)
		paths[i] = g.leafPath(1 << i)
		for _, c := range l.built.columns {
			column := carried{leaf: 1 << i, needed: need.Holds(c), bytes: g.estimator.Bytes([]logical.Column{c})}
			for _, u := range uses {
				if u.vars.Holds(c) {
					column.users |= u.by
				}
			}
			g.carried = append(g.carried, column)
		}
	}
	for _, c := range g.classes {
		slices.SortStableFunc(c.members, func(a, b member) int {
			return cmp.Compare(g.estimator.Distinct(a.column), g.estimator.Distinct(b.column))
		})
	}
	return paths
}

// linkOf returns what two sets of leaves are joined on.
func (g *graph) linkOf(left, right leafSet) (l link) {
	dependent := g.dependent(right)
	if dependent != nil {
		l = dependent.link
	}
	for i := range g.classes {
		if c := &g.classes[i]; c.leaves.meets(left) && c.leaves.meets(right) {
			l.equal = append(l.equal, logical.Equality{Left: c.in(left), Right: c.in(right)})
		}
	}
	for _, c := range g.conditions {
		switch sided := c.left != 0 && c.right != 0; {
		case !c.uses.within(left|right) || !c.uses.meets(right):
		case dependent != nil:
			l.after = append(l.after, c.Expr)
		case !c.uses.meets(left):
		case sided && c.left.within(left) && c.right.within(right):
			l.equal = append(l.equal, logical.Equality{Left: c.Args[0], Right: c.Args[1]})
		case sided && c.left.within(right) && c.right.within(left):
			l.equal = append(l.equal, logical.Equality{Left: c.Args[1], Right: c.Args[0]})
		default:
			l.others = append(l.others, c.Expr)
		}
	}
	return l
}

// dependent returns the leaf that s is, if it is a dependent one.
func (g *graph) dependent(s leafSet) *leaf {
	if l := g.leaves[s.first()]; s == 1<<s.first() && l.kind != logical.Inner {
		return l
	}
	return nil
}

// rowBytes returns the size of a row of the join of some leaves.
func (g *graph) rowBytes(s leafSet) (bytes float64) {
	for _, c := range g.carried {
		if c.leaf.meets(s) && (c.needed || !c.users.within(s)) {
			bytes += c.bytes
		}
	}
	return bytes
}
