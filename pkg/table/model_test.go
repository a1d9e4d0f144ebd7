package table_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"drupe/pkg/heap"
	"drupe/pkg/lock"
	"drupe/pkg/pgerror"
	"drupe/pkg/snapshot"
	"drupe/pkg/store"
	"drupe/pkg/store/storetest"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
	"drupe/pkg/xact"
)

var seeds = flag.Int("seeds", 12, "how many seeds the model test tries")

// TestAgainstAMap runs transactions side by side on a table with two indexes,
// with savepoints, old snapshots, vacuum and power loss, and compares every
// kind of read with a map.
func TestAgainstAMap(t *testing.T) {
	if testing.Short() {
		*seeds = 1
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{t: t, rand: rand.New(rand.NewPCG(uint64(seed), 0)), committed: rows{}}
			w.open(storetest.New(t))
			for range 600 {
				w.step()
			}
			w.checkNothingLeft()
		})
	}
}

const (
	keys  = 400
	byKey = 0 // unique
	byTag = 1 // descending
)

var fruit = &table.Descriptor{
	OID: 1, Name: "fruit", Storage: 10,
	Columns: []table.Column{
		{ID: 1, Name: "key", Type: types.Int8.Type()},
		{ID: 2, Name: "tag", Type: types.Int8.Type()},
		{ID: 3, Name: "note", Type: types.Text.Type()},
	},
	Indexes: []table.Index{
		byKey: {Name: "by_key", Storage: 11, Unique: true, Key: []table.IndexColumn{{Column: 0}}},
		byTag: {Name: "by_tag", Storage: 12, Key: []table.IndexColumn{{Column: 1, Descending: true}}},
	},
}

type row struct {
	key, tag int64
	note     string
}

// rows is a table by key. Among a transaction's writes, a zero row is a deletion.
type rows map[int64]row

func (r rows) with(writes rows) rows {
	all := maps.Clone(r)
	maps.Copy(all, writes)
	maps.DeleteFunc(all, func(_ int64, r row) bool { return r == row{} })
	return all
}

type transaction struct {
	*xact.Tx
	command    snapshot.CommandID
	writes     rows
	savepoints []rows
	prepared   bool
}

type reader struct {
	view snapshot.View
	sees rows
}

type world struct {
	t      *testing.T
	rand   *rand.Rand
	tables *table.Tables
	vacuum *table.Vacuum

	committed rows
	running   []*transaction
	readers   []reader
	gxid      snapshot.Gxid
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (w *world) open(s *store.Store) {
	w.tables = &table.Tables{Store: s, Heap: must(heap.Open(s)), Xacts: must(xact.Open(s))}
	w.vacuum = must(table.NewVacuum(w.tables, func(id heap.StorageID) *table.Descriptor {
		return map[heap.StorageID]*table.Descriptor{fruit.Storage: fruit}[id]
	}))
	w.tables.Xacts.SetHorizon(snapshot.Latest.Xmax)
}

func (w *world) step() {
	xacts := w.tables.Xacts
	switch n := w.rand.IntN(100); {
	case n < 1:
		w.losePower()
	case n < 10:
		w.clean(w.rand.IntN(2) == 0)
	case n < 13:
		w.readers = append(w.readers, reader{xacts.View(nil, 0, xacts.Pin(), snapshot.Latest), w.committed})
	case n < 22 && len(w.readers) > 0:
		w.check(&table.Access{Tables: w.tables, Ctx: w.t.Context(), View: w.readers[0].view}, w.readers[0].sees)
		if n < 18 {
			xacts.Unpin(w.readers[0].view.Local)
			w.readers = w.readers[1:]
		}
	case len(w.running) == 0 || n < 30 && len(w.running) < 3:
		w.gxid++
		tx := &transaction{Tx: xacts.Begin(lock.SessionID(w.gxid)), writes: rows{}}
		tx.Gxid, tx.LockTimeout = w.gxid, time.Microsecond
		w.running = append(w.running, tx)
	default:
		w.advance(w.running[w.rand.IntN(len(w.running))])
	}
}

func (w *world) advance(tx *transaction) {
	switch n := w.rand.IntN(100); {
	case tx.prepared || n < 18:
		w.end(tx, w.rand.IntN(4) > 0)
	case n < 22:
		tx.Prepare()
		tx.prepared = true
	case n < 30:
		tx.Savepoint()
		tx.savepoints = append(tx.savepoints, maps.Clone(tx.writes))
	case n < 38 && len(tx.savepoints) > 0:
		depth := w.rand.IntN(len(tx.savepoints))
		if n < 33 {
			tx.Release(depth)
			tx.savepoints = tx.savepoints[:depth]
		} else {
			tx.RollbackTo(depth)
			tx.writes, tx.savepoints = maps.Clone(tx.savepoints[depth]), tx.savepoints[:depth+1]
		}
	case n < 46:
		w.check(w.statement(tx), w.committed.with(tx.writes))
	case n < 54:
		w.collide(tx)
	case n < 70:
		w.insert(tx)
	default:
		w.change(tx)
	}
}

func (w *world) end(tx *transaction, commit bool) {
	w.running = slices.DeleteFunc(w.running, func(other *transaction) bool { return other == tx })
	if commit && !tx.prepared {
		tx.ForceCommit(w.tables.Store.NewBatch())
	}
	if commit {
		tx.Commit()
		w.committed = w.committed.with(tx.writes)
	} else {
		tx.Abort()
	}
	if tx.prepared {
		w.tables.Xacts.Sync()
	}
}

func (w *world) losePower() {
	w.open(storetest.AfterPowerLoss(w.t, w.tables.Store))
	w.readers = nil
	w.running = slices.DeleteFunc(w.running, func(tx *transaction) bool { return !tx.prepared })
	recovered := w.tables.Xacts.Recovered()
	if len(recovered) != len(w.running) {
		w.t.Fatalf("recovered %d transactions, want %d", len(recovered), len(w.running))
	}
	for _, tx := range w.running {
		tx.Tx = recovered[slices.IndexFunc(recovered, func(r *xact.Tx) bool { return r.Gxid == tx.Gxid })]
	}
}

func (w *world) clean(thorough bool) {
	var storages []heap.StorageID
	if thorough {
		storages = append(storages, fruit.Storage)
	}
	w.ok(w.vacuum.Round(w.t.Context(), storages))
}

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) statement(tx *transaction) *table.Access {
	tx.command++
	xacts := w.tables.Xacts
	view := xacts.View(tx.Tx, tx.command, xacts.Snapshot(), snapshot.Latest)
	return &table.Access{Tables: w.tables, Ctx: context.Background(), Tx: tx.Tx, View: view, Style: &types.Style{}}
}

