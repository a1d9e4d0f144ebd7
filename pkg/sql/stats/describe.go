package stats

import (
	"math/rand/v2"

	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Describe combines the surveys of nodes that have different rows of a table.
func Describe(d *table.Descriptor, surveys []*Survey) *Table {
	all := newSurvey(d)
	for _, s := range surveys {
		all.rows, all.read = all.rows+s.rows, all.read+s.read
		for i := range all.columns {
			all.columns[i].merge(&s.columns[i])
		}
	}
	t := &Table{Rows: float64(all.rows), Columns: make([]Column, len(d.Columns)), Sample: evenSample(d, surveys, all.rows)}
	read := float64(max(1, all.read))
	for i := range t.Columns {
		s, c := &all.columns[i], &t.Columns[i]
		c.NullShare, c.Bytes = float64(s.nulls)/read, max(8, float64(s.bytes)/read)
		c.Distinct = max(1, min(s.distinct(read/t.Rows), t.Rows*(1-c.NullShare)))
	}
	t.applyKeys(d)
	return t
}

// guess describes a table that cannot be surveyed.
func guess(d *table.Descriptor) *Table {
	t := &Table{Rows: 10_000, Sample: vector.NewBatch(d.Types())}
	for _, c := range d.Columns {
		column := Column{Distinct: 200, Bytes: 8}
		if c.Type.Kind.Form() == types.Bytes {
			column.Bytes = 32
		}
		t.Columns = append(t.Columns, column)
	}
	t.applyKeys(d)
	return t
}

// applyKeys corrects the columns that an index keeps unique.
func (t *Table) applyKeys(d *table.Descriptor) {
	for _, x := range d.Indexes {
		if x.IsKey() && len(x.Key) == 1 {
			c := &t.Columns[x.Key[0].Column]
			c.Distinct = max(1, t.Rows*(1-c.NullShare))
		}
	}
}

// evenSample thins the nodes' samples until a row of each stands for as many rows.
func evenSample(d *table.Descriptor, surveys []*Survey, rows int) *vector.Batch {
	weight := func(s *Survey) float64 { return float64(s.rows) / float64(s.sample.Rows) }
	common := float64(rows) / float64(sampleRows(d))
	for _, s := range surveys {
		if s.sample.Rows > 0 {
			common = max(common, weight(s))
		}
	}
	sample, random := vector.NewBatch(d.Types()), rand.New(rand.NewPCG(0, 0))
	for _, s := range surveys {
		if s.sample.Rows > 0 {
			picks := picker{random: random, step: common / weight(s)}
			sample.AppendRows(s.sample, picks.among(s.sample.Rows))
		}
	}
	return sample
}
