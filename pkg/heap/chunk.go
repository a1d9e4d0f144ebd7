package heap

import (
	"slices"

	"drupe/pkg/snapshot"
	"drupe/pkg/vector"
)

// chunk is some rows of one page number in the order of their slots: those of
// the page, with patches and loose versions laid over them.
type chunk struct {
	page  page
	loose *vector.Batch
	bytes int // of the loose versions
	// layers are the patches that have values. The chunk draws on the page's rows,
	// followed by theirs, followed by the loose ones.
	layers  []page
	layered int // rows before the loose ones
	// patched has what stands for each of the page's rows, if it has a patch that counts.
	patched vector.Selection
	// order picks the chunk's rows.
	// If it is nil, the chunk is the whole page.
	order vector.Selection
	next  int // the first of the page's rows that has not been passed

	spare, composed vector.Selection
	both, part      vector.Vector
}

// gone stands for a deleted row.
const gone = -1

// applyPatches starts on the page, with those of its patches that count.
func (c *chunk) applyPatches(counts func(snapshot.Stamp) bool) {
	p := &c.page
	c.next, c.layers, c.layered, c.patched = 0, c.layers[:0], p.rows, c.patched[:0]
	for _, patch := range p.patches {
		if !counts(patch.stamp) {
			continue
		}
		if len(c.patched) == 0 {
			c.patched = c.patched.Range(0, p.rows)
		}
		deletes := patch.flags&Deleted != 0
		for i := range patch.rows {
			switch at := p.find(patch.slot(i)); {
			case at == p.rows:
				p.note(vector.Malformed())
			case deletes:
				c.patched[at] = gone
			default:
				c.patched[at] = int32(c.layered + i)
			}
		}
		if patch.table = p.table; !deletes {
			c.layers, c.layered = append(c.layers, patch.page), c.layered+patch.rows
		}
	}
}

// outside reports whether only a loose row can meet all the bounds.
func (c *chunk) outside(bounds []Bound) bool {
	return c.page.outside(bounds) && !slices.ContainsFunc(c.layers, func(layer page) bool { return !layer.outside(bounds) })
}

// skipPage leaves only the loose rows.
func (c *chunk) skipPage() {
	c.page.rows, c.page.patches = 0, c.page.patches[:0]
	c.applyPatches(nil)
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
		if len(c.patched) == 0 {
			c.order = append(c.order, int32(c.next))
		} else if row := c.patched[c.next]; row != gone {
			c.order = append(c.order, row)
		}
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
	c.order, c.bytes = append(c.order, int32(c.layered+c.loose.Rows)), c.bytes+len(v.values)
	return p.table.readValues(c.loose, row, v.values)
}

// finish adds the rest of the page.
func (c *chunk) finish() {
	if c.order != nil || c.next > 0 || len(c.patched) > 0 {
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
	switch hasLoose := c.loose != nil && c.loose.Rows > 0; {
	case !hasLoose && len(c.layers) == 0:
		c.page.read(i, sel, into)
	case c.page.rows == 0:
		into.Select(c.loose.Columns[i], sel)
	default:
		c.page.read(i, nil, &c.both)
		for l := range c.layers {
			c.layers[l].read(i, nil, &c.part)
			c.page.note(c.layers[l].damage)
			c.both.AppendRows(&c.part, nil)
		}
		if hasLoose {
			c.both.AppendRows(c.loose.Columns[i], nil)
		}
		into.Reset(c.both.Kind)
		into.AppendRows(&c.both, sel)
	}
}
