package planner

// The order of a graph's joins.

import (
	"slices"

	"drupe/pkg/sql/logical"
)

// Up to this many leaves, every order without a cross join is tried.
const maxExhaustiveLeaves = 8

// search returns the best way that it finds to join all of the leaves.
func (g *graph) search(leaves []*path) *path {
	for _, p := range leaves {
		p.bytes = g.rowBytes(p.leaves)
	}
	if len(leaves) <= maxExhaustiveLeaves {
		if best := g.exhaustive(leaves); best != nil {
			return best
		}
	}
	return g.greedy(leaves)
}

// exhaustive finds the best path for each set of leaves from those of its parts.
func (g *graph) exhaustive(leaves []*path) *path {
	best := make([]*path, 1<<len(leaves))
	for _, p := range leaves {
		best[p.leaves] = p
	}
	for s := range leafSet(len(best)) {
		for part := (s - 1) & s; part > s&^part; part = (part - 1) & s {
			if best[part] == nil || best[s&^part] == nil {
				continue
			}
			if p := g.try(best[s&^part], best[part], false); p != nil && (best[s] == nil || p.cost < best[s].cost) {
				best[s] = p
			}
		}
	}
	return best[len(best)-1]
}

// greedy does the most promising join again and again, and a cross join only when
// no other is left.
func (g *graph) greedy(paths []*path) *path {
	var candidates []*path
	pairUp := func(from int, cross bool) {
		for i := from; i < len(paths); i++ {
			for _, earlier := range paths[:i] {
				if p := g.try(earlier, paths[i], cross); p != nil {
					candidates = append(candidates, p)
				}
			}
		}
	}
	for pairUp(1, false); len(paths) > 1; pairUp(len(paths)-1, false) {
		if len(candidates) == 0 {
			pairUp(1, true)
		}
		chosen := candidates[0]
		for _, p := range candidates {
			if p.burden() < chosen.burden() {
				chosen = p
			}
		}
		isSpent := func(p *path) bool { return p.leaves.meets(chosen.leaves) }
		candidates = slices.DeleteFunc(candidates, func(p *path) bool { return isSpent(p) || p.isCross() })
		paths = append(slices.DeleteFunc(paths, isSpent), chosen)
	}
	return paths[0]
}

// burden is what a path's last join costs, and leaves for later ones to do.
func (p *path) burden() float64 { return p.cost - p.left.cost - p.right.cost + p.rows*buildCost }

func (l *link) isCross() bool { return l.kind == logical.Inner && len(l.equal)+len(l.others) == 0 }

// try returns the join of two paths, or nil if they cannot be joined yet.
func (g *graph) try(left, right *path, cross bool) *path {
	if g.dependent(left.leaves) != nil {
		left, right = right, left
	}
	if d := g.dependent(right.leaves); d != nil && (!d.requires.within(left.leaves) || g.dependent(left.leaves) != nil) {
		return nil
	}
	l := g.linkOf(left.leaves, right.leaves)
	if l.isCross() && !cross {
		return nil
	}
	return g.cheapest(left, right, l)
}
