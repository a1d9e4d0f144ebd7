package exec

import (
	"maps"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/plan"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// fakeStorage keeps tables in memory, as chunks whose last column is the row id.
// It uses bounds and lookups as harshly as it may, so a wrong one loses rows.
type fakeStorage struct {
	chunkRows int
	chunks    map[string][]*vector.Batch
	views     map[string]*vector.Batch
	lastID    int64

	// newer has versions of rows that scans do not see yet, and busy the rows that
	// somebody else has locked.
	newer  map[int64][]types.Value
	busy   map[int64]bool
	locked []int64

	open, chunksRead, valuesRead int
}

func newFakeStorage(chunkRows int) *fakeStorage {
	return &fakeStorage{
		chunkRows: chunkRows, chunks: map[string][]*vector.Batch{}, views: map[string]*vector.Batch{},
		newer: map[int64][]types.Value{}, busy: map[int64]bool{},
	}
}

func (s *fakeStorage) Scan(t *table.Descriptor, columns []int, bounds []heap.Bound, lookup *table.Lookup) (Scanner, error) {
	s.open++
	chunks := s.chunks[t.Name]
	if lookup != nil {
		chunks = s.lookUp(t, lookup)
	}
	return &fakeScanner{storage: s, rest: chunks, columns: columns, bounds: bounds}, nil
}

func (s *fakeStorage) Writer(t *table.Descriptor) Writer { return fakeWriter{fakeStorage: s, table: t} }

func (s *fakeStorage) View(name string) (*vector.Batch, error) { return s.views[name], nil }

func newChunk(t *table.Descriptor) *vector.Batch {
	return vector.NewBatch(append(t.Types(), types.Int8.Type()))
}

func valuesOf(b *vector.Batch, row int) (values []types.Value) {
	for _, v := range b.Columns {
		values = append(values, v.Value(row))
	}
	return values
}

func (s *fakeStorage) all(t *table.Descriptor) *vector.Batch {
	all := newChunk(t)
	for _, chunk := range s.chunks[t.Name] {
		all.AppendRows(chunk, nil)
	}
	return all
}

func (s *fakeStorage) cut(t *table.Descriptor, rows *vector.Batch, sel vector.Selection) (chunks []*vector.Batch) {
	for part := range slices.Chunk(sel, s.chunkRows) {
		chunk := newChunk(t)
		chunk.AppendRows(rows, part)
		chunks = append(chunks, chunk)
	}
	return chunks
}

func (s *fakeStorage) lookUp(t *table.Descriptor, l *table.Lookup) []*vector.Batch {
	all, key := s.all(t), t.Indexes[l.Index].Key
	sel := slices.DeleteFunc(vector.Selection(nil).Range(0, all.Rows), func(row int32) bool {
		return !slices.ContainsFunc(l.Ranges, func(r table.Range) bool { return inRange(all, int(row), key, r) })
	})
	if l.Order != table.Unordered {
		var keys []plan.SortKey
		for _, c := range key {
			keys = append(keys, plan.SortKey{Column: c.Column, Direction: expr.Direction{Descending: c.Descending, NullsFirst: c.NullsFirst}})
		}
		slices.SortFunc(sel, func(a, b int32) int { return compareRows(keys, all, int(a), all, int(b)) })
	}
	if l.Order == table.Backward {
		slices.Reverse(sel)
	}
	return s.cut(t, all, sel)
}

func inRange(b *vector.Batch, row int, key []table.IndexColumn, r table.Range) bool {
	for i, want := range r.Equal {
		v := b.Columns[key[i].Column]
		if v.IsNull(row) != want.Null || !want.Null && types.Compare(v.Kind, v.Value(row), want) != 0 {
			return false
		}
	}
	return r.Min.Null && r.Max.Null || isBetween(b.Columns[key[len(r.Equal)].Column], row, r.Min, r.Max)
}

func isBetween(v *vector.Vector, row int, low, high types.Value) bool {
	x := v.Value(row)
	return !x.Null && (low.Null || types.Compare(v.Kind, x, low) >= 0) && (high.Null || types.Compare(v.Kind, x, high) <= 0)
}

type fakeScanner struct {
	storage *fakeStorage
	chunk   *vector.Batch
	rest    []*vector.Batch
	columns []int
	bounds  []heap.Bound
}

func (s *fakeScanner) Next() (int, error) {
	for len(s.rest) > 0 {
		s.chunk, s.rest = s.rest[0], s.rest[1:]
		if !slices.ContainsFunc(s.bounds, s.excludes) {
			s.storage.chunksRead++
			return s.chunk.Rows, nil
		}
	}
	return 0, nil
}

func (s *fakeScanner) excludes(b heap.Bound) bool {
	for row := range s.chunk.Rows {
		if isBetween(s.chunk.Columns[s.columns[b.Column]], row, b.Min, b.Max) {
			return false
		}
	}
	return true
}

func (s *fakeScanner) Read(i int, sel vector.Selection, into *vector.Vector) {
	column := s.columns[i]
	if column == table.RowIDColumn {
		column = len(s.chunk.Columns) - 1
	}
	into.Select(s.chunk.Columns[column], sel)
	s.storage.valuesRead += into.Len()
}

func (s *fakeScanner) Close() { s.storage.open-- }

// fakeWriter never changes a chunk, so a scan that has begun sees none of its work.
type fakeWriter struct {
	*fakeStorage
	table        *table.Descriptor
	GlobalWriter // nil: a fake has no global index
}

func (w fakeWriter) Insert(rows *vector.Batch) error {
	ids := vector.New(types.Int8)
	for range rows.Rows {
		w.lastID++
		ids.AppendInt(w.lastID)
	}
	rows = &vector.Batch{Rows: rows.Rows, Columns: append(slices.Clone(rows.Columns), ids)}
	w.chunks[w.table.Name] = append(w.chunks[w.table.Name], w.cut(w.table, rows, vector.Selection(nil).Range(0, rows.Rows))...)
	return nil
}

func (fakeWriter) Flush() error { return nil }

func (w fakeWriter) Upsert(rows *vector.Batch, row int, arbiters []int, _ bool) (*table.Conflict, error) {
	one := vector.NewBatch(w.table.Types())
	for _, x := range arbiters {
		r := table.Range{Min: types.Null, Max: types.Null}
		for _, c := range w.table.Indexes[x].Key {
			r.Equal = append(r.Equal, rows.Columns[c.Column].Value(row))
		}
		if found := w.lookUp(w.table, &table.Lookup{Index: x, Ranges: []table.Range{r}}); found != nil {
			one.AppendRows(found[0], nil)
			return &table.Conflict{Row: heap.RowID(rowIDs(found[0])[0]), Values: one}, nil
		}
	}
	one.AppendRows(rows, vector.Selection{int32(row)})
	return nil, w.Insert(one)
}

func (w fakeWriter) claim(ids []int64, c table.Claim) *table.Result {
	result := &table.Result{Newest: vector.NewBatch(w.table.Types())}
	for i, id := range ids {
		switch {
		case w.busy[id]:
			continue
		case w.newer[id] != nil && c == table.Seen:
			result.Changed = append(result.Changed, int32(i))
			result.Newest.AppendRow(w.newer[id]...)
		default:
			result.Done = append(result.Done, int32(i))
		}
		w.locked = append(w.locked, id)
	}
	return result
}

func (w fakeWriter) Lock(ids []int64, _ lock.Mode, _ lock.Policy) (*table.Result, error) {
	return w.claim(ids, table.Seen), nil
}

func (w fakeWriter) Delete(ids []int64, _ bool, c table.Claim) (*table.Result, error) {
	return w.Update(ids, nil, c)
}

func (w fakeWriter) Update(ids []int64, rows *vector.Batch, c table.Claim) (*table.Result, error) {
	result, old, byID := w.claim(ids, c), w.all(w.table), map[int64][]types.Value{}
	for row, id := range rowIDs(old) {
		byID[id] = valuesOf(old, row)
	}
	for _, row := range result.Done {
		if delete(byID, ids[row]); rows != nil {
			byID[ids[row]] = append(valuesOf(rows, int(row)), types.IntValue(ids[row]))
		}
	}
	all := newChunk(w.table)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		all.AppendRow(byID[id]...)
	}
	w.chunks[w.table.Name] = w.cut(w.table, all, vector.Selection(nil).Range(0, all.Rows))
	return result, nil
}

func (fakeWriter) Inserted() heap.RowID { return 0 }

func (fakeWriter) ShareKeys(int, *vector.Batch) (vector.Selection, error) { return nil, nil }