// heldByOther reports whether another transaction's outcome decides about a key.
func (w *world) heldByOther(tx *transaction, key int64) bool {
	return slices.ContainsFunc(w.running, func(other *transaction) bool {
		_, wrote := other.writes[key]
		return other != tx && wrote
	})
}

// pick returns up to n keys that nobody else holds, and that tx sees or does not.
func (w *world) pick(tx *transaction, n int, present bool) []int64 {
	sees := w.committed.with(tx.writes)
	var picked []int64
	for _, i := range w.rand.Perm(keys) {
		if _, has := sees[int64(i+1)]; has == present && len(picked) < n && !w.heldByOther(tx, int64(i+1)) {
			picked = append(picked, int64(i+1))
		}
	}
	return picked
}

// size is mostly a few rows, and sometimes enough for a page.
func (w *world) size() int { return 1 + w.rand.IntN([]int{3, 3, 3, 90}[w.rand.IntN(4)]) }

func (w *world) newRow(key int64) row {
	length := w.rand.IntN(4)
	if w.rand.IntN(400) == 0 {
		length = 600 << 10 // two of these end a chunk early, and four outgrow a page
	}
	return row{key, w.rand.Int64N(8), strings.Repeat("x", length)}
}

func batchOf(list ...row) *vector.Batch {
	b := vector.NewBatch(fruit.Types())
	for _, r := range list {
		b.AppendRow(types.IntValue(r.key), types.IntValue(r.tag), types.TextValue(r.note))
	}
	return b
}

func (w *world) insert(tx *transaction) {
	writer, upsert := w.statement(tx).Writer(fruit), w.rand.IntN(4) == 0
	for _, key := range w.pick(tx, w.size(), false) {
		tx.writes[key] = w.newRow(key)
		if !upsert {
			w.ok(writer.Insert(batchOf(tx.writes[key])))
		} else if conflict := must(writer.Upsert(batchOf(tx.writes[key]), 0, []int{byKey}, true)); conflict != nil {
			w.t.Fatalf("key %d is free, and conflicts with row %d", key, conflict.Row)
		}
	}
	w.ok(writer.Flush())
}

// change deletes some rows, or updates their notes, their tags or their keys.
func (w *world) change(tx *transaction) {
	a, how := w.statement(tx), w.rand.IntN(4)
	sees, ids := w.committed.with(tx.writes), w.ids(a)
	old, free := w.pick(tx, w.size(), true), w.pick(tx, keys, false)
	if w.rand.IntN(3) == 0 { // neighbours, enough for a patch
		old = w.pick(tx, keys, true)
		slices.SortFunc(old, func(a, b int64) int { return cmp.Compare(ids[a], ids[b]) })
		old = old[w.rand.IntN(1+len(old)/2):]
		old = old[:min(len(old), 70)]
	}
	var targets []int64
	var changed []row
	for i, key := range old[:min(len(old), len(free))] {
		r := w.newRow(key)
		switch how {
		case 0:
			r = row{}
		case 1:
			r.tag = sees[key].tag
		case 2:
			r.key = free[i]
		}
		tx.writes[key] = row{}
		if r != (row{}) {
			tx.writes[r.key] = r
		}
		targets, changed = append(targets, ids[key]), append(changed, r)
	}
	var result *table.Result
	if how == 0 {
		result = must(a.Writer(fruit).Delete(targets, false, table.Seen))
	} else {
		result = must(a.Writer(fruit).Update(targets, batchOf(changed...), table.Seen))
	}
	if len(result.Done) != len(targets) {
		w.t.Fatalf("changed %d rows of %d", len(result.Done), len(targets))
	}
}

// collide tries what must fail: a key that is taken, or a row that is another's.
func (w *world) collide(tx *transaction) {
	sees := w.committed.with(tx.writes)
	key := 1 + w.rand.Int64N(keys)
	if _, has := sees[key]; !has {
		return
	}
	tx.Savepoint()
	defer tx.Release(len(tx.savepoints))
	defer tx.RollbackTo(len(tx.savepoints))
	a, want := w.statement(tx), pgerror.UniqueViolation
	writer := a.Writer(fruit)
	if w.heldByOther(tx, key) {
		want = pgerror.LockNotAvailable
		if _, err := writer.Delete([]int64{w.ids(a)[key]}, false, table.Seen); !pgerror.Is(err, want) {
			w.t.Fatalf("deleting key %d, which another holds: got %v", key, err)
		}
	}
	if err := cmp.Or(writer.Insert(batchOf(w.newRow(key))), writer.Flush()); !pgerror.Is(err, want) {
		w.t.Fatalf("inserting key %d again: got %v, want %s", key, err, want)
	}
}
