package table

import (
	"bytes"
	"context"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/index"
	"drupe/pkg/store"
	"drupe/pkg/vector"
)

const (
	// Fetching one row costs about as much as scanning this many bytes.
	bytesPerFetch = 8 << 10
	// alwaysFetch is how many rows are fetched without a look at the table's size.
	alwaysFetch = 512
	// firstFetch is small for the sake of LIMIT. Each chunk doubles it.
	firstFetch = 8
)

// indexScan fetches the rows that an index's entries point at.
type indexScan struct {
	*Access
	reader *heap.Reader
	rows   *vector.Batch
	limit  int

	// An unordered scan has all of its row ids at the start.
	ids []heap.RowID

	// An ordered one must give a row at its present key, and not at a stale one.
	cursor *index.Cursor[heap.RowID]
	index  keyer
	whole  vector.Batch // those of rows that are under the index, where the table has them
	key    index.Key
	valid  vector.Selection
	picked vector.Selection
}

// lookUp returns nil if a scan of the table would be faster.
func (a *Access) lookUp(d *Descriptor, t heap.Table, l *Lookup) (Scanner, error) {
	x := a.newKeyer(d, l.Index)
	ranges := make([]store.Range, len(l.Ranges))
	for i, r := range l.Ranges {
		ranges[i] = x.Range(r.Equal, r.Min, r.Max)
	}
	cursor, err := index.NewCursor[heap.RowID](a.Store, ranges, l.Order == Backward)
	if err != nil {
		return nil, err
	}
	s := &indexScan{Access: a, limit: firstFetch}
	var under []int
	if l.Order == Unordered {
		defer cursor.Close()
		if few, err := s.collect(cursor, d); !few || err != nil {
			return nil, err
		}
	} else {
		s.cursor, s.index, under = cursor, x, d.ColumnsUnder(&d.Indexes[l.Index])
		s.whole.Columns = make([]*vector.Vector, len(d.Columns))
	}
	find := func(position int) int {
		return slices.IndexFunc(t.Columns, func(c heap.Column) bool { return c.ID == d.Columns[position].ID })
	}
	for _, position := range under {
		if find(position) < 0 {
			t.Columns = append(t.Columns, d.Columns[position].stored())
		}
	}
	s.reader, s.rows = a.Heap.NewReader(t), t.NewBatch()
	for _, position := range under {
		s.whole.Columns[position] = s.rows.Columns[find(position)]
	}
	return s, nil
}

// collect reports whether the entries are few enough to be worth fetching.
func (s *indexScan) collect(cursor *index.Cursor[heap.RowID], d *Descriptor) (few bool, err error) {
	most := alwaysFetch
	for _, row, ok := cursor.Next(); ok; _, row, ok = cursor.Next() {
		if len(s.ids) == alwaysFetch {
			most = s.Store.Size(d.Storage.Keys()) / bytesPerFetch
		}
		if len(s.ids) >= most {
			return false, nil
		}
		s.ids = append(s.ids, row)
	}
	slices.Sort(s.ids)
	s.ids = slices.Compact(s.ids)
	return true, cursor.Err()
}

func (s *indexScan) Next() (int, error) {
	defer s.reader.Release()
	for more := true; more; {
		if s.Ctx.Err() != nil {
			return 0, context.Cause(s.Ctx)
		}
		s.rows.Reset()
		s.valid = s.valid[:0]
		for n := 0; more && n < s.limit && !s.rows.Full(); n++ {
			var err error
			if more, err = s.fetchNext(); err != nil {
				return 0, err
			}
		}
		if s.limit = min(2*s.limit, vector.BatchRows); len(s.valid) > 0 {
			break
		}
	}
	return len(s.valid), nil
}

func (s *indexScan) fetchNext() (more bool, err error) {
	var key index.Key
	var row heap.RowID
	switch {
	case s.cursor != nil:
		if key, row, more = s.cursor.Next(); !more {
			return false, s.cursor.Err()
		}
	case len(s.ids) == 0:
		return false, nil
	default:
		row, s.ids = s.ids[0], s.ids[1:]
	}
	v, found, err := s.reader.Newest(row)
	for found && !s.View.Sees(v.Stamp) {
		v, found, err = s.reader.Older(row, v)
	}
	if !found || v.Has(heap.Deleted) {
		return true, err
	}
	if err := s.reader.Read(s.rows, row, v); err != nil {
		return false, err
	}
	if s.cursor != nil {
		if s.key = s.index.appendKey(s.key[:0], &s.whole, s.rows.Rows-1); !bytes.Equal(s.key, key) {
			return true, nil
		}
	}
	s.valid = append(s.valid, int32(s.rows.Rows-1))
	return true, nil
}

func (s *indexScan) Read(i int, sel vector.Selection, into *vector.Vector) {
	if len(s.valid) < s.rows.Rows {
		s.picked = vector.Sized(slices.Grow(s.picked, 1), sel.Count(len(s.valid)))
		for j := range s.picked {
			s.picked[j] = s.valid[sel.Row(j)]
		}
		sel = s.picked
	}
	into.Select(s.rows.Columns[i], sel)
}

func (s *indexScan) Close() {
	if s.cursor != nil {
		s.cursor.Close()
	}
}
