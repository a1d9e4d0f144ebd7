package exec

import (
	"math"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// groupTable numbers distinct keys from zero, by SQL's idea of "not distinct".
//
// Keys are first made canonical, so that equal values have equal bits, and
// everything after that sees only integers and byte strings. A lone key
// column has a short cut in front of the hash table: an array for integers
// that lie close together, and a memo for strings that share their bytes.
type groupTable struct {
	columns []groupColumn
	hashed  hashTable
	direct  directMap
	memo    spanMemo

	canonical []*vector.Vector // of the batch in hand
	ids       []int32
}

// groupColumn is one column of the key.
type groupColumn struct {
	kind types.Kind
	// first holds each group's value as it first came, if that can differ from
	// the canonical one: 2.00 is printed as 2.00.
	first   *vector.Vector
	scratch vector.Vector
}

func newGroupTable(keys []types.Type) *groupTable {
	g := &groupTable{canonical: make([]*vector.Vector, len(keys))}
	for _, t := range keys {
		column := groupColumn{kind: t.Kind}
		stored := canonicalKind(t.Kind)
		if stored != t.Kind {
			column.first = vector.New(t.Kind)
		}
		g.columns = append(g.columns, column)
		g.hashed.keys.Columns = append(g.hashed.keys.Columns, vector.New(stored))
	}
	g.reset()
	return g
}

func (g *groupTable) reset() {
	g.hashed.reset()
	g.direct.reset(len(g.columns) == 1 && g.hashed.keys.Columns[0].Form == types.Ints)
	for _, c := range g.columns {
		if c.first != nil {
			c.first.Reset(c.kind)
		}
	}
}

// len returns the number of groups.
func (g *groupTable) len() int { return g.hashed.keys.Rows }

// key returns column c of every group's key.
func (g *groupTable) key(c int) *vector.Vector {
	if first := g.columns[c].first; first != nil {
		return first
	}
	return g.hashed.keys.Columns[c]
}

// size returns roughly the bytes that the table takes.
func (g *groupTable) size() int {
	size := g.hashed.size() + 4*len(g.direct.groups)
	for _, c := range g.columns {
		if c.first != nil {
			size += c.first.Size()
		}
	}
	return size
}

// find returns the group of each row, and the rows that started new groups,
// in the order of those groups. Both are valid until the next call.
func (g *groupTable) find(keys *vector.Batch) (ids []int32, fresh vector.Selection, err error) {
	defer g.release()
	if len(keys.Columns) != 1 || !g.memo.collapse(keys.Columns[0]) {
		return g.findEach(keys.Columns, keys.Rows)
	}
	if ids, fresh, err = g.findEach([]*vector.Vector{&g.memo.distinct}, g.memo.distinct.Len()); err != nil {
		return nil, nil, err
	}
	return g.memo.expand(ids, fresh), fresh, nil
}

// release lets go of the batch in hand.
func (g *groupTable) release() {
	clear(g.canonical)
	g.memo.distinct.Reset(g.memo.distinct.Kind)
}

func (g *groupTable) findEach(keys []*vector.Vector, rows int) (ids []int32, fresh vector.Selection, err error) {
	for c, v := range keys {
		g.canonical[c] = g.columns[c].canonical(v)
	}
	g.ids = vector.Sized(g.ids, rows)
	if g.direct.usable {
		fresh, err = g.findDirect()
	} else {
		fresh, err = g.hashed.find(g.canonical, g.ids)
	}
	if err != nil {
		return nil, nil, err
	}
	for c, column := range g.columns {
		if column.first != nil && len(fresh) > 0 {
			if err := checkBudget(g.size() + copySize(keys[c], fresh)); err != nil {
				return nil, nil, err
			}
			column.first.AppendRows(keys[c], fresh)
		}
	}
	return g.ids, fresh, nil
}

func (g *groupTable) findDirect() (vector.Selection, error) {
	fresh, ok := g.direct.find(g.canonical[0], g.ids, g.len())
	if !ok {
		g.direct = directMap{}
		g.hashed.index()
		return g.hashed.find(g.canonical, g.ids)
	}
	return fresh, g.hashed.store(g.canonical, fresh)
}

// canonicalKind returns the kind that stands for k in a table: k itself if
// equal values of k always have equal bits.
func canonicalKind(k types.Kind) types.Kind {
	switch k {
	case types.Float4, types.Float8:
		return types.Int8
	case types.Numeric, types.Interval, types.Bpchar:
		return types.Bytea
	default:
		return k
	}
}

func (c *groupColumn) canonical(v *vector.Vector) *vector.Vector {
	if c.first == nil {
		return v
	}
	out := &c.scratch
	out.Resize(canonicalKind(c.kind), v.Len())
	out.Nulls = append(out.Nulls, v.Nulls...)
	for i, f := range v.Floats {
		out.Ints[i] = int64(floatWord(f))
	}
	for i := range out.Spans {
		if !v.IsNull(i) {
			start := len(out.Data)
			out.Data = types.AppendKey(out.Data, c.kind, v.Value(i))
			out.Spans[i] = vector.Span{Off: uint32(start), Len: uint32(len(out.Data) - start)}
		}
	}
	return out
}

const signBit = 1 << 63

// floatWord maps floats to integers with SQL's order: the two zeros are
// equal, and all NaNs are equal and greatest.
func floatWord(f float64) uint64 {
	switch {
	case f < 0:
		return ^math.Float64bits(f)
	case f >= 0:
		return math.Float64bits(f) | signBit
	default:
		return math.MaxUint64
	}
}
