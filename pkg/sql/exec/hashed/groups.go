// Package hashed finds rows by their keys, for grouping and for joining.
package hashed

import (
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Absent is the group of a key that a table lacks.
const Absent = -1

// Groups numbers distinct keys from zero, by SQL's idea of "not distinct".
//
// Keys are first made canonical, so that equal values have equal bits, and
// everything after that sees only integers and byte strings. There are two
// short cuts in front of the hash table: an array for a lone column of integers
// that lie close together, and looking up only once the rows that repeat.
type Groups struct {
	columns []keyColumn
	hashed  hashTable
	direct  directMap
	repeats vector.Repeats

	canonical []*vector.Vector // of the batch in hand
	distinct  *vector.Batch    // its rows that are no repeats
	ids       []int32
}

// NewGroups returns a table that has yet to be reset.
func NewGroups(keys []types.Type) *Groups {
	g := &Groups{canonical: make([]*vector.Vector, len(keys)), distinct: vector.NewBatch(keys)}
	for _, t := range keys {
		g.columns = append(g.columns, newKeyColumn(t.Kind))
		g.hashed.keys.Columns = append(g.hashed.keys.Columns, new(vector.Vector))
	}
	return g
}

// Reset drops all groups, and any big buffers. The table may spend about that many
// bytes on finding a few groups faster.
func (g *Groups) Reset(spareBytes int) {
	g.hashed.reset()
	for c := range g.columns {
		g.columns[c].reset()
		g.hashed.keys.Columns[c].Reset(g.columns[c].canonicalKind())
	}
	g.direct.reset(len(g.columns) == 1 && g.hashed.keys.Columns[0].Form == types.Ints, spareBytes)
}

// Len returns the number of groups.
func (g *Groups) Len() int { return g.hashed.keys.Rows }

// Key returns column c of every group's key.
func (g *Groups) Key(c int) *vector.Vector {
	if first := g.columns[c].first; first != nil {
		return first
	}
	return g.hashed.keys.Columns[c]
}

// Size returns roughly the bytes that the table takes.
func (g *Groups) Size() int {
	size := g.hashed.size() + 4*len(g.direct.groups)
	for c := range g.columns {
		if first := g.columns[c].first; first != nil {
			size += first.Size()
		}
	}
	return size
}

// Find returns the group of each row, and the rows that started new groups,
// in the order of those groups. Both are valid until the next call.
func (g *Groups) Find(keys *vector.Batch) (ids []int32, fresh vector.Selection) {
	return g.collapsed(keys, g.findEach)
}

// LookUp is Find, except that a row whose key is new gets Absent.
func (g *Groups) LookUp(keys *vector.Batch) []int32 {
	ids, _ := g.collapsed(keys, g.lookUpEach)
	return ids
}

// collapsed numbers only the distinct rows of a batch, if that pays.
func (g *Groups) collapsed(keys *vector.Batch, number func([]*vector.Vector) vector.Selection) ([]int32, vector.Selection) {
	defer clear(g.canonical)
	if g.direct.usable || !g.repeats.Find(keys.Columns...) {
		g.ids = vector.Sized(g.ids, keys.Rows)
		return g.ids, number(keys.Columns)
	}
	g.distinct.Select(keys, g.repeats.Rows)
	defer g.distinct.Reset()
	g.ids = vector.Sized(g.ids, g.distinct.Rows)
	fresh := number(g.distinct.Columns)
	for i, place := range fresh {
		fresh[i] = g.repeats.Rows[place]
	}
	ids, places := g.ids, g.repeats.Places
	for i, place := range places {
		places[i] = ids[place]
	}
	return places, fresh
}

func (g *Groups) findEach(keys []*vector.Vector) (fresh vector.Selection) {
	for c, v := range keys {
		column := &g.columns[c]
		if g.Len() == 0 {
			column.scale = v.Scale
		}
		if g.canonical[c] = column.canonical(v); len(column.unfit) > 0 {
			g.widen(c)
			g.canonical[c] = column.canonical(v)
		}
	}
	if g.direct.usable {
		fresh = g.findDirect()
	} else {
		fresh = g.hashed.find(g.canonical, g.ids)
	}
	for c := range g.columns {
		if first := g.columns[c].first; first != nil && len(fresh) > 0 {
			first.AppendRows(keys[c], fresh)
		}
	}
	return fresh
}

func (g *Groups) findDirect() vector.Selection {
	fresh, ok := g.direct.find(g.canonical[0], g.ids, g.Len())
	if !ok {
		g.direct = directMap{}
		g.hashed.index()
		return g.hashed.find(g.canonical, g.ids)
	}
	g.hashed.store(g.canonical, fresh)
	return fresh
}

// widen stores a column of numerics as bytes, once one is no integer at its scale.
func (g *Groups) widen(c int) {
	column := &g.columns[c]
	column.scaled = false
	*g.hashed.keys.Columns[c], column.scratch = *column.canonical(column.first), vector.Vector{}
	g.direct = directMap{}
	g.hashed.index()
}

func (g *Groups) lookUpEach(keys []*vector.Vector) vector.Selection {
	for c, v := range keys {
		g.canonical[c] = g.columns[c].canonical(v)
	}
	if g.direct.usable {
		g.direct.lookUp(g.canonical[0], g.ids)
	} else {
		g.hashed.lookUp(g.canonical, g.ids)
	}
	for c := range g.columns {
		for _, row := range g.columns[c].unfit {
			g.ids[row] = Absent
		}
	}
	return nil
}

// shed empties a buffer, and keeps its array only if that is small.
func shed[T any](s []T) []T {
	if cap(s) > 4*vector.BatchRows {
		return nil
	}
	return s[:0]
}

// zeroed returns n zeros, in s's array if it has room.
func zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
