package stats_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"drupe/pkg/heap"
	"drupe/pkg/snapshot"
	"drupe/pkg/sql/stats"
	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tableOf(kinds ...types.Kind) *table.Descriptor {
	d := &table.Descriptor{OID: 1, Name: "t", Storage: 10}
	for i, k := range kinds {
		d.Columns = append(d.Columns, table.Column{ID: heap.ColumnID(i + 1), Type: k.Type()})
	}
	return d
}

// node is a store with one open transaction.
type node struct {
	t      *testing.T
	tables *table.Tables
	tx     *xact.Tx
}

func newNode(t *testing.T) *node {
	s := storetest.New(t)
	n := &node{t: t, tables: &table.Tables{Store: s, Heap: must(heap.Open(s)), Xacts: must(xact.Open(s))}}
	n.tx = n.tables.Xacts.Begin(1)
	return n
}

func (n *node) access(tx *xact.Tx, command snapshot.CommandID) *table.Access {
	xacts := n.tables.Xacts
	return &table.Access{Tables: n.tables, Ctx: n.t.Context(), Tx: tx, View: xacts.View(tx, command, xacts.Snapshot(), snapshot.Latest)}
}

// insert is one statement, which leaves its rows loose if they are few.
func (n *node) insert(d *table.Descriptor, rows *vector.Batch) {
	w := n.access(n.tx, 1).Writer(d)
	must(0, errors.Join(w.Insert(rows), w.Flush()))
	rows.Reset()
}

// describe surveys nodes as their transactions see them, and as a QD would.
func describe(d *table.Descriptor, nodes ...*node) *stats.Table {
	var surveys []*stats.Survey
	for i, n := range nodes {
		survey := must(stats.Take(n.access(n.tx, 2), d, store.ContentID(i)))
		surveys = append(surveys, must(stats.Decode(d, survey.AppendTo(nil))))
	}
	return stats.Describe(d, surveys)
}

func TestEstimatesOfALargeTable(t *testing.T) {
	const rows = 1_500_000
	r := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(r, 1.2, 1, 100_000)
	shapes := []struct {
		name  string
		value func(i int) int
	}{
		{"unique", func(i int) int { return i }},
		{"few", func(int) int { return r.IntN(7) }},
		{"foreign key", func(int) int { return r.IntN(200_000) }},
		{"runs of four", func(i int) int { return i / 4 }},
		{"long runs", func(i int) int { return i / 700 }},
		{"local", func(i int) int { return i/100 + r.IntN(50) }},
		{"periodic", func(i int) int { return i % 30_000 }},
		{"one hot value", func(i int) int { return i * r.IntN(2) }},
		{"zipf", func(int) int { return int(zipf.Uint64()) }},
	}
	// Floats have no range to go by.
	d := tableOf(slices.Repeat([]types.Kind{types.Float8}, len(shapes))...)
	nodes, pending := make([]*node, 3), make([]*vector.Batch, 3)
	for i := range nodes {
		nodes[i], pending[i] = newNode(t), vector.NewBatch(d.Types())
	}
	seen, distinct, row := make([]bool, rows*len(shapes)), make([]float64, len(shapes)), make([]types.Value, len(shapes))
	for i := range rows {
		for c, shape := range shapes {
			x := shape.value(i)
			if row[c].Float = float64(x); !seen[c*rows+x] {
				seen[c*rows+x], distinct[c] = true, distinct[c]+1
			}
		}
		n := r.IntN(len(nodes))
		if pending[n].AppendRow(row...); pending[n].Rows == 1000 {
			nodes[n].insert(d, pending[n])
		}
	}
	got := describe(d, nodes...)
	if math.Abs(got.Rows/rows-1) > 0.01 {
		t.Errorf("%.0f rows, want %d", got.Rows, rows)
	}
	for c, shape := range shapes {
		least := 0.8
		if shape.name == "zipf" {
			least = 0.4 // no sample shows how long a thin tail is
		}
		if ratio := got.Columns[c].Distinct / distinct[c]; ratio < least || ratio > 1.25 {
			t.Errorf("%s: %.0f distinct values, want %.0f", shape.name, got.Columns[c].Distinct, distinct[c])
		}
	}
	early := 0.0
	for _, id := range got.Sample.Columns[0].Floats {
		if id < rows/10 {
			early++
		}
	}
	if share := early / float64(got.Sample.Rows); got.Sample.Rows < 3000 || math.Abs(share-0.1) > 0.02 {
		t.Errorf("%.3f of the sample's %d rows are from the first tenth", share, got.Sample.Rows)
	}
	if !reflect.DeepEqual(got, describe(d, nodes...)) {
		t.Error("a second survey differs")
	}
}

