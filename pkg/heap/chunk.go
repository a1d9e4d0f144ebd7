package heap

import (
	"slices"

	"drupe/pkg/vector"
)

// chunk is some rows of one page number in the order of their slots: those of
// the page, with loose versions laid over them.
type chunk struct {
	page  page
	loose *vector.Batch
	bytes int // of the loose versions
	// order picks the chunk's rows from the page's followed by the loose ones.
	// If it is nil, the chunk is the whole page.
	order vector.Selection
	next  int // the first of the page's rows that has not been passed

	spare, composed vector.Selection
	both            vector.Vector
}

// start empties the chunk, which goes on from the same place in the page.
func (c *chunk) start() {
	if c.order != nil {
		c.spare = c.order
	}
	c.order, c.bytes = nil, 0
	if c.loose != nil {
		c.loose.Reset()
	}
}

// keep adds the page's rows up to a position.
func (c *chunk) keep(to int) {
	if c.order == nil {
		c.order = slices.Grow(c.spare[:0], 1)
	}
	for ; c.next < to; c.next++ {
		c.order = append(c.order, int32(c.next))
	}
}

// overlay puts a version in the place of its slot, which is above any so far.
func (c *chunk) overlay(row RowID, v Version) error {
	p := &c.page
	c.keep(p.find(row.slot()))
	if c.next < p.rows && p.slot(c.next) == row.slot() {
		c.next++
	}
	if v.Has(Deleted) {
		return nil
	}
	if c.loose == nil {
		c.loose = p.table.NewBatch()
	}
	c.order, c.bytes = append(c.order, int32(p.rows+c.loose.Rows)), c.bytes+len(v.values)
	return p.table.readValues(c.loose, row, v.values)
}

// finish adds the rest of the page.
func (c *chunk) finish() {
	if c.order != nil || c.next > 0 {
		c.keep(c.page.rows)
	}
}

func (c *chunk) rows() int { return c.order.Count(c.page.rows) }

// read sets into to the selected rows of the table's i-th column.
func (c *chunk) read(i int, sel vector.Selection, into *vector.Vector) {
	if sel == nil {
		sel = c.order
	} else if c.order != nil {
		c.composed = vector.Sized(slices.Grow(c.composed, 1), len(sel))
		for j, row := range sel {
			c.composed[j] = c.order[row]
		}
		sel = c.composed
	}
	switch {
	case c.loose == nil || c.loose.Rows == 0:
		c.page.read(i, sel, into)
	case c.page.rows == 0:
		into.Select(c.loose.Columns[i], sel)
	default:
		c.page.read(i, nil, &c.both)
		c.both.AppendRows(c.loose.Columns[i], nil)
		into.Reset(c.both.Kind)
		into.AppendRows(&c.both, sel)
	}
}
