package table_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"drupe/pkg/heap"
	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
	"drupe/pkg/table"
)

func newWorld(t *testing.T) *world {
	w := &world{t: t, committed: rows{}}
	w.open(storetest.New(t))
	return w
}

// begin starts a transaction that has an xid.
func (w *world) begin() *transaction {
	tx := &transaction{Tx: w.tables.Xacts.Begin(1)}
	tx.Stamp(0)
	return tx
}

// load commits a page of rows, and returns their ids by key.
func (w *world) load(n int64) map[int64]int64 {
	tx := w.begin()
	defer w.end(tx, true)
	writer := w.statement(tx).Writer(fruit)
	for key := range n {
		w.ok(writer.Insert(batchOf(row{key: key})))
	}
	w.ok(writer.Flush())
	return w.ids(w.statement(tx))
}

// The rows of a page may be deleted by a lower xid than the one that wrote it.
func TestRepackingWaitsForThePage(t *testing.T) {
	w := newWorld(t)
	deleter, bystander := w.begin(), w.begin()
	ids := w.load(100)
	must(w.statement(deleter).Writer(fruit).Delete(slices.Collect(maps.Values(ids)), false, table.Seen))
	w.end(deleter, true)
	w.clean(true)
	w.end(bystander, true)
	w.clean(true)
	if n := storetest.Count(w.tables.Store, store.Storage); n != 0 {
		t.Errorf("%d keys are left of a table whose rows are all deleted", n)
	}
}

// A dictionary stores equal values once, but whoever reads the page may copy each.
func TestRepackingBoundsEqualValues(t *testing.T) {
	w := newWorld(t)
	const total, fit = 40, 4
	note := strings.Repeat("x", 500<<10)
	for key, id := range w.load(total) {
		tx := w.begin()
		must(w.statement(tx).Writer(fruit).Update([]int64{id}, batchOf(row{key: key, note: note}), table.Seen))
		w.end(tx, true)
		w.clean(true)
	}
	loose := 0
	w.ok(w.tables.Heap.EachChanged(fruit.Storage, func(heap.RowID) error { loose++; return nil }))
	if loose != total-fit {
		t.Errorf("%d rows are loose, want %d", loose, total-fit)
	}
}