func TestSmallTablesAreDescribedExactly(t *testing.T) {
	for _, rowsAtOnce := range []int{1, 100} { // loose, and in pages
		d, n := tableOf(types.Int4, types.Text), newNode(t)
		b := vector.NewBatch(d.Types())
		for i := range 1000 {
			text := types.TextValue(fmt.Sprint(i%10, strings.Repeat("é", 100)))
			b.AppendRow(types.Value{Int: int64(i * i), Null: i%4 == 0}, text)
			if b.Rows == rowsAtOnce {
				n.insert(d, b)
			}
		}
		got := describe(d, n, newNode(t))
		want := []stats.Column{{Distinct: 750, NullShare: 0.25, Bytes: 8}, {Distinct: 10, Bytes: 209}}
		if got.Rows != 1000 || got.Sample.Rows != 1000 || !slices.Equal(got.Columns, want) {
			t.Errorf("%v rows, %d in the sample, columns %v", got.Rows, got.Sample.Rows, got.Columns)
		}
		if text := got.Sample.Columns[1].Bytes(0); len(text) > 128 || types.ValidateText(text) != nil {
			t.Errorf("a long string was sampled as %q", text)
		}
		n.tx = n.tables.Xacts.Begin(2)
		if got := describe(d, n); got.Rows != 0 || got.Columns[0].Distinct != 1 {
			t.Errorf("another transaction finds %v rows, and columns %v", got.Rows, got.Columns)
		}
	}
}

func TestCacheSurveysWhenItMust(t *testing.T) {
	d, n, cache := tableOf(types.Int4), newNode(t), new(stats.Cache)
	b := vector.NewBatch(d.Types())
	for i := range 1000 {
		b.AppendRow(types.IntValue(i))
	}
	n.insert(d, b)
	var failure error
	expect := func(when string, wantSurvey bool, observer stats.Observer, own stats.Writes) stats.Lease {
		surveyed := false
		got, lease := cache.Get(d, observer, own, func() ([]*stats.Survey, error) {
			surveyed = true
			return []*stats.Survey{must(stats.Take(n.access(n.tx, 2), d, 0))}, failure
		})
		if surveyed != wantSurvey || got.Rows != 1000 || len(got.Columns) != len(d.Columns) || lease.Holds(observer, own) != (failure == nil) {
			t.Errorf("%s: surveyed %v, %v rows, lease %+v", when, surveyed, got.Rows, lease)
		}
		return lease
	}
	first := expect("at first", true, 1, nil)
	cache.Changed(d.Storage, 100)
	expect("after few changes", false, 2, stats.Writes{d.Storage: 100})
	cache.Changed(d.Storage, 1)
	if first.Holds(1, nil) {
		t.Error("a lease outlasts the changes that it allows")
	}
	expect("after more", true, 1, nil)
	expect("for one whose rows the survey could not see", true, 2, stats.Writes{d.Storage: 500})
	expect("for that one again", false, 2, stats.Writes{d.Storage: 500})
	d = tableOf(types.Int4, types.Text)
	expect("with a new column", true, 1, nil)
	cache.Expire(d.Storage)
	failure = errors.New("a segment is down")
	expect("when the survey fails", true, 1, nil)
}
