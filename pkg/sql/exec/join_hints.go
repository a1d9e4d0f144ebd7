package exec

import (
	"slices"

	"drupe/pkg/sql/exec/hashed"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// With more distinct keys than this, an index join scans the table.
const maxLookupKeys = 8192

// joinHints tells the scans under a join's probe side which keys it has built, so that
// they can leave out rows that cannot match. They are given before the probe side
// starts, and only if the whole build side is held.
type joinHints struct {
	index *hashed.Index
	given bool

	node   *plan.JoinIndex // nil unless it is an index join
	lookup table.Lookup
	values []types.Value
}

// sieve tells by one column which rows may matter to a step above, while it is in force.
type sieve interface {
	inForce() bool
	Select(v *vector.Vector, into vector.Selection) vector.Selection
}

// keySieve has the values that a join has built. Rows with a NULL do not matter either.
type keySieve struct {
	*hashed.Sieve
	hints *joinHints
}

func (s keySieve) inForce() bool { return s.hints.given }

// sifter is an operator that can use a sieve for one of its columns, or pass it on.
type sifter interface{ sift(column int, s sieve) }

func offerSieve(to operator, column int, s sieve) {
	if taker, ok := as[sifter](to); ok {
		taker.sift(column, s)
	}
}

// offerSieveFor offers a sieve for an expression, if that is in effect a column.
func offerSieveFor(to operator, e *expr.Expr, s sieve) {
	if e = expr.StripCasts(e); e.Op == expr.Column {
		offerSieve(to, e.Index, s)
	}
}

// connect finds the scans that can use the hints.
func (h *joinHints) connect(n *plan.Join, probe operator, index *hashed.Index) {
	if h.index = index; joinShapes[n.Kind].keepsUnmatchedProbe {
		return
	}
	for k, key := range n.ProbeKeys {
		if s := index.Sieve(k); s != nil {
			offerSieveFor(probe, key, keySieve{s, h})
		}
	}
	if s, ok := as[*scan](probe); ok && n.Index != nil {
		h.node, s.joined = n.Index, h
	}
}

func (h *joinHints) give(keys *vector.Batch) {
	h.given = true
	if h.node == nil || h.index.Groups() > maxLookupKeys {
		return
	}
	h.lookup.Index = h.node.Index
	h.values = slices.Grow(h.values, h.index.Groups()*len(h.node.Keys))
	for group := range int32(h.index.Groups()) {
		first, row := len(h.values), int(h.index.Rows(group)[0])
		for _, k := range h.node.Keys {
			h.values = append(h.values, keys.Columns[k].Value(row))
		}
		h.lookup.Ranges = append(h.lookup.Ranges, table.Range{Equal: slices.Clip(h.values[first:]), Min: types.Null, Max: types.Null})
	}
}

func (h *joinHints) withdraw() {
	clear(h.values)
	h.given, h.values, h.lookup.Ranges = false, h.values[:0], h.lookup.Ranges[:0]
}

// A sieve passes through a join to the side that has its column. If a row of the other
// side is left without a match by that, it has NULL there, and so does not matter.
func (j *join) sift(column int, s sieve) {
	switch position, width := j.node.Output[column], j.matcher.out.probeWidth; {
	case position < width:
		offerSieve(j.probe.input, position, s)
	case position < j.matcher.out.width:
		offerSieve(j.build.input, position-width, s)
	}
}

func (p *project) sift(column int, s sieve) {
	if !slices.ContainsFunc(p.exprs, func(e *expr.Expr) bool { return expr.VolatilityOf(e) == expr.Volatile }) {
		offerSieveFor(p.input, p.exprs[column], s)
	}
}

func (f *filter) sift(column int, s sieve) { offerSieve(f.input, column, s) }

func (a *aggregate) sift(column int, s sieve) {
	if column < len(a.keys) {
		offerSieve(a.input, a.keys[column], s)
	}
}

func (d *distinct) sift(column int, s sieve) { offerSieve(d.input, column, s) }

func (c *concatenation) sift(column int, s sieve) {
	for _, part := range c.parts {
		offerSieve(part, column, s)
	}
}

// After a chunk that a sieve mostly let through, this many go without it.
const sieveRest = 16

// scanSieve is a sieve for a column of a scan.
type scanSieve struct {
	sieve
	column int
	rest   int
	passed vector.Selection
}

func (s *scan) sift(column int, by sieve) {
	if s.columns[column].stored != notStored {
		s.sieves = append(s.sieves, scanSieve{sieve: by, column: column})
	}
}

// applySieves returns the rows of the chunk that may matter, or nil if all may.
func (s *scan) applySieves(rows int) (sel vector.Selection) {
	for i := range s.sieves {
		by := &s.sieves[i]
		if by.rest--; !by.inForce() || by.rest >= 0 || sel.Count(rows) == 0 {
			continue
		}
		v := &s.columns[by.column].passed
		s.read(by.column, sel, sel.Count(rows), v)
		if by.passed = by.Select(v, by.passed); 4*len(by.passed) > 3*v.Len() {
			by.rest = sieveRest
		} else {
			sel = within(sel, by.passed)
		}
	}
	return sel
}

// within turns positions in a selection into the rows that it has there, in place.
func within(sel, positions vector.Selection) vector.Selection {
	if sel != nil {
		for i, at := range positions {
			positions[i] = sel[at]
		}
	}
	return positions
}
