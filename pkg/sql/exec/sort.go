package exec

import (
	"math"
	"slices"

	"drupe/pkg/sql/plan"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// noBound is the count of a limit that has none.
const noBound = math.MaxInt64

// Between two trims a bounded sort takes in at least this many rows.
const minTrimRows = 256

// sort orders its whole input. What does not fit in memory goes to sorted runs in files.
//
// Under a limit it is a top-N sort. Now and then it sorts what it holds and
// trims that to the bound; from then on it takes only rows that come before
// the last of those, which one comparison of sort words settles for most.
type sort struct {
	unary
	holder
	columns []types.Type
	keys    []plan.SortKey
	bound   int64 // no more rows than this will be read; set by the limit above

	held, spare *vector.Batch
	room        int  // the most bytes that it has been allowed
	trimmed     bool // the first rows held, up to the bound, are in order
	sorter      sorter
	candidates  vector.Selection
	output      outlet // of the rows held

	runs              []sortedRun
	fanIn, chunkBytes int
	sorted            vector.Source // nil until the input has ended
}

func newSort(r *run, n *plan.Sort) *sort {
	columns := n.Types()
	s := &sort{
		unary: r.over(n.Input), columns: columns, keys: n.Keys, bound: noBound,
		held: vector.NewBatch(columns), spare: vector.NewBatch(columns), output: newOutlet(r, columns),
	}
	below := n.Input
	if p, ok := below.(*plan.Project); ok {
		below = p.Input
	}
	// Not through a join, which would pad a row whose match was sifted out.
	if _, ok := below.(*plan.Scan); ok {
		offerSieve(s.input, n.Keys[0].Column, s)
	}
	return s
}

// A top-N sort is a sieve for its first key, so that a scan decodes little else.
func (s *sort) inForce() bool { return s.trimmed && int64(s.held.Rows) >= s.bound }

func (s *sort) Select(v *vector.Vector, into vector.Selection) vector.Selection {
	return s.notAfterCutoff(vector.Sized(into, 1)[:0], v, v.Len())
}

func (s *sort) setBound(rows int64) { s.bound = rows }

func (s *sort) start() error {
	s.account.Open(s.Memory)
	s.room, s.trimmed = 0, false
	return s.input.start()
}

func (s *sort) Next() (*vector.Batch, error) {
	if s.sorted == nil {
		err := drain(s.input, s.admit)
		if s.input.close(); err == nil && len(s.runs) > 0 {
			s.sorted, err = s.mergeAll()
		} else if err == nil {
			s.sorted, err = &s.output, s.sortHeld()
		}
		if err != nil {
			return nil, err
		}
	}
	b, err := s.sorted.Next()
	if b == nil {
		s.close() // the steps above may want the memory
	}
	return b, err
}

func (s *sort) close() {
	s.sorted, s.runs = nil, nil
	s.shed()
	s.account.Close()
	s.input.close()
}

// shed drops the rows that are held, and any big buffers.
func (s *sort) shed() {
	s.output.close()
	s.held.Shed()
	s.spare.Shed()
	if cap(s.sorter.entries) > vector.BatchRows {
		s.sorter = sorter{}
	}
}

func (s *sort) size() int { return s.held.Size() + s.spare.Size() + s.held.Rows*sorterBytesPerRow }

// sortHeld readies s.output.
func (s *sort) sortHeld() error {
	order, err := s.sorter.sort(s.Context, s.held, s.keys)
	s.output.open(s.held, order)
	return err
}

// admit takes in a batch, and spills if there is then no room.
func (s *sort) admit(b *vector.Batch) error {
	if err := s.add(b); err != nil {
		return err
	}
	size := s.size()
	if size > s.room && !s.account.Fits(size) {
		return s.spillRun()
	}
	s.room = max(s.room, size)
	return nil
}

func (s *sort) add(b *vector.Batch) error {
	if !s.trimmed {
		return s.hold(b, nil)
	}
	sel := s.contenders(b, b.Rows)
	// Input that runs against the order, as under ORDER BY id DESC, beats all
	// that is held. Its last rows then beat the others in turn.
	if n := int(s.bound); len(sel) > 4*n {
		tail := sel[len(sel)-n:]
		if err := s.hold(b, tail); err != nil {
			return err
		}
		if err := s.trim(); err != nil {
			return err
		}
		sel = s.contenders(b, int(tail[0]))
	}
	sel = slices.DeleteFunc(sel, func(row int32) bool {
		return compareRows(s.keys, b, int(row), s.held, int(s.bound)-1) >= 0
	})
	if len(sel) == 0 {
		return nil
	}
	return s.hold(b, sel)
}

func (s *sort) hold(b *vector.Batch, sel vector.Selection) error {
	s.held.Accumulate(b, sel)
	if excess := int64(s.held.Rows) - s.bound; excess >= s.bound && (excess >= minTrimRows || s.held.Size() > vector.BatchBytes) {
		return s.trim()
	}
	return nil
}

// trim drops the rows that lie past the bound.
func (s *sort) trim() error {
	order, err := s.sorter.sort(s.Context, s.held, s.keys)
	if err != nil {
		return err
	}
	s.spare.Reset()
	s.spare.AppendRows(s.held, order[:s.bound])
	s.held, s.spare, s.trimmed = s.spare, s.held, true
	return nil
}

// contenders returns those of b's first rows that may come before the last row
// that the latest trim kept.
func (s *sort) contenders(b *vector.Batch, rows int) vector.Selection {
	s.candidates = s.notAfterCutoff(s.candidates[:0], b.Columns[s.keys[0].Column], rows)
	return s.candidates
}

func (s *sort) notAfterCutoff(into vector.Selection, v *vector.Vector, rows int) vector.Selection {
	last, key := int(s.bound)-1, s.keys[0]
	cutoff := s.held.Columns[key.Column]
	if v.Form != cutoff.Form || v.Scale != cutoff.Scale || cutoff.IsNull(last) {
		return into.Range(0, rows)
	}
	return appendNotAfter(into, v, rows, key, sortWord(cutoff, last))
}

// appendNotAfter adds those of v's first rows that may come before a value
// with the sort word.
func appendNotAfter(sel vector.Selection, v *vector.Vector, rows int, key plan.SortKey, word uint64) vector.Selection {
	mask := directionMask(key)
	word ^= mask
	if v.Form == types.Ints && len(v.Nulls) == 0 {
		for i, n := range v.Ints[:rows] {
			if uint64(n)^signBit^mask <= word {
				sel = append(sel, int32(i))
			}
		}
		return sel
	}
	for i := range rows {
		if null := v.IsNull(i); null && key.NullsFirst || !null && sortWord(v, i)^mask <= word {
			sel = append(sel, int32(i))
		}
	}
	return sel
}
