package expr

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// collector keeps all rows of all groups, and gives each group's in order. It is
// the first half of an accumulator.
type collector struct {
	oneStage
	env    *Env
	keys   []sortColumn
	rows   *vector.Batch
	groups []int32 // of each row
	count  int     // of groups

	// Group g has the rows order[starts[g]:starts[g+1]]. Any change empties starts.
	order  vector.Selection
	starts []int32
}

type sortColumn struct {
	column int
	Direction
}

// newCollector returns a collector of a's Inputs, which sorts by its OrderBy.
func newCollector(a *Aggregate) collector {
	c := collector{rows: new(vector.Batch)}
	for _, e := range a.Inputs() {
		c.rows.Columns = append(c.rows.Columns, vector.New(e.Type.Kind))
	}
	for i, key := range a.OrderBy {
		c.keys = append(c.keys, sortColumn{len(a.Args) + i, key.Direction})
	}
	return c
}

// Size counts what sorting will take, too.
func (c *collector) Size() int { return c.rows.Size() + 24*c.rows.Rows + 4*c.count }

func (c *collector) Reset(env *Env) {
	c.rows.Reset()
	c.env, c.groups, c.count, c.starts = env, c.groups[:0], 0, c.starts[:0]
}

func (c *collector) Grow(groups int) {
	if groups > c.count {
		c.count, c.starts = groups, c.starts[:0]
	}
}

func (c *collector) Add(groups []int32, rows int, args []*vector.Vector) error {
	c.rows.AppendRows(&vector.Batch{Rows: rows, Columns: args}, nil)
	if c.starts = c.starts[:0]; groups == nil {
		c.groups = grown(c.groups, c.rows.Rows)
	} else {
		c.groups = append(c.groups, groups[:rows]...)
	}
	return nil
}

// rowsOf returns the rows of the groups in [from, to), in order.
func (c *collector) rowsOf(from, to int) vector.Selection {
	if len(c.starts) == 0 {
		c.sort()
	}
	return c.order[c.starts[from]:c.starts[to]]
}

// sort deals the rows to their groups, then sorts each group. Most comparisons
// are settled by a prefix of the first key, without touching the rows.
func (c *collector) sort() {
	type entry struct {
		prefix uint64
		row    int32
	}
	c.starts = grown(c.starts, c.count+2)
	for _, g := range c.groups {
		c.starts[g+2]++
	}
	for g := range c.count {
		c.starts[g+2] += c.starts[g+1]
	}
	entries := make([]entry, c.rows.Rows)
	var buf []byte
	for row, g := range c.groups {
		entries[c.starts[g+1]] = entry{c.keys[0].prefix(c.rows.Columns[c.keys[0].column], row, &buf), int32(row)}
		c.starts[g+1]++
	}
	first := c.rows.Columns[c.keys[0].column]
	decisive := len(c.keys) == 1 && first.Form != types.Bytes && len(first.Nulls) == 0
	for g := range c.count {
		slices.SortFunc(entries[c.starts[g]:c.starts[g+1]], func(a, b entry) int {
			switch {
			case a.prefix != b.prefix:
				return cmp.Compare(a.prefix, b.prefix)
			case decisive:
				return int(a.row - b.row)
			}
			return cmp.Or(c.compare(int(a.row), int(b.row), 0), int(a.row-b.row))
		})
	}
	c.order = vector.Sized(c.order, len(entries))
	for i, e := range entries {
		c.order[i] = e.row
	}
}

// compare orders two rows by the keys. The first row's are read so many columns
// to the left.
func (c *collector) compare(a, b, shift int) int {
	for _, key := range c.keys {
		v := c.rows.Columns[key.column]
		if order := key.compare(v.Kind, c.rows.Columns[key.column-shift].Value(a), v.Value(b)); order != 0 {
			return order
		}
	}
	return 0
}

func (d Direction) compare(kind types.Kind, a, b types.Value) int {
	switch {
	case (a.Null || b.Null) && d.NullsFirst:
		return bit(b.Null) - bit(a.Null)
	case a.Null || b.Null:
		return bit(a.Null) - bit(b.Null)
	case d.Descending:
		return types.Compare(kind, b, a)
	default:
		return types.Compare(kind, a, b)
	}
}

// prefix returns a number that never orders two rows of v wrongly.
func (d Direction) prefix(v *vector.Vector, row int, buf *[]byte) (prefix uint64) {
	switch {
	case v.IsNull(row):
		return math.MaxUint64 * uint64(bit(!d.NullsFirst))
	case v.Form == types.Ints:
		prefix = uint64(v.Ints[row]) ^ 1<<63
	default:
		*buf = grown(types.AppendOrdered((*buf)[:0], v.Kind, v.Value(row)), 8)
		prefix = binary.BigEndian.Uint64(*buf)
	}
	if d.Descending {
		return ^prefix
	}
	return prefix
}

// sorted feeds another accumulator each group's rows in order.
type sorted struct {
	collector
	inner    Accumulator
	picked   *vector.Batch
	groupIDs []int32
}

// newSorted sorts by a's OrderBy, and with byArgs also by its arguments.
func newSorted(a *Aggregate, inner Accumulator, byArgs bool) *sorted {
	s := &sorted{collector: newCollector(a), inner: inner, picked: new(vector.Batch)}
	for i, arg := range a.Args {
		if s.picked.Columns = append(s.picked.Columns, vector.New(arg.Type.Kind)); byArgs {
			s.keys = append(s.keys, sortColumn{column: i})
		}
	}
	return s
}

func (s *sorted) Results(from, to int, out *vector.Vector) error {
	s.inner.Reset(s.env)
	s.inner.Grow(to - from)
	for sel := range slices.Chunk(s.rowsOf(from, to), vector.BatchRows) {
		s.picked.Select(s.rows, sel)
		s.groupIDs = s.groupIDs[:0]
		for _, row := range sel {
			s.groupIDs = append(s.groupIDs, s.groups[row]-int32(from))
		}
		if err := s.inner.Add(s.groupIDs, len(sel), s.picked.Columns); err != nil {
			return err
		}
	}
	return s.inner.Results(0, to-from, out)
}
