package planner

// Where a join can be done, and where its rows then are.

import (
	"cmp"
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
)

// move is what becomes of one side's rows before a join.
type move uint8

const (
	stay move = iota
	redistribute
	broadcast
	collect // on the entry node
)

type placement struct {
	left, right move
	by          []logical.Equality // what redistributed rows are hashed by
}

func leftOf(eq logical.Equality) *expr.Expr  { return eq.Left }
func rightOf(eq logical.Equality) *expr.Expr { return eq.Right }

// placements returns the ways to bring together the rows that may match.
//
// A side may be copied to all segments only if the join never gives one of its rows
// for having, or lacking, a match: each copy would be judged by itself.
func placements(left, right locus, l *link) (ways []placement) {
	copiesLeft, copiesRight := l.kind == logical.Inner, l.kind != logical.Full
	switch {
	case slices.ContainsFunc(l.exprs(), expr.NeedsSession):
		return []placement{{left: collect, right: collect}}
	case !left.onSegments() && !right.onSegments(),
		isLoose(left) && isLoose(right) && (left.pin == nil || right.pin == nil),
		left.site == partitioned && right.isEverywhere() && copiesRight,
		right.site == partitioned && left.isEverywhere() && copiesLeft,
		left.site == partitioned && right.site == partitioned && areColocated(left, right, l.equal):
		return []placement{{}}
	}
	for _, by := range matchingKeys(left, l.equal, leftOf) {
		ways = append(ways, placement{right: redistribute, by: by})
	}
	for _, by := range matchingKeys(right, l.equal, rightOf) {
		ways = append(ways, placement{left: redistribute, by: by})
	}
	if left.site == partitioned && copiesRight || left.site == anySegment && right.site == entry {
		ways = append(ways, placement{right: broadcast})
	}
	if right.site == partitioned && copiesLeft || right.site == anySegment && left.site == entry {
		ways = append(ways, placement{left: broadcast})
	}
	if whole := left.isWhole() && right.isWhole(); !whole && len(l.equal) > 0 {
		ways = append(ways, placement{redistribute, redistribute, l.equal})
	} else if whole || len(ways) == 0 {
		ways = append(ways, placement{left: collect, right: collect})
	}
	return ways
}

// isLoose reports whether a segment can make all of the rows by itself.
func isLoose(l locus) bool { return l.site == anyNode || l.site == anySegment }

// matchingKeys returns, for each key that one side is hashed by and that is wholly
// equated with the other side, the equalities for its parts.
func matchingKeys(l locus, equal []logical.Equality, side func(logical.Equality) *expr.Expr) (found [][]logical.Equality) {
	for _, key := range l.hashes {
		at := lists.Map(key, func(part logical.Set) int {
			return slices.IndexFunc(equal, func(eq logical.Equality) bool { return isOneOf(side(eq), part) })
		})
		if !slices.Contains(at, -1) {
			found = append(found, lists.Pick(equal, at))
		}
	}
	return found
}

func isOneOf(e *expr.Expr, vars logical.Set) bool {
	v, ok := expr.AsColumn(e)
	return ok && vars.Has(logical.Var(v))
}

func areColocated(left, right locus, equal []logical.Equality) bool {
	equated := func(a, b logical.Set) bool {
		return slices.ContainsFunc(equal, func(eq logical.Equality) bool { return isOneOf(eq.Left, a) && isOneOf(eq.Right, b) })
	}
	return sameSegment(left.pin, right.pin) || slices.ContainsFunc(left.hashes, func(a hashKey) bool {
		return slices.ContainsFunc(right.hashes, func(b hashKey) bool { return slices.EqualFunc(a, b, equated) })
	})
}

// after returns the locus of one side once it has moved.
func (g *graph) after(l locus, m move, by []logical.Equality, side func(logical.Equality) *expr.Expr) locus {
	switch m {
	case redistribute:
		l = l.moved(partitioned)
		l.hashes = []hashKey{lists.Map(keyOf(lists.Map(by, side)), g.widen)}
		return l
	case broadcast:
		return l.moved(anySegment)
	case collect:
		return locus{}
	default:
		return l
	}
}

// More keys than this are hardly ever of use, and a long chain of joins could add one each.
const maxHashKeys = 4

// joinedLocus returns that of a join whose sides are in place. A side that is padded
// with NULLs says nothing of it.
func joinedLocus(left, right locus, l *link) locus {
	j := locus{site: max(left.site, right.site), moves: left.moves || right.moves, fed: left.fed || right.fed}
	if j.site != partitioned {
		j.pin = cmp.Or(left.pin, right.pin)
		j.varies = left.varies || right.varies || slices.ContainsFunc(l.exprs(), expr.IsVolatile)
		return j
	}
	if left.site == partitioned && l.kind != logical.Full {
		j.hashes, j.together, j.pin = left.hashes, left.together, left.pin
	}
	if right.site == partitioned && (l.kind == logical.Inner || l.kind == logical.Semi) {
		j.hashes, j.together, j.pin = slices.Concat(j.hashes, right.hashes), j.together.With(right.together), narrower(j.pin, right.pin)
		j.hashes = slices.CompactFunc(j.hashes, func(a, b hashKey) bool { return slices.EqualFunc(a, b, logical.Set.Meets) })
		j.hashes = j.hashes[:min(len(j.hashes), maxHashKeys)]
	}
	if j.moves {
		j.pin = nil
	}
	return j
}
