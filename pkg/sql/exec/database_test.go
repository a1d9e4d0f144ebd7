package exec

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"drupe/pkg/catalog"
	"drupe/pkg/catalog/catalogtest"
	"drupe/pkg/sql/bind"
	"drupe/pkg/sql/expr"
	"drupe/pkg/sql/parse"
	"drupe/pkg/sql/plan"
	"drupe/pkg/sql/planner"
	"drupe/pkg/store"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

const (
	testUser    = "tester"
	segmentView = "segment_view"
)

var testStyle = types.Style{Zone: time.UTC, ExtraFloatDigits: 1}

type fakeSession struct{ expr.Session }

func (fakeSession) User() string         { return testUser }
func (fakeSession) Random() *expr.Random { return &expr.Random{} }

// database runs SQL on fakes. With no segments it is in utility mode.
type database struct {
	t       testing.TB
	catalog *catalogtest.Catalog
	tables  map[string]*table.Descriptor
	env     Env
	cluster *fakeCluster
	stores  []*fakeStorage
}

func newDatabase(t testing.TB, segments, chunkRows int) *database {
	db := &database{t: t, tables: map[string]*table.Descriptor{}, stores: []*fakeStorage{newFakeStorage(chunkRows)}}
	db.cluster, db.catalog = &fakeCluster{}, catalogtest.New(t)
	db.catalog.Catalog.AddSystemView(segmentView, &catalog.ViewDefinition{
		Columns: bind.Numbered([]bind.Column{{Name: "n", Type: types.Int4.Type()}}), OnSegments: true,
	})
	db.env = Env{
		Env:     expr.Env{Context: t.Context(), Style: testStyle, Content: store.Coordinator, Session: fakeSession{}},
		Storage: db.stores[0], Memory: newQuota(t, 1<<30, 64<<20),
	}
	for range segments {
		storage := newFakeStorage(chunkRows)
		db.cluster.segments = append(db.cluster.segments, &fakeSegment{storage, map[plan.FragmentID]*Program{}})
		db.stores, db.env.Cluster = append(db.stores, storage), db.cluster
	}
	return db
}

func (db *database) segments() int { return len(db.cluster.segments) }

// index gives a table one more index.
func (db *database) index(name string, unique bool, key ...table.IndexColumn) {
	t := db.tables[name]
	t.Indexes = append(t.Indexes, table.Index{Name: fmt.Sprint(name, "_", len(t.Indexes)), Key: key, Unique: unique})
	db.catalog.Put(t)
}

func (db *database) bind(sql string) *bind.Bound {
	db.t.Helper()
	parsed, err := parse.Parse(sql)
	if err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	bound, err := bind.Bind(parsed[0], &db.catalog.Reader, []types.Type{}, &testStyle)
	if err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	return bound
}

type statement struct {
	db      *database
	plan    *plan.Plan
	program *Program
}

func (db *database) prepare(sql string) *statement {
	db.t.Helper()
	s, bound := &statement{db: db}, db.bind(sql)
	var err error
	if s.plan, err = planner.Build(bound.Query, planner.Context{Params: len(bound.Params), Segments: db.segments()}); err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	s.program = Compile(s.plan.Root)
	return s
}

// each runs the statement, with a new Env as every run has.
func (s *statement) each(params []types.Value, consume func(*vector.Batch) error) error {
	s.db.env.Params = params
	defer s.program.Close()
	s.db.cluster.env = new(s.db.env)
	if err := s.program.Start(s.db.cluster.env); err != nil {
		return err
	}
	return drain(s.program, consume)
}

// run returns the rows as text, and checks that the run left nothing open.
func (s *statement) run(params ...types.Value) (rows []string, err error) {
	db := s.db
	db.cluster.dispatched, db.cluster.rowsGathered = nil, 0
	for _, storage := range db.stores {
		storage.chunksRead, storage.valuesRead = 0, 0
	}
	err = s.each(params, func(b *vector.Batch) error {
		for i := range b.Rows {
			rows = append(rows, formatRow(b, i))
		}
		return nil
	})
	for _, storage := range db.stores {
		if storage.open != 0 || db.cluster.open != 0 {
			db.t.Fatalf("%d scans and %d motions are left open", storage.open, db.cluster.open)
		}
	}
	return rows, err
}

// exec runs a statement. A query runs twice, to show that programs are reusable.
func (db *database) exec(sql string) []string {
	db.t.Helper()
	if strings.HasPrefix(sql, "CREATE") {
		create := db.bind(sql).Statement.(*bind.CreateTable)
		edited, err := create.Edit(db.catalog.Object(&table.Descriptor{Name: create.Name.Name}), bind.Site{Env: &db.env.Env, Catalog: &db.catalog.Reader})
		if err != nil {
			db.t.Fatalf("%s: %v", sql, err)
		}
		db.tables[create.Name.Name] = edited.Table
		db.catalog.Put(edited.Table)
		return nil
	}
	s := db.prepare(sql)
	rows, err := s.run()
	if err == nil && strings.HasPrefix(sql, "SELECT") {
		first := len(rows)
		if rows, err = s.run(); len(rows) != first {
			db.t.Errorf("%s gave %d rows and then %d", sql, first, len(rows))
		}
	}
	if err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	return rows
}

// expect checks a query's rows, which are separated by spaces.
func (db *database) expect(sql, want string) {
	db.t.Helper()
	if got := strings.Join(db.exec(sql), " "); got != want {
		db.t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
}

func formatRow(b *vector.Batch, row int) string {
	var text []byte
	for c, v := range b.Columns {
		if c > 0 {
			text = append(text, '|')
		}
		if v.IsNull(row) {
			text = append(text, "NULL"...)
		} else {
			text = types.Append(text, v.Kind, v.Value(row), &testStyle)
		}
	}
	return string(text)
}
