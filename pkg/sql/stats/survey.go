package stats

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"unicode/utf8"

	"drupe/pkg/heap"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	// A node reads minPages of a table, or more if they are small: as many as make
	// up targetRows or targetBytes, up to maxPages.
	minPages, maxPages = 32, 512
	targetRows         = 64 << 10
	targetBytes        = 2 << 20

	maxSampleRows   = 4096
	maxSampleValues = 128 << 10
	maxValueBytes   = 128
)

// Survey is what one node has found in a table.
type Survey struct {
	rows    int // estimated
	read    int // rows that the sketches cover
	columns []sketch
	sample  *vector.Batch
}

// sampleRows returns the size of a table's sample.
func sampleRows(d *table.Descriptor) int {
	return min(maxSampleRows, maxSampleValues/max(1, len(d.Columns)))
}

// Take surveys the rows that a node has of a table. The same rows give the same result.
func Take(a *table.Access, d *table.Descriptor, node store.ContentID) (*Survey, error) {
	labels, scanner, err := a.Survey(d)
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	// Nodes must choose independently, since rows that were loaded together lie at
	// the same place on each.
	random := rand.New(rand.NewPCG(uint64(node), 0))
	chosen := choosePages(labels, random)
	labelled := max(1, sumOf(chosen).Rows)
	picks := picker{random: random, step: max(1, float64(labelled)/float64(sampleRows(d)))}

	s, rows := newSurvey(d), vector.NewBatch(d.Types())
	for i, label := range chosen {
		scanner.Visit(label.Number)
		for {
			if rows.Rows, err = scanner.Next(); err != nil {
				return nil, err
			} else if rows.Rows == 0 {
				break
			}
			for c, v := range rows.Columns {
				scanner.Read(c, nil, v)
				s.columns[c].add(v, int32(i+1))
			}
			s.keep(rows, picks.among(rows.Rows))
			s.read += rows.Rows
		}
	}
	s.rows = s.read * sumOf(labels).Rows / labelled
	return s, nil
}

func newSurvey(d *table.Descriptor) *Survey {
	s := &Survey{sample: vector.NewBatch(d.Types())}
	for range d.Columns {
		s.columns = append(s.columns, newSketch())
	}
	return s
}

func sumOf(labels []heap.Label) (sum heap.Label) {
	for _, l := range labels {
		sum.Rows, sum.Bytes = sum.Rows+l.Rows, sum.Bytes+l.Bytes
	}
	return sum
}

// choosePages picks pages with equal chances, and evenly along the table.
func choosePages(labels []heap.Label, random *rand.Rand) (chosen []heap.Label) {
	sum := sumOf(labels)
	share := min(targetRows/float64(sum.Rows+1), targetBytes/float64(sum.Bytes+1))
	pages := min(max(minPages, share*float64(len(labels))), maxPages)
	picks := picker{random: random, step: max(1, float64(len(labels))/pages)}
	for _, i := range picks.among(len(labels)) {
		chosen = append(chosen, labels[i])
	}
	return chosen
}

// picker picks one item at random from each stretch of a series. Fixed strides
// could fall in with a period of the data.
type picker struct {
	random *rand.Rand
	step   float64 // the length of a stretch; at least one

	stretches, next, passed int
	sel                     vector.Selection
}

// among returns which of the next items are picked.
func (p *picker) among(n int) vector.Selection {
	if p.stretches == 0 {
		p.sel = vector.Selection{}
		p.draw()
	}
	for p.sel = p.sel[:0]; p.next < p.passed+n; p.draw() {
		p.sel = append(p.sel, int32(p.next-p.passed))
	}
	p.passed += n
	return p.sel
}

func (p *picker) draw() {
	from, to := math.Round(float64(p.stretches)*p.step), math.Round(float64(p.stretches+1)*p.step)
	p.next, p.stretches = int(from)+p.random.IntN(max(1, int(to-from))), p.stretches+1
}

// keep adds rows to the sample.
func (s *Survey) keep(rows *vector.Batch, sel vector.Selection) {
	for c, v := range rows.Columns {
		for _, row := range sel {
			s.sample.Columns[c].Append(shortened(v.Kind, v.Value(int(row))))
		}
	}
	s.sample.Rows += len(sel)
}

func shortened(kind types.Kind, x types.Value) types.Value {
	if len(x.Bytes) <= maxValueBytes {
		return x
	}
	switch kind {
	case types.Text, types.Varchar, types.Bpchar, types.Bytea:
		end := maxValueBytes
		for end > 0 && !utf8.RuneStart(x.Bytes[end]) {
			end--
		}
		return types.Value{Bytes: x.Bytes[:end]}
	default:
		return types.Null
	}
}

// AppendTo encodes the survey.
func (s *Survey) AppendTo(dst []byte) []byte {
	put := func(numbers ...int64) {
		for _, n := range numbers {
			dst = binary.AppendVarint(dst, n)
		}
	}
	put(int64(s.rows), int64(s.read))
	for _, c := range s.columns {
		put(int64(c.nulls), int64(c.bytes), c.least, c.greatest, int64(c.scale), types.BoolValue(c.unbounded).Int, int64(c.halvings))
		dst = binary.AppendUvarint(dst, uint64(len(c.seen)))
		for hash, at := range c.seen {
			put(int64(hash), int64(at.pages))
		}
	}
	return new(vector.Encoder).AppendBatch(dst, s.sample)
}

// Decode is the inverse of AppendTo. The survey borrows the bytes.
func Decode(d *table.Descriptor, encoded []byte) (*Survey, error) {
	s, in := newSurvey(d), vector.NewDecoder(encoded)
	s.rows, s.read = int(in.Int()), int(in.Int())
	for i := range s.columns {
		c := &s.columns[i]
		c.nulls, c.bytes, c.least, c.greatest = int(in.Int()), int(in.Int()), in.Int(), in.Int()
		c.scale, c.unbounded, c.halvings = int16(in.Int()), in.Int() != 0, int(in.Int())
		for range in.Count() {
			hash := uint32(in.Int())
			c.seen[hash] = sighting{pages: int32(in.Int())}
		}
	}
	// A decoder that has failed gives no bytes, which are no batch.
	return s, s.sample.Decode(in.Rest())
}
