package exec

import (
	"strings"
	"testing"

	"drupe/pkg/heap"
	"drupe/pkg/sql/plan"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// quiet is a storage and a cluster that allocate nothing. It has one chunk.
type quiet struct {
	Storage
	Cluster
	fakeScanner
	chunks  []*vector.Batch
	streams []Stream
	writer  quietWriter
}

func (q *quiet) Scan(_ *table.Descriptor, columns []int, _ []heap.Bound, _ *table.Lookup) (Scanner, error) {
	q.rest, q.columns = q.chunks, columns
	return &q.fakeScanner, nil
}

func (q *quiet) Gather(Job, []store.ContentID) ([]Stream, error)           { return q.streams, nil }
func (q *quiet) Scatter(*plan.Fragment) Sink                               { return q }
func (*quiet) AnySegment() store.ContentID                                 { return 0 }
func (*quiet) Send(store.ContentID, *vector.Batch, vector.Selection) error { return nil }
func (*quiet) Finish(Ending, replyFunc) error                              { return nil }
func (*quiet) Write(Job, []store.ContentID, Ending, replyFunc) error {
	return nil
}
func (q *quiet) Writer(*table.Descriptor) Writer { return &q.writer }

func discard(*vector.Batch) error { return nil }

type quietWriter struct {
	Writer
	result table.Result
}

func (*quietWriter) Flush() error { return nil }

func (w *quietWriter) Update(ids []int64, _ *vector.Batch, _ table.Claim) (*table.Result, error) {
	w.result.Done = w.result.Done.Range(0, len(ids))
	return &w.result, nil
}

func TestSmallRunsDoNotAllocate(t *testing.T) {
	for _, segments := range []int{0, 3} {
		db := newDatabase(t, segments, 1000)
		db.exec("CREATE TABLE t (k int NOT NULL, s text) DISTRIBUTED BY (k)")
		db.exec("INSERT INTO t SELECT g, g::text FROM generate_series(1, 1000) g")
		db.index("t", true, table.IndexColumn{})
		q := &quiet{fakeScanner: fakeScanner{storage: db.stores[0]}, chunks: db.stores[0].chunks["t"]}
		db.env.Storage, db.env.Cluster = q, q
		statements := []string{
			"SELECT s, k + 1 FROM t WHERE k = $1", "SELECT count(*) FROM t WHERE k = $1 LIMIT 1",
			"UPDATE t SET s = s || 'a' WHERE k = $1", "UPDATE t SET s = 'a' WHERE k = $1 RETURNING s",
		}
		if segments > 0 {
			statements = append(statements, "INSERT INTO t VALUES ($1, 'a')"+strings.Repeat(", ($1 + 1, 'b')", 11))
		}
		for _, sql := range statements {
			s, params := db.prepare(sql), []types.Value{types.IntValue(5)}
			allocations := testing.AllocsPerRun(10, func() {
				if err := s.each(params, discard); err != nil {
					t.Fatal(err)
				}
			})
			if allocations > 1 { // the Env
				t.Errorf("%s allocates %v times on %d segments", sql, allocations, segments)
			}
		}
	}
}

func TestBigRunsKeepNothing(t *testing.T) {
	s := newDatabase(t, 0, 100).prepare("SELECT count(DISTINCT g) FROM generate_series(1, $1) g")
	for _, rows := range []int{10, 100_000, 10} {
		if _, err := s.run(types.IntValue(rows)); err != nil || (s.program.root == nil) != (rows > 10) {
			t.Errorf("after %d rows: %v, operators kept: %v", rows, err, s.program.root != nil)
		}
	}
}

// Each query reads five million rows on one core.
func BenchmarkQueries(b *testing.B) {
	db := newDatabase(b, 0, vector.BatchRows)
	db.exec("CREATE TABLE t (k int8, v int, g int, u int8, s text) DISTRIBUTED BY (k)")
	db.exec(`INSERT INTO t SELECT k, (random() * 1000)::int, (random() * 99)::int, (random() * 1e6)::int8
		FROM generate_series(1, 5000000) k`)
	dictionary := vector.New(types.Text)
	for i := range 100 {
		dictionary.AppendBytes([]byte{'w', 'o', 'r', 'd', byte(i)})
	}
	for _, chunk := range db.stores[0].chunks["t"] {
		var codes vector.Selection
		for _, g := range chunk.Columns[2].Ints {
			codes = append(codes, int32(g))
		}
		chunk.Columns[4].Select(dictionary, codes)
	}
	for _, c := range [][2]string{
		{"FilteredSum", "SELECT sum(k) FROM t WHERE v < 500"},
		{"GroupByInt", "SELECT g, count(*), sum(v) FROM t GROUP BY g"},
		{"GroupByText", "SELECT s, count(*), sum(v) FROM t GROUP BY s"},
		{"GroupByTwo", "SELECT s, g, count(*) FROM t GROUP BY s, g"},
		{"MillionDenseGroups", "SELECT u, count(*) FROM t GROUP BY u"},
		{"MillionSparseGroups", "SELECT u * 1000003, count(*) FROM t GROUP BY 1"},
		{"TopN", "SELECT k FROM t ORDER BY u LIMIT 10"},
		{"TopNAgainstOrder", "SELECT k FROM t ORDER BY k DESC LIMIT 10"},
		{"TopNOfTies", "SELECT k FROM t ORDER BY s LIMIT 10"},
		{"Sort", "SELECT k FROM t ORDER BY u"},
	} {
		b.Run(c[0], func(b *testing.B) {
			s := db.prepare(c[1])
			for b.Loop() {
				if err := s.each(nil, discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
