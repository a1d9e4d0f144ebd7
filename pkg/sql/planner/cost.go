package planner

import (
	"slices"

	"drupe/pkg/sql/estimate"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// Costs are the work of all nodes together. The unit is one probe of a hash table,
// which takes some ten nanoseconds.
const (
	scanCost  = 1   // a row read in passing
	fetchCost = 100 // a key looked up in an index, or a row fetched by its id
	buildCost = 3   // a row put in a hash table
	pairCost  = 0.5 // a pair of rows tried without a key
	moveCost  = 2   // a row sent to another node
	byteCost  = 1.0 / 16

	dispatchCost = 10_000 // a fragment sent, and its answer
	motionCost   = 3 * dispatchCost

	// With more keys than this, an index join scans its table after all.
	maxJoinLookups = 8192
)

// path is a way to join some leaves of a graph.
type path struct {
	leaves            leafSet
	rows, bytes, cost float64 // bytes of one row
	locus

	// The rest is of a path that is not a leaf.
	left, right *path
	link
	way        placement
	buildsLeft bool
	index      *plan.JoinIndex
}

func (g *graph) leafPath(s leafSet) *path {
	l := g.leaves[s.first()]
	p := &path{leaves: s, rows: g.estimator.Rows(l.rel), locus: l.built.widened(g.widen)}
	g.expect(l.built.node, p.rows)
	if n, s := l.scan(); n != nil && n.Lookup == nil {
		p.cost = g.estimator.Rows(s) * scanCost
	}
	return p
}

// scan returns what a leaf is, if it is no more than a scan.
func (l *leaf) scan() (*plan.Scan, *logical.Scan) {
	input, _ := logical.Unfiltered(l.rel)
	n, isScan := l.built.node.(*plan.Scan)
	if s, ok := input.(*logical.Scan); ok && isScan {
		return n, s
	}
	return nil, nil
}

// cheapest returns the best way to join two paths.
func (g *graph) cheapest(left, right *path, l link) *path {
	share := g.estimator.MatchShare(l.equal, l.others)
	p := path{leaves: left.leaves | right.leaves, left: left, right: right, link: l}
	joined := estimate.JoinRows(l.kind, left.rows, right.rows, share)
	p.rows, p.bytes = max(1, joined*g.estimator.Share(l.after...)), g.rowBytes(p.leaves)
	// Without a key, a condition on the left rows alone saves most pairs, if those probe.
	sides := []bool{false, true}
	if len(l.equal) == 0 && l.kind != logical.Full && slices.ContainsFunc(l.others, func(e *expr.Expr) bool { return !g.usedBy(e).meets(right.leaves) }) {
		sides = sides[:1]
	}
	var best path
	for i, way := range placements(left.locus, right.locus, &l) {
		for _, buildsLeft := range sides {
			p.way, p.buildsLeft = way, buildsLeft
			p.cost = left.cost + right.cost + g.movingCost(left, way.left) + g.movingCost(right, way.right) + joined*(1+p.bytes*byteCost)
			if g.addMatching(&p); i == 0 && !buildsLeft || p.cost < best.cost {
				best = p
			}
		}
	}
	best.locus = joinedLocus(g.after(left.locus, best.way.left, best.way.by, leftOf), g.after(right.locus, best.way.right, best.way.by, rightOf), &l)
	if slices.ContainsFunc(l.after, expr.NeedsSession) {
		best.locus = locus{}
	}
	return &best
}

func (g *graph) movingCost(p *path, m move) float64 {
	each := p.rows * (moveCost + p.bytes*byteCost)
	if m == stay || m == collect && !p.onSegments() {
		return 0
	}
	if m == collect {
		return dispatchCost + each
	}
	sent := each
	if m == broadcast {
		sent *= float64(g.segments)
	}
	if p.site == partitioned {
		return motionCost + sent
	}
	return g.movingCost(p, collect) + sent
}

// handled returns how many rows of one side the join takes in, on all nodes.
func (g *graph) handled(p *path, m move, other *path, otherMove move) float64 {
	if (m == broadcast || m == stay && p.isEverywhere()) && otherMove == stay && !other.isWhole() {
		return p.rows * float64(g.segments)
	}
	return p.rows
}

// addMatching adds the cost of finding the pairs, by an index if that is less.
func (g *graph) addMatching(p *path) {
	probe, build, probeMove, buildMove, probeKey := p.left, p.right, p.way.left, p.way.right, leftOf
	if p.buildsLeft {
		probe, build, probeMove, buildMove, probeKey = build, probe, buildMove, probeMove, rightOf
	}
	built, probed := g.handled(build, buildMove, probe, probeMove), g.handled(probe, probeMove, build, buildMove)
	p.cost, p.index = p.cost+built*(buildCost+build.bytes*byteCost), nil
	if len(p.equal) == 0 {
		p.cost += probed + probe.rows*build.rows*pairCost
		return
	}
	// An index finds only the rows that have a match.
	dropsUnmatched := p.kind == logical.Inner || p.kind == logical.Semi || p.buildsLeft && p.kind != logical.Full
	if probe.left == nil && probeMove == stay && dropsUnmatched && build.rows <= maxJoinLookups {
		index, rowsEach := g.joinIndex(g.leaves[probe.leaves.first()], p.equal, probeKey)
		if cost := (built+build.rows*rowsEach)*fetchCost - probe.cost; index != nil && cost < probed {
			p.cost, p.index = p.cost+cost, index
			return
		}
	}
	p.cost += probed
}

// joinIndex returns the best index, if any, by which a leaf's rows can be found from
// their keys, and how many each finds.
func (g *graph) joinIndex(l *leaf, equal []logical.Equality, side func(logical.Equality) *expr.Expr) (best *plan.JoinIndex, rowsEach float64) {
	n, s := l.scan()
	if n == nil || n.Lookup != nil {
		return nil, 0
	}
	for i, x := range s.Table.Indexes {
		index := &plan.JoinIndex{Index: i}
		values := 1.0
		for _, c := range x.Key {
			if x.Where != nil || c.Formula != nil {
				break
			}
			column := s.Columns[c.Column]
			k := slices.IndexFunc(equal, func(eq logical.Equality) bool { return isColumn(side(eq), int(column.Var)) })
			if k < 0 {
				break
			}
			index.Keys, values = append(index.Keys, k), values*g.estimator.Distinct(column.Expr())
		}
		if each := max(1, g.estimator.Rows(s)/values); len(index.Keys) > 0 && (best == nil || each < rowsEach) {
			best, rowsEach = index, each
		}
	}
	return best, rowsEach
}
