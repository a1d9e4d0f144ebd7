package planner

import (
	"slices"

	"drupe/pkg/lists"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/logical"
	"drupe/pkg/sql/plan"
)

// site is the kind of a locus. A step with two inputs runs at the greater of theirs.
type site int8

const (
	anyNode     site = iota - 1 // they come from no table, so any node can make them all
	entry                       // all are on the node that the client is connected to
	anySegment                  // any segment has them all, or with a pin, that one has
	partitioned                 // each is on exactly one of the segments
)

// locus says where the rows of a relation are.
type locus struct {
	site site
	// varies is set if two nodes might not make the same rows.
	varies bool
	// pin, if not nil, names the only segments that have any.
	pin *plan.Pin

	// hashes are keys by which partitioned rows are placed, as a table's are.
	hashes []hashKey
	// Rows that agree in any one of together are on the same segment. A
	// gp_segment_id is there for as long as the rows have not left that segment.
	together logical.Set

	moves, fed bool // the fragment has a Motion, or a Feed
}

// hashKey has, for each part of a key, the Vars that equal it.
type hashKey []logical.Set

func (l locus) onSegments() bool { return l.site >= anySegment }

// isWhole reports whether one node has all the rows.
func (l locus) isWhole() bool { return l.site != partitioned || l.pin != nil && choices(l.pin) == 1 }

// isEverywhere reports whether every segment can have the same rows with no move.
func (l locus) isEverywhere() bool { return (l.site == anyNode || l.site == anySegment) && !l.varies }

// colocates reports whether rows that agree in some columns are on one node.
func (l locus) colocates(columns logical.Set) bool {
	return l.isWhole() || l.together.Meets(columns) || slices.ContainsFunc(l.hashes, func(key hashKey) bool { return lists.All(key, columns.Meets) })
}

// isHashedBy reports whether the rows are where a table with that key would have them.
func (l locus) isHashedBy(columns []logical.Column) bool {
	return slices.ContainsFunc(l.hashes, func(key hashKey) bool { return slices.EqualFunc(key, columns, logical.Set.Holds) })
}

// alsoKnownAs adds that a new Var equals an old one.
func (l locus) alsoKnownAs(old, alias logical.Var) locus {
	widen := func(s logical.Set) logical.Set {
		if s.Has(old) {
			s = slices.Clone(s)
			s.Add(alias)
		}
		return s
	}
	l.together = widen(l.together)
	return l.widened(widen)
}

func (l locus) widened(widen func(logical.Set) logical.Set) locus {
	if len(l.hashes) > 0 {
		l.hashes = lists.Map(l.hashes, func(key hashKey) hashKey { return lists.Map(key, widen) })
	}
	return l
}

// keyOf returns the key by which rows are placed once they are hashed by some expressions.
func keyOf(exprs []*expr.Expr) hashKey {
	return lists.Map(exprs, func(e *expr.Expr) (s logical.Set) {
		if v, ok := expr.AsColumn(e); ok {
			s.Add(logical.Var(v))
		}
		return s
	})
}

// moved returns the locus of l's rows once they have been sent to a site on the segments.
func (l locus) moved(to site) locus {
	if l.site == partitioned {
		return locus{site: to, moves: true, fed: l.fed}
	}
	return locus{site: to, fed: true}
}
