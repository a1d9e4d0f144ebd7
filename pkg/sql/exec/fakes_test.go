package exec

import (
	"errors"
	"slices"

	"drupe/pkg/heap"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// fakeStorage keeps tables in memory, as chunks. It uses bounds as harshly as
// it may, so a wrong bound loses rows.
type fakeStorage struct {
	chunkRows int
	chunks    map[string][]*vector.Batch
	views     map[string]*vector.Batch

	open, chunksRead, valuesRead int
}

func newFakeStorage(chunkRows int) *fakeStorage {
	return &fakeStorage{chunkRows: chunkRows, chunks: map[string][]*vector.Batch{}, views: map[string]*vector.Batch{}}
}

func (s *fakeStorage) Scan(t *table.Descriptor, columns []int, bounds []heap.Bound) (Scanner, error) {
	s.open++
	return &fakeScanner{storage: s, rest: s.chunks[t.Name], columns: columns, bounds: bounds}, nil
}

func (s *fakeStorage) Insert(t *table.Descriptor) (Inserter, error) {
	return &fakeInserter{storage: s, table: t}, nil
}

func (s *fakeStorage) View(name string) (*vector.Batch, error) { return s.views[name], nil }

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
	v := s.chunk.Columns[s.columns[b.Column]]
	for row := range v.Len() {
		if x := v.Value(row); !x.Null && (b.Min.Null || types.Compare(v.Kind, x, b.Min) >= 0) &&
			(b.Max.Null || types.Compare(v.Kind, x, b.Max) <= 0) {
			return false
		}
	}
	return true
}

func (s *fakeScanner) Read(i int, sel vector.Selection, into *vector.Vector) {
	into.Select(s.chunk.Columns[s.columns[i]], sel)
	s.storage.valuesRead += into.Len()
}

func (s *fakeScanner) Close() { s.storage.open-- }

type fakeInserter struct {
	storage *fakeStorage
	table   *table.Descriptor
	chunks  []*vector.Batch
}

func (i *fakeInserter) Insert(rows *vector.Batch) error {
	for from := 0; from < rows.Rows; from += i.storage.chunkRows {
		chunk := vector.NewBatch(i.table.Types())
		chunk.AppendRows(rows, rowRange(nil, from, min(rows.Rows, from+i.storage.chunkRows)))
		i.chunks = append(i.chunks, chunk)
	}
	return nil
}

func (i *fakeInserter) Flush() error {
	i.storage.chunks[i.table.Name] = append(i.storage.chunks[i.table.Name], i.chunks...)
	return nil
}

// fakeCluster runs fragments in this process. As real segments do, each decodes
// a fragment once and reuses its program.
type fakeCluster struct {
	segments []*fakeSegment
	env      *Env // of the running statement
	turn     int

	open, rowsGathered int
	dispatched         []store.ContentID
}

type fakeSegment struct {
	storage  *fakeStorage
	programs map[plan.FragmentID]*Program
}

func (c *fakeCluster) start(f *plan.Fragment, id store.ContentID, input vector.Source) (*Program, error) {
	segment := c.segments[id]
	if segment.programs[f.ID] == nil {
		decoded, err := plan.Decode(f.Encode())
		if err != nil {
			return nil, err
		}
		segment.programs[decoded.ID] = Compile(decoded.Root)
	}
	env := &Env{Env: c.env.Env, Storage: segment.storage, Input: input}
	env.Content, env.Session = id, nil
	c.dispatched = append(c.dispatched, id)
	return segment.programs[f.ID], segment.programs[f.ID].Start(env)
}

func (c *fakeCluster) Gather(f *plan.Fragment, segments []store.ContentID) ([]Stream, error) {
	var streams []Stream
	for _, id := range segments {
		program, err := c.start(f, id, nil)
		c.open++
		streams = append(streams, &fakeStream{c, program, err, vector.NewBatch(f.Types())})
	}
	return streams, nil
}

func (c *fakeCluster) Scatter(f *plan.Fragment) Sink {
	c.open++
	return &fakeSink{cluster: c, fragment: f, sent: make([]batches, len(c.segments))}
}

func (c *fakeCluster) AnySegment() store.ContentID {
	c.turn++
	return store.ContentID(c.turn % len(c.segments))
}

type fakeStream struct {
	cluster *fakeCluster
	program *Program
	err     error
	out     *vector.Batch
}

func (s *fakeStream) Next() (*vector.Batch, error) {
	if s.err != nil {
		return nil, s.err
	}
	b, err := s.program.Next()
	if b == nil {
		return nil, err
	}
	if len(b.Columns) != len(s.out.Columns) || b.Rows == 0 {
		return nil, errors.New("a fragment gave a misshapen batch")
	}
	s.cluster.rowsGathered += b.Rows
	s.out.Reset()
	s.out.AppendRows(b, nil)
	return s.out, nil
}

func (s *fakeStream) Close() {
	s.program.Close()
	s.cluster.open--
}

type fakeSink struct {
	cluster  *fakeCluster
	fragment *plan.Fragment
	sent     []batches
}

func (s *fakeSink) Send(segment store.ContentID, rows *vector.Batch, sel vector.Selection) error {
	b := vector.NewBatch(s.fragment.InputTypes())
	b.AppendRows(rows, sel)
	s.sent[segment] = append(s.sent[segment], b)
	return nil
}

func (s *fakeSink) Finish() error {
	if s.cluster.open != 1 {
		return errors.New("a fragment is still running at the commit")
	}
	for id := range s.sent {
		if len(s.sent[id]) == 0 {
			continue
		}
		program, err := s.cluster.start(s.fragment, store.ContentID(id), &s.sent[id])
		if err == nil {
			_, err = program.Next()
		}
		program.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *fakeSink) Close() { s.cluster.open-- }

// batches is a source of rows that are at hand.
type batches []*vector.Batch

func (s *batches) Next() (*vector.Batch, error) {
	if len(*s) == 0 {
		return nil, nil
	}
	b := (*s)[0]
	*s = (*s)[1:]
	return b, nil
}
