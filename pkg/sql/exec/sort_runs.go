package exec

import (
	"slices"

	"drupe/pkg/spill"
	"drupe/pkg/sql/plan"
	"drupe/pkg/vector"
)

// sortedRun is rows that a sort has spilled. Runs are kept in the order of the input,
// and only neighbours are merged, so that equal rows stay in their order.
type sortedRun struct {
	rows   *spill.Spool
	merges int // that its rows have been through
}

// spillRun moves the rows that are held to a new run. Whenever there are as many runs
// of one size as can be merged at once, it merges them, so few files are ever open.
func (s *sort) spillRun() error {
	if len(s.runs) == 0 {
		s.fanIn, s.chunkBytes = divide(&s.account, s.size())
	}
	if err := s.sortHeld(); err != nil {
		return err
	}
	if err := s.writeRun(&s.output, 0); err != nil {
		return err
	}
	s.held.Reset()
	s.trimmed = false
	for {
		first := len(s.runs) - s.fanIn
		if first < 0 || s.runs[first].merges > s.runs[len(s.runs)-1].merges {
			return nil
		}
		if err := s.mergeLast(s.fanIn); err != nil {
			return err
		}
	}
}

// writeRun takes no more rows than can be read.
func (s *sort) writeRun(from vector.Source, merges int) error {
	rows := newFile(&s.account, s.columns, s.chunkBytes)
	s.runs = append(s.runs, sortedRun{rows, merges})
	for int64(rows.Rows()) < s.bound {
		b, err := from.Next()
		if b != nil {
			err = rows.Append(b, nil)
		}
		if err != nil {
			return err
		}
		if b == nil {
			break
		}
	}
	return rows.Flush()
}

// mergeLast replaces the last n runs with one.
func (s *sort) mergeLast(n int) error {
	first := len(s.runs) - n
	runs := slices.Clone(s.runs[first:])
	s.runs = s.runs[:first]
	merged, err := s.merge(runs)
	if err == nil {
		err = s.writeRun(merged, runs[0].merges+1)
	}
	for _, run := range runs {
		run.rows.Close()
	}
	s.shed()
	s.room = 0 // the account no longer has it
	return err
}

// mergeAll ends the input of a sort that has spilled, and returns all of its rows.
func (s *sort) mergeAll() (vector.Source, error) {
	if s.held.Rows > 0 {
		if err := s.spillRun(); err != nil {
			return nil, err
		}
	}
	for len(s.runs) > s.fanIn {
		if err := s.mergeLast(min(s.fanIn, len(s.runs)-s.fanIn+1)); err != nil {
			return nil, err
		}
	}
	return s.merge(s.runs)
}

func (s *sort) merge(runs []sortedRun) (*runMerger, error) {
	s.shed()
	m := &runMerger{sort: s}
	for _, run := range runs {
		m.cursors = append(m.cursors, &runCursor{source: s.replay(run.rows)})
	}
	return m, s.account.Need(2 * len(runs) * s.chunkBytes) // a chunk is held encoded too
}

// runMerger merges runs without comparing their rows one by one. Of the chunks at which
// the runs stand, it finds the one that ends first. No row that is yet to be read comes
// before that end. So it takes from each chunk the rows up to there, and sorts them.
type runMerger struct {
	*sort
	cursors []*runCursor
	sel     vector.Selection
}

type runCursor struct {
	source vector.Source
	chunk  *vector.Batch // nil before the first, and after the last
	row    int
}

func (m *runMerger) Next() (*vector.Batch, error) {
	for {
		if b, err := m.output.Next(); b != nil || err != nil {
			return b, err
		}
		if err := m.advance(); err != nil || len(m.cursors) == 0 {
			return nil, err
		}
		m.take()
		if err := m.sortHeld(); err != nil {
			return nil, err
		}
	}
}

func (m *runMerger) advance() (err error) {
	for _, c := range m.cursors {
		if c.chunk == nil || c.row == c.chunk.Rows {
			if c.chunk, err = c.source.Next(); err != nil {
				return err
			}
			c.row = 0
		}
	}
	m.cursors = slices.DeleteFunc(m.cursors, func(c *runCursor) bool { return c.chunk == nil })
	return nil
}

func (m *runMerger) take() {
	first := slices.MinFunc(m.cursors, func(a, b *runCursor) int {
		return compareRows(m.keys, a.chunk, a.chunk.Rows-1, b.chunk, b.chunk.Rows-1)
	})
	m.held.Reset()
	ties := 1 // rows that equal the end are taken from its run and those before
	for _, c := range m.cursors {
		from := c.row
		c.seek(m.keys, first.chunk, ties)
		if m.sel = m.sel.Range(from, c.row); from < c.row {
			m.held.AppendRows(c.chunk, m.sel)
		}
		if c == first {
			ties = 0
		}
	}
}

// seek moves past the rows whose comparison with the last of a batch is below a limit.
func (c *runCursor) seek(keys []plan.SortKey, b *vector.Batch, limit int) {
	for end := c.chunk.Rows; c.row < end; {
		if middle := (c.row + end) / 2; compareRows(keys, c.chunk, middle, b, b.Rows-1) < limit {
			c.row = middle + 1
		} else {
			end = middle
		}
	}
}
