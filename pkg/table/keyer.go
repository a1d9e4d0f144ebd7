package table

import (
	"drupe/pkg/index"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

// keyer makes the keys of rows in one index. Those have all of the table's columns,
// of which only the ones under the index need be filled.
type keyer struct {
	index.Index
	computed *computer // nil for a plain index
}

func (t *Tables) newKeyer(d *Descriptor, i int) keyer {
	x := &d.Indexes[i]
	k := keyer{Index: index.Index{Prefix: store.Storage.Key(uint64(x.Storage)), Columns: make([]index.Column, len(x.Key))}}
	if !x.IsPlain() {
		k.computed = &computer{compile: t.Compile, d: d, x: x}
	}
	for j, part := range x.Key {
		k.Columns[j] = index.Column{Position: part.Column, Kind: d.KeyColumn(part).Type.Kind, Descending: part.Descending, NullsFirst: part.NullsFirst}
		if k.computed != nil {
			k.Columns[j].Position = j
		}
	}
	return k
}

// values returns a row to which the index's Columns refer. The batch is nil if the
// index leaves the row out.
func (k *keyer) values(rows *vector.Batch, row int) (*vector.Batch, int, error) {
	if k.computed == nil {
		return rows, row, nil
	}
	key, err := k.computed.key(rows, row)
	return key, 0, err
}

// appendKey appends nothing for a row that the index leaves out. It leaves out one for
// which a formula fails, as no write of that row succeeds.
func (k *keyer) appendKey(dst []byte, rows *vector.Batch, row int) index.Key {
	if values, row, _ := k.values(rows, row); values != nil {
		return k.AppendKey(dst, values, row)
	}
	return dst
}

// computer evaluates the formulas of an index, a row at a time.
type computer struct {
	compile Compiler
	d       *Descriptor
	x       *Index

	// These are made on first use, which many statements never come to.
	under    []int
	where    Evaluator
	formulas []Evaluator // by the parts of the key
	row, out *vector.Batch
}

func (c *computer) prepare() {
	c.under, c.row = c.d.ColumnsUnder(c.x), vector.NewBatch(c.d.Types())
	c.row.Rows, c.out = 1, &vector.Batch{Rows: 1, Columns: make([]*vector.Vector, len(c.x.Key))}
	if c.x.Where != nil {
		c.where = c.compile(c.x.Where.Code)
	}
	c.formulas = make([]Evaluator, len(c.x.Key))
	for i, part := range c.x.Key {
		if part.Formula != nil {
			c.formulas[i] = c.compile(part.Formula.Code)
		} else {
			c.out.Columns[i] = c.row.Columns[part.Column]
		}
	}
}

func (c *computer) key(rows *vector.Batch, row int) (_ *vector.Batch, err error) {
	if c.row == nil {
		c.prepare()
	}
	for _, position := range c.under {
		c.row.Columns[position].Slice(rows.Columns[position], row, row+1)
	}
	if c.where != nil {
		if holds, err := c.where(c.row); err != nil || holds.IsNull(0) || holds.Ints[0] == 0 {
			return nil, err
		}
	}
	for i, formula := range c.formulas {
		if formula == nil {
			continue
		}
		if c.out.Columns[i], err = formula(c.row); err != nil {
			return nil, err
		}
	}
	return c.out, nil
}
